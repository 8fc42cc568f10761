"""A corpus's taxonomy in memory, and the paths that name its categories."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from catalog.corpus.models import Corpus
from catalog.taxonomy.models import Category

DEEPEST = 60  # what treebeard's path column holds
LONGEST_NAME = 200


@lru_cache(maxsize=10_000)
def split_path(path: str) -> tuple[str, ...]:
    r"""The names in "Economy/Trade"; `\/` is a slash inside a name."""
    names = (" ".join(name.replace(r"\/", "/").split()) for name in re.split(r"(?<!\\)/", path))
    return tuple(filter(None, names))


def name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


class Tree:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.categories: dict[int, Category] = {}  # parents before their children
        self.parents: dict[int, int | None] = {}
        self.lineages: dict[int, list[int]] = {}  # from the top down to the category itself
        self.paths: dict[int, str] = {}
        self._children: dict[int | None, dict[str, Category]] = {}
        self._codes: dict[str, Category] = {}
        ids: dict[str, int] = {}
        for category in corpus.categories.order_by("path"):
            ids[category.path] = category.pk
            self._enter(category, ids.get(category.path[: -Category.steplen]))

    def _enter(self, category: Category, parent: int | None) -> None:
        name = category.name.replace("/", r"\/")
        self.categories[category.pk], self.parents[category.pk] = category, parent
        self.lineages[category.pk] = [*(self.lineages[parent] if parent else []), category.pk]
        self.paths[category.pk] = f"{self.paths[parent]}/{name}" if parent else name
        self._children.setdefault(parent, {})[name_key(category.name)] = category
        if category.code:
            self._codes[category.code] = category

    def children(self, parent: int | None) -> list[Category]:
        return list(self._children.get(parent, {}).values())

    def child(self, parent: int | None, name: str) -> Category | None:
        return self._children.get(parent, {}).get(name_key(name))

    def with_ancestors(self, ids: Iterable[int]) -> set[int]:
        return {ancestor for pk in ids for ancestor in self.lineages.get(pk, ())}

    def find(self, path: str) -> Category | None:
        """By path or code."""
        category = None
        for name in split_path(path):
            if not (category := self.child(category.pk if category else None, name)):
                break
        return category or self._codes.get(path.strip())

    def named(self, text: str) -> list[int]:
        """By path or code, or else every category of that name."""
        if category := self.find(text):
            return [category.pk]
        return [found.pk for parent in self._children if (found := self.child(parent, text))]

    def ensure(self, path: str) -> Category:
        """The category at a path, made with its ancestors if need be."""
        category = self.find(path)
        if category:
            return category
        for name in split_path(path):
            parent = category
            category = self.child(parent.pk if parent else None, name) or self._add(parent, name)
        if category is None:
            raise ValueError(f"{path!r} names no category")
        return category

    def _add(self, parent: Category | None, name: str) -> Category:
        category = Category(corpus=self.corpus, name=name)
        if parent:
            Category.objects.add_child(Category.objects.get(pk=parent.pk), instance=category)
        else:
            Category.objects.add_root(instance=category)
        self._enter(category, parent.pk if parent else None)
        return category

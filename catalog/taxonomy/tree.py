"""A corpus's taxonomy in memory, and the paths that name its categories."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property, lru_cache

from catalog.corpus.models import Corpus
from catalog.taxonomy.models import Category

DEEPEST = 60  # what treebeard's path column holds
LONGEST_NAME = 200
URI = r"[a-zA-Z][\w+.-]*:[^\s<>\"]+"


@lru_cache(maxsize=10_000)
def split_path(path: str) -> tuple[str, ...]:
    r"""The names in "Economy/Trade"; `\/` is a slash inside a name."""
    names = (" ".join(name.replace(r"\/", "/").split()) for name in re.split(r"(?<!\\)/", path))
    return tuple(filter(None, names))


def name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def join_path(names: Iterable[str]) -> str:
    """A space keeps a name's last backslash from escaping the slash after it."""
    return "/".join(name.replace("/", r"\/") + " " * name.endswith("\\") for name in names)


def path_key(path: str) -> tuple[str, ...]:
    return tuple(map(name_key, split_path(path)))


class Tree:
    """Merged categories are left out; their ids and addresses lead to their targets."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.categories: dict[int, Category] = {}  # parents before their children
        self.parents: dict[int, int | None] = {}
        self.lineages: dict[int, list[int]] = {}  # from the top down to the category itself
        self.paths: dict[int, str] = {}
        self.active: set[int] = set()  # neither retired nor under a retired one
        self.merged: dict[int, Category] = {}
        self._children: dict[int | None, dict[str, Category]] = {}
        self._codes: dict[str, Category] = {}  # and URIs
        self._translated: dict[int | None, dict[str, Category]] = {}
        ids: dict[str, int] = {}
        for category in corpus.categories.order_by("path"):
            if category.merged_into_id:
                self.merged[category.pk] = category
            else:
                ids[category.path] = category.pk
                self._enter(category, ids.get(category.path[: -Category.steplen]))

    def _enter(self, category: Category, parent: int | None) -> None:
        name = join_path([category.name])
        self.categories[category.pk], self.parents[category.pk] = category, parent
        self.lineages[category.pk] = [*(self.lineages[parent] if parent else []), category.pk]
        self.paths[category.pk] = f"{self.paths[parent]}/{name}" if parent else name
        if not category.is_retired and (not parent or parent in self.active):
            self.active.add(category.pk)
        self._children.setdefault(parent, {})[name_key(category.name)] = category
        for code in filter(None, (category.code, category.uri)):
            self._codes[code] = category

    def current(self, pk: int) -> int | None:
        """The category that an id stands for after all merges; None if it was deleted."""
        while pk in self.merged:
            pk = self.merged[pk].merged_into_id or 0
        return pk if pk in self.categories else None

    def children(self, parent: int | None) -> list[Category]:
        return list(self._children.get(parent, {}).values())

    def child(self, parent: int | None, name: str) -> Category | None:
        return self._children.get(parent, {}).get(name_key(name))

    def with_ancestors(self, ids: Iterable[int]) -> set[int]:
        return {ancestor for pk in ids for ancestor in self.lineages.get(pk, ())}

    def with_descendants(self, ids: Iterable[int]) -> set[int]:
        tops = set(ids)
        return {pk for pk, lineage in self.lineages.items() if not tops.isdisjoint(lineage)}

    def see_also(self, pk: int) -> list[int]:
        """The categories that this one links to."""
        linked = dict.fromkeys(map(self.current, self.categories[pk].see_also))
        return [other for other in linked if other and other != pk]

    @cached_property
    def _former(self) -> dict[tuple[str, ...], Category]:
        return {
            path_key(address): self.categories[pk]
            for category in [*self.merged.values(), *self.categories.values()]
            for address in category.former_addresses
            if (pk := self.current(category.pk))
        }

    def _translation(self, parent: int | None, key: str) -> Category | None:
        if parent not in self._translated:
            children = reversed(self.children(parent))
            self._translated[parent] = {name_key(n): c for c in children for n in c.names.values()}
        return self._translated[parent].get(key)

    def _follow(self, keys: tuple[str, ...]) -> list[Category | None]:
        """Where each beginning of a path leads: by name, former path or translation."""
        steps: list[Category | None] = []
        for depth, key in enumerate(keys, 1):
            found = self._former.get(keys[:depth])
            if not steps or steps[-1]:
                parent = steps[-1].pk if steps and steps[-1] else None
                found = self.child(parent, key) or found or self._translation(parent, key)
            steps.append(found)
        return steps

    def at(self, path: str) -> Category | None:
        """By its present path alone."""
        category = None
        for name in split_path(path):
            if not (category := self.child(category.pk if category else None, name)):
                break
        return category

    def find(self, path: str) -> Category | None:
        """By path, code or URI, present or former; a path may be in any language."""
        found = self.at(path) or self._codes.get(path.strip())
        return found or [None, *self._follow(path_key(path))][-1]

    def named(self, text: str) -> list[int]:
        """What `find` finds, or else every category with that name, former name or synonym."""
        if category := self.find(text):
            return [category.pk]
        key, categories = name_key(text), self.categories.items()
        return (
            [pk for pk, one in categories if key in map(name_key, one.all_names)]
            or sorted({one.pk for path, one in self._former.items() if path[-1:] == (key,)})
            or [pk for pk, one in categories if key in map(name_key, one.synonyms)]
        )

    def search(self, text: str) -> list[int]:
        """What `named` finds, and then the categories with the text in a name, synonym or code."""
        key = name_key(text.strip())
        partly = (
            pk
            for pk, one in self.categories.items()
            if key in name_key("\n".join([*one.all_names, *one.synonyms, one.code]))
        )
        ranked = sorted(partly, key=lambda pk: key not in name_key(str(self.categories[pk])))
        return list(dict.fromkeys([*self.named(text.strip()), *ranked]))

    def ensure(self, path: str) -> Category:
        """The category at a path, made with its ancestors if need be."""
        if category := self.find(path):
            return category
        missing: list[str] = []
        for name, found in zip(split_path(path), self._follow(path_key(path)), strict=True):
            category, missing = (found, []) if found else (category, [*missing, name])
        for name in missing:
            category = self._add(category, name)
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

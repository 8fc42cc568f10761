"""Bringing a draft into line with a file. What is wrong in the file is mended and reported."""

import re
from collections.abc import Iterable
from itertools import chain, count
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from catalog.intake.concept_matching import Matching
from catalog.intake.concepts import MINTED, Concept, Problem, Vocabulary, one_line, preferred
from catalog.taxonomy.draft import Draft, Node
from catalog.taxonomy.models import base_language
from catalog.taxonomy.tree import LONGEST_NAME, name_key


def _split_uri(uri: str) -> tuple[str, str]:
    """Its vocabulary, and its last part."""
    last = re.split("[/#:]", uri.rstrip("/"))[-1]
    return uri.rstrip("/").removesuffix(last), last


def _updated(old: list[Any], new: Iterable[Any]) -> list[Any]:
    """Another order is no change."""
    distinct = list(dict.fromkeys(new))
    return old if set(old) == set(distinct) else distinct


def _wording(concept: Concept, old: Node, is_new: bool, languages: set[str]) -> dict[str, Any]:
    """A file in other languages adds translations, and leaves the category's own name alone."""
    given, name, language = concept.names, old.name, old.language
    tag = language if language in given and "" not in given else preferred(given)
    if not tag:
        name, language = given[""], language if concept.language is None else concept.language
    elif is_new or base_language(tag) == base_language(language or settings.LANGUAGE_CODE):
        name, language = given[tag], tag
    names = {tag: one for tag, one in old.names.items() if tag not in languages} | given
    names = {tag: one for tag, one in names.items() if tag not in ("", language)}
    values: dict[str, Any] = {"name": name, "language": language, "names": names}
    if concept.descriptions is not None:
        texts = {tag: text.strip() for tag, text in concept.descriptions.items() if text.strip()}
        other = (old.description or texts[preferred(texts)]) if texts else ""
        values["description"] = (texts.get(language) or texts.get("") or other).replace(
            "\r\n", "\n"
        )
    if concept.synonyms is not None:
        values["synonyms"] = _updated(old.synonyms, map(one_line, concept.synonyms))
    return values


class Adoption:
    def __init__(self, draft: Draft, vocabulary: Vocabulary) -> None:
        self.draft, self.vocabulary = draft, vocabulary
        self.matching = Matching(draft, vocabulary.concepts)
        self.concepts, self.problems = self.matching.owners, self.matching.problems

    def run(self) -> list[Problem]:
        self._describe()
        self._link(self._arrange())
        if self.vocabulary.is_whole:
            self._retire_missing()
        self._separate_codes()
        self._separate_namesakes()
        return self.problems

    def _report(self, kind: Any, pk: int, message: str, other: str) -> None:
        place = self.concepts[pk].place if pk in self.concepts else self.draft.tree.paths[pk]
        message %= {"name": self.draft.nodes[pk].name, "other": other}
        self.problems.append(Problem(kind, place, message))

    def _describe(self) -> None:
        languages = {tag for concept in self.vocabulary.concepts for tag in concept.names}
        for pk, concept in self.concepts.items():
            uri = None if (concept.uri or "").startswith(MINTED) else concept.uri
            values = {"code": concept.code, "uri": uri, "is_retired": concept.is_retired}
            values |= _wording(concept, self.draft.nodes[pk], pk < 0, languages)
            self.draft.edit(pk, **{name: one for name, one in values.items() if one is not None})

    def _parents(self, pk: int, concept: Concept) -> list[int]:
        """Its present parent first, so that the order in a file moves nothing."""
        found = {one: self.matching.resolve(one, concept) for one in concept.parents or []}
        for reference in (one for one, parent in found.items() if not parent):
            message = _(
                "The parent of “%(name)s”, %(other)s, is missing or ambiguous, and is left out."
            )
            self._report("orphan", pk, message, reference)
        parents = dict.fromkeys(filter(None, found.values()))
        return sorted(parents, key=lambda parent: parent != self.draft.nodes[pk].parent)

    def _closes_cycle(self, pk: int, parent: int) -> bool:
        above = list(self.draft.ancestry(parent))
        if pk in above:
            names = [self.draft.nodes[one].name for one in [pk, *above[: above.index(pk) + 1]]]
            message = _("“%(name)s” would be under itself (%(other)s); that parent is left out.")
            self._report("cycle", pk, message, " < ".join(names))
        return pk in above

    def _arrange(self) -> dict[int, list[int]]:
        """Returns the further parents of each category."""
        placed = {pk: one for pk, one in self.concepts.items() if one.parents is not None}
        parents = {pk: self._parents(pk, concept) for pk, concept in placed.items()}
        for pk in parents:
            self.draft.edit(pk, parent=None)
        for pk, left in parents.items():
            while left and not self.draft.nodes[pk].parent:
                if not self._closes_cycle(pk, parent := left.pop(0)):
                    self.draft.edit(pk, parent=parent)
        return {
            pk: [parent for parent in left if not self._closes_cycle(pk, parent)]
            for pk, left in parents.items()
        }

    def _link(self, further_parents: dict[int, list[int]]) -> None:
        for pk, concept in self.concepts.items():
            old = self.draft.tree.see_also(pk) if pk > 0 else []
            links = list(old) if concept.see_also is None else []
            for reference in concept.see_also or []:
                if other := self.matching.resolve(reference, concept):
                    links.append(other)
                else:
                    message = _(
                        "“%(name)s” refers to %(other)s, which is missing, and is left out."
                    )
                    self._report("link", pk, message, reference)
            links = _updated(old, (one for one in links + further_parents.get(pk, []) if one != pk))
            if links != old:
                self.draft.edit(pk, see_also=links)

    def _retire_missing(self) -> None:
        """Only from the file's own vocabulary, as the beginning of a URI tells."""
        ours = {_split_uri(one.uri)[0] for one in self.vocabulary.concepts if one.uri}
        present = set(self.matching.ids.values())
        for pk, node in self.draft.live.items():
            if pk not in present and node.uri and _split_uri(node.uri)[0] in ours:
                self.draft.edit(pk, is_retired=True)

    def _by_right(self, field: str) -> list[tuple[int, Node]]:
        """First those in use, and of them those that had the value already."""

        def rank(item: tuple[int, Node]) -> tuple[bool, bool]:
            old = self.draft.before.get(item[0])
            return item[1].is_retired, not old or getattr(old, field) != getattr(item[1], field)

        return sorted(self.draft.live.items(), key=rank)

    def _separate_codes(self) -> None:
        taken = set()
        for pk, node in self._by_right("code"):
            if node.code and node.code in taken:
                message = _(
                    "“%(name)s” has another category's code, %(other)s, and is left without."
                )
                self._report("repeat", pk, message, node.code)
                self.draft.edit(pk, code="")
            taken.add(node.code)

    def _separate_namesakes(self) -> None:
        used = {(node.parent, name_key(node.name)) for node in self.draft.live.values()}
        taken = set()
        for pk, node in self._by_right("name"):
            if (place := (node.parent, name_key(node.name))) in taken:
                marks = filter(None, chain([node.code or _split_uri(node.uri)[1][:50]], count(2)))
                names = (f"{node.name[: LONGEST_NAME - 53]} ({mark})" for mark in marks)
                name = next(one for one in names if (node.parent, name_key(one)) not in used)
                message = _(
                    "Another category in its place is named “%(name)s”, so it is “%(other)s”."
                )
                self._report("repeat", pk, message, name)
                self.draft.edit(pk, name=name)
                used.add((node.parent, name_key(name)))
            taken.add(place)

"""Which category each of a file's concepts is: by URI, by code, or by its name and its parent."""

from collections import defaultdict
from copy import copy

from django.utils.translation import gettext as _

from catalog.intake.concept_tables import path_reference
from catalog.intake.concepts import MINTED, Concept, Problem, minted_uri
from catalog.intake.spellings import twin
from catalog.taxonomy.draft import Draft
from catalog.taxonomy.tree import join_path, name_key, split_path


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other and not one.startswith(MINTED))


class Matching:
    """Adds a node to the draft for each concept that is new."""

    def __init__(self, draft: Draft, concepts: list[Concept]) -> None:
        self.draft, self.tree = draft, draft.tree
        self.problems: list[Problem] = []
        self.ids: dict[Concept, int] = {}
        self.owners: dict[int, Concept] = {}  # the concept that has the say over each category
        self._keys: dict[str, Concept] = {}
        self._codes: dict[str, Concept] = {}  # and URIs
        self._paths: dict[Concept, str] = {}
        concepts = [concept for concept in map(copy, concepts) if self._is_first(concept)]
        self._named = defaultdict(list)
        for concept in concepts:
            for name in set(map(name_key, concept.names.values())):
                self._named[name].append(concept)
        self._match_identities(concepts)
        for concept in concepts:
            self._match_places(concept)
        order = {concept: at for at, concept in enumerate(concepts)}
        self.owners = dict(sorted(self.owners.items(), key=lambda item: order[item[1]]))

    def _is_first(self, concept: Concept) -> bool:
        """A repeated concept only adds its parents to the first."""
        codes = list(filter(None, (concept.uri, concept.code)))
        for first in filter(None, [*map(self._codes.get, codes), self._keys.get(concept.key)]):
            is_namesake = first.key == concept.key or name_key(first.name) == name_key(concept.name)
            agrees = not (_differ(first.uri, concept.uri) or _differ(first.code, concept.code))
            if (concept.uri and concept.uri == first.uri) or (is_namesake and agrees):
                message = _("“%(name)s” repeats %(first)s, and is imported once.")
                message %= {"name": concept.name, "first": first.place}
                self.problems.append(Problem("repeat", concept.place, message))
                if concept.parents:
                    first.parents = [*(first.parents or []), *concept.parents]
                self._keys.setdefault(concept.key, first)
                return False
        self._keys.setdefault(concept.key, concept)
        for code in codes:
            self._codes.setdefault(code, concept)
        return True

    def _concept(self, reference: str, other_than: Concept | None = None) -> Concept | None:
        named = [one for one in self._named.get(name_key(reference), []) if one is not other_than]
        return (
            self._keys.get(reference)
            or self._codes.get(reference)
            or self._keys.get(path_reference(split_path(reference)))
            or (named[0] if len(named) == 1 else None)
            or self._keys.get(twin(reference))
            or self._codes.get(twin(reference))
        )

    def resolve(self, reference: str, source: Concept) -> int | None:
        """What a concept's parent or link is, in the file or else in the tree."""
        if concept := self._concept(reference, source):
            return self.ids.get(concept)
        found = self.tree.named(reference) or self.tree.named(twin(reference))
        return found[0] if len(found) == 1 else None

    def _claim(self, concept: Concept, pk: int) -> None:
        self.ids[concept], self.owners[pk] = pk, concept

    def _stand_for(self, concept: Concept, pk: int) -> None:
        self.ids[concept] = pk
        message = _("“%(name)s” is %(path)s now, which is left as it is.")
        message %= {"name": concept.name, "path": self.tree.paths[pk]}
        self.problems.append(Problem("former", concept.place, message))

    def _is_free(self, pk: int, concept: Concept) -> bool:
        return pk not in self.owners and not _differ(concept.uri, self.draft.before[pk].uri)

    def _match_identities(self, concepts: list[Concept]) -> None:
        stored = self.tree.merged | self.tree.categories
        uris = {one.uri or minted_uri(self.tree.corpus, pk): pk for pk, one in stored.items()}
        codes = {one.code: pk for pk, one in stored.items() if one.code}
        for known, field in ((uris, "uri"), (codes, "code")):
            for concept in concepts:
                pk = known.get(getattr(concept, field))
                if not pk or concept in self.ids or not self._is_free(pk, concept):
                    continue
                if pk in self.tree.categories:
                    self._claim(concept, pk)
                elif target := self.tree.current(pk):
                    self._stand_for(concept, target)

    def _parent(self, concept: Concept) -> Concept | None:
        return self._concept(concept.parents[0], concept) if concept.parents else None

    def _match_places(self, last: Concept) -> None:
        """A concept and its ancestors, from the top down."""
        ancestry: dict[Concept, None] = {}
        above: Concept | None = last
        while above and above not in self._paths and above not in ancestry:
            ancestry[above], above = None, self._parent(above)
        for concept in reversed(ancestry):
            parent = self._parent(concept)
            beginning = (
                self._paths.get(parent, "") if parent else "".join((concept.parents or [])[:1])
            )
            self._paths[concept] = f"{beginning}/{join_path([concept.name])}"
            if concept not in self.ids:
                self._match_place(concept)

    def _match_place(self, concept: Concept) -> None:
        parent = self.resolve(concept.parents[0], concept) if concept.parents else None
        for name in concept.names.values():
            if (found := self.tree.child(parent, name)) and self._is_free(found.pk, concept):
                return self._claim(concept, found.pk)
        path = self._paths[concept]
        is_bare = not (concept.code or concept.uri or self.tree.at(path))
        if is_bare and (found := self.tree.find(path.lstrip("/"))):
            return self._stand_for(concept, found.pk)
        self._claim(concept, self.draft.add(concept.name))

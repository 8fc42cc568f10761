"""A taxonomy being changed in memory, so that a change can be looked at before it is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.taxonomy.tree import DEEPEST, Tree, join_path, name_key


@dataclass(frozen=True)
class Node:
    """A category's fields, and its parent."""

    name: str
    parent: int | None = None
    language: str = ""
    names: dict[str, str] = field(default_factory=dict)
    code: str = ""
    uri: str = ""
    description: str = ""
    synonyms: list[str] = field(default_factory=list)
    see_also: list[int] = field(default_factory=list)
    is_retired: bool = False
    former_addresses: list[str] = field(default_factory=list)
    merged_into_id: int | None = None


COLUMNS = [one.name for one in fields(Node) if one.name != "parent"]


class Draft:
    """Siblings are in the order of `nodes`. New nodes have negative ids until they are stored."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.before = {
            pk: Node(parent=tree.parents.get(pk), **{name: getattr(one, name) for name in COLUMNS})
            for pk, one in (tree.categories | tree.merged).items()
        }
        self.nodes = dict(self.before)

    @property
    def live(self) -> dict[int, Node]:
        return {pk: node for pk, node in self.nodes.items() if not node.merged_into_id}

    @property
    def changed(self) -> list[int]:
        return [pk for pk, node in self.nodes.items() if node != self.before.get(pk)]

    @property
    def merges(self) -> dict[int, int]:
        """The categories that this draft merges, each with its target."""
        targets = {
            pk: self.nodes[pk].merged_into_id for pk in self.tree.categories.keys() & self.nodes
        }
        return {pk: target for pk, target in targets.items() if target}

    def children(self) -> dict[int | None, list[int]]:
        found = defaultdict(list)
        for pk, node in self.live.items():
            found[node.parent].append(pk)
        return found

    def ancestry(self, pk: int | None) -> Iterator[int]:
        """From a node up to the top."""
        while pk:
            yield pk
            pk = self.nodes[pk].parent

    def lineages(self) -> dict[int, list[int]]:
        """Of the nodes that can be reached from the top, parents first."""
        children, found = self.children(), {}
        waiting = [[pk] for pk in reversed(children[None])]
        while waiting:
            lineage = waiting.pop()
            if len(lineage) > DEEPEST:
                raise ValidationError(_("A tree can have up to %d levels.") % DEEPEST)
            found[lineage[-1]] = lineage
            waiting += [[*lineage, pk] for pk in reversed(children[lineage[-1]])]
        return found

    def paths(self) -> dict[int, str]:
        lineages = self.lineages().items()
        return {pk: join_path(self.nodes[one].name for one in ids) for pk, ids in lineages}

    def add(self, name: str) -> int:
        pk = -len(self.nodes) - 1
        self.nodes[pk] = Node(name)
        return pk

    def edit(self, pk: int, **values: Any) -> None:
        self.nodes[pk] = replace(self.nodes[pk], **values)

    def move(self, pk: int, parent: int | None, ahead_of: int | None = None) -> None:
        if pk in self.ancestry(parent):
            raise ValidationError(_("A category cannot go under itself."))
        self.edit(pk, parent=parent)
        order = [other for other in self.nodes if other != pk]
        order.insert(order.index(ahead_of) if ahead_of in order else len(order), pk)
        self.nodes = {one: self.nodes[one] for one in order}

    def merge(self, pk: int, target: int) -> None:
        """Its children go under the target, where those of the same name merge too."""
        if pk in self.ancestry(target):
            raise ValidationError(_("A category cannot be merged into itself or one under it."))
        self.edit(pk, parent=None, merged_into_id=target)
        children = self.children()
        namesakes = {name_key(self.nodes[one].name): one for one in children[target]}
        for child in children[pk]:
            if namesake := namesakes.get(name_key(self.nodes[child].name)):
                self.merge(child, namesake)
            else:
                self.move(child, target)

    def check(self) -> None:
        live = self.live
        if len(self.lineages()) < len(live):
            raise ValidationError(_("That would leave a category without its parent."))
        places = Counter((node.parent, name_key(node.name)) for node in live.values())
        codes = Counter(code for node in live.values() for code in {node.code, node.uri} if code)
        for node in filter(None, map(live.get, self.changed)):
            if places[node.parent, name_key(node.name)] > 1:
                raise ValidationError(
                    _("There is a category named “%s” there already.") % node.name, code="name"
                )
            for name, code in (("code", node.code), ("uri", node.uri)):
                if codes[code] > 1:
                    raise ValidationError(
                        _("Another category has the code or URI %s.") % code, code=name
                    )

    def keep_addresses(self) -> None:
        """A path, code or URI that goes out of use leads on to the category that had it last."""
        paths = self.paths()
        owners: dict[str, int] = {}
        for pk, path in self.tree.paths.items():
            old, new = self.before[pk], self.nodes[pk]
            kept = (paths[pk], new.code, new.uri) if pk in paths else ()
            owners |= {one: pk for one in (path, old.code, old.uri) if one and one not in kept}
        gained = defaultdict(list)
        for address, pk in owners.items():
            gained[pk].append(address)
        for pk, node in self.nodes.items():
            former = [one for one in node.former_addresses if one not in owners] + gained[pk]
            if former != node.former_addresses:
                self.edit(pk, former_addresses=former)

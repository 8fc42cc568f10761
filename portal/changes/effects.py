"""What a change to the taxonomy will touch."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from catalog.rows import among
from catalog.taxonomy.draft import Draft
from catalog.taxonomy.models import Filing, Label
from portal.changes.merging import overruled


@dataclass(frozen=True)
class Effects:
    """Categories are given by path, or by their paths before and after."""

    added: list[str]
    renamed: list[tuple[str, str]]
    moved: list[tuple[str, str]]
    merged: list[tuple[str, str]]
    retired: list[str]
    restored: list[str]
    updated: list[str]  # in other ways
    carried: int  # descendants that get a new path, or retire or return with an ancestor
    labels: int
    overruled: int
    documents: int
    profiles: int

    @property
    def reaches_far(self) -> bool:
        return any([self.renamed, self.moved, self.merged, self.retired, self.restored])


def documents_in(categories: Iterable[int]) -> set[int]:
    ids = among(categories)
    labelled = Label.objects.filter(category__in=ids).values_list("document", flat=True)
    return {*labelled, *Filing.objects.filter(category__in=ids).values_list("document", flat=True)}


def effects_of(draft: Draft) -> Effects:
    tree, paths, merges = draft.tree, draft.paths(), draft.merges
    changed = set(draft.changed)
    pairs = {
        pk: (draft.before[pk], draft.nodes[pk])
        for pk in paths
        if pk in changed and pk in tree.paths
    }
    renamed = [pk for pk, (old, new) in pairs.items() if old.name != new.name]
    moved = [pk for pk, (old, new) in pairs.items() if old.parent != new.parent]
    retired = [pk for pk, (old, new) in pairs.items() if new.is_retired > old.is_retired]
    restored = [pk for pk, (old, new) in pairs.items() if new.is_retired < old.is_retired]
    named = {*renamed, *moved, *retired, *restored, *merges}
    touched = tree.with_descendants(named)
    labels = Label.objects.filter(category__in=among(touched))
    filings = Filing.objects.filter(category__in=among(touched), is_filed=True)
    profiles = tree.corpus.profiles.named_categories()
    return Effects(
        added=[path for pk, path in paths.items() if pk not in tree.paths],
        renamed=[(tree.paths[pk], paths[pk]) for pk in renamed],
        moved=[(tree.paths[pk], paths[pk]) for pk in moved],
        merged=[(tree.paths[pk], paths[target]) for pk, target in merges.items()],
        retired=[paths[pk] for pk in retired],
        restored=[paths[pk] for pk in restored],
        updated=[
            paths[pk]
            for pk, (old, new) in pairs.items()
            if pk not in named and old != replace(new, former_addresses=old.former_addresses)
        ],
        carried=len(touched - named),
        labels=labels.count(),
        overruled=sum(overruled(tree, *merge).count() for merge in merges.items()),
        documents=labels.filter(is_yes=True)
        .values("document")
        .union(filings.values("document"))
        .count(),
        profiles=sum(not touched.isdisjoint(ids) for ids in profiles),
    )

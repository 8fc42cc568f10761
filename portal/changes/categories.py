"""Changes to the category tree: previewed, applied and undone, with what follows for documents."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from catalog.corpus import changelog, order
from catalog.corpus.models import Corpus
from catalog.rows import among
from catalog.taxonomy import saving
from catalog.taxonomy.draft import Draft
from catalog.taxonomy.models import Category, Label
from catalog.taxonomy.tree import Tree
from portal.changes import merging, undo
from portal.changes.effects import Effects, documents_in, effects_of
from portal.changes.models import Edit
from portal.profiles.recategorising import recategorising

Change = Callable[[Draft], undo.Summary]  # alters a draft, or raises ValidationError


def _drafted(corpus: Corpus, change: Change) -> tuple[Draft, undo.Summary]:
    draft = Draft(Tree(corpus))
    summary = change(draft)
    draft.check()
    return draft, summary


def preview(corpus: Corpus, change: Change) -> Effects:
    return effects_of(_drafted(corpus, change)[0])


def _announce(corpus: Corpus, documents: set[int]) -> None:
    changelog.record(corpus, sorted(documents), affects_training=True)
    order.refile(corpus)


def _displaced(draft: Draft) -> set[int]:
    """The categories whose documents get other ancestors."""
    lineages = draft.lineages()
    return {pk for pk, lineage in draft.tree.lineages.items() if lineages.get(pk) != lineage}


def _differences(draft: Draft) -> list[tuple[int, str, Any, Any]]:
    return [
        (pk, name, old, getattr(draft.nodes[pk], name))
        for pk in draft.changed
        if pk in draft.before
        for name, old in asdict(draft.before[pk]).items()
        if old != getattr(draft.nodes[pk], name)
    ]


@transaction.atomic
def apply(corpus: Corpus, user: Any, change: Change) -> Edit | None:
    """None if nothing changes. The pipeline has to advance afterwards."""
    changelog.lock(corpus)
    draft, summary = _drafted(corpus, change)
    is_reordered = list(draft.lineages()) != list(draft.tree.categories)
    if not draft.changed and not is_reordered:
        return None
    draft.keep_addresses()
    displaced = _displaced(draft)
    documents = documents_in(displaced)
    with recategorising(corpus, documents):
        merges = [merging.hand_over(draft.tree, *merge) for merge in draft.merges.items()]
        saving.save(draft)
    _announce(corpus, documents)
    added = [pk for pk in draft.nodes if pk not in draft.before]
    sequence = list(draft.before) if displaced or (is_reordered and not added) else []
    given = {"differences": _differences(draft), "merges": merges, "sequence": sequence}
    return undo.log(corpus, user, summary, restore, added=added, **given)


def restore(
    corpus: Corpus,
    added: list[int],
    differences: list[tuple[int, str, Any, Any]],
    merges: list[dict[str, Any]],
    sequence: list[int],
) -> None:
    draft = Draft(Tree(corpus))
    outdated = undo.CannotUndo(
        _("Those categories have changed since. Undo the later changes first.")
    )
    if not {*added, *(merge["target"] for merge in merges)} <= draft.tree.categories.keys():
        raise outdated
    if Label.objects.filter(category__in=among(added)).exists():
        raise undo.CannotUndo(_("Documents have been labelled with those categories since."))
    for pk, name, old, new in differences:
        if pk not in draft.nodes or getattr(draft.nodes[pk], name) != new:
            raise outdated
        draft.edit(pk, **{name: old})
    for pk in added:
        del draft.nodes[pk]
    if not {node.merged_into_id for node in draft.nodes.values()}.isdisjoint(added):
        raise outdated
    draft.nodes = {pk: draft.nodes[pk] for pk in sequence if pk in draft.nodes} | draft.nodes
    try:
        draft.check()
    except ValidationError as error:
        raise undo.CannotUndo(error.message) from None
    documents = documents_in(_displaced(draft) | {merge["target"] for merge in merges})
    with recategorising(corpus, documents):
        saving.save(draft)
        for merge in reversed(merges):
            merging.take_back(**merge)
    _announce(corpus, documents)


@transaction.atomic
def delete(category: Category) -> None:
    """For good, with its descendants and their labels."""
    changelog.lock(category.corpus)
    _announce(category.corpus, documents_in(Tree(category.corpus).with_descendants([category.pk])))
    category.delete()

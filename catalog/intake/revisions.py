"""What an import overwrote, and putting it back."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth import get_user_model

from catalog import rows
from catalog.corpus import changelog, order
from catalog.corpus.models import Document, Import, Original, Revision
from catalog.intake.records import digest
from catalog.taxonomy.models import Label
from catalog.taxonomy.tree import Tree

State = dict[str, Any]

# Each is put back whole, or not at all if anything in it has changed since.
_GROUPS = {
    "content": ("title", "text", "published", "source", "declared_language", "url", "metadata"),
    "labels": ("labels", "is_complete", "imported_labels"),
}
_COLUMNS = [name for names in _GROUPS.values() for name in names if name != "labels"]
_UNANALYSED = {"url", "metadata"}


def _states(ids: list[int]) -> dict[int, State]:
    if not ids:
        return {}
    found: Any = Document.objects.filter(pk__in=rows.among(ids)).values("pk", *_COLUMNS)
    states = {row.pop("pk"): row | {"labels": []} for row in found}
    labels = Label.objects.filter(document__in=rows.among(ids)).order_by("category")
    for document, *label in labels.values_list("document", "category", "is_yes", "user"):
        states[document]["labels"].append(label)
    for state in states.values():
        state["published"] = state["published"] and state["published"].isoformat()
    return states


def _digest(state: State, group: str) -> str:
    values = (state[name] for name in _GROUPS[group])
    return digest(*(sorted(v.items()) if isinstance(v, dict) else v for v in values))[:16]


@contextmanager
def recording(origin: Import, ids: list[int]) -> Iterator[None]:
    """Around the change of those documents."""
    before = _states(ids)
    yield
    revisions = []
    for pk, state in _states(ids).items():
        former = {name: value for name, value in before[pk].items() if value != state[name]}
        left = {group: _digest(state, group) for group in _GROUPS}
        revisions.append(Revision(origin=origin, document_id=pk, former=former, left=left))
    Revision.objects.bulk_create(revisions)


def _restore_labels(tree: Tree, document: int, labels: list[list[Any]]) -> None:
    users = get_user_model().objects.filter(pk__in=[user for *_, user in labels if user])
    present = set(users.values_list("pk", flat=True))
    Label.objects.filter(document=document).delete()
    kept = (
        (document, tree.current(category), is_yes, user if user in present else None)
        for category, is_yes, user in labels
        if tree.current(category)
    )
    rows.insert(Label, ["document", "category", "is_yes", "user"], kept)


def _pass_on(revision: Revision) -> None:
    """Undoing the import that came next must not bring this one's content back."""
    later = Revision.objects.filter(document=revision.document_id, pk__gt=revision.pk)
    if heir := later.order_by("pk").first():
        heir.former |= {n: v for n, v in revision.former.items() if n in _GROUPS["content"]}
        heir.save(update_fields=["former"])


def take_back(origin: Import, revisions: list[Revision]) -> tuple[int, int]:
    """In a transaction, the latest first. Gives how many are restored, and how many are not."""
    corpus, ids = origin.corpus, [revision.document_id for revision in revisions]
    states, tree, edited, kept = _states(ids), Tree(corpus), [], 0
    for revision in revisions:
        pk, state = revision.document_id, states[revision.document_id]
        intact = [group for group in _GROUPS if _digest(state, group) == revision.left[group]]
        former = {n: revision.former[n] for g in intact for n in _GROUPS[g] if n in revision.former}
        kept += former != revision.former
        state |= former
        if "content" not in intact:  # the file stays with the text that came from it
            Original.objects.filter(document=pk, origin=origin).update(origin=None)
            _pass_on(revision)
        if "labels" in former:
            _restore_labels(tree, pk, former.pop("labels"))
        Document.objects.filter(pk=pk).update(**former)
        if former.keys() & set(_GROUPS["content"]) - _UNANALYSED:
            edited.append(pk)
    Revision.objects.filter(pk__in=rows.among(revision.pk for revision in revisions)).delete()
    changelog.record(corpus, sorted(set(ids)), affects_training=True)
    if edited:
        order.withdraw(corpus, edited)
        order.admit(corpus.imports.create(name=origin.name), only=edited)
    return len(revisions) - kept, kept

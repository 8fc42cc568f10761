"""The labels and filings of a merged category, moved to its target and back."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from catalog import rows
from catalog.corpus.models import Document
from catalog.taxonomy.models import Filing, Label
from catalog.taxonomy.tree import Tree
from portal.accounts.models import User
from portal.changes.undo import CannotUndo

_LABEL = ["document", "category", "is_yes", "user"]


def overruled(tree: Tree, source: int, target: int) -> QuerySet[Label]:
    """The noes that go: a yes on either side wins, and a no to a part is not one to the whole."""
    pair = Label.objects.filter(category__in=[source, target])
    within = rows.among(tree.with_descendants([source, target]))
    lost = Q(document__in=Label.objects.filter(category__in=within, is_yes=True).values("document"))
    if tree.children(target):
        lost |= Q(category=source)
    return pair.filter(lost, is_yes=False)


def _move(model: Any, documents: list[int], source: int, target: int) -> None:
    for chunk in rows.chunked(documents):
        model.objects.filter(category=source, document__in=chunk).update(category=target)


def _documents(model: Any, category: int) -> Any:
    return model.objects.filter(category=category).values_list("document", flat=True)


def _verdicts(category: int, documents: list[int]) -> list[list[int]]:
    labels = Label.objects.filter(category=category, document__in=rows.among(documents))
    return list(map(list, labels.order_by("document").values_list("document", "is_yes")))


def hand_over(tree: Tree, source: int, target: int) -> dict[str, Any]:
    """Returns what `take_back` needs."""
    dropped: list[Any] = []
    doubled = Label.objects.filter(category=source, document__in=_documents(Label, target))
    for labels in (overruled(tree, source, target), doubled):
        dropped += labels.values_list(*_LABEL)
        labels.delete()
    filed = Filing.objects.filter(category=source, is_filed=True).values("document")
    Filing.objects.filter(category=target, is_filed=False, document__in=filed).delete()
    Filing.objects.filter(category=source, document__in=_documents(Filing, target)).delete()
    labelled, filings = list(_documents(Label, source)), list(_documents(Filing, source))
    _move(Label, labelled, source, target)
    _move(Filing, filings, source, target)
    moved = {"labelled": _verdicts(target, labelled), "filed": filings, "dropped": dropped}
    return {"source": source, "target": target, **moved}


def take_back(
    source: int, target: int, labelled: list[list[int]], filed: list[int], dropped: list[list[Any]]
) -> None:
    documents = Document.objects.filter(pk__in=rows.among(row[0] for row in labelled + dropped))
    kept = set(documents.values_list("pk", flat=True))
    labelled = [row for row in labelled if row[0] in kept]
    moved = [document for document, _ in labelled]
    if _verdicts(target, moved) != labelled:
        raise CannotUndo(gettext("Some of its labels have been changed since. Undo that first."))
    _move(Label, moved, target, source)
    _move(Filing, filed, target, source)
    users = set(User.objects.values_list("pk", flat=True))
    labels = ((*row, user if user in users else None) for *row, user in dropped if row[0] in kept)
    rows.insert(Label, _LABEL, labels)

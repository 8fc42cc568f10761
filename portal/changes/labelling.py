"""An editor's yes or no on documents and categories, and marking documents complete."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils.functional import lazy
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Document
from catalog.rows import among
from catalog.taxonomy.models import Category, Label
from portal.accounts.models import User
from portal.changes import undo
from portal.changes.models import Edit
from portal.profiles.recategorising import recategorising

Choices = Mapping[Document, list[Category]]
NAMED = 3  # categories in a summary


def label(user: Any, document: Document, category: Category, is_yes: bool) -> Edit:
    return label_all(user, document.corpus, {document: [category]}, is_yes)


@transaction.atomic
def label_all(
    user: Any, corpus: Corpus, choices: Choices, is_yes: bool, complete: bool = False
) -> Edit:
    """Give each document the verdict on its categories, as one entry in the undo log."""
    changelog.lock(corpus)
    ids = [document.pk for document in choices]
    unfinished = corpus.documents.filter(pk__in=ids if complete else [], is_complete=False)
    completed = list(unfinished.values_list("pk", flat=True))
    with recategorising(corpus, ids):
        labels = _store(user, corpus, choices, is_yes)
        unfinished.update(is_complete=True)
    changelog.record(corpus, ids, affects_training=True)
    summary = lazy(_summary, str)(choices, is_yes, complete)
    return undo.log(corpus, user, summary, restore, labels=labels, opened=completed)


def _store(user: Any, corpus: Corpus, choices: Choices, is_yes: bool) -> list[dict[str, Any]]:
    labels = []
    for document, categories in choices.items():
        verdicts = dict.fromkeys((category.pk for category in categories), is_yes)
        if is_yes and categories and corpus.labelling == Corpus.Labelling.SINGLE:
            others = document.labels.filter(is_yes=True).values_list("category", flat=True)
            verdicts = dict.fromkeys(others, False) | {categories[0].pk: True}
        for category, verdict in verdicts.items():
            pair = {"document_id": document.pk, "category_id": category}
            before = Label.objects.filter(**pair).values("is_yes", "user_id").first()
            Label.objects.update_or_create(**pair, defaults={"is_yes": verdict, "user": user})
            labels.append({"pair": pair, "before": before, "after": verdict})
    return labels


def restore(corpus: Corpus, labels: list[dict[str, Any]], opened: list[int]) -> None:
    touched = {*opened, *(one["pair"]["document_id"] for one in labels)}
    kept = set(corpus.documents.filter(pk__in=among(touched)).values_list("pk", flat=True))
    with recategorising(corpus, kept):
        for one in labels:
            if one["pair"]["document_id"] in kept:
                _take_back(**one)
        corpus.documents.filter(pk__in=opened).update(is_complete=False)
    changelog.record(corpus, sorted(kept), affects_training=True)


def _take_back(pair: dict[str, int], before: dict[str, Any] | None, after: bool) -> None:
    current = Label.objects.filter(**pair, is_yes=after)
    if not current.exists():
        raise undo.CannotUndo(_("That label has been changed or removed since."))
    if before:
        author = User.objects.filter(pk=before["user_id"]).first()  # may have been deleted
        current.update(is_yes=before["is_yes"], user=author)
    else:
        current.delete()


def open_to_labels(document: Document, is_emptied: bool) -> None:
    """Before labels that are meant to count even if they were imported before."""
    changelog.record(document.corpus, [document.pk], affects_training=True)
    stored = Document.objects.filter(pk=document.pk)
    stored.update(imported_labels="")
    if is_emptied:
        document.labels.filter(is_yes=True).delete()
        stored.update(is_complete=False)


def _summary(choices: Choices, is_yes: bool, complete: bool) -> str:
    names = list(dict.fromkeys(one.name for categories in choices.values() for one in categories))
    if not names:
        summary = _("Marked %(documents)s complete")
    elif not is_yes:
        summary = _("Took %(documents)s out of %(categories)s")
    elif complete:
        summary = _("Put %(documents)s in %(categories)s; marked complete")
    else:
        summary = _("Put %(documents)s in %(categories)s")
    title = _("“%s”") % Truncator(str(next(iter(choices)))).chars(60)
    count = ngettext("%d document", "%d documents", len(choices)) % len(choices)
    listed = ", ".join(names[:NAMED] + ["…"] * (len(names) > NAMED))
    return summary % {"documents": title if len(choices) == 1 else count, "categories": listed}

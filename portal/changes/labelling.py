"""An editor's yes or no on a document and a category."""

from typing import Any

from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Document
from catalog.taxonomy.models import Category, Label
from portal.changes import undo
from portal.changes.models import Edit


@transaction.atomic
def label(user: Any, document: Document, category: Category, is_yes: bool) -> Edit:
    corpus, pair = document.corpus, {"document_id": document.pk, "category_id": category.pk}
    changelog.lock(corpus)
    before = Label.objects.filter(**pair).values("is_yes", "user_id").first()
    Label.objects.update_or_create(**pair, defaults={"is_yes": is_yes, "user": user})
    changelog.record(corpus, [document.pk], affects_training=True)
    summary = (
        _("Put “%(title)s” in %(category)s")
        if is_yes
        else _("Took “%(title)s” out of %(category)s")
    )
    summary %= {"title": Truncator(str(document)).chars(60), "category": category}
    return undo.log(corpus, user, summary, restore_label, pair=pair, before=before, after=is_yes)


def restore_label(
    corpus: Corpus, pair: dict[str, int], before: dict[str, Any] | None, after: bool
) -> None:
    current = Label.objects.filter(**pair, is_yes=after)
    if not current.exists():
        raise undo.CannotUndo(_("That label has been changed or removed since."))
    if before:
        current.update(**before)
    else:
        current.delete()
    changelog.record(corpus, [pair["document_id"]], affects_training=True)

"""The one undo log."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from catalog.corpus import changelog
from catalog.corpus.models import Corpus
from portal.changes.models import Edit

Summary = Callable[[], str]  # says what was done, in the active language


class CannotUndo(Exception):
    """Why an edit can no longer be taken back."""


def log(
    corpus: Corpus, user: Any, summary: Summary, inverse: Callable[..., None], **given: Any
) -> Edit:
    """`inverse(corpus, **given)` takes the edit back, or raises `CannotUndo`."""
    function = f"{inverse.__module__}.{inverse.__name__}"
    wordings = {code: translation.override(code)(summary)() for code, _name in settings.LANGUAGES}
    return corpus.edits.create(
        user=user, summary=summary(), wordings=wordings, function=function, arguments=given
    )


@transaction.atomic
def undo(edit: Edit) -> None:
    changelog.lock(edit.corpus)
    if not Edit.objects.filter(pk=edit.pk, is_undone=False).update(is_undone=True):
        raise CannotUndo(_("That has been undone already."))
    import_string(edit.function)(edit.corpus, **edit.arguments)


def join(edits: list[Edit], summary: Summary) -> Edit:
    """One entry in the place of several."""
    steps = [(edit.function, edit.arguments) for edit in edits]
    Edit.objects.filter(pk__in=[edit.pk for edit in edits]).delete()
    return log(edits[0].corpus, edits[0].user, summary, undo_each, steps=steps)


def undo_each(corpus: Corpus, steps: list[tuple[str, dict[str, Any]]]) -> None:
    for function, arguments in reversed(steps):
        import_string(function)(corpus, **arguments)

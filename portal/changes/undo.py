"""The one undo log."""

import operator
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.functional import Promise, lazy
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from catalog.corpus import changelog
from catalog.corpus.models import Corpus
from portal.changes.models import Edit

Summary = str | Promise  # what was done; a lazy one is stored in every language

phrase = lazy(operator.mod, str)  # a lazy message, with its values


class CannotUndo(Exception):
    """Why an edit can no longer be taken back."""


def log(
    corpus: Corpus, user: Any, summary: Summary, inverse: Callable[..., None], **given: Any
) -> Edit:
    """`inverse(corpus, **given)` takes the edit back, or raises `CannotUndo`."""
    function = f"{inverse.__module__}.{inverse.__name__}"
    wordings = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            wordings[language] = str(summary)
    return corpus.edits.create(
        user=user, summary=str(summary), wordings=wordings, function=function, arguments=given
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

"""Showing what a change to the tree will touch, and making it once it is confirmed."""

from typing import Any

from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from catalog.corpus.models import Corpus
from portal.celery import dispatch
from portal.changes import categories
from portal.changes.models import Edit
from portal.pipeline import ADVANCE


def tree_address(corpus: Corpus) -> str:
    return f"{reverse('admin:taxonomy_category_changelist')}?corpus={corpus.pk}"


def page(admin: ModelAdmin, request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    frame = admin.admin_site.each_context(request)
    return TemplateResponse(request, f"admin/taxonomy/category/{name}.html", frame | context)


def advance(request: HttpRequest, corpus: Corpus) -> None:
    ADVANCE.request(corpus.pk, request.user)
    transaction.on_commit(dispatch)


def carry_out(request: HttpRequest, corpus: Corpus, change: categories.Change) -> Edit | None:
    edit = categories.apply(corpus, request.user, change)
    if edit:
        advance(request, corpus)
        history = reverse("history", args=[corpus.name])
        link = format_html('<a href="{}">{}</a>', history, _("Undo it in the history."))
        messages.success(request, format_html("{}. {}", edit.summary, link))
    else:
        messages.info(request, _("Nothing has changed."))
    return edit


def confirm(
    admin: ModelAdmin,
    request: HttpRequest,
    corpus: Corpus,
    change: categories.Change,
    **context: Any,
) -> HttpResponse:
    """The preview posts the request's own fields back, with `confirmed` added."""
    try:
        if "confirmed" in request.POST:
            carry_out(request, corpus, change)
        else:
            fields = [(name, one) for name, values in request.POST.lists() for one in values]
            given = {"effects": categories.preview(corpus, change), "back": tree_address(corpus)}
            return page(admin, request, "confirm", **{"fields": fields} | given | context)
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect(tree_address(corpus))

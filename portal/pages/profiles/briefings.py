"""A reader's briefings: choosing, editing, and passing them on."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus
from portal.briefings import choosing, mail, sheet
from portal.briefings.entries import entries, written
from portal.briefings.models import Briefing, Item
from portal.pages.page import Page, corpus_page, next_address, show
from portal.pages.parts.downloads import TABLES, download

QUOTED = 60  # characters of a headline in a message


class BriefingForm(forms.ModelForm):
    """With a note for each item. One that was added after the page was opened keeps its note."""

    class Meta:
        model = Briefing
        fields = ["title", "introduction"]
        widgets = {"introduction": forms.Textarea({"rows": 3})}

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.items = {f"note-{item.pk}": item for item in self.instance.chosen}
        for name, item in self.items.items():
            self.fields[name] = forms.CharField(
                label=_("Note"),
                required=False,
                initial=item.note,
                widget=forms.Textarea({"rows": 2}),
            )

    def save(self, commit: bool = True) -> Any:
        changed = {n: item for n, item in self.items.items() if n in self.data}
        for name, item in changed.items():
            item.note = self.cleaned_data[name]
        Item.objects.bulk_update(changed.values(), ["note"])
        return super().save(commit)


def _own(request: HttpRequest, corpus: Corpus, pk: int) -> Briefing:
    return get_object_or_404(corpus.briefings, pk=pk, user=request.user)


def _own_item(request: HttpRequest, corpus: Corpus, pk: int) -> Item:
    return get_object_or_404(Item, pk=pk, briefing__corpus=corpus, briefing__user=request.user)


def _tell(request: HttpRequest, sentence: str, item: Item, undo: str) -> None:
    names = {"item": Truncator(item.headline).chars(QUOTED), "briefing": item.briefing}
    address = reverse(undo, args=[item.briefing.corpus.name, item.pk])
    messages.success(request, sentence % names, extra_tags=address)


def _back(request: HttpRequest, item: Item) -> HttpResponse:
    address = reverse("briefing", args=[item.briefing.corpus.name, item.briefing_id])
    return redirect(next_address(request, address))


@login_required
@corpus_page()
def briefings(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    if request.method == "POST":
        return redirect("briefing", corpus.name, choosing.start(corpus, request.user).pk)
    size, page = Count("items", filter=Q(items__is_removed=False)), Page.of(request)
    own = corpus.briefings.filter(user__in=[request.user.pk]).annotate(size=size)
    shown = page.take(own.order_by("-taken_up", "-pk"))
    return show(request, corpus, "briefings/briefings.html", briefings=shown, page=page)


@login_required
@corpus_page()
def edit(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    """Every button saves what has been typed before it does its own work."""
    briefing = _own(request, corpus, pk)
    form = BriefingForm(request.POST or None, instance=briefing)
    if form.is_valid():
        with transaction.atomic():
            form.save()
        return _act(request, briefing, form.items)
    notes = {item.pk: form[name] for name, item in form.items.items()}
    return show(
        request,
        corpus,
        "briefings/edit.html",
        briefing=briefing,
        form=form,
        entries=[(one, notes.get(one.item.pk)) for one in entries(briefing)],
        can_mail=bool(settings.EMAIL_HOST),
        is_current=briefing == corpus.briefings.filter(user=briefing.user_id).first(),
    )


def _act(request: HttpRequest, briefing: Briefing, items: dict[str, Item]) -> HttpResponse:
    action, _colon, name = request.POST.get("do", "").partition(":")
    arguments, item = [briefing.corpus.name, briefing.pk], items.get(name)
    here = reverse("briefing", args=arguments)
    if action == "print":
        return redirect("print-briefing", *arguments)
    if action in TABLES:
        return redirect("download-briefing", *arguments, action)
    if item and action in ("up", "down"):
        choosing.move(item, action == "up")
        return redirect(f"{here}#item-{item.pk}")
    if item and action == "remove":
        _remove(request, item)
    elif action == "mail" and settings.EMAIL_HOST:
        _mail(request, briefing)
    elif action == "continue":
        Briefing.objects.filter(pk=briefing.pk).update(taken_up=timezone.now())
        messages.success(request, _("What you add now goes into this briefing."))
    else:
        messages.success(request, _("Saved."))
    return redirect(here)


def _mail(request: HttpRequest, briefing: Briefing) -> None:
    if not briefing.user.email:
        messages.error(request, _("Your account has no e-mail address."))
    elif mail.send(briefing):
        messages.success(request, _("Sent to %s. Forward it from there.") % briefing.user.email)
    else:
        messages.error(
            request, _("It is saved, but the mail server did not take it. Try again later.")
        )


@require_POST
@login_required
@corpus_page()
def add(request: HttpRequest, corpus: Corpus, kind: str, pk: int) -> HttpResponse:
    chosen: Any = get_object_or_404(corpus.events if kind == "event" else corpus.documents, pk=pk)
    try:
        item = choosing.add(corpus, request.user, chosen)
        _tell(request, _("Added “%(item)s” to “%(briefing)s”."), item, "remove-from-briefing")
    except choosing.Refused as reason:
        messages.info(request, str(reason))
    return redirect(next_address(request, reverse(kind, args=[corpus.name, pk])))


def _remove(request: HttpRequest, item: Item) -> None:
    Item.objects.filter(pk=item.pk).update(is_removed=True)
    _tell(request, _("Removed “%(item)s” from “%(briefing)s”."), item, "restore-to-briefing")


@require_POST
@login_required
@corpus_page()
def remove(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    _remove(request, item := _own_item(request, corpus, pk))
    return _back(request, item)


@require_POST
@login_required
@corpus_page()
def restore(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    try:
        choosing.put_in(item := _own_item(request, corpus, pk))
        _tell(request, _("“%(item)s” is back in “%(briefing)s”."), item, "remove-from-briefing")
    except choosing.Refused as reason:
        messages.error(request, str(reason))
    return _back(request, item)


@require_POST
@login_required
@corpus_page()
def delete(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    (briefing := _own(request, corpus, pk)).delete()
    messages.success(request, _("Deleted “%s”.") % briefing)
    return redirect("briefings", corpus.name)


@login_required
@corpus_page()
def printable(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    briefing = _own(request, corpus, pk)
    context = {"briefing": briefing, "entries": written(briefing), "now": timezone.now()}
    return show(request, corpus, "briefings/print.html", **context)


@login_required
@corpus_page()
def spreadsheet(request: HttpRequest, corpus: Corpus, pk: int, format: str) -> Any:
    briefing = _own(request, corpus, pk)
    return download(briefing.title, format, sheet.header(briefing), sheet.rows(briefing))


urlpatterns = [
    path("briefings/", briefings, name="briefings"),
    path("briefings/<int:pk>/", edit, name="briefing"),
    path("briefings/<int:pk>/print/", printable, name="print-briefing"),
    path("briefings/<int:pk>/sheet.<slug:format>", spreadsheet, name="download-briefing"),
    path("briefings/<int:pk>/delete/", delete, name="delete-briefing"),
    path("briefings/items/<int:pk>/remove/", remove, name="remove-from-briefing"),
    path("briefings/items/<int:pk>/restore/", restore, name="restore-to-briefing"),
    path("events/<int:pk>/brief/", add, {"kind": "event"}, name="brief-event"),
    path("documents/<int:pk>/brief/", add, {"kind": "document"}, name="brief-document"),
]

"""Where editors add feeds and see how they are doing. An address may hold a password."""

from collections import Counter
from copy import copy
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus, Role
from catalog.feeds import following, lists
from catalog.feeds.models import Feed, Health
from catalog.intake.errors import BadFile
from portal.pages.page import Page, corpus_page, next_address, show

SHOWN_REFUSALS = 10  # messages travel in a cookie


class FeedForm(forms.ModelForm):
    class Meta:
        model = Feed
        fields = following.SETTINGS

    def clean_address(self) -> str:
        address = following.completed(self.cleaned_data["address"])
        if self.instance.pk and (cause := following.twin_of(self.instance, address)):
            raise forms.ValidationError(cause)
        return address


class NewFeedForm(FeedForm):
    class Meta(FeedForm.Meta):
        fields = ("address", "time_zone", "full_text", "categories")


class ListForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File"),
        help_text=gettext_lazy("OPML from a feed reader, or a table with a column named url."),
    )

    def clean_file(self) -> list[lists.Listed]:
        try:
            return lists.read(self.cleaned_data["file"].read(lists.MOST_BYTES + 1))
        except BadFile as error:
            raise forms.ValidationError(_("The file cannot be used: %s.") % error) from None


@never_cache
@corpus_page(Role.EDITOR)
def feeds(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    action = request.POST.get("action")
    one = NewFeedForm(request.POST if action == "add" else None)
    many = ListForm(request.POST, request.FILES) if action == "import" else ListForm()
    if one.is_valid():
        feed, is_new = following.add(corpus, **one.cleaned_data)
        added = _("Added. Reload this page in a moment to see how the first poll went.")
        messages.success(request, added if is_new else _("This feed is followed already."))
        return redirect("feed", corpus.name, feed.pk)
    if many.is_valid():
        _tell(request, following.add_all(corpus, many.cleaned_data["file"]))
        return redirect(request.path)
    return show(request, corpus, "feeds/feeds.html", one=one, many=many, **_list(request, corpus))


def _tell(request: HttpRequest, report: following.Report) -> None:
    summary = _("Feeds added: %(added)d. Followed already: %(known)d. Refused: %(refused)d.")
    messages.success(request, summary % (vars(report) | {"refused": len(report.refusals)}))
    for place, cause in report.refusals[:SHOWN_REFUSALS]:
        messages.error(request, _("Entry %(place)d: %(cause)s") % {"place": place, "cause": cause})


def _list(request: HttpRequest, corpus: Corpus) -> dict[str, Any]:
    every = sorted(corpus.feeds.all(), key=lambda f: (Health.values.index(f.health), str(f)))
    counts, page = Counter(feed.health for feed in every), Page.of(request)
    health, words = request.GET.get("health", ""), request.GET.get("name", "").strip()
    narrowed = [
        feed
        for feed in every
        if health in ("", feed.health)
        and words.casefold() in f"{feed} {feed.host} {feed.folder}".casefold()
    ]
    return {
        "feeds": page.take(narrowed),
        "page": page,
        "total": len(every),
        "counts": [(one, counts[one]) for one in Health if counts[one]],
        "health": health,
        "words": words,
    }


@never_cache
@corpus_page(Role.EDITOR)
def feed(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    found = get_object_or_404(corpus.feeds.annotate(count=Count("items")), pk=pk)
    form = FeedForm(request.POST or None, instance=copy(found))
    if form.is_valid():
        following.save(form.instance)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    return show(request, corpus, "feeds/feed.html", feed=found, form=form)


@require_POST
@corpus_page(Role.EDITOR)
def act(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    found, listing = get_object_or_404(corpus.feeds, pk=pk), reverse("feeds", args=[corpus.name])
    row = corpus.feeds.filter(pk=pk)
    match request.POST.get("action"):
        case "poll":
            row.update(is_paused=False, due=timezone.now())
            messages.success(request, _("“%s” will be polled in a moment.") % found)
        case "pause":
            row.update(is_paused=True)
            messages.success(request, _("“%s” is paused.") % found)
        case "remove":
            row.delete()
            messages.success(request, _("“%s” is removed. Its documents stay.") % found)
    return redirect(next_address(request, listing))


@never_cache
@corpus_page(Role.EDITOR)
def export(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    disposition = content_disposition_header(True, f"{corpus.name}.opml")
    return HttpResponse(
        lists.opml(corpus.name, corpus.feeds.order_by("pk")),
        content_type="text/x-opml; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


urlpatterns = [
    path("feeds/", feeds, name="feeds"),
    path("feeds/export.opml", export, name="feeds-opml"),
    path("feeds/<int:pk>/", feed, name="feed"),
    path("feeds/<int:pk>/act/", act, name="feed-act"),
]

"""A reader's profiles and their inboxes."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Case, Count, Max, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from engine.search.query import QueryError
from portal.pages.cards import Card, cards
from portal.pages.page import Page, corpus_page, show
from portal.profiles import matching, stories
from portal.profiles.models import LOOSE, MOST_EXAMPLES, Match, Profile, Story


class ProfileForm(forms.ModelForm):
    class Meta:
        model = Profile
        fields = ["name", "query"]
        widgets = {"query": forms.Textarea({"rows": 3})}


class NameForm(forms.ModelForm):
    class Meta:
        model = Profile
        fields = ["name"]


def own_profiles(request: HttpRequest, corpus: Corpus) -> QuerySet[Any]:
    unread = Count("matches", filter=Q(matches__is_read=False))
    own = corpus.profiles.filter(user__in=[request.user.pk])
    return own.annotate(unread=unread).order_by("name", "pk")


@login_required
@corpus_page()
def profiles(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    return show(request, corpus, "profiles/profiles.html", profiles=own_profiles(request, corpus))


@login_required
@corpus_page()
def edit(request: HttpRequest, corpus: Corpus, pk: int | None = None) -> HttpResponse:
    if pk is None:
        profile = Profile(corpus=corpus, user_id=request.user.pk, query=request.GET.get("q", ""))
        profile.name = request.GET.get("name", profile.query)[:100]
    else:
        profile = get_object_or_404(own_profiles(request, corpus), pk=pk)
    is_story = hasattr(profile, "story")
    form = (NameForm if is_story else ProfileForm)(request.POST or None, instance=profile)
    if form.is_valid():
        try:
            if is_story:
                profile.save(update_fields=["name"])
            else:
                matching.save(profile)
            return redirect("inbox", corpus.name, profile.pk)
        except QueryError as error:
            form.add_error("query", str(error))
    return show(request, corpus, "profiles/edit.html", form=form, profile=profile)


@login_required
@corpus_page()
def inbox(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    profile = get_object_or_404(own_profiles(request, corpus), pk=pk)
    finder, page = Finder(corpus), Page.of(request)
    noes = profile.votes.filter(is_relevant=False).values("document")
    is_loose = Q(score__lt=LOOSE) & ~Q(document__in=profile.votes.values("document"))
    matches = profile.matches.order_by("-day", "-pk")
    if is_story := hasattr(profile, "story"):
        loose = Case(When(is_loose, then=True), default=False)
        matches = matches.annotate(is_loose=loose).order_by("is_loose", "-day", "-pk")
    only_rejected, only_unread = "rejected" in request.GET, "unread" in request.GET
    matches = (matches.filter if only_rejected else matches.exclude)(document__in=noes)
    if only_unread:
        matches = matches.filter(is_read=False)
    listed = {match.document_id: match for match in page.take(matches)}
    if profile.query:
        with suppress(QueryError):  # only for the highlights
            matching.query_of(profile, finder)
    shown = cards(finder, listed)
    for card in shown:
        card.is_unread = not listed[card.id].is_read
    context = {"profile": profile, "cards": shown, "page": page, "only_unread": only_unread}
    context["newest"] = profile.matches.aggregate(newest=Max("pk"))["newest"]
    if not is_story:
        return show(request, corpus, "profiles/inbox.html", **context)
    context |= _story(profile.story, finder, [(card, listed[card.id]) for card in shown])
    return show(request, corpus, "profiles/story.html", only_rejected=only_rejected, **context)


def _story(story: Story, finder: Finder, shown: list[tuple[Card, Match]]) -> dict[str, Any]:
    """What an inbox shows of the story that it follows, and of the votes."""
    votes = dict(story.profile.votes.values_list("document", "is_relevant"))
    examples, group = story.examples.order_by("day").only("duplicate_of"), stories.followed(story)
    originals = {one.original_id for one in examples}
    return {
        "group": group,
        "kind": type(group).__name__.lower(),
        "examples": cards(finder, [one.pk for one in examples]),
        "has_room": len(examples) < MOST_EXAMPLES,
        "items": [(card, m, votes.get(card.id), m.original in originals) for card, m in shown],
        "rejected": list(votes.values()).count(False),
    }


@require_POST
@login_required
@corpus_page()
def mark_read(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    """Up to the newest match that the reader's page knew of."""
    profile, newest = (
        get_object_or_404(own_profiles(request, corpus), pk=pk),
        request.POST.get("newest", ""),
    )
    profile.matches.filter(pk__lte=newest[:18] if newest.isdecimal() else 0).update(is_read=True)
    return redirect("inbox", corpus.name, pk)


@require_POST
@login_required
@corpus_page()
def delete(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    profile = get_object_or_404(own_profiles(request, corpus), pk=pk)
    profile.delete()
    if profile.query:
        messages.success(request, _("Deleted “%(name)s”. Its query was: %(query)s") % vars(profile))
    else:
        messages.success(request, _("You no longer follow “%(name)s”.") % vars(profile))
    return redirect("profiles", corpus.name)

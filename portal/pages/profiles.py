"""A reader's profiles and their inboxes."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Max, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from engine.search.query import QueryError
from portal.pages.cards import cards
from portal.pages.page import Page, corpus_page, show
from portal.profiles import matching
from portal.profiles.models import Profile


class ProfileForm(forms.ModelForm):
    class Meta:
        model = Profile
        fields = ["name", "query"]
        widgets = {"query": forms.Textarea({"rows": 3})}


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
    form = ProfileForm(request.POST or None, instance=profile)
    if form.is_valid():
        try:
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
    matches = profile.matches.order_by("-day", "-pk")
    if only_unread := "unread" in request.GET:
        matches = matches.filter(is_read=False)
    is_read = dict(page.take(matches.values_list("document", "is_read")))
    with suppress(QueryError):  # only for the highlights
        matching.query_of(profile, finder)
    shown = cards(finder, is_read)
    for card in shown:
        card.is_unread = not is_read[card.id]
    context = {"profile": profile, "cards": shown, "page": page, "only_unread": only_unread}
    newest = profile.matches.aggregate(newest=Max("pk"))["newest"]
    return show(request, corpus, "profiles/inbox.html", newest=newest, **context)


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
    messages.success(request, _("Deleted “%(name)s”. Its query was: %(query)s") % vars(profile))
    return redirect("profiles", corpus.name)

"""The front door, the list of corpora, and a corpus's home."""

from itertools import islice

from django import forms
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from catalog.corpus.access import corpora_of, runs_the_site
from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from engine.search.index import between, everything
from portal import sample
from portal.pages.categories import branches
from portal.pages.page import corpus_page, show
from portal.pages.parts.cards import cards
from portal.pages.parts.groups import groups, largest_events, recent_period
from portal.pages.profiles.profiles import own_profiles
from portal.profiles import inbox
from portal.profiles.models import Match

TOP_EVENTS, LATEST, MATCHES = 12, 10, 5


def front(request: HttpRequest) -> HttpResponse:
    found = corpora_of(request.user)[:2]
    return redirect("home", found[0].name) if len(found) == 1 else corpora(request)


def corpora(request: HttpRequest) -> HttpResponse:
    found = corpora_of(request.user)
    if not found and not request.user.is_authenticated:
        return redirect_to_login(request.path)
    return render(request, "home/corpora.html", {"corpora": found})


class CorpusForm(forms.ModelForm):
    class Meta:
        model = Corpus
        fields = ["name", "description", "kind", "time_zone"]
        widgets = {"kind": forms.RadioSelect}


@login_required
def new_corpus(request: HttpRequest) -> HttpResponse:
    if not runs_the_site(request.user):
        raise PermissionDenied
    form = CorpusForm(
        request.POST or None, initial={"name": "" if Corpus.objects.exists() else "main"}
    )
    if form.is_valid():
        return redirect("upload", form.save().name)
    return render(request, "home/new.html", {"form": form})


@corpus_page()
def home(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    finder, profiles = Finder(corpus), own_profiles(request, corpus)
    period = recent_period(finder, everything(), TOP_EVENTS)
    scope = between(*period) if period else everything()
    events = (
        groups(finder, largest_events(finder, scope, TOP_EVENTS), scope) if corpus.is_stream else []
    )
    unread = Match.objects.filter(profile__in=list(profiles)).unread()
    best = islice(inbox.leads(inbox.ordered(unread, best_first=True), by_event=True), MATCHES)
    latest = [] if events else finder.search("", size=LATEST, order="newest").matches
    return show(
        request,
        corpus,
        "home/home.html",
        total=finder.reader.count(everything()),
        groups=events,
        period=period,
        is_sample=corpus.description == sample.DESCRIPTION,
        latest=cards(finder, latest),
        profiles=profiles,
        matches=cards(finder, [match.document_id for match in best]),
        **branches(finder),
    )


urlpatterns = [path("", home, name="home")]

"""Making and editing a profile, beside a preview on past documents."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path

from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from catalog.topics import editing as events
from engine.search.query import QueryError, widened
from portal.ids import asked_row, ids_among
from portal.pages.page import corpus_page, show
from portal.pages.parts.cards import cards
from portal.pages.profiles.form import ProfileForm
from portal.pages.profiles.profiles import owned
from portal.profiles import editing, following
from portal.profiles.models import Profile
from portal.profiles.preview import preview


def _start(request: HttpRequest, corpus: Corpus, pk: int | None) -> Profile:
    """With what the page that led here has asked for."""
    profile = owned(request, corpus, pk) if pk else Profile(corpus=corpus, user_id=request.user.pk)
    if not pk:
        profile.query, profile.name = request.GET.get("q", ""), request.GET.get("name", "")[:100]
        profile.description = request.GET.get("description", "")
    if category := asked_row(request, "category", corpus.categories):
        profile.subjects = [*profile.subjects, category.pk]
    numbers = ids_among(request.GET.getlist("document"))
    profile.examples += corpus.documents.filter(pk__in=numbers[:50]).values_list("pk", flat=True)
    return profile


def _amended(data: QueryDict) -> QueryDict:
    """With the suggested word or the example whose button was pressed."""
    data = data.copy()
    if example := data.get("example"):
        data.appendlist("examples", example)
    if word := data.get("word"):
        description, query = (str(data.get(name, "")).strip() for name in ("description", "query"))
        if query and not description:
            data["query"] = widened(query, str(word))
        else:
            data["description"] = f"{description} {word}".strip()
    return data


def _preview(profile: Profile, finder: Finder, subjects: list[Any]) -> dict[str, Any]:
    found = preview(profile, Finder(profile.corpus, finder.reader), subjects)
    if profile.query:
        finder.evaluator.matching(profile.query)  # for the highlights
    return {"preview": found, "cards": cards(finder, found.documents)}


@login_required
@corpus_page()
def edit(request: HttpRequest, corpus: Corpus, pk: int | None = None) -> HttpResponse:
    profile, finder = _start(request, corpus, pk), Finder(corpus)
    topic = asked_row(request, "topic", corpus.topics)
    topic = topic and events.current(topic)
    form = ProfileForm(_amended(request.POST) if request.POST else None, profile, finder, topic)
    context: dict[str, Any] = {}
    if not form.is_bound:
        try:
            editing.bind(profile)
            context = _preview(profile, finder, form.subjects)
        except QueryError as error:
            context = {"problem": error}
    elif form.is_valid():
        subjects = form.subjects if form.cleaned_data.get("follows") else []
        if not request.POST.keys() & {"preview", "word", "example"}:
            _save(profile, subjects, form.cleaned_data["readers"])
            return redirect("inbox", corpus.name, profile.pk)
        context = _preview(profile, finder, subjects)
        form = form.settled()
    context |= {"form": form, "profile": profile, "tab": "edit", "is_owner": True}
    return show(request, corpus, "profiles/edit.html", paths=finder.tree.paths.values(), **context)


def _save(profile: Profile, subjects: list[Any], readers: list[Any]) -> None:
    editing.save(profile)
    profile.shared_with.set(readers)
    if profile.followed and not subjects:
        editing.stop_following(profile)
    elif subjects and not profile.followed:
        following.follow(profile.user, subjects[0], profile)


urlpatterns = [
    path("profiles/new/", edit, name="new-profile"),
    path("profiles/<int:pk>/edit/", edit, name="edit-profile"),
]

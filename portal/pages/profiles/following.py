"""Following a document, an event or a topic; and its examples."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus
from portal.pages.page import corpus_page, show
from portal.pages.profiles.profiles import back, reporting
from portal.profiles import following
from portal.profiles.models import MOST_EXAMPLES, Story


def own_stories(request: HttpRequest, corpus: Corpus) -> QuerySet[Story]:
    own = Story.objects.filter(profile__corpus=corpus, profile__user__in=[request.user.pk])
    return own.select_related("profile").defer("tracker")


@require_POST
@login_required
@corpus_page()
def follow(request: HttpRequest, corpus: Corpus, kind: str, pk: int) -> HttpResponse:
    kinds: Any = {"document": corpus.documents, "event": corpus.events, "topic": corpus.topics}
    if kind not in kinds:
        raise Http404
    profile = following.follow(request.user, get_object_or_404(kinds[kind], pk=pk))
    return redirect("inbox", corpus.name, profile.pk)


@login_required
@corpus_page()
def choose_story(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    document = get_object_or_404(corpus.documents, pk=pk)
    found = own_stories(request, corpus).annotate(size=Count("examples")).order_by("-pk")
    context = {"document": document, "stories": found, "most": MOST_EXAMPLES}
    context["profiles"] = corpus.profiles.filter(user__in=[request.user.pk], story=None)
    return show(request, corpus, "profiles/choose.html", **context)


@require_POST
@login_required
@corpus_page()
def add_example(request: HttpRequest, corpus: Corpus, pk: int, document: int) -> HttpResponse:
    story = get_object_or_404(own_stories(request, corpus), pk=pk)
    with reporting(request):
        following.add_example(story, get_object_or_404(corpus.documents, pk=document))
    return back(request, corpus, pk)


@require_POST
@login_required
@corpus_page()
def remove_example(request: HttpRequest, corpus: Corpus, pk: int, document: int) -> HttpResponse:
    story = get_object_or_404(own_stories(request, corpus), pk=pk)
    with reporting(request):
        following.remove_example(story, get_object_or_404(corpus.documents, pk=document))
        undo = reverse("add-example", args=[corpus.name, pk, document])
        messages.success(request, _("The example was taken away."), extra_tags=undo)
    return back(request, corpus, pk)


urlpatterns = [
    path("follow/<str:kind>/<int:pk>/", follow, name="follow"),
    path("documents/<int:pk>/example/", choose_story, name="choose-story"),
    path("profiles/<int:pk>/examples/<int:document>/add/", add_example, name="add-example"),
    path(
        "profiles/<int:pk>/examples/<int:document>/remove/", remove_example, name="remove-example"
    ),
]

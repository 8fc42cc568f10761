"""Following a document, an event or a topic; its examples; and votes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus
from portal.pages.page import corpus_page, next_address, show
from portal.profiles import following
from portal.profiles.models import MOST_EXAMPLES, Story

VERDICTS = {"yes": True, "no": False, None: None}


def own_stories(request: HttpRequest, corpus: Corpus) -> QuerySet[Story]:
    own = Story.objects.filter(profile__corpus=corpus, profile__user__in=[request.user.pk])
    return own.select_related("profile").defer("tracker")


@contextmanager
def _reporting(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except following.Refused as refusal:
        messages.error(request, str(refusal))


def _back(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    return redirect(next_address(request, reverse("inbox", args=[corpus.name, pk])))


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
    return show(request, corpus, "profiles/choose.html", **context)


@require_POST
@login_required
@corpus_page()
def add_example(request: HttpRequest, corpus: Corpus, pk: int, document: int) -> HttpResponse:
    story = get_object_or_404(own_stories(request, corpus), pk=pk)
    with _reporting(request):
        following.add_example(story, get_object_or_404(corpus.documents, pk=document))
    return _back(request, corpus, pk)


@require_POST
@login_required
@corpus_page()
def remove_example(request: HttpRequest, corpus: Corpus, pk: int, document: int) -> HttpResponse:
    story = get_object_or_404(own_stories(request, corpus), pk=pk)
    with _reporting(request):
        following.remove_example(story, get_object_or_404(corpus.documents, pk=document))
        undo = reverse("add-example", args=[corpus.name, pk, document])
        messages.success(request, _("The example was taken away."), extra_tags=undo)
    return _back(request, corpus, pk)


@require_POST
@login_required
@corpus_page()
def vote(request: HttpRequest, corpus: Corpus, pk: int, document: int) -> HttpResponse:
    """Without a verdict, the vote is taken back."""
    story = get_object_or_404(own_stories(request, corpus), pk=pk)
    found = get_object_or_404(corpus.documents, pk=document, matches__profile=pk)
    if (verdict := request.POST.get("verdict")) not in VERDICTS:
        raise BadRequest("The verdict is yes or no.")
    with _reporting(request):
        following.vote(story, found, VERDICTS[verdict])
        if verdict == "no":
            text = _("Removed as not relevant. You will get fewer like it.")
            messages.success(request, text, extra_tags=request.path)
    return _back(request, corpus, pk)


urlpatterns = [
    path("follow/<str:kind>/<int:pk>/", follow, name="follow"),
    path("documents/<int:pk>/example/", choose_story, name="choose-story"),
    path("profiles/<int:pk>/examples/<int:document>/add/", add_example, name="add-example"),
    path(
        "profiles/<int:pk>/examples/<int:document>/remove/", remove_example, name="remove-example"
    ),
    path("profiles/<int:pk>/votes/<int:document>/", vote, name="vote"),
]

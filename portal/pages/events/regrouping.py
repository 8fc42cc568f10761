"""Editors' corrections to events and topics, and a corpus's "broader or narrower" setting."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus, Role
from catalog.search.finding import Finder
from catalog.topics.preview import preview
from portal.changes import corpora, events
from portal.ids import ids_among
from portal.pages.page import corpus_page, offer_undo, show
from portal.pages.parts.cards import cards

TOPICS_SHOWN, EVENTS_SHOWN = 8, 5


def _target(request: HttpRequest, groups: Any, level: str) -> Any:
    """The one that was typed, as a number or an address, or else the one that was chosen."""
    given = request.POST.get("other", "").strip() or request.POST.get("target", "")
    if not given:
        return None
    number = given.rpartition(f"/{level}s/")[2].partition("/")[0]
    if not (found := groups.filter(pk__in=ids_among([number])).first()):
        raise ValidationError(_("There is none with that number or address in this corpus."))
    return found


@require_POST
@corpus_page(Role.EDITOR)
def regroup(request: HttpRequest, corpus: Corpus, pk: int, level: str) -> HttpResponse:
    groups: Any = corpus.events if level == "event" else corpus.topics
    group, action = get_object_or_404(groups, pk=pk), request.POST.get("action")
    ticked = ids_among(request.POST.getlist("member"))
    try:
        if action == "rename":
            title = forms.CharField(max_length=200, required=False).clean(request.POST.get("title"))
            edit = events.rename(request.user, group, title)
        elif action == "split":
            edit = events.move(request.user, group, ticked)
        elif target := _target(request, groups, level):
            edit = events.move(request.user, group, None if action == "merge" else ticked, target)
        else:
            raise ValidationError(_("Choose where it should go."))
        offer_undo(request, edit)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect(level, corpus.name, pk)


class BreadthForm(forms.Form):
    breadth = forms.TypedChoiceField(choices=Corpus.Breadth.choices, coerce=int)


@corpus_page(Role.ADMINISTRATOR)
def breadth(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    form = BreadthForm(request.POST or request.GET)
    chosen = form.cleaned_data["breadth"] if form.is_valid() else corpus.breadth
    if request.method == "POST":
        offer_undo(request, corpora.set_breadth(request.user, corpus, chosen))
        return redirect("breadth", corpus.name)
    topics = sorted(preview(corpus, chosen), key=lambda topic: -sum(map(len, topic)))
    largest = [sorted(topic, key=lambda event: -len(event)) for topic in topics[:TOPICS_SHOWN]]
    leads = [event[0] for topic in largest for event in topic[:EVENTS_SHOWN]]
    card = {one.id: one for one in cards(Finder(corpus), leads)}
    return show(
        request,
        corpus,
        "events/breadth.html",
        choices=Corpus.Breadth.choices,
        chosen=chosen,
        documents=sum(len(event) for topic in topics for event in topic),
        events=sum(map(len, topics)),
        topics=len(topics),
        largest=[
            (len(topic), [(card.get(event[0]), len(event)) for event in topic[:EVENTS_SHOWN]])
            for topic in largest
        ],
    )


urlpatterns = [
    path("events/<int:pk>/regroup/", regroup, {"level": "event"}, name="regroup-event"),
    path("topics/breadth/", breadth, name="breadth"),
    path("topics/<int:pk>/regroup/", regroup, {"level": "topic"}, name="regroup-topic"),
]

"""The versions of a corpus's model: training one, seeing what it would move, publishing it."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus, Role
from catalog.filing import thesaurus, versions
from catalog.filing.models import published
from catalog.filing.moves import moves
from catalog.intake.errors import BadFile
from catalog.search.finding import Finder
from engine.classify.methods import METHODS
from engine.classify.settings import BadSetting, Settings
from portal.celery import dispatch
from portal.changes import filing
from portal.pages.page import corpus_page, offer_undo, show
from portal.pages.parts.cards import cards
from portal.pages.parts.option_fields import fields_for, mark
from portal.pipeline import ADVANCE, TRAIN

MOVES_SHOWN = 15


class TrainingForm(forms.Form):
    method = forms.ChoiceField(
        label=_("Method"), choices=[(name, _(method.title)) for name, method in METHODS.items()]
    )


class ExpertForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields |= fields_for(Settings, "method", "labels")  # labels are the corpus's setting
        self.fields["thesaurus"] = forms.FileField(
            label=_("Thesaurus"),
            required=False,
            widget=forms.FileInput({"data-methods": "thesaurus"}),
            help_text=_("For that method: a CSV file with a word and its codes in each row."),
        )


@corpus_page(Role.EDITOR)
def models(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    current = published(corpus)
    initial = request.GET.dict() or (current.options if current else {})
    initial = {k: {"True": "on", "False": "off"}.get(str(v), v) for k, v in initial.items()}
    form = TrainingForm(request.POST or None, initial=initial)
    expert = ExpertForm(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid() and expert.is_valid():
        file = expert.cleaned_data.pop("thesaurus")
        try:
            options = Settings.of(form.cleaned_data | expert.cleaned_data).options()
            if file:
                thesaurus.store(corpus, file.name, file)
        except BadSetting as error:
            mark(expert, error)
        except BadFile as error:
            expert.add_error("thesaurus", f"{file.name}: {error}.")
        else:
            TRAIN.request(corpus.pk, request.user, options=options, publish="never")
            dispatch()
            return redirect("jobs", corpus.name)
    return show(
        request,
        corpus,
        "filing/models.html",
        models=corpus.trained_models.order_by("-version"),
        form=form,
        expert=expert,
        has_settings=form.is_bound or bool(initial.keys() - {"method"}),
    )


@corpus_page(Role.EDITOR)
def model(request: HttpRequest, corpus: Corpus, version: int) -> HttpResponse:
    found, finder = get_object_or_404(corpus.trained_models, version=version), Finder(corpus)
    arguments = " ".join(Settings.of(found.options).arguments())
    panel = versions.load(found).panel
    context = {"model": found, "current": published(corpus), "arguments": arguments, "panel": panel}
    if found.is_published:
        return show(request, corpus, "filing/model.html", **context)
    moved, paths = moves(found, finder.tree), finder.tree.paths
    touched = [pk for pk, _ in (moved.gained + moved.lost).most_common(MOVES_SHOWN)]
    return show(
        request,
        corpus,
        "filing/model.html",
        moves=moved,
        categories=[(paths[pk], moved.gained[pk], moved.lost[pk]) for pk in touched],
        documents=[
            (card, *([paths[pk] for pk in side] for side in moved.documents[card.id]))
            for card in cards(finder, list(moved.documents)[-MOVES_SHOWN:])
        ],
        **context,
    )


@require_POST
@corpus_page(Role.EDITOR)
def publish(request: HttpRequest, corpus: Corpus, version: int) -> HttpResponse:
    edit = filing.publish(request.user, get_object_or_404(corpus.trained_models, version=version))
    offer_undo(request, edit)
    ADVANCE.request(corpus.pk, request.user)
    dispatch()
    return redirect("models", corpus.name)


urlpatterns = [
    path("filing/", models, name="models"),
    path("filing/models/<int:version>/", model, name="model"),
    path("filing/models/<int:version>/publish/", publish, name="publish"),
]

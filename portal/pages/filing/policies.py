"""Categories' modes, rules and precision targets, tried on the corpus before they are saved."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from catalog.corpus.batch import Batch, analyse
from catalog.corpus.models import Corpus, Role
from catalog.filing import meanings, review, versions
from catalog.filing.models import Policy, published
from catalog.filing.policies import Policies, point_for, rule_query
from catalog.rows import among
from catalog.search.finding import Finder
from catalog.taxonomy.models import Label
from catalog.taxonomy.tree import Tree
from engine.classify.examples import Point
from engine.search.index import all_of, having
from engine.search.query import QueryError
from portal.celery import dispatch
from portal.changes import filing
from portal.pages.page import Page, corpus_page, offer_undo, show
from portal.pages.parts.cards import cards
from portal.pipeline import ADVANCE

TARGETS = (80, 90, 95, 99)
PLAUSIBLE = 0.1  # the confidence from which a suggestion is worth an editor's look
PREVIEWED = 5
SAMPLE = 500  # of the documents for which a category is suggested


class PolicyForm(forms.ModelForm):
    class Meta:
        model = Policy
        fields = filing.POLICY
        widgets = {"mode": forms.RadioSelect} | {
            rule: forms.Textarea({"rows": 2}) for rule in ("include", "exclude")
        }


@dataclass(frozen=True)
class Target:
    percent: int
    point: Point | None
    filed: int  # of the documents that nobody has decided
    left: int  # for review


def _targets(
    corpus: Corpus, trained: versions.Trained, category: int, chosen: int | None
) -> list[Target]:
    """Counted on a sample of the undecided documents for which it is suggested, and scaled up."""
    filer = trained.main
    if not filer or filer.threshold(category) is None:
        return []
    sample, total = review.sample_undecided(category, SAMPLE)
    percents = sorted({*TARGETS, chosen or TARGETS[0]})
    filed, left = Counter[int](), Counter[int]()
    batch = Batch.load(corpus, corpus.documents.filter(pk__in=among(sample)))
    analyse(batch)
    if batch.entries:
        vectors = meanings.of(batch) if trained.panel else None
        for turn in trained.turns([entry.tokens for entry in batch.entries], vectors):
            found = turn.file({category: -math.inf})
            own = [one for _, verdicts in found for one in verdicts if one.category == category]
            for percent in percents:
                point = point_for(turn.filer, category, percent)
                least = point.threshold if point else math.inf
                rest = [one for one in own if not (one.filed and one.confidence >= least)]
                filed[percent] += len(own) - len(rest)
                left[percent] += sum(one.confidence >= PLAUSIBLE for one in rest)
    scale = total / max(len(sample), 1)
    return [
        Target(
            one,
            point_for(filer, category, one),
            round(scale * filed[one]),
            round(scale * left[one]),
        )
        for one in percents
    ]


def _preview(finder: Finder, form: PolicyForm, category: int) -> dict[str, Any]:
    """What the rules match, against where documents stand now. A bad rule marks the form."""
    queries = {}
    for name in ("include", "exclude"):
        try:
            finder.evaluator.check(getattr(form.instance, name))
            queries[name] = rule_query(finder, getattr(form.instance, name))
        except QueryError as error:
            form.add_error(name, str(error))
    if form.errors:
        return {}
    inside, (include, exclude) = having("category", category), queries.values()
    preview: dict[str, Any] = {
        "agreeing": finder.reader.count(all_of([include, inside], [exclude]))
    }
    lists = {"added": all_of([include], [inside, exclude]), "removed": all_of([exclude, inside])}
    for name, query in lists.items():
        preview[name] = finder.reader.count(query)
        preview[f"{name}_cards"] = cards(finder, finder.reader.find(query, PREVIEWED).values())
    return preview


@corpus_page(Role.EDITOR)
def policy(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    finder = Finder(corpus)
    if not (category := finder.tree.categories.get(pk)):
        raise Http404
    stored = Policy.objects.filter(pk=pk).first() or Policy(category=category)
    data = request.POST.copy() if request.method == "POST" else None
    if data and data.get("adopt"):
        data["include"] = " OR ".join(filter(None, [data.get("include"), f"({data['adopt']})"]))
    form = PolicyForm(data, instance=stored)
    preview = _preview(finder, form, pk) if not form.errors else {}
    if form.is_valid() and "save" in request.POST:
        offer_undo(request, filing.set_policy(request.user, category, **form.cleaned_data))
        ADVANCE.request(corpus.pk, request.user)
        dispatch()
        return redirect("policy", corpus.name, pk)
    trained = versions.load(published(corpus))
    return show(
        request,
        corpus,
        "filing/policy.html",
        category=category,
        path=finder.tree.paths[pk],
        form=form,
        policy=stored,
        preview=preview,
        targets=_targets(corpus, trained, pk, None if form.errors else stored.precision),
        learned=trained.filer.rules(pk) if trained.filer else [],
    )


@corpus_page(Role.EDITOR)
def policies(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    tree, page, wanted = Tree(corpus), Page.of(request), request.GET.get("name", "").casefold()
    own = Policies(tree).own
    shown = page.take(
        [c for c, path in tree.paths.items() if c in tree.active and wanted in path.casefold()]
    )
    yeses = Label.objects.filter(category__in=shown, is_yes=True).values_list("category")
    examples = dict(yeses.annotate(Count("pk")))
    rows = [(pk, tree.paths[pk], examples.get(pk, 0), own.get(pk) or Policy()) for pk in shown]
    return show(request, corpus, "filing/policies.html", rows=rows, page=page)


urlpatterns = [
    path("filing/rules/", policies, name="policies"),
    path("filing/rules/<int:pk>/", policy, name="policy"),
]

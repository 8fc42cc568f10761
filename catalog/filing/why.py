"""Why a document is in a category, or is not."""

import math
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from catalog.corpus.batch import Batch, analyse
from catalog.corpus.models import Document
from catalog.filing import meanings, versions
from catalog.filing.models import published
from catalog.filing.policies import Policies, rule_query
from catalog.search.finding import Finder
from catalog.taxonomy.standing import Standing, standings
from catalog.taxonomy.tree import Tree


@dataclass
class Why:
    is_in: bool
    category: int  # the one asked about, or the one beneath it that decided
    person: str = ""  # what people have said, which overrides the machine
    machine: str = ""
    rule: str = ""  # the query, if a rule decided
    confidence: float | None = None
    threshold: float | None = None
    blended: float | None = None  # the confidence of its suggestion, if names have a say in it
    is_raw: bool = False  # a textbook model's figures are scores, not probabilities
    weights: list[float] = field(default_factory=list)  # of each token: for it, or against
    meaning: float = 0  # its share in the model's score
    nearest: Document | None = None  # the example that is most alike in meaning


def why(document: Document, tree: Tree, category: int) -> Why:
    standing = standings(tree, [document.pk])[document.pk]
    beneath = [pk for pk in standing.categories if category in tree.lineages.get(pk, ())]
    answer = Why(bool(beneath), beneath[0] if beneath and category not in beneath else category)
    answer.person = _labels(standing, answer.category)
    batch = Batch.load(document.corpus, Document.objects.filter(pk=document.pk))
    analyse(batch)
    policies = Policies(tree)
    if not batch.entries:
        answer.machine = _("Its text cannot be analysed, so Galpi neither files nor suggests it.")
    elif answer.category not in tree.active:
        answer.machine = _("The category is retired, so Galpi no longer uses it.")
    elif answer.category in policies.manual:
        answer.machine = _("The category is manual only, so Galpi neither files nor suggests it.")
    elif not _ask_rules(answer, batch, policies):
        _ask_model(answer, batch, policies, standing)
    return answer


def _labels(standing: Standing, category: int) -> str:
    if category in standing.yes:
        return _("A person put it there.")
    if not set(standing.no).isdisjoint(standing.tree.lineages[category]):
        return _("A person ruled it out.")
    if standing.is_complete:
        return _("Its labels are complete, and this category is not among them.")
    return ""


def _ask_rules(answer: Why, batch: Batch, policies: Policies) -> bool:
    lineage = policies.tree.lineages[answer.category]
    rules = [
        (p.exclude, _("An exclude rule keeps it out.")) for c, p in policies.rules if c in lineage
    ]
    matched = _("It matches the include rule.")
    if answer.category in policies.suggested:
        matched = _("It matches the include rule, but the category is suggest only.")
    rules += [(p.include, matched) for c, p in policies.rules if c == answer.category]
    finder = Finder.of_batch(batch) if rules else None
    for rule, sentence in rules:
        if rule and finder and finder.reader.count(rule_query(finder, rule)):
            answer.rule, answer.machine = rule, sentence
            return True
    return False


def _ask_model(answer: Why, batch: Batch, policies: Policies, standing: Standing) -> None:
    trained, category, tree = versions.load(published(batch.corpus)), answer.category, policies.tree
    tokens, vectors = batch.entries[0].tokens, meanings.of(batch) if trained.meaning_model else None
    turn = next(iter(trained.turns([tokens], vectors)), None)
    filer = turn.filer if turn else None
    columns = {pk: tree.current(pk) for pk in filer.categories.tolist()} if filer else {}
    if category not in columns.values():  # a parent: its likeliest descendant speaks for it
        beneath = (
            one.category for one in standing.verdicts if category in tree.lineages[one.category]
        )
        category = answer.category = next(beneath, category)
    if not turn or not filer or category not in columns.values():
        is_suggested = any(one.category == category for one in standing.verdicts)
        answer.machine = (
            _("It is suggested from the category's name and description, until there are examples.")
            if is_suggested
            else _("The category has no examples yet, so the model cannot file into it.")
        )
        answer.meaning = float(is_suggested and vectors is not None)
        return
    limits, unusable = policies.limits(filer), policies.unusable(filer)
    merged = [pk for pk, current in columns.items() if current == category]
    explained = {pk: filer.explain(tokens, pk, limits, unusable, turn.vectors) for pk in merged}
    column = max(merged, key=lambda pk: explained[pk].confidence)
    found, answer.is_raw = explained[column], filer.settings.is_textbook
    answer.confidence, answer.weights = found.confidence, found.weights
    if filer.share:
        answer.meaning = filer.share
        answer.nearest = meanings.nearest_example(batch.ids[0], turn.vectors[0], category)
    stored = (one.confidence for one in standing.verdicts if one.category == category)
    answer.blended = next((one for one in stored if abs(one - found.confidence) > 0.01), None)
    rivals = [one.category for one in standing.verdicts if one.category != category]
    if rivals and filer.judge.thresholds.single_label:  # what speaks for the rival speaks against
        theirs = filer.explain(tokens, rivals[0], vectors=turn.vectors).weights
        answer.weights = [own - other for own, other in zip(found.weights, theirs, strict=True)]
    if limits.get(column) == math.inf:
        if category in policies.suggested:
            answer.machine = _("The category is suggest only, so an editor decides.")
        elif column in policies.untried(filer):
            answer.machine = _("The category has too few examples so far, so an editor decides.")
        else:
            answer.machine = _("No threshold meets its precision target, so an editor decides.")
        return
    answer.threshold = found.threshold
    is_overruled = found.reason == "filed" and not (answer.is_in or answer.person)
    answer.machine = {
        "filed": _("The model is sure enough to file it."),
        "below": _("The model is not sure enough to file it."),
        "outranked": _("Another category fits better, and takes its place."),
        "unfamiliar": _("It is too unlike all the examples to be filed anywhere."),
        "unlearned": _("The model knows none of its words."),
    }["outranked" if is_overruled else found.reason]

"""What editors have laid down for categories: modes, rules and precision targets."""

import math
from collections import defaultdict
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from catalog.filing.models import Policy
from catalog.search.finding import Finder
from catalog.taxonomy.tree import Tree
from engine.classify.examples import Point, Suggestion
from engine.search.query import QueryError

if TYPE_CHECKING:
    from tantivy import Query

    from engine.classify.filer import Filer

FEWEST_EXAMPLES = 5  # with fewer, a measured precision says nothing
FEWEST_TO_FILE = 3


def _no_categories(name: str) -> list[int]:
    raise QueryError(_("A rule cannot use category:, since rules decide the categories."))


def rule_query(finder: Finder, rule: str) -> "Query":
    return finder.evaluator.matching(rule, _no_categories)


def point_for(filer: "Filer", category: int, percent: int) -> Point | None:
    """The lowest threshold that was precise enough on held-out examples, if any was."""
    if filer.held_out.support(category) < FEWEST_EXAMPLES:
        return None
    precise = (p for p in filer.held_out.curve(category) if round(100 * p.precision, 3) >= percent)
    return next(precise, None)


class Policies:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        stored = Policy.objects.filter(category__corpus=tree.corpus).order_by("pk")
        self.own = {policy.pk: policy for policy in stored if policy.pk in tree.categories}
        self.manual = {pk for pk in self.own if self.own[pk].mode == Policy.Mode.MANUAL}
        self.suggested = {pk for pk in self.own if self.own[pk].mode == Policy.Mode.SUGGEST}
        self.rules = [(pk, one) for pk, one in self.own.items() if one.include or one.exclude]

    def usable(self, category: int) -> int | None:
        """The category that a model's verdict counts for, if the machine may use it."""
        current = self.tree.current(category)
        return current if current in self.tree.active and current not in self.manual else None

    def limits(self, filer: "Filer") -> dict[int, float]:
        """The thresholds that replace the model's own."""
        limits, learned = dict.fromkeys(self.untried(filer), math.inf), filer.categories.tolist()
        for pk in learned:
            policy = self.own.get(self.tree.current(pk) or 0)
            if policy and policy.mode == Policy.Mode.SUGGEST:
                limits[pk] = math.inf
            elif policy and policy.precision:
                point = point_for(filer, pk, policy.precision)
                limits[pk] = point.threshold if point else math.inf
        return limits

    def untried(self, filer: "Filer") -> list[int]:
        """While some categories have no examples, one with few would take their documents."""
        learned = filer.categories.tolist()
        known = self.tree.with_ancestors(filter(None, map(self.tree.current, learned)))
        if self.tree.active <= known | self.manual:
            return []
        return [pk for pk in learned if filer.held_out.support(pk) < FEWEST_TO_FILE]

    def unusable(self, filer: "Filer") -> set[int]:
        return {pk for pk in filer.categories.tolist() if self.usable(pk) is None}

    def matches(self, finder: Finder) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
        """For each document of a small index, the categories that include and that exclude it."""
        included, excluded = (defaultdict[int, list[int]](list) for _ in range(2))
        for category, policy in self.rules:
            for rule, found in ((policy.include, included), (policy.exclude, excluded)):
                for pk in finder.reader.ids(rule_query(finder, rule)) if rule else ():
                    found[pk].append(category)
        return included, excluded

    def settle(
        self, verdicts: list[Suggestion], included: list[int], excluded: list[int], is_single: bool
    ) -> list[Suggestion]:
        """One document's final verdicts, best first. Exclusion beats inclusion beats the model."""
        lineages, found = self.tree.lineages, dict[int, Suggestion]()
        filed = (lineages.get(one.category, []) for one in verdicts if one.filed)
        met = {above for line in filed if set(excluded).isdisjoint(line) for above in line[:-1]}
        ruled = sorted((pk for pk in included if pk not in met), key=lambda pk: -len(lineages[pk]))
        for verdict in [*(Suggestion(pk, 1.0, True) for pk in ruled), *verdicts]:
            pk = self.usable(verdict.category)
            if pk is None or pk in found or any(above in excluded for above in lineages[pk]):
                continue
            is_filed = verdict.filed and pk not in self.suggested
            is_taken = is_single and any(one.filed for one in found.values())
            found[pk] = Suggestion(pk, verdict.confidence, is_filed and not is_taken)
        covered = {above for pk, one in found.items() if one.filed for above in lineages[pk][:-1]}
        return [one for pk, one in found.items() if pk not in covered]

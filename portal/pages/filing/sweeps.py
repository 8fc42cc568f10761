"""A comparison's runs, grouped by what they vary, and named in an editor's words."""

from dataclasses import dataclass, replace
from itertools import groupby
from math import sqrt

from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from catalog.filing.comparing import Row
from catalog.jobs.models import Job
from engine.classify.methods import METHODS
from portal.pages.filing.charts import Chart, chart, in_percent, percent, seconds
from portal.pages.tags import number

WEIGHTINGS = {
    "bnc": _("Every word counts once"),
    "nnc": _("Every repeat counts"),
    "lnc": _("Repeats count less"),
    "ntc": _("Every repeat counts, rare words more"),
    "ltc": _("Repeats count less, rare words more"),
}


@dataclass(frozen=True)
class Entry:
    """One run, as a page shows it."""

    job: Job
    number: int
    run: Row

    @property
    def name(self) -> str:
        sweep, value = self.run["sweep"], self.run["value"]
        if sweep == "method":
            return gettext(METHODS[value].title) if value in METHODS else value
        if sweep == "weighting":
            return str(WEIGHTINGS.get(value, value))
        return gettext("All") if value is None else number(value)

    @property
    def address(self) -> str:
        return reverse("comparison-run", args=[self.job.corpus.name, self.job.pk, self.number])

    @property
    def training_address(self) -> str:
        options = sorted(self.run["settings"].items())
        return reverse("models", args=[self.job.corpus.name], query=options)

    @property
    def figures(self) -> Row:
        return in_percent(self.run)

    @property
    def seconds(self) -> float:
        return self.run["train_seconds"] + self.run["filing_seconds"]

    @property
    def time(self) -> str:
        return seconds(self.seconds)

    @property
    def margin(self) -> float:
        """Two standard errors of the score, taken as a share of the test documents."""
        score, size = self.run["micro_f1"], self.run["test"]
        steadied = (score * size + 2) / (size + 4)  # Agresti and Coull: a perfect score has one too
        return 2 * sqrt(steadied * (1 - steadied) / (size + 4))


@dataclass(frozen=True)
class Sweep:
    title: Promise
    advice: Promise
    varied: Promise
    is_ordered: bool  # its values lie on a scale, and are drawn as a line
    entries: tuple[Entry, ...] = ()

    @property
    def measured(self) -> list[Entry]:
        return [entry for entry in self.entries if "error" not in entry.run]

    @property
    def best(self) -> Entry | None:
        return max(self.measured, key=lambda entry: entry.run["micro_f1"], default=None)

    @property
    def charts(self) -> list[Chart]:
        if not (entries := self.measured):
            return []
        names = [entry.name for entry in entries]
        overall, average = ([e.run[key] for e in entries] for key in ("micro_f1", "macro_f1"))
        times = [entry.seconds for entry in entries]
        quality = {gettext("Overall"): overall, gettext("Average category"): average}
        return [
            chart(gettext("Quality"), names, quality, 1, percent),
            chart(gettext("Time to learn and file"), names, {"": times}, max(times), seconds),
        ]


SWEEPS = {
    "method": Sweep(
        _("Which method?"),
        _("Each is another way to learn from the same labels."),
        _("Method"),
        is_ordered=False,
    ),
    "labels": Sweep(
        _("Would more labels help?"),
        _("If the line still climbs at its right end, labelling more documents will pay."),
        _("Labelled documents"),
        is_ordered=True,
    ),
    "feature_count": Sweep(
        _("How many words to look at?"),
        _("Galpi can keep only the words and word parts that tell categories apart best."),
        _("Words kept"),
        is_ordered=True,
    ),
    "weighting": Sweep(
        _("How should words count?"),
        _("A word can count for more when it is repeated, and when few documents have it."),
        _("Counting"),
        is_ordered=False,
    ),
    "k": Sweep(
        _("How many neighbours to ask?"),
        _("For the method that files a document where the most similar labelled ones are."),
        _("Neighbours (k)"),
        is_ordered=True,
    ),
}


def sweeps_of(job: Job) -> list[Sweep]:
    entries = (Entry(job, at, run) for at, run in enumerate(job.result.get("runs", [])))
    grouped = groupby(entries, key=lambda entry: entry.run["sweep"])
    return [replace(SWEEPS[name], entries=tuple(found)) for name, found in grouped]

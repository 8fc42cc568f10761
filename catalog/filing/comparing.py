"""The job that compares methods and settings on a corpus's own labels.

Its result lists the runs, and grows as they finish. Each run's full report is a blob.
"""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from django.db.models import Max
from django.utils.translation import gettext_noop

from catalog.corpus import blobs
from catalog.corpus.models import Corpus
from catalog.filing import thesaurus
from catalog.filing.training import IS_LABELLED, batches, examples_of
from catalog.jobs.models import ACTIVE, Job
from catalog.jobs.queue import LONG, Task
from catalog.jobs.running import JobError, Run
from catalog.taxonomy.tree import Tree, split_path
from engine.classify.examples import CannotTrain
from engine.classify.settings import Settings
from engine.evaluate.splits import SPLIT, CannotEvaluate, side_of, split
from engine.evaluate.sweeps import Trial, trials

if TYPE_CHECKING:
    from engine.evaluate.labelled import Labelled

Row = dict[str, Any]

COMPARE = Task("catalog.filing.comparing.compare", gettext_noop("Compare methods"), LONG)

MOST_TRAINED, MOST_TESTED = 4000, 2000  # documents, which bounds a run's time
REHEARSED = 40  # examples on which a method runs first, so that loading it is not timed
KEPT = 5  # comparisons
STEPS = 10  # of progress in a run
FIGURES = ("accuracy", "micro_f1", "macro_f1", "precision", "recall", "train", "test")
TIMES = ("train_seconds", "filing_seconds")


def edition_of(corpus: Corpus) -> str:
    """Changes whenever the examples do."""
    change = corpus.changes.filter(affects_training=True).aggregate(last=Max("number"))["last"]
    return f"{corpus.lexicon.version}, {corpus.labelling}, change {change}"


def report_of(job: Job, number: int) -> Row:
    return json.loads(blobs.read(job.corpus, f"comparison/{job.pk}/{number}"))


def compare(run: Run) -> None:
    """A resumed comparison goes on where it stopped, unless the labels have changed since."""
    corpus, edition = run.job.corpus, edition_of(run.job.corpus)
    bench = _Bench(run)
    plan = list(trials(len(bench.split.train)))
    runs = run.job.result["runs"] if run.job.result.get("edition") == edition else []
    result = {"edition": edition, "runs": runs} | bench.sizes()
    run.report(done=STEPS * len(runs), total=STEPS * len(plan), result=result)
    for number, trial in list(enumerate(plan))[len(runs) :]:
        report = bench.report(trial, STEPS * number)
        runs = [*runs, _summary(trial, report)]
        with run.saving():
            blobs.write(corpus, f"comparison/{run.job.pk}/{number}", json.dumps(report).encode())
            run.report(done=STEPS * len(runs), result=result | {"runs": runs})
    with run.saving():
        _forget_old_comparisons(corpus)


def _summary(trial: Trial, report: Row) -> Row:
    settings = Settings.of(trial.options)
    about = {"sweep": trial.sweep, "value": trial.value, "settings": settings.options()}
    kept = {key: report[key] for key in (*FIGURES, *TIMES, "error") if key in report}
    return about | {"arguments": settings.arguments()} | kept


def _forget_old_comparisons(corpus: Corpus) -> None:
    for job in COMPARE.jobs(corpus.pk).exclude(state__in=ACTIVE).order_by("-pk")[KEPT - 1 :]:
        corpus.chunks.filter(name__startswith=f"comparison/{job.pk}/").delete()
        job.delete()


class _Bench:
    """One split of the corpus's labels, on which every run is measured."""

    def __init__(self, run: Run) -> None:
        self.run, self.labelled = run, _labelled(run.job.corpus)
        self.thesaurus = thesaurus.of(run.job.corpus)
        try:
            self.whole = split(self.labelled.examples, [case.side for case in self.labelled.cases])
        except CannotEvaluate as error:
            raise JobError(str(error)) from None
        self.split = self.whole.sample(MOST_TRAINED, MOST_TESTED)
        self._reports: dict[object, Row] = {}
        self._rehearsed: set[str] = set()

    def sizes(self) -> Row:
        return {
            "train": len(self.split.train),
            "test": len(self.split.test),
            "labelled": len(self.labelled.examples),
            "is_sample": self.split != self.whole,
            "is_given": self.split.is_given,
        }

    def report(self, trial: Trial, start: int) -> Row:
        """The default settings are part of several sweeps, and are measured once."""
        settings = Settings.of({"labels": self.run.job.corpus.labelling} | trial.options)
        key = (trial.examples, settings.recipe, settings.learner)
        if key not in self._reports:
            self._reports[key] = self._measure(settings, trial.examples, start)
        return self._reports[key]

    def _measure(self, settings: Settings, examples: int, start: int) -> Row:
        from engine.evaluate.categories import measure

        def progress(share: float) -> None:
            self.run.report(done=start + int(STEPS * share))

        if settings.method not in self._rehearsed:
            self._rehearsed.add(settings.method)
            few = replace(self.labelled, unlabelled=())
            with suppress(CannotTrain):
                measure(few, self.split.sample(REHEARSED, 1), settings, self.thesaurus)
        chosen = self.whole.sample(examples, MOST_TESTED)
        try:
            return measure(self.labelled, chosen, settings, self.thesaurus, progress)
        except CannotTrain as error:
            return {"error": str(error), "train": examples, "test": len(chosen.test)}


def _labelled(corpus: Corpus) -> "Labelled":
    from engine.evaluate.labelled import MOST_UNLABELLED, Case, Labelled

    tree = Tree(corpus)
    examples = examples_of(tree)
    paths = {pk: split_path(path) for pk, path in tree.paths.items()}
    with_side = corpus.documents.filter(metadata__has_any_keys=SPLIT).values_list("pk", "metadata")
    sides = {pk: side_of(metadata) for pk, metadata in with_side.iterator()}
    cases = [
        Case(
            pk,
            example.tokens,
            [paths[category] for category in example.yes],
            [paths[category] for category in example.no],
            example.complete,
            sides.get(pk, ""),
        )
        for pk, example in examples.items()
    ]
    others = corpus.documents.filter(~IS_LABELLED)
    entries = (entry for batch in batches(corpus, others) for entry in batch.entries)
    return Labelled.of(cases, [entry.tokens for entry in islice(entries, MOST_UNLABELLED)])

"""A labelled stream, taken through copy folding and detection as an import would take it."""

from argparse import ArgumentParser
from statistics import median_low
from typing import TYPE_CHECKING, Any, NamedTuple

from django.core.management import CommandError

from catalog.corpus.models import Corpus
from catalog.corpus.order import NEIGHBOURS, SECONDS_A_DAY
from catalog.intake.errors import BadFile
from catalog.intake.records import Record
from catalog.rows import CHUNK
from catalog.topics.regrouping import settings_of
from engine.evaluate.grouping import bcubed
from portal.management.evaluation.categories import count
from portal.management.evaluation.source import Source, group_of, is_tested

if TYPE_CHECKING:
    from engine.topics.archive import Archive


class Replay(NamedTuple):
    archive: "Archive"
    gold: list[str | None]  # each document's group, in the order of arrival
    scored: list[int]  # the places of those that have one, and are not for training

    def figures(self, found: list[int]) -> dict[str, Any]:
        gold, groups = [self.gold[at] for at in self.scored], [found[at] for at in self.scored]
        names = ("bcubed_precision", "bcubed_recall", "bcubed_f1")
        counts = {"documents": len(gold), "groups": len(set(gold)), "found": len(set(groups))}
        return counts | {n: round(v, 4) for n, v in zip(names, bcubed(gold, groups), strict=True)}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--batch", type=count, default=CHUNK, metavar="N", help="documents that arrive together"
    )
    parser.add_argument("--breadth", type=int, choices=Corpus.Breadth.values)
    parser.add_argument("--detector", choices=Corpus.Detector.values)
    parser.add_argument("--threshold", type=float, help="of the textbook detectors")


def in_order(records: list[Record]) -> tuple[list[Record], list[float]]:
    """As an import numbers them, with their days."""
    dated = [record for record in records if record.fields.get("published")]
    dated.sort(key=lambda record: record.fields["published"])
    undated = [record for record in records if not record.fields.get("published")]
    days = [record.fields["published"].timestamp() / SECONDS_A_DAY for record in dated]
    return dated + undated, days + [median_low(days[-NEIGHBOURS:] or [0.0])] * len(undated)


def replay(source: Source, options: dict[str, Any]) -> Replay:
    from engine.evaluate.replays import replayed

    corpus = source.corpus or Corpus()  # never saved
    for name in ("breadth", "detector", "threshold"):
        if options[name] is not None:
            setattr(corpus, name, options[name])
    if not 0 <= corpus.threshold <= 1:
        raise CommandError("--threshold must lie between 0 and 1.")
    records, days = in_order(source.records())
    gold = list(map(group_of, records))
    scored = [at for at, record in enumerate(records) if gold[at] and is_tested(record)]
    if not scored:
        raise BadFile("it needs a group column, filled in for some documents not for training")
    size = min(options["batch"], CHUNK)
    return Replay(replayed(source.tokens(records), days, size, settings_of(corpus)), gold, scored)

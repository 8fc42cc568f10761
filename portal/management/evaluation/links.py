"""Whether two documents report one event, on pairs that have `same`: true or false."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from catalog.intake.errors import BadFile, BadRow
from catalog.intake.readers import Cells
from engine.text.tokens import Text
from portal.management.commands.link import judge, pair_of
from portal.management.evaluation.source import Source
from portal.management.questions import tested


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="draw the DET curve")


def _judged(row: Cells) -> tuple[tuple[Text, Text], bool]:
    if row.get("same") not in (True, False):
        raise BadRow('it needs "same": true or false')
    return pair_of(row), bool(row["same"])


def evaluate(source: Source, options: dict[str, Any]) -> dict[str, Any]:
    from engine.evaluate import det

    rows = tested(source.path, _judged, source.encoding)
    if not rows:
        raise BadFile("it holds no pairs to test")
    truth, links = [same for _, same in rows], judge([pair for pair, _ in rows], source.corpus)
    said, scores = [link.same for link in links], [link.score for link in links]
    hits = sum(map(min, truth, said))
    if options["plot"]:
        options["plot"].write_text(det.det_svg({"links": (truth, scores)}), encoding="utf-8")
    figures = {
        "f1": 2 * hits / max(sum(truth) + sum(said), 1),
        "precision": hits / max(sum(said), 1),
        "recall": hits / max(sum(truth), 1),
        "cost": det.cost(truth, said),
        "minimum_cost": det.minimum_cost(truth, scores),
    }
    return {"pairs": len(rows)} | {name: round(value, 4) for name, value in figures.items()}

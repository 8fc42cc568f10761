"""Follow each labelled group from its first documents, beside a fixed cosine query."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from catalog.intake.errors import BadFile
from catalog.rows import CHUNK
from portal.management.evaluation.replay import in_order
from portal.management.evaluation.source import Source, group_of, is_tested
from portal.profiles.models import MOST_EXAMPLES


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument(
        "--examples",
        type=int,
        default=1,
        choices=range(1, MOST_EXAMPLES + 1),
        help="documents that each story starts from; default: 1",
    )
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="write a DET plot")


def evaluate(source: Source, options: dict[str, Any]) -> dict[str, Any]:
    from engine.evaluate.det import cost, det_svg, minimum_cost
    from engine.evaluate.tracking import Task

    records, days = in_order(source.records())
    labels = [group_of(record) if is_tested(record) else None for record in records]
    examples = options["examples"]
    task = Task.of(source.tokens(records), days, labels, examples, CHUNK)
    if not len(task.examples):
        raise BadFile(f"it needs a group column, and a group of {examples + 1} documents or more")
    targets, scores, cosines = task.is_target, task.tracked(), task.cosines()
    if plot := options["plot"]:
        curves = {"Galpi's tracker": (targets, scores), "Fixed cosine query": (targets, cosines)}
        plot.write_text(det_svg(curves), encoding="utf-8")
    delivered = scores > 0
    figures = {
        "cost": cost(targets, delivered),
        "minimum_cost": minimum_cost(targets, scores),
        "cosine_minimum_cost": minimum_cost(targets, cosines),
        "recall": delivered[targets].mean(),
        "precision": targets[delivered].sum() / max(delivered.sum(), 1),
    }
    counts = {"documents": len(records), "stories": len(task.examples), "examples": examples}
    return counts | {name: round(float(value), 4) for name, value in figures.items()}

"""Group a stream into events, and measure them and its first stories against its group column."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from engine.evaluate.grouping import first_stories
from portal.management.evaluation import replay
from portal.management.evaluation.source import Source


def add_arguments(parser: ArgumentParser) -> None:
    replay.add_arguments(parser)
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="write a DET plot")


def evaluate(source: Source, options: dict[str, Any]) -> dict[str, Any]:
    run = replay.replay(source, options)
    return run.figures(run.archive.events) | first_story_figures(run, options["plot"])


def first_story_figures(run: replay.Replay, plot: Path | None) -> dict[str, float]:
    from engine.evaluate.det import det_svg, minimum_cost

    is_first, novelty = first_stories(run.gold), run.archive.novelty
    trials = [is_first[at] for at in run.scored], [novelty[at] for at in run.scored]
    if plot:
        try:
            plot.write_text(det_svg({"First stories": trials}), encoding="utf-8")
        except OSError as error:
            raise CommandError(f"{plot}: {error.strerror}.") from None
    return {"first_story_cost": round(minimum_cost(*trials), 4)}

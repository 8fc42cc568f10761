"""Group a stream into topics, and measure them against its group column."""

from argparse import ArgumentParser
from typing import Any

from portal.management.evaluation import events, replay
from portal.management.evaluation.source import Source


def add_arguments(parser: ArgumentParser) -> None:
    events.add_arguments(parser)


def evaluate(source: Source, options: dict[str, Any]) -> dict[str, Any]:
    run = replay.replay(source, options)
    return run.figures(run.archive.topics) | events.first_story_figures(run, options["plot"])

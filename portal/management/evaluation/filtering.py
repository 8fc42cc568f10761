"""Replay a labelled stream through profiles that learn from votes on what they deliver."""

from argparse import ArgumentParser
from dataclasses import fields
from typing import Any

from django.core.management import CommandError

from catalog.intake.errors import BadFile
from catalog.taxonomy.tree import name_key, split_path
from engine.filtering.settings import Settings
from engine.options import add_options, convert, describe, flag
from portal.management.evaluation.replay import in_order
from portal.management.evaluation.source import Source


def add_arguments(parser: ArgumentParser) -> None:
    add_options(parser, describe(Settings()))


def evaluate(source: Source, options: dict[str, Any]) -> dict[str, Any]:
    from engine.evaluate import filtering

    settings = _settings(options)
    records, _ = in_order(source.records())
    documents = source.tokens(records)
    labels = [[tuple(map(name_key, split_path(c))) for c in one.categories] for one in records]
    readers = filtering.readers_of(documents, labels)
    if not readers:
        raise BadFile(
            f"it needs a category with {filtering.EXAMPLES} documents among the first"
            f" {filtering.HISTORY:,}, and {filtering.FEWEST} to {filtering.MOST} after them"
        )
    filtering.replay(documents, readers, settings)
    figures = filtering.mean_figures(readers)
    return {"profiles": len(readers)} | {name: round(value, 4) for name, value in figures.items()}


def _settings(options: dict[str, Any]) -> Settings:
    given = {}
    for one in fields(Settings):
        if options[one.name] is not None:
            try:
                given[one.name] = convert(one, options[one.name])
            except ValueError as error:
                raise CommandError(f"{flag(one.name)} must be {error}.") from None
    return Settings(**given)

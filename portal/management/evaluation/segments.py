"""Dividing texts into stories, on texts that have `starts`: each story's first sentence."""

from statistics import fmean
from typing import Any

from django.core.management import CommandParser

from catalog.intake.errors import BadFile, BadRow
from catalog.intake.readers import Cells
from engine.text.sentences import sentences
from portal.management.commands.segment import segmenter_for, text_of
from portal.management.evaluation.source import Source
from portal.management.questions import tested


def add_arguments(parser: CommandParser) -> None:
    """It has no options of its own."""


def _divided(row: Cells) -> tuple[list[str] | str, list[int], int]:
    text, starts = text_of(row), row.get("starts")
    length = len(text if isinstance(text, list) else sentences(text))
    if not isinstance(starts, list) or not all(type(start) is int for start in starts):
        raise BadRow('it needs "starts", a list of whole numbers')
    if not all(0 <= start < length for start in starts):
        raise BadRow(f"its starts must count from 0 and stay below its {length} sentences")
    return text, sorted({0, *starts}), length


def evaluate(source: Source, options: dict[str, Any]) -> dict[str, Any]:
    from engine.topics.segments import pk

    rows = tested(source.path, _divided, source.encoding)
    if not rows:
        raise BadFile("it holds no texts to test")
    segmenter, errors, stories, found = segmenter_for(source.lexicon), [], 0, 0
    for text, gold, length in rows:
        starts = segmenter.starts(text) if isinstance(text, list) else segmenter.split(text)[1]
        errors.append(pk(gold, starts, length))
        stories, found = stories + len(gold), found + len(starts)
    return {"texts": len(rows), "stories": stories, "found": found, "pk": round(fmean(errors), 4)}

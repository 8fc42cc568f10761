from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import CommandParser

from catalog.intake.columns import fields_of
from catalog.intake.errors import BadRow
from catalog.intake.readers import Cells
from engine.text.lexicon import Lexicon
from portal.management.questions import questions_in
from portal.management.verb import Verb, corpus_named

if TYPE_CHECKING:
    from engine.topics.segments import Segmenter


def text_of(row: Cells) -> list[str] | str:
    if (given := row.get("sentences")) is not None:
        if not isinstance(given, list) or not all(isinstance(one, str) for one in given):
            raise BadRow("its sentences must be a list of strings")
        return given
    text = row.get(fields_of(tuple(row)).get("text", "text"))
    if not isinstance(text, str):
        raise BadRow("it needs a text, or a list of sentences")
    return text


def segmenter_for(lexicon: Lexicon) -> "Segmenter":
    from engine.text.analysis import analyser_for
    from engine.topics.segments import Segmenter

    return Segmenter(analyser_for(lexicon))


class Command(Verb):
    help = "Find where each story starts in bulletins, transcripts or newsletters."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="JSON Lines of id, and sentences or text"
        )
        parser.add_argument("--corpus", metavar="NAME", help="use this corpus's words")

    def handle(self, *args: Any, file: Path, corpus: str | None, **options: Any) -> None:
        texts = questions_in(file, text_of)
        segmenter = segmenter_for(corpus_named(corpus).lexicon if corpus else Lexicon())
        for _, name, text in texts:
            if isinstance(text, list):
                self.emit({"id": name, "starts": segmenter.starts(text)})
            else:
                spans, starts = segmenter.split(text)
                offsets = [spans[start][0] for start in starts]
                self.emit({"id": name, "starts": starts, "offsets": offsets})

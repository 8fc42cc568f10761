from argparse import BooleanOptionalAction
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import CommandParser

from catalog.corpus.models import Corpus
from catalog.intake.errors import BadRow
from catalog.intake.readers import Cells
from catalog.meaning import encoding
from catalog.meaning.embedding import check_installed
from catalog.rows import chunked
from catalog.search.linking import links_of, recent_tokens
from engine.text.lexicon import Lexicon
from engine.text.tokens import Text
from portal.management.questions import questions_in, text_in
from portal.management.verb import Verb, corpus_named

if TYPE_CHECKING:
    from engine.topics.links import Link


def _document(row: Cells, side: str) -> Text:
    given = {"text": row[side]} if isinstance(row.get(side), str) else row.get(side)
    if not isinstance(given, dict):
        raise BadRow(f'it needs "{side}", a document with a title or a text')
    text = text_in(given, f'"{side}"')
    if not (text.title + text.text).strip():
        raise BadRow(f'"{side}" has neither a title nor a text')
    return text


def pair_of(row: Cells) -> tuple[Text, Text]:
    return _document(row, "a"), _document(row, "b")


def judge(
    pairs: Sequence[tuple[Text, Text]], corpus: Corpus | None, meaning: bool | None = None
) -> list["Link"]:
    """Unless told, it uses meaning if the corpus, or else the default one, has that on."""
    from engine.text.analysis import analyser_for

    if meaning is None:
        asked = corpus or Corpus.objects.filter(name="main").first()
        meaning = bool(asked and encoding.is_on(asked))
    analyser = analyser_for(corpus.lexicon if corpus else Lexicon())
    batches = chunked(text for pair in pairs for text in pair)
    tokens = [one for batch in batches for one in analyser(batch)]
    others = recent_tokens(corpus) if corpus else []
    return links_of(pairs, list(zip(tokens[::2], tokens[1::2], strict=True)), others, meaning)


class Command(Verb):
    help = "Say whether each pair of documents reports the same event, and what the two share."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="JSON Lines of id, a and b")
        parser.add_argument("--corpus", metavar="NAME", help="use this corpus's words")
        parser.add_argument(
            "--meaning",
            action=BooleanOptionalAction,
            help="match across languages; default: as the corpus, or main, has it",
        )

    def handle(
        self, *args: Any, file: Path, corpus: str | None, meaning: bool | None, **options: Any
    ) -> None:
        if meaning:
            check_installed()
        lender, pairs = corpus_named(corpus) if corpus else None, questions_in(file, pair_of)
        links = judge([pair.value for pair in pairs], lender, meaning)
        for pair, link in zip(pairs, links, strict=True):
            kinds = {"names": link.names, "numbers": link.numbers, "words": link.words}
            shared = {kind: list(found.values()) for kind, found in kinds.items()}
            row = {"id": pair.id, "same": link.same, "score": link.score, "shared": shared}
            self.emit(row | ({"by_meaning": True} if link.by_meaning else {}))

"""Link detection with what a corpus can lend it: which words are rare, and meaning."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from catalog.corpus.models import Corpus
from catalog.corpus.order import latest_originals
from catalog.meaning import encoding
from engine.text.tokens import Text, Tokens

if TYPE_CHECKING:
    from engine.topics.links import Link, Pair

RECENT = 1000


def recent_tokens(corpus: Corpus, without: Sequence[int] = ()) -> list[Tokens]:
    """The terms of its latest documents, copies left out."""
    latest = latest_originals(corpus).exclude(pk__in=without)[:RECENT]
    found = latest.values_list("analysis__language", "analysis__terms")
    return [Tokens(language, "", terms) for language, terms in found]


def links_of(
    texts: Sequence[tuple[Text, Text]],
    pairs: Sequence["Pair"],
    others: Sequence[Tokens],
    meaning: bool,
) -> list["Link"]:
    """Meaning judges only the pairs in two languages. Raises `JobError` if its model fails."""
    from engine.topics.links import across, link

    links = link(pairs, others)
    mixed = [at for at, (a, b) in enumerate(pairs) if meaning and a.language != b.language]
    if mixed:
        vectors = encoding.encode([f"{t.title}\n{t.text}" for at in mixed for t in texts[at]])
        for at, a, b in zip(mixed, vectors[::2], vectors[1::2], strict=True):
            links[at] = across(links[at], pairs[at], float(a @ b))
    return links

"""The documents by which link detection knows a corpus's rare words from its common ones."""

from collections.abc import Sequence

from catalog.corpus.models import Corpus
from engine.text.tokens import Tokens

RECENT = 1000


def recent_tokens(corpus: Corpus, without: Sequence[int] = ()) -> list[Tokens]:
    """The terms of its latest documents, copies left out."""
    analysed = corpus.documents.filter(sequence__gt=0, duplicate_of=None, analysis__isnull=False)
    latest = analysed.exclude(pk__in=without).order_by("-sequence")[:RECENT]
    found = latest.values_list("analysis__language", "analysis__terms")
    return [Tokens(language, "", terms) for language, terms in found]

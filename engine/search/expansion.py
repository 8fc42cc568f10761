"""The words that go with a query's own, by co-occurrence. Cheap to import."""

from itertools import compress

from tantivy import Query

from engine.search.index import pieces
from engine.search.query import Added, bare_words, subjects
from engine.search.related import Related, related_terms
from engine.search.searching import Searcher
from engine.search.syntax import Words
from engine.text.tokens import Text, has_weight

SAMPLE = 60  # matches in which related words are looked for
EXPANDED, ADDED = 6, 2  # the rarest words of a query, and what each of them gets


def telling_words(searcher: Searcher, text: str) -> list[str]:
    """The words and phrases that a query asks for, without its stop words."""
    asked = dict.fromkeys(subjects(searcher.evaluator.parse(text)))
    analysed = searcher.evaluator.analyser([Text(text=subject) for subject in asked])
    has_some = (any(map(has_weight, tokens.terms.split())) for tokens in analysed)
    return list(compress(asked, has_some))


def related_to(
    searcher: Searcher, text: str, query: Query, measure: str = "cosine", size: int = SAMPLE
) -> list[Related]:
    """The words that go with a query's matches, without those of its text or parts of them."""
    reader, asked = searcher.reader, subjects(searcher.evaluator.parse(text))
    sample = searcher.tokens(list(reader.find(query, size, "scattered").values()))
    own = set(searcher.evaluator.analyser([Text(text=" ".join(asked))])[0].terms.split())
    own.update(pieces(" ".join(own)).split(), asked)
    found = related_terms(sample, reader.count(query), reader, measure, own)
    return [one for one in found if one.word not in own]


def expansion(searcher: Searcher, text: str, measure: str) -> Added:
    """For the rarest bare words of a query, the words most related to each."""
    searcher.evaluator.check(text)
    bare = set(bare_words(searcher.evaluator.parse(text)))
    words = filter(bare.__contains__, telling_words(searcher, text))
    queries = {word: searcher.evaluator.unmarked(Words(word)) for word in words}
    counts = {word: searcher.reader.count(query) for word, query in queries.items()}
    rarest = sorted((word for word in counts if counts[word] > 1), key=counts.__getitem__)
    added = {
        word: [one.word for one in related_to(searcher, text, query, measure)[:ADDED]]
        for word, query in queries.items()
        if word in rarest[:EXPANDED]
    }
    return {word: others for word, others in added.items() if others}

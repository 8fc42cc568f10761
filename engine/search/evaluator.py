"""The one evaluator of queries: search, profiles and rules all match through it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product

from tantivy import Occur, Query

from engine.search import limits, syntax
from engine.search.highlight import Wanted
from engine.search.index import SCHEMA, all_of, any_of, between, having, pieces
from engine.search.query import Added, conditions, expanded, is_plain
from engine.search.reader import COMMON, Reader
from engine.search.spellings import Spelling, readings, spellings
from engine.search.syntax import All, Near, Node, Not, Period, QueryError, Some, Words
from engine.speech import gettext
from engine.text.analysis import Analyser
from engine.text.characters import compose, fold
from engine.text.tokens import Text, Tokens, has_weight

TITLE_BOOST = 0.5  # of a title's own BM25 score, added to that of the whole text
ADDED_BOOST = 0.3  # of a word that expansion added, which is weaker evidence than the user's own
SIMILAR_TERMS = 25  # a document's most telling terms, which stand for it in "similar documents"

Categories = Callable[[str], Iterable[int]]  # the ids that a name or a path stands for


def _no_categories(name: str) -> Iterable[int]:
    return ()


def _phrase(field: str, spelling: Sequence[str], slop: int = 0) -> Query:
    if len(spelling) == 1:
        return Query.term_query(SCHEMA, field, spelling[0], "freq")
    return Query.phrase_query(SCHEMA, field, list(spelling), slop)


def _apart(field: str, first: Spelling, second: Spelling, most: int) -> list[Query]:
    """Tantivy's slop is right only between two different terms; else each gap is spelled out."""
    if len(first + second) == 2 and first != second:
        return [_phrase(field, first + second, most)]
    places = (enumerate(second, len(first) + gap) for gap in range(most + 1))
    return [Query.phrase_query(SCHEMA, field, [*enumerate(first), *after]) for after in places]


def _starting(field: str, prefix: str) -> Query:
    literal = re.sub(r"\W", lambda character: f"\\x{{{ord(character[0]):x}}}", prefix)
    try:
        return Query.regex_query(SCHEMA, field, f"{literal}.*")
    except ValueError:
        raise QueryError(gettext("The prefix %s… is too long.") % prefix[:20]) from None


class Evaluator:
    """Compiles queries for one reader, and collects in `wanted` what to highlight."""

    def __init__(self, reader: Reader, analyser: Analyser) -> None:
        self.reader, self.analyser, self.wanted = reader, analyser, Wanted()
        self._categories: Categories = _no_categories

    def parse(self, text: str) -> Node:
        syntax.check_length(text)  # first, as composing a long run of accents is quadratic
        text = compose(text)
        return syntax.parse(text, (name.span() for name in self.analyser.names.find(text)))

    def check(self, *texts: str) -> None:
        """Refuse what is newly typed, if it asks for too much in all."""
        limits.check(All(tuple(map(self.parse, texts))))

    def matching(
        self, text: str, categories: Categories = _no_categories, added: Added | None = None
    ) -> Query:
        """A query without a single word matches nothing."""
        self._categories = categories
        node = expanded(self.parse(text), added or {})
        return self._compile(node, self.wanted) or Query.empty_query()

    def unmarked(self, words: Words) -> Query:
        """The documents with a word or a phrase, which is not to be highlighted or ranked by."""
        return self._words(words, Wanted(), is_ranked=False) or Query.empty_query()

    def spellings_of(self, text: str) -> list[Spelling]:
        return self._spellings(Words(text), Wanted())

    def conditions(self, text: str, categories: Categories = _no_categories) -> Query | None:
        """What a query demands of every match beside its subject: NOTs, source, language, date."""
        self._categories = categories
        return self._compile(All(tuple(conditions(self.parse(text)))), Wanted())

    def partly_matching(self, text: str, added: Added | None = None) -> Query:
        """For plain words, the documents that have some of them; for other queries, none."""
        if not is_plain(self.parse(text)):
            return Query.empty_query()
        spans = self.analyser.spans([Text(text=text)])[1]
        words = {span.term: span.word.replace("_", " ") for span in spans if has_weight(span.term)}
        node = expanded(Some(tuple(map(Words, words.values()))), added or {})
        return self._compile(node, self.wanted) or Query.empty_query()

    def weighted(self, terms: Mapping[str, float]) -> Query:
        """The documents with any of the terms, scored by the weighted sum of their BM25."""
        return any_of(
            Query.boost_query(_phrase("text", pieces(term).split()), weight)
            for term, weight in terms.items()
        )

    def resembling(self, tokens: Tokens) -> Query:
        searcher = self.reader.searcher
        counts = Counter(filter(has_weight, tokens.terms.split()))
        weights, common = {}, set()
        for term, tf in counts.most_common(20 * SIMILAR_TERMS):
            spelling, df = tuple(pieces(term).split()), self.reader.frequency(term)
            if df > 1 and not term[0].isdigit():
                weights[spelling] = (1 + math.log(tf), math.log(1 + searcher.num_docs / df))
                common |= {spelling} if df > COMMON else set()
        best = sorted(weights, key=lambda spelling: -math.prod(weights[spelling]))[:SIMILAR_TERMS]
        best = [one for at, one in enumerate(best) if at < SIMILAR_TERMS // 5 or one not in common]
        return any_of(Query.boost_query(_phrase("text", s), math.prod(weights[s])) for s in best)

    def sharing(self, terms: Sequence[str], share: float) -> Query:
        """The documents that have at least that share of the terms."""
        choices = [(Occur.Should, _phrase("text", pieces(term).split())) for term in terms]
        return Query.boolean_query(choices, max(math.ceil(share * len(terms)), 1))

    def _compile(self, node: Node, wanted: Wanted) -> Query | None:
        """None for a node that says nothing, such as a lone dash."""

        def each(nodes: Iterable[Node], wanted: Wanted) -> list[Query]:
            return [query for one in nodes if (query := self._compile(one, wanted))]

        match node:
            case All(parts):
                musts = each((part for part in parts if not isinstance(part, Not)), wanted)
                nots = each((part.part for part in parts if isinstance(part, Not)), Wanted())
                return all_of(musts, nots) if musts or nots else None
            case Some(parts):
                return any_of(choices) if (choices := each(parts, wanted)) else None
            case Not():
                return self._compile(All((node,)), wanted)
            case Period(first, last):
                return between(first, last)
            case Near():
                return self._near(node, wanted)
            case Words(text, "source", is_prefix):
                key = fold(text)
                return _starting("source_key", key) if is_prefix else having("source_key", key)
            case Words(text, "language"):
                return having("language", fold(text))
            case Words(text, "category"):
                return having("category", *self._categories(text))
            case Words(is_prefix=True):
                return self._prefix(node, wanted)
            case Words(text, is_added=True):
                query = self._words(Words(text), wanted)
                return query and Query.boost_query(query, ADDED_BOOST)
            case Words():
                return self._words(node, wanted)

    def _occurs(self, spelling: Spelling) -> bool:
        if len(spelling) == 1:
            return self.reader.searcher.doc_freq("text", spelling[0]) > 0
        return self.reader.count(_phrase("text", spelling)) > 0

    def _spellings(self, words: Words, wanted: Wanted) -> list[Spelling]:
        ways = readings(self.analyser, words.text)
        found = sorted({spelling for atoms in ways for spelling in spellings(atoms, self._occurs)})
        wanted.spellings.update(found)
        return found

    def _words(self, words: Words, wanted: Wanted, is_ranked: bool = True) -> Query | None:
        if not readings(self.analyser, words.text):
            return None
        found = self._spellings(words, wanted)

        def within(field: str) -> Query:
            choices = [_phrase(field, spelling) for spelling in found]
            return choices[0] if len(choices) == 1 else Query.disjunction_max_query(choices)

        if words.field == "title" or not is_ranked:
            return within(words.field)
        return any_of([within("text"), Query.boost_query(within("title"), TITLE_BOOST)])

    def _prefix(self, words: Words, wanted: Wanted) -> Query | None:
        """Words as written: the stem of "negotiate" is shorter than `negotiat*`."""
        prefix = fold(words.text).strip("-–—'.,;!?")
        if not (whole := self._words(words, wanted)):
            return None
        wanted.prefixes.add(prefix)
        choices = [whole, _starting(f"{words.field}_words", prefix)]
        *before, last = self.analyser([Text(text=words.text)])[0].words.split()
        if before:  # anti-infl*
            wanted.prefixes.add(fold(last))
            first = self._words(Words(" ".join(before), words.field), wanted)
            choices.append(
                all_of(filter(None, [first, _starting(f"{words.field}_words", fold(last))]))
            )
        return any_of(choices)

    def _near(self, near: Near, wanted: Wanted) -> Query:
        field = "title" if "title" in (near.left.field, near.right.field) else "text"
        spelled = (self._spellings(side, wanted) for side in (near.left, near.right))
        sides = [list(filter(self._occurs, ways)) if ways[1:] else ways for ways in spelled]
        orders = [order for pair in product(*sides) for order in (pair, pair[::-1])]
        return any_of(query for a, b in orders for query in _apart(field, a, b, near.distance))

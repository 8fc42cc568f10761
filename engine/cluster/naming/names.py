"""Short, distinct names for clusters, in their documents' own words."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.cluster.naming import wording
from engine.cluster.naming.candidates import Candidate, Candidates, Mention, opening
from engine.cluster.naming.grammar import is_noun_phrase
from engine.text.tokens import Text, Tokens, has_weight

TERMS = 8
OPENING = 900  # characters of a document's terms
SAMPLE = 2400  # documents read in all, but from each cluster no fewer than FEWEST
FEWEST, MOST = 12, 160
CORE = 0.8  # the share of a cluster, from its centre, that its sample is spread over
WHOLE = 0.5  # a phrase is a fragment of a longer one that is in this share of its documents
ENOUGH = 0.4  # a phrase of several words in this share of the documents names them alone
WORTHY = 0.4  # a second phrase must score this much of the first
SPARE = 3  # candidates beyond the key words, for those that turn out fragments
NAMELESS = "…"

Texts = Callable[[Sequence[int]], Sequence[Text]]


class Name(NamedTuple):
    text: str
    language: str
    terms: list[str]


class _Phrase(NamedTuple):
    text: str
    terms: frozenset[str]
    share: float
    score: float


def name_clusters(
    documents: Sequence[Tokens],
    leaves: Ints,
    parents: Ints,
    closeness: Floats,
    texts: Texts | None = None,
    *,
    known: frozenset[str] = frozenset(),
    terms: int = TERMS,
) -> list[Name]:
    """One name for each cluster. `texts` is asked once, for a few documents, by their positions.

    No name consists only of `known` terms, such as a query's. Each comes with `terms` key words.
    """
    if not len(parents):
        return []
    positions, members = _sample(documents, leaves, parents, closeness)
    sample = [documents[position] for position in positions]
    sample = [one._replace(terms=opening(one.terms, OPENING)) for one in sample]
    candidates = Candidates(sample, members)
    shortlists = [
        sorted(islice(_nouns(candidates, cluster, known), terms + SPARE), key=_falling)
        for cluster in range(len(parents))
    ]
    rows = sorted({mention.document for found in shortlists for _, mention in found})
    originals = {}
    if texts and rows:
        originals = dict(zip(rows, texts([positions[row] for row in rows]), strict=True))

    taken: set[frozenset[str]] = set()
    names = []
    for cluster, shortlist in enumerate(shortlists):
        phrases = _phrases(shortlist, originals)
        text = next(text for text in _headings(phrases) if _key(text) not in taken)
        taken.add(_key(text))
        languages = Counter(sample[row].language for row in candidates.rows(cluster))
        language = max(sorted(languages), key=languages.__getitem__, default="")
        names.append(Name(text, language, [phrase.text for phrase in phrases[:terms]]))
    return names


def _sample(
    documents: Sequence[Tokens], leaves: Ints, parents: Ints, closeness: Floats
) -> tuple[list[int], csr_array]:
    """The documents to read, in an order of their own, and their shares of each cluster."""
    own: list[list[tuple[float, Tokens, int]]] = [[] for _ in parents]
    distances = (-np.asarray(closeness, float).round(4)).tolist()
    for position, leaf in enumerate(np.asarray(leaves).tolist()):
        if leaf >= 0:
            own[leaf].append((distances[position], documents[position], position))
    most = min(max(SAMPLE // max(sum(map(bool, own)), 1), FEWEST), MOST)
    positions: list[int] = []
    weights: list[dict[int, float]] = [{} for _ in parents]
    for leaf, members in enumerate(own):
        size = min(most, len(members))
        core = sorted(members)[: max(size, int(CORE * len(members)))]
        rows = range(len(positions), len(positions) + size)
        positions += [core[at * len(core) // size][2] for at in range(size)]
        cluster = leaf
        while cluster >= 0 and members:
            weights[cluster] |= dict.fromkeys(rows, len(members) / size)
            cluster = parents[cluster]
    shares = [np.fromiter(one.values(), float) / (sum(one.values()) or 1) for one in weights]
    columns = np.array([row for one in weights for row in one], np.int32)
    arrays = np.concatenate(shares), columns, np.cumsum([0, *map(len, weights)])
    return positions, csr_array(arrays, shape=(len(parents), len(positions)))


def _nouns(
    candidates: Candidates, cluster: int, known: frozenset[str]
) -> Iterator[tuple[Candidate, Mention]]:
    for candidate in candidates.of(cluster):
        if not known.issuperset(candidate.terms) and (
            mentions := candidates.mentions(candidate, cluster)
        ):
            mention, fitness = wording.usual(mentions)
            if is_noun_phrase(mention.words, candidate.terms):
                yield candidate._replace(score=candidate.score * fitness), mention


def _falling(found: tuple[Candidate, Mention]) -> float:
    return -found[0].score


def _phrases(
    shortlist: list[tuple[Candidate, Mention]], originals: dict[int, Text]
) -> list[_Phrase]:
    """As written, with each fragment giving its place to the whole, and nothing said twice."""
    found = []
    for candidate, mention in shortlist:
        original = originals.get(mention.document)
        if text := wording.quoted(mention, original) if original else wording.guessed(mention):
            terms = frozenset(filter(has_weight, candidate.terms))
            found.append(_Phrase(wording.tidied(text), terms, candidate.share, candidate.score))
    kept: list[_Phrase] = []
    for phrase in found:
        wholes = [one for one in found if _completes(one, phrase)]
        whole = max(wholes, key=lambda one: len(one.terms))
        if not any(whole.terms <= one.terms or _repeats(whole, one) for one in kept):
            kept.append(whole._replace(score=phrase.score))
    return kept


def _completes(whole: _Phrase, part: _Phrase) -> bool:
    is_as_good = whole.share >= WHOLE * part.share and whole.score >= WORTHY * part.score
    return whole.terms >= part.terms and is_as_good


def _repeats(phrase: _Phrase, earlier: _Phrase) -> bool:
    return phrase.text.casefold() in earlier.text.casefold()


def _headings(phrases: list[_Phrase]) -> Iterator[str]:
    """Possible names without end, best first."""
    for at, first in enumerate(phrases):
        others = [
            one
            for one in phrases[at + 1 :]
            if first.terms.isdisjoint(one.terms) and not _repeats(first, one)
        ]
        pairs = [wording.heading([first.text, other.text]) for other in others]
        says_enough = len(first.terms) > 1 and first.share >= ENOUGH
        if says_enough or not others or others[0].score < WORTHY * first.score:
            yield wording.heading([first.text])
        yield from pairs
    last = wording.heading([phrases[0].text]) if phrases else NAMELESS
    yield last
    yield from (f"{last} ({number})" for number in count(2))


def _key(heading: str) -> frozenset[str]:
    return frozenset(heading.casefold().replace(" ", "").replace("、", ",").split(","))

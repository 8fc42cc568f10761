"""What a set of reports says, in brief: its telling words, its best headline, a few sentences."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from engine.text import chinese, korean
from engine.text.analysis import Analyser, Span
from engine.text.characters import compose
from engine.text.sentences import sentences
from engine.text.tokens import Text, has_weight

TERMS, NAMES, SENTENCES = 8, 6, 3
OPENING = 6  # sentences of a report that can go into the summary
SENTENCE_TERMS = range(6, 60)
FRESHNESS = 0.1  # what a term is still worth once the summary has said it, as in SumBasic

_WEEKDAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())

Weights = dict[str, float]


@dataclass(frozen=True)
class Digest:
    headline: int  # the report whose title speaks best for all
    summary: list[tuple[int, str]]  # sentences with their reports, in the reports' order
    names: list[str]
    words: list[str]
    terms: list[str]  # the heaviest, names included


def digest(texts: Sequence[Text], analyser: Analyser, idf: Callable[[str], float]) -> Digest:
    texts = [Text(compose(text.title), compose(text.text), text.language) for text in texts]
    parts = analyser.spans(texts)
    titles, bodies = parts[::2], parts[1::2]
    shares = Counter[str]()
    for title, body in zip(titles, bodies, strict=True):
        counts = Counter(span.term for span in title * 2 + body if has_weight(span.term))
        for term, count in counts.items():
            shares[term] += 1 + math.log(count)  # type: ignore[assignment]
    weights = {term: share * idf(term) for term, share in shares.most_common(500)}
    ranked = sorted(weights, key=lambda term: -weights[term])
    scores = [_worth({span.term for span in title}, weights) for title in titles]
    names, words = _wording(texts, titles, bodies, [t for t in ranked if _is_telling(t)])
    summary = _summary(texts, bodies, weights)
    return Digest(scores.index(max(scores)), summary, names, words, ranked[: TERMS + NAMES])


def _is_telling(term: str) -> bool:
    is_korean_verb = term.endswith("다")
    return len(term) > 1 and not term[0].isdigit() and not is_korean_verb and term not in _WEEKDAYS


def _worth(terms: set[str], weights: Weights) -> float:
    return sum(weights.get(term, 0) for term in sorted(terms)) / math.sqrt(len(terms) + 3)


def _capitalised(text: str, body: list[Span]) -> Iterator[list[Span]]:
    """Runs of capitalised words. One word alone at a sentence's start proves nothing."""
    starts = {start for start, _ in sentences(text)}
    for is_name, group in groupby(body, lambda s: s.word[0].isupper() and has_weight(s.term)):
        run: list[Span] = []
        for span in [*group, None] if is_name else ():
            if run and (not span or not text[run[-1].end : span.start].isspace()):
                if len(run) <= 4 and (
                    run[1:] or starts.isdisjoint([run[0].start, run[0].start - 1])
                ):
                    yield run
                run = []
            run += [span] if span else []


def _wording(
    texts: Sequence[Text], titles: list[list[Span]], bodies: list[list[Span]], ranked: list[str]
) -> tuple[list[str], list[str]]:
    """The heaviest names, whole, and the heaviest other terms, each in its usual spelling."""
    spellings, in_names = (defaultdict[str, Counter[str]](Counter) for _ in range(2))
    in_text = Counter(span.term for body in bodies for span in body)
    for text, title, body in zip(texts, titles, bodies, strict=True):
        for span in title + body * 2:
            spellings[span.term][span.word.replace("_", " ").removesuffix("'s")] += 1
        for run in _capitalised(text.text, body):
            for span in run:
                in_names[span.term][" ".join(one.word for one in run).removesuffix("'s")] += 1
    names: list[str] = []
    words: list[str] = []
    for term in ranked[: 3 * (TERMS + NAMES)]:
        word = spellings[term].most_common(1)[0][0]
        if 2 * in_names[term].total() > in_text[term] and word[0].isupper():
            name = in_names[term].most_common(1)[0][0].replace("_", " ")
            names += [] if any(word in known for known in names) else [name]
        else:
            (names if korean.is_name(word) or chinese.is_name(word) else words).append(word)
    return names[:NAMES], words[:TERMS]


def _summary(
    texts: Sequence[Text], bodies: list[list[Span]], weights: Weights
) -> list[tuple[int, str]]:
    """Sentences rich in heavy terms, early ones first, that do not repeat each other."""
    candidates = {}
    for row, (text, body) in enumerate(zip(texts, bodies, strict=True)):
        for place, (start, end) in enumerate(sentences(text.text)[:OPENING]):
            terms = [s.term for s in body if start <= s.start < end and has_weight(s.term)]
            is_prose = 4 * sum(term[0].isdigit() for term in terms) < len(terms)
            if len(terms) in SENTENCE_TERMS and is_prose:
                candidates[row, place, " ".join(text.text[start:end].split())] = set(terms)
    chosen, left = list[tuple[int, int, str]](), dict(weights)
    while candidates and len(chosen) < SENTENCES:
        best = max(candidates, key=lambda key: _worth(candidates[key], left) / (2 + key[1]))
        said = candidates.pop(best)
        chosen.append(best)
        left |= {term: FRESHNESS * left[term] for term in said & left.keys()}
        candidates = {
            k: terms for k, terms in candidates.items() if 2 * len(terms & said) < len(terms)
        }
    return [(row, sentence) for row, _, sentence in sorted(chosen)]

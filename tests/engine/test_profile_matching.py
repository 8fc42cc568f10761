import random
from dataclasses import replace

import numpy as np
import pytest

from engine.filtering import matcher
from engine.filtering.backdrop import Backdrop
from engine.filtering.facets import Facet, Kind, features, load
from engine.filtering.judged import Judged
from engine.filtering.learning import Lesson, learn
from engine.filtering.margin import separate
from engine.filtering.matcher import Matcher
from engine.filtering.settings import NEAR, Settings
from engine.text.tokens import Tokens

WORDS = [f"w{at}" for at in range(400)]


def document(draw, most=40):
    weights = [1 / (3 + at) for at in range(len(WORDS))]
    terms = "\n".join(
        " ".join(draw.choices(WORDS, weights, k=draw.randrange(n))) for n in (4, most)
    )
    return Tokens("en", terms, terms)


def world(seed):
    draw = random.Random(seed)
    documents = [document(draw) for _ in range(90)]
    backdrop = Backdrop.of(documents[:60])
    lessons = [
        Lesson(
            [document(draw, 3) for _ in range(draw.randrange(3))],
            draw.sample(documents, draw.randrange(4)),
            [(one, draw.random() < 0.5) for one in draw.sample(documents, draw.randrange(12))],
            *(draw.sample(WORDS, draw.randrange(3)) for _ in range(3)),
        )
        for _ in range(20)
    ]
    settings = [Settings(draw.choice(["svm", "rocchio"])) for _ in lessons]
    profiles = [learn(one, backdrop, how) for one, how in zip(lessons, settings, strict=True)]
    also = [(draw.randrange(len(profiles)), draw.randrange(len(documents))) for _ in range(200)]
    return profiles, backdrop, documents, also


def scores_of(found):
    pairs = zip(found.profiles.tolist(), found.documents.tolist(), strict=True)
    return dict(zip(pairs, found.scores.tolist(), strict=True))


def plainly(profile, vectors):
    """Each document's score, and whether it is unwanted."""
    stored = load([profile])
    parts = (np.split(one, stored.bounds[1:-1]) for one in (stored.hashes, stored.weights))
    dislike, *facets = map(Facet, stored.kinds, *parts, stored.biases)
    penalty = np.maximum(dislike.scores(vectors), 0)
    best = np.max([f.scores(vectors) - penalty * (f.kind == Kind.GUARDED) for f in facets], axis=0)
    return best, (penalty > 0) & (best < 0)


@pytest.mark.parametrize(("seed", "at_once", "share"), [(0, 2048, 1000), (1, 32, 4), (2, 7, 1)])
def test_the_matcher_finds_what_plain_scoring_finds(monkeypatch, seed, at_once, share):
    monkeypatch.setattr(matcher, "AT_ONCE", at_once)
    monkeypatch.setattr(matcher, "SHARE", share)
    profiles, backdrop, documents, also = world(seed)
    plain = [plainly(one, features(documents, backdrop)) for one in profiles]
    scores, is_unwanted = map(np.array, zip(*plain, strict=True))
    pairs = {*also, *map(tuple, np.argwhere(scores > -NEAR).tolist())}
    found = Matcher(profiles, backdrop).match(documents, also)
    assert len(found.scores) == len(pairs) < scores.size
    assert scores_of(found) == pytest.approx({pair: scores[pair] for pair in pairs}, abs=1e-4)
    unwanted = np.column_stack(found[:2])[found.is_unwanted].tolist()
    assert set(map(tuple, unwanted)) == {pair for pair in also if is_unwanted[pair]} != set()


def test_a_batch_equals_one_by_one():
    profiles, backdrop, documents, _ = world(3)
    ready = Matcher(profiles, backdrop)
    singly = {
        (profile, at): score
        for at, one in enumerate(documents)
        for (profile, _), score in scores_of(ready.match([one])).items()
    }
    assert singly == pytest.approx(scores_of(ready.match(documents)), abs=1e-4)


def test_no_profiles_or_no_documents_give_no_matches():
    profiles, backdrop, documents, _ = world(4)
    assert not len(Matcher([], backdrop).match(documents).scores)
    assert not len(Matcher(profiles, backdrop).match([]).scores)


def test_an_unknown_format_or_pair_is_refused():
    profiles, backdrop, documents, _ = world(5)
    with pytest.raises(ValueError, match="format 9"):
        Matcher([b"\x09" + profiles[0][1:]], backdrop)
    with pytest.raises(IndexError, match="not given"):
        Matcher(profiles, backdrop).match(documents, [(0, len(documents))])


def test_held_out_scores_are_near_those_of_learning_without_each_vote():
    draw = random.Random(6)
    votes = [(document(draw), at % 3 > 0) for at in range(15)]
    judged = Judged.of([], votes, Backdrop.of([]))
    others = [replace(judged, trust=judged.trust * (np.arange(15) != at)) for at in range(15)]
    exact = [(judged.rows @ separate(one).weights)[at] for at, one in enumerate(others)]
    assert separate(judged).held_out == pytest.approx(exact, abs=0.05)

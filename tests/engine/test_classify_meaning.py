"""Filing with made-up vectors, whose worth each test decides."""

import random

import numpy as np
import pytest

from engine.classify import filer
from engine.classify.examples import Example
from engine.classify.panel import Panel
from engine.classify.provisional import Guide
from engine.classify.sense import Vectors
from engine.crew import Crew
from engine.text.tokens import Tokens
from engine.vectors.similarity import unit

PARENTS = dict.fromkeys(range(3))
AXES = np.eye(48, dtype=np.float32)
NAMES = {category: AXES[category] for category in PARENTS}


def written(subjects, language="en", telling=4, seed=0):
    draw, documents = random.Random(seed), []
    for subject in subjects:
        own = [f"{language}{'xyzw'[subject] * 4}{draw.randrange(9)}" for _ in range(telling)]
        text = "\n" + " ".join([*own, *(f"{language}{draw.randrange(40)}" for _ in range(5))])
        documents.append(Tokens(language, text, text))
    return documents


def meant(subjects, noise=0.1, seed=0):
    scatter = np.random.default_rng(seed).standard_normal((len(subjects), 48), np.float32)
    return unit(AXES[subjects] + noise * scatter)


def learned(subjects, documents, vectors):
    examples = [Example(d, frozenset([s])) for d, s in zip(documents, subjects, strict=True)]
    words, evidence = filer.study(examples, PARENTS, filer.DEFAULT, Crew())
    return Panel.learn(words, evidence, examples, Vectors("m", vectors, NAMES, AXES[:0]), Crew())


def verdicts(panel, documents, vectors):
    found = dict(one for turn in panel.assign(documents, vectors) for one in turn.file({}))
    return [found[at] for at in range(len(documents))]


def filed(*arguments):
    return [[one.category for one in found if one.filed] for found in verdicts(*arguments)]


@pytest.fixture(scope="module")
def panel():
    subjects = [0, 1, 2] * 15
    return learned(subjects, written(subjects), meant(subjects))


def test_another_language_is_filed_by_meaning_and_another_subject_is_not(panel):
    subjects = [2, 0, 1, 3]
    assert filed(panel, written(subjects, "ko"), meant(subjects, seed=1)) == [[2], [0], [1], []]


def test_a_document_without_a_vector_is_filed_as_if_meaning_were_off(panel):
    documents = written([0, 1], seed=1)
    assert verdicts(panel, documents, np.zeros((2, 48))) == panel.words.file(documents)


def test_a_wrong_guess_at_the_language_does_not_silence_known_words(panel):
    [turn] = panel.assign([written([0], seed=1)[0]._replace(language="de")], meant([0]))
    assert turn.filer is panel.both


def test_a_few_labels_in_another_language_do_not_draw_all_of_it_into_their_category():
    subjects = [0, 1, 2] * 15
    documents = [*written(subjects), *written([0, 0], "ko")]
    mixed = learned([*subjects, 0, 0], documents, meant([*subjects, 0, 0]))
    assert filed(mixed, written([1, 2], "ko", seed=1), meant([1, 2], seed=1)) == [[1], [2]]


@pytest.mark.parametrize("seed", range(3))
def test_vectors_that_say_nothing_leave_the_word_model_as_it_is(seed):
    subjects = [0, 1, 2] * 80
    documents = written(subjects, telling=1, seed=seed)
    useless = learned(subjects, documents, meant(subjects, noise=100, seed=seed))
    assert useless.both is useless.words


def test_meaning_takes_over_where_words_say_nothing_and_its_confidence_is_honest():
    subjects = [0, 1, 2] * 200
    found = learned(subjects, written(subjects, telling=0), meant(subjects, 0.5))
    assert found.both.share > 0.5
    later = verdicts(found, written(subjects, "ko"), meant(subjects, 0.5, seed=1))
    right = np.mean([one[0].category == s for one, s in zip(later, subjects, strict=True)])
    assert 0.75 < right < 0.95
    assert np.mean([one[0].confidence for one in later]) == pytest.approx(right, abs=0.05)


@pytest.mark.parametrize("subjects", [[0], [0, 0], [0, 1], [0, 1, 2] * 5])
def test_a_stored_panel_files_as_a_fresh_one_even_with_one_example(subjects):
    fresh = learned(subjects, written(subjects), meant(subjects))
    stored = Panel.from_bytes(fresh.to_bytes(), filer.Filer.from_bytes(fresh.words.to_bytes()))
    asked = [*written([0], seed=1), *written([0, 3], "ko")], meant([0, 0, 3], seed=1)
    assert verdicts(stored, *asked) == verdicts(fresh, *asked)
    assert filed(stored, *asked)[1:] == [[0], []]


def test_names_alone_suggest_in_any_language_and_file_nothing():
    subjects = [0, 1, 2] * 10
    documents, vectors = written(subjects, "ko"), meant(subjects)
    wordings = dict(enumerate(written([0, 1, 2])))
    guide = Guide.learn(wordings, PARENTS, [], documents, Vectors("m", AXES[:0], NAMES, vectors))
    advice = Guide.from_bytes(guide.to_bytes()).advise(documents, [[]] * 30, vectors)
    assert [found[0].category for found in advice] == subjects
    assert not any(one.filed for found in advice for one in found)

import pytest

from engine.text.analysis import analyse
from engine.text.tokens import Text
from engine.topics.links import link
from tests.bulletins import STORIES, text_of
from tests.news import COMET, SOUP, STRIKE, STRIKE_AGAIN


def tokens(*texts):
    return tuple(analyse([Text(text=text) for text in texts]))


def judged(a, b, others=()):
    return link([tokens(a, b)], tokens(*others) if others else ())[0]


def test_a_lone_pair_is_judged_with_its_evidence_in_either_order():
    found = judged(STRIKE, STRIKE_AGAIN)
    assert found.same and found.score == judged(STRIKE_AGAIN, STRIKE).score
    assert list(found.names.values()) == ["Halvern"]
    assert set(found.numbers.values()) == {"4", "9"}
    assert {"union", "ships"} <= set(found.words.values())
    assert not judged(STRIKE, COMET).same


@pytest.mark.parametrize("language", STORIES)
def test_two_tellings_of_a_story_are_linked_and_two_stories_are_not(language):
    first, second, _ = STORIES[language]
    assert judged(text_of(first[:2]), text_of([first[3], first[0]])).same
    assert not judged(text_of(first), text_of(second)).same


def test_two_shootings_in_different_towns_differ_once_their_wording_is_known_to_be_common():
    form = "A man was shot and wounded in {} on {} Street, and police are seeking {}, aged {}."
    a, b = form.format("Alder", "Mill", "Roe", 31), form.format("Brill", "Pond", "Kane", 45)
    others = [form.format(f"Town{n}", f"Lane{n}", f"Name{n}", 100 + n) for n in range(400)]
    assert not judged(a, b, others).same
    assert judged(a, "Police want Roe, 31, over the Mill Street shooting in Alder.", others).same


def test_nothing_in_common_scores_nothing():
    assert judged("the of", "…").score == judged("", SOUP).score == 0
    assert link([]) == []


def test_a_file_of_true_pairs_alone_is_not_talked_out_of_them():
    pairs = [tokens(f"{STRIKE} Item {n}.", f"{STRIKE_AGAIN} Note {n}.") for n in range(5)]
    assert all(found.same for found in link(pairs))

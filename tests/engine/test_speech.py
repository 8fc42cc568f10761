"""What the engine says to people can be said in their language."""

import subprocess

import pytest

from engine import speech
from engine.classify import settings as training
from engine.classify.dense import check_size
from engine.classify.filer import train
from engine.cluster import settings as clustering
from engine.evaluate.splits import split
from engine.filtering import settings as profiles
from engine.option_titles import TITLES
from engine.options import BadSetting, checked, describe
from engine.search.rankings import Ranking
from tests.messages import Extractor
from tests.shared import ROOT, program

OPTIONS = [*training.all_options(), *clustering.all_options(), *describe(profiles.Settings())]


def test_all_that_a_form_shows_of_an_option_or_a_method_reaches_the_translators():
    command = [program("xgettext"), *Extractor.xgettext_options, "--keyword=gettext_noop"]
    marked = subprocess.check_output(
        [*command, "--no-wrap", "--output=-", *(ROOT / "engine").rglob("*.py")], encoding="utf-8"
    )
    shown = {method.description for method in clustering.METHODS.values()}
    for one in OPTIONS:
        shown |= {one.title, one.help, *one.titled_choices.values()} - {*one.choices}
    assert [message for message in shown if f'msgid "{message}"' not in marked] == []
    assert TITLES.keys() == {one.name for one in OPTIONS}


@pytest.fixture
def translated(monkeypatch):
    """Every translated message is put in angle quotes."""
    monkeypatch.setattr(speech, "translate", "«{}»".format)


@pytest.mark.parametrize(
    "refused",
    [
        lambda: training.Settings.of({"method": "oracle"}),
        lambda: checked(profiles.Settings, {"colour": "red"}),
        lambda: train([], {}),
        lambda: check_size(10**6, 10**3),
        lambda: split([], []),
        lambda: Ranking.of("best"),
        lambda: Ranking.of("sum:bm25,tfidf"),
        lambda: Ranking.of("rrf:bm25"),
    ],
)
def test_a_refusal_is_translated(translated, refused):
    with pytest.raises(ValueError, match=r"^«[^«»]+»$"):
        refused()


@pytest.mark.parametrize(
    ("options", "name", "said"),
    [
        ({"clusters": -1}, "clusters", "must be «a whole number from 0 to 1000», not -1."),
        ({"weighting": "x"}, "weighting", "must be «three SMART letters, "),
        ({"reduction": "x"}, "reduction", "must be «one of none, lsa, pca»"),
        ({"method": "kmeans", "plain": "x"}, "plain", "must be «true or false»"),
        ({"method": "ward", "threshold": -1}, "threshold", "must be «a number of at least 0»"),
        ({"method": "ward", "threshold": 1, "clusters": 2}, "threshold", "«Give either"),
        ({"side": 3}, "side", "«The method auto has no option side.»"),
        ({"dimensions": 3}, "reduction", "«The options dimensions"),
        ({"method": "som", "reduction": "none"}, "reduction", "«The method som needs"),
    ],
)
def test_a_bad_setting_is_translated_whole_and_names_its_field(translated, options, name, said):
    with pytest.raises(BadSetting) as caught:
        clustering.Settings.of(options)
    assert caught.value.option == name
    assert str(caught.value).startswith("«") and said in str(caught.value)

import argparse

import pytest

from engine.classify.methods import METHODS
from engine.classify.settings import BadSetting, Settings, all_options
from engine.options import add_options


@pytest.mark.parametrize("method", METHODS)
def test_every_option_survives_the_command_line(method):
    settings = Settings.of(
        {one.name: one.default for one in Settings.options_of(method)} | {"method": method}
    )
    assert (settings.learner, settings.recipe) == (
        METHODS[method],
        Settings.of({"method": method}).recipe,
    )
    parser = argparse.ArgumentParser()
    add_options(parser, all_options())
    assert Settings.of(vars(parser.parse_args(settings.arguments()))) == settings
    assert "--feature-count" in parser.format_help()


def test_a_forms_text_is_converted_and_its_blanks_are_defaults():
    settings = Settings.of(
        {"method": "knn", "k": "5", "alpha": "", "idf": None, "feature_count": 0}
    )
    assert settings.options() == {"method": "knn", "feature_count": 0, "k": 5}


def test_what_is_given_wins_over_the_preset():
    settings = Settings.of({"method": "naive-bayes", "preset": "textbook", "smoothing": 0.5})
    assert (settings.learner.smoothing, settings.recipe.weighting) == (0.5, "nnn")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "oracle"}, "choose from svm"),
        ({"k": 3}, "svm has no option k"),
        ({"method": "c45", "features": "pairs"}, "c45 has no option features"),
        ({"method": "knn", "k": 0}, "a whole number of at least 1, not 0"),
        ({"method": "knn", "k": 2.5}, "a whole number"),
        ({"cost": "nan"}, "a number from"),
        ({"plain": "perhaps"}, "true or false"),
        ({"weighting": "xtc"}, "SMART"),
        ({"features": "words,smells"}, "some of words"),
        ({"labels": "few"}, "one of auto, single, multi"),
    ],
)
def test_a_bad_setting_says_what_to_change(options, message):
    with pytest.raises(BadSetting, match=message):
        Settings.of(options)

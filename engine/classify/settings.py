"""Everything that a user may choose about training. Cheap to import."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.classify.methods import METHODS, Method, Svm
from engine.options import PRESETS, Choices, Option, chosen, describe, each_once, filled, option
from engine.options import BadSetting as BadSetting
from engine.vectors.recipe import Recipe

TEXTBOOK = {"features": "words", "weighting": "ntc", "idf": "log"}


@dataclass(frozen=True)
class _General:
    method: str = option("svm", "How categories are learned", METHODS)
    preset: str = option("default", "textbook turns every enhancement off", PRESETS)
    labels: str = option(
        "auto", "Whether a document has one category or several", ("auto", "single", "multi")
    )


@dataclass(frozen=True)
class Settings(Choices):
    """The options that were given. The properties fill in the rest."""

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Settings":
        return cls(chosen(options, METHODS, (_General, Recipe)))

    @property
    def labels(self) -> str:
        return self._filled(_General()).labels

    @property
    def recipe(self) -> Recipe:
        return self._filled(Recipe())

    @property
    def learner(self) -> Method:
        return self._filled(METHODS[self.method])

    @property
    def is_on_scale(self) -> bool:
        """Whether no evidence scores 0 and a typical member about 1, as calibration expects."""
        learner, recipe = self.learner, self.recipe
        is_usual_svm = isinstance(learner, Svm) and not learner.plain
        return is_usual_svm and recipe == Recipe(idf=recipe.idf)

    @property
    def takes_meaning(self) -> bool:
        """Any other choice of method or features is taken to be meant, and gets words alone."""
        return self.is_on_scale and not self.is_textbook

    def _filled(self, parameters: Any) -> Any:
        method = METHODS[self.method]
        values = dict(method.usual)
        if self.is_textbook:
            values |= {name: TEXTBOOK[name] for name in TEXTBOOK if name not in method.fixed}
            values |= method.textbook
        return filled(parameters, values | self.options())


def _described(method: str, preset: str) -> list[Option]:
    settings = Settings.of({"method": method, "preset": preset})
    parts = (_General(), settings.recipe, settings.learner)
    return [
        one for part in parts for one in describe(part) if one.name not in METHODS[method].fixed
    ]


def options_of(method: str) -> list[Option]:
    """Those that apply to a method, with its defaults."""
    return _described(method, "default")


def all_options() -> list[Option]:
    """Each option once. Its default is None where that depends on the method or the preset."""
    return each_once(
        one for name in METHODS for preset in PRESETS for one in _described(name, preset)
    )

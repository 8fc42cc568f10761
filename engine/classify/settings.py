"""Everything that a user may choose about training. Cheap to import."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from engine.classify.methods import METHODS, Method, Svm
from engine.options import Option, convert, describe, option, words
from engine.vectors.recipe import Recipe

PRESETS = ("default", "textbook")
TEXTBOOK = {"features": "words", "weighting": "ntc", "idf": "log"}


class BadSetting(ValueError):
    """Says in one sentence what to change."""


@dataclass(frozen=True)
class _General:
    method: str = option("svm", "How categories are learned", METHODS)
    preset: str = option("default", "textbook turns every enhancement off", PRESETS)
    labels: str = option(
        "auto", "Whether a document has one category or several", ("auto", "single", "multi")
    )


@dataclass(frozen=True)
class Settings:
    """The options that were given. The properties fill in the rest."""

    given: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Settings":
        given = {name: value for name, value in options.items() if value not in (None, "")}
        method = given.setdefault("method", _General.method)
        if not isinstance(method, str) or method not in METHODS:
            raise BadSetting(f"There is no method {method!r}: choose from {', '.join(METHODS)}.")
        learner = METHODS[method]
        known = {one.name: one for part in (_General, Recipe, learner) for one in fields(part)}
        for name, value in given.items():
            if name not in known or name in learner.fixed:
                raise BadSetting(f"The method {method} has no option {name}.")
            try:
                given[name] = convert(known[name], value)
            except ValueError as wanted:
                raise BadSetting(f"The option {name} must be {wanted}, not {value!r}.") from None
        return cls(tuple((name, given[name]) for name in known if name in given))

    def options(self) -> dict[str, Any]:
        return dict(self.given)

    def arguments(self) -> list[str]:
        return [word for name, value in self.given for word in words(name, value)]

    @property
    def method(self) -> str:
        return self.options()["method"]

    @property
    def is_textbook(self) -> bool:
        return self.options().get("preset") == "textbook"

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

    def _filled(self, parameters: Any) -> Any:
        method = METHODS[self.method]
        values = dict(method.usual)
        if self.is_textbook:
            values |= {name: TEXTBOOK[name] for name in TEXTBOOK if name not in method.fixed}
            values |= method.textbook
        values |= self.options()
        names = values.keys() & {one.name for one in fields(parameters)}
        return replace(parameters, **{name: values[name] for name in names})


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
    found: dict[str, Option] = {}
    for one in (one for name in METHODS for preset in PRESETS for one in _described(name, preset)):
        if found.setdefault(one.name, one).default != one.default:
            found[one.name] = one._replace(default=None)
    return list(found.values())

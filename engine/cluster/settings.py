"""Everything that a user may choose about clustering. Cheap to import."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.cluster.methods import METHODS as METHODS
from engine.cluster.methods import Method
from engine.options import PRESETS, Choices, Option, chosen, describe, each_once, filled, option
from engine.options import BadSetting as BadSetting
from engine.vectors.recipe import MEASURES, SMART

TEXTBOOK = {"weighting": "ntc", "reduction": "none"}
MOST_CLUSTERS = 1000  # each has a centre with a place for every feature

_EXTRA = "What the {} counts for, where the text counts for 1"


@dataclass(frozen=True)
class _General:
    method: str = option("auto", "How clusters are found", METHODS)
    preset: str = option("default", "textbook turns every enhancement off", PRESETS)
    clusters: int = option(0, "How many clusters there are; 0 chooses", most=MOST_CLUSTERS)


@dataclass(frozen=True)
class Features:
    weighting: str = option(
        "",
        "The SMART weighting, such as ltc, ntc or bnn",
        form=(SMART, f"three SMART letters, {SMART}"),
    )
    source_weight: float = option(0.0, _EXTRA.format("source"), most=100)
    date_weight: float = option(0.0, _EXTRA.format("date"), most=100)
    category_weight: float = option(0.0, _EXTRA.format("category"), most=100)
    reduction: str = option("none", "How features are reduced first", ("none", "lsa", "pca"))
    dimensions: int = option(0, "How many reduced features there are; 0 chooses", most=500)
    scaling: str = option(
        "none", "How reduced features are scaled", ("none", "min-max", "z-score", "decimal")
    )


@dataclass(frozen=True)
class Settings(Choices):
    """The options that were given. The properties fill in the rest."""

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Settings":
        settings = cls(chosen(options, METHODS, (_General, Features)))
        method, features = settings.parameters, settings.features
        if settings.count and settings.has_own_stop:
            raise BadSetting(f"Give either clusters or {method.stop}, not both.")
        if features.reduction == "none":
            if method.textbook.get("reduction"):
                raise BadSetting(f"The method {settings.method} needs the reduction lsa or pca.")
            if features.dimensions or features.scaling != "none":
                raise BadSetting(
                    "The options dimensions and scaling need the reduction lsa or pca."
                )
        return settings

    @property
    def count(self) -> int | None:
        return self.options().get("clusters") or None

    @property
    def has_own_stop(self) -> bool:
        """Whether a threshold or a size limit decides the count."""
        return bool(self.options().get(self._method.stop))

    @property
    def most(self) -> int:
        """The most documents that the method takes."""
        return self.parameters.most

    @property
    def features(self) -> Features:
        return self._filled(Features())

    @property
    def weighting(self) -> str:
        """A SMART scheme, or nothing for the usual weights."""
        return self.features.weighting

    @property
    def needs_words(self) -> bool:
        """By the method's nature, or because a weighting of words was asked for."""
        return bool(self.weighting) or "reduction" in self._method.fixed

    @property
    def needs_categories(self) -> bool:
        return self.features.category_weight > 0

    @property
    def parameters(self) -> Method:
        return self._filled(self._method)

    @property
    def _method(self) -> Method:
        """Without its enhancements, auto is k-means."""
        return METHODS["kmeans" if self.is_textbook and self.method == "auto" else self.method]

    def _filled(self, parameters: Any) -> Any:
        method = self._method
        defaults = {**TEXTBOOK, **method.textbook} if self.is_textbook else method.usual
        return filled(parameters, {**defaults, **self.options()})


def _described(method: str, preset: str) -> list[Option]:
    settings = Settings.of({"method": method, "preset": preset})
    parts = (_General(), settings.features, settings.parameters)
    return [
        one for part in parts for one in describe(part) if one.name not in METHODS[method].fixed
    ]


def options_of(method: str) -> list[Option]:
    """Those that apply to a method, with its defaults."""
    return _described(method, "default")


def all_options() -> list[Option]:
    """Each option once. Its default is None where that depends on the method or the preset."""
    found = each_once(
        one for name in METHODS for preset in PRESETS for one in _described(name, preset)
    )
    return [one._replace(choices=MEASURES) if one.name == "measure" else one for one in found]

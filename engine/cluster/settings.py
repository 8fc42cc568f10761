"""Everything that a user may choose about clustering. Cheap to import."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from engine.cluster.methods import METHODS as METHODS
from engine.cluster.methods import Method
from engine.method_settings import Defaults, MethodSettings, preset_option, titles
from engine.options import BadSetting as BadSetting
from engine.options import option
from engine.speech import gettext, gettext_noop
from engine.vectors.recipe import weighting_option

TEXTBOOK = {"weighting": "ntc", "reduction": "none"}
MOST_CLUSTERS = 1000  # each has a centre with a place for every feature

_REDUCTIONS = {
    "none": gettext_noop("None"),
    "lsa": gettext_noop("Latent semantic analysis (LSA)"),
    "pca": gettext_noop("Principal components (PCA)"),
}
_SCALINGS = {
    "none": gettext_noop("None"),
    "min-max": gettext_noop("Min-max"),
    "z-score": gettext_noop("Z-score"),
    "decimal": gettext_noop("By powers of ten"),
}


@dataclass(frozen=True)
class _General:
    method: str = option("auto", "How clusters are found", titles(METHODS))
    preset: str = preset_option()
    clusters: int = option(0, "How many clusters there are; 0 chooses", most=MOST_CLUSTERS)


@dataclass(frozen=True)
class Features:
    weighting: str = weighting_option("")
    source_weight: float = option(
        0.0, "What the source counts for, where the text counts for 1", most=100
    )
    date_weight: float = option(
        0.0, "What the date counts for, where the text counts for 1", most=100
    )
    category_weight: float = option(
        0.0, "What the category counts for, where the text counts for 1", most=100
    )
    reduction: str = option("none", "How features are reduced first", _REDUCTIONS)
    dimensions: int = option(0, "How many reduced features there are; 0 chooses", most=500)
    scaling: str = option("none", "How reduced features are scaled", _SCALINGS)


@dataclass(frozen=True)
class Settings(MethodSettings):
    """The options that were given. The properties fill in the rest."""

    methods, general, vectors = METHODS, _General(), Features()

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        settings = super().of(options)
        method, features = settings.parameters, settings.features
        if settings.count and settings.has_own_stop:
            message = gettext("Give either clusters or %s, not both.") % method.stop
            raise BadSetting(message, method.stop)
        if features.reduction == "none":
            if method.textbook.get("reduction"):
                message = gettext("The method %s needs the reduction lsa or pca.") % settings.method
                raise BadSetting(message, "reduction")
            if features.dimensions or features.scaling != "none":
                raise BadSetting(
                    gettext("The options dimensions and scaling need the reduction lsa or pca."),
                    "reduction",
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

    @property
    def _defaults(self) -> Defaults:
        return {**TEXTBOOK, **self._method.textbook} if self.is_textbook else self._method.usual


all_options = Settings.all_options

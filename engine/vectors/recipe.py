"""The choices that turn documents into vectors. Cheap to import."""

from dataclasses import dataclass
from typing import Any

from engine.options import option
from engine.speech import gettext, gettext_noop

FEATURES = (
    "words",
    "pairs",
    "phrases",
    "collocations",
    "characters",
    "clusters",
    "soft-clusters",
    "codes",
)
SMART = "[nlabLd][ntp][ncu]"
IDFS = ("tempered", "ratio", "log", "log2", "ln", "smooth")
MEASURES = {
    "cosine": gettext_noop("Cosine"),
    "jaccard": gettext_noop("Jaccard"),
    "dice": gettext_noop("Dice"),
    "inner-product": gettext_noop("Inner product"),
    "euclidean": gettext_noop("Euclidean distance"),
}

_FEATURE = f"({'|'.join(FEATURES)})"


def weighting_option(default: str) -> Any:
    form = (SMART, lambda: gettext("three SMART letters, %s") % SMART)
    return option(default, "The SMART weighting, such as ltc, ntc or bnn", form=form)


@dataclass(frozen=True)
class Recipe:
    features: str = option(
        "words,pairs,characters",
        "What is counted, with commas between: words, pairs, phrases, collocations, characters, "
        "clusters, soft-clusters, codes",
        form=(
            f"{_FEATURE}( *, *{_FEATURE})*",
            lambda: gettext("some of %s, with commas") % ", ".join(FEATURES),
        ),
    )
    feature_count: int = option(0, "How many features χ² selection keeps; 0 keeps all")
    weighting: str = weighting_option("ltc")
    idf: str = option(
        "tempered",
        "ratio is N/df, log is log₁₀(N/df), smooth is 1 + ln(N/(1+df))",
        {name: name for name in IDFS},
    )
    cluster_count: int = option(1000, "How many word clusters are learned", least=1, most=10_000)

    def counts(self, feature: str) -> bool:
        return feature in self.features.replace(",", " ").split()

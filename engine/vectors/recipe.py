"""The choices that turn documents into vectors. Cheap to import."""

from dataclasses import dataclass

from engine.options import option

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
MEASURES = ("cosine", "jaccard", "dice", "inner-product", "euclidean")

_FEATURE = f"({'|'.join(FEATURES)})"


@dataclass(frozen=True)
class Recipe:
    features: str = option(
        "words,pairs,characters",
        "What is counted, with commas between: words, pairs, phrases, collocations, characters, "
        "clusters, soft-clusters, codes",
        form=(f"{_FEATURE}( *, *{_FEATURE})*", f"some of {', '.join(FEATURES)}, with commas"),
    )
    feature_count: int = option(0, "How many features χ² selection keeps; 0 keeps all")
    weighting: str = option(
        "ltc",
        "The SMART weighting, such as ltc, ntc or bnn",
        form=(SMART, f"three SMART letters, {SMART}"),
    )
    idf: str = option(
        "tempered", "ratio is N/df, log is log₁₀(N/df), smooth is 1 + ln(N/(1+df))", IDFS
    )
    cluster_count: int = option(1000, "How many word clusters are learned", least=1, most=10_000)

    def counts(self, feature: str) -> bool:
        return feature in self.features.replace(",", " ").split()

"""The registry of clustering methods, each given by its parameters. Cheap to import.

A method only turns points into a grouping. Order, copies, features and the tidying of the result
are the same for all. docs/clustering-methods.md says when to choose which.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar

from engine.cluster.items import MOST
from engine.method_settings import Defaults
from engine.options import option
from engine.speech import gettext_noop
from engine.vectors.recipe import MEASURES

if TYPE_CHECKING:
    from engine.cluster.grouping import Grouping, Points


PAIRWISE = 8_000  # documents whose pairs fit: 256 MB a matrix, and scipy copies it in doubles
ON_WORDS = ("reduction", "dimensions", "scaling")  # what a method that needs the words cannot take
EXTRAS = ("source_weight", "date_weight", "category_weight")

_MEASURE = gettext_noop("How two documents are compared")
_PASSES = gettext_noop("How many times it goes through the documents")
_STARTS = gettext_noop("How many times it starts afresh; the best result is kept")
_THRESHOLD = gettext_noop(
    "The least similarity at which to join, instead of a count; 0 goes by the count"
)
_SHAPES = {
    "spherical": gettext_noop("Spheres"),
    "diag": gettext_noop("Stretched along the axes"),
    "tied": gettext_noop("Any, the same for all"),
    "full": gettext_noop("Any, each its own"),
}
_REDUCED = {"reduction": "lsa"}
# Between two texts the cosine is mostly chance, and all share one direction. PCA removes both.
_CENTRED = {"reduction": "pca"}


@dataclass(frozen=True)
class Method:
    title: ClassVar[str]
    description: ClassVar[str]
    module: ClassVar[str]  # has `group(points, count, method)`
    most: ClassVar[int]  # documents; of more, a sample is clustered and the rest are assigned
    usual: ClassVar[Defaults] = {}  # its own defaults for the features
    textbook: ClassVar[Defaults] = {}  # its defaults under that preset
    fixed: ClassVar[tuple[str, ...]] = ()  # options that do not apply
    stop: ClassVar[str] = ""  # the option that, if it is set, decides instead of a count
    is_sequential: ClassVar[bool] = False  # whether it takes the documents by date

    @property
    def needs_count(self) -> bool:
        return not (self.stop and getattr(self, self.stop))

    def group(self, points: "Points", count: int) -> "Grouping":
        """`count` is at most the number of points, and 0 only if the method needs none."""
        return import_module(f"{__name__}.{self.module}").group(points, count, self)


@dataclass(frozen=True)
class Auto(Method):
    title, module, most = gettext_noop("Automatic"), "auto", MOST
    description = gettext_noop("Finds the themes and their subthemes, and how many there are")

    @property
    def needs_count(self) -> bool:
        return False

    def group(self, points: "Points", count: int) -> "Grouping":
        from engine.cluster.auto import discover

        return discover(points, count or None)


@dataclass(frozen=True)
class Kmeans(Method):
    title, module, most = gettext_noop("k-means"), "batch_kmeans", 100_000
    description = gettext_noop("Puts each document with the nearest of a number of centres")
    textbook = {"plain": True, "starts": 1}

    starts: int = option(5, _STARTS, least=1, most=100)
    plain: bool = option(False, "Move the centres only after each pass, from the farthest seeds")


@dataclass(frozen=True)
class OnlineKmeans(Method):
    title, module, most = gettext_noop("Online k-means"), "online_kmeans", 100_000
    description = gettext_noop("Draws the nearest centre a little towards each document in turn")

    passes: int = option(10, _PASSES, least=1, most=1000)
    rate: float = option(1.0, "The first learning rate, η; it falls", least=1e-6, most=10)


@dataclass(frozen=True)
class Bisecting(Method):
    title, module, most = gettext_noop("Bisecting k-means"), "bisecting", 100_000
    description = gettext_noop("Splits a cluster in two, again and again, to a count or a size")
    stop, textbook = "size_limit", {"split": "largest"}

    size_limit: int = option(0, "The most documents in a cluster, instead of a count; 0 for none")
    split: str = option(
        "best",
        "Which cluster is split next",
        {"best": gettext_noop("The one that gains most"), "largest": gettext_noop("The largest")},
    )
    starts: int = option(5, _STARTS, least=1, most=100)


@dataclass(frozen=True)
class Kmedoids(Method):
    title, module, most = gettext_noop("k-medoids"), "kmedoids", PAIRWISE
    description = gettext_noop("Gathers each cluster round one typical document")
    usual = _CENTRED

    measure: str = option("cosine", _MEASURE, MEASURES)


@dataclass(frozen=True)
class Agglomerative(Method):
    linkage: ClassVar[str]
    module, most, stop = "agglomerative", PAIRWISE, "threshold"

    measure: str = option("cosine", _MEASURE, MEASURES)
    threshold: float = option(0.0, _THRESHOLD)
    relocate: bool = option(False, "Afterwards, move each document to the cluster that suits it")


@dataclass(frozen=True)
class Single(Agglomerative):
    title, linkage = gettext_noop("Single link"), "single"
    description = gettext_noop(
        "Joins clusters by their two closest documents; it finds chains and loners"
    )


@dataclass(frozen=True)
class Complete(Agglomerative):
    title, linkage = gettext_noop("Complete link"), "complete"
    description = gettext_noop(
        "Joins clusters by their two farthest documents; it finds small, tight groups"
    )
    usual = _CENTRED


@dataclass(frozen=True)
class Average(Agglomerative):
    title, linkage = gettext_noop("Group average"), "average"
    description = gettext_noop("Joins the clusters whose documents are most alike on average")
    usual = _CENTRED


@dataclass(frozen=True)
class Ward(Agglomerative):
    title, linkage = gettext_noop("Ward"), "ward"
    description = gettext_noop(
        "Joins the clusters that lose least by it; it finds groups of like size"
    )
    usual = _CENTRED

    measure: str = option("euclidean", _MEASURE, {"euclidean": MEASURES["euclidean"]})


@dataclass(frozen=True)
class SinglePass(Method):
    title, module, most = gettext_noop("Single pass"), "single_pass", PAIRWISE
    description = gettext_noop(
        "Reads the documents once by date, and starts a cluster when none is near enough"
    )
    stop, is_sequential, usual = "threshold", True, _CENTRED

    measure: str = option("cosine", _MEASURE, MEASURES)
    threshold: float = option(0.0, _THRESHOLD)


@dataclass(frozen=True)
class Gaussian(Method):
    title, module, most = gettext_noop("Gaussian mixture"), "gaussian", 20_000
    description = gettext_noop("Fits bell-shaped clusters, and gives each document a share in each")
    usual, textbook = _REDUCED, _REDUCED

    covariance: str = option("diag", "The clusters' shape", _SHAPES)


@dataclass(frozen=True)
class Vmf(Method):
    title, module, most = gettext_noop("Von Mises-Fisher mixture"), "vmf", 50_000
    description = gettext_noop(
        "Fits clusters of directions, and gives each document a share in each"
    )
    usual, textbook = _REDUCED, {"shared": False}

    shared: bool = option(True, "All clusters have one concentration, κ")


@dataclass(frozen=True)
class Spectral(Method):
    title, module, most = gettext_noop("Spectral"), "spectral", PAIRWISE
    description = gettext_noop("Cuts the web of similar documents where it is thinnest")
    textbook = {"neighbours": 0}

    measure: str = option("cosine", _MEASURE, MEASURES)
    neighbours: int = option(100, "How many of its nearest a document is tied to; 0 ties all")


@dataclass(frozen=True)
class FuzzyCo(Method):
    title, module, most = gettext_noop("Fuzzy co-clustering"), "fuzzy_co", 50_000
    description = gettext_noop("Clusters documents and words together, each by degrees")
    fixed = ON_WORDS

    fuzziness: float = option(1.0, "How evenly a document is shared out", least=1e-3, most=100)
    word_fuzziness: float = option(1.0, "How many words a cluster draws on", least=1e-3, most=100)


@dataclass(frozen=True)
class Stc(Method):
    title, module, most = gettext_noop("Suffix tree clustering"), "stc", 10_000
    description = gettext_noop("Groups the documents that share phrases; it suits short texts")
    fixed = (*ON_WORDS, *EXTRAS)

    phrases: int = option(500, "How many of the best phrases are merged", least=1, most=5000)
    overlap: float = option(0.5, "The share of documents above which two phrases merge", most=1)


@dataclass(frozen=True)
class Dig(Method):
    title, module, most = gettext_noop("Document Index Graph"), "dig", 5_000
    description = gettext_noop(
        "Joins documents by the phrases that they share as well as by their words"
    )
    stop, usual = "threshold", _CENTRED

    blend: float = option(0.7, "α, the weight of shared phrases against the cosine", most=1)
    threshold: float = option(0.0, _THRESHOLD)


@dataclass(frozen=True)
class Som(Method):
    title, module, most = gettext_noop("Self-organising map"), "som", 50_000
    description = gettext_noop("Lays the documents out on a grid, and groups neighbouring cells")
    usual, textbook = _REDUCED, _REDUCED

    side: int = option(0, "The cells along each side of the map; 0 chooses", most=50)
    passes: int = option(20, _PASSES, least=1, most=1000)


@dataclass(frozen=True)
class Genetic(Method):
    title, module, most = gettext_noop("Genetic search"), "genetic", 10_000
    description = gettext_noop("Breeds many clusterings, and keeps the fittest")

    population: int = option(16, "How many clusterings live at once", least=2, most=200)
    generations: int = option(25, "How many times they breed", least=1, most=1000)
    mutation: float = option(0.05, "The chance that a document changes cluster at birth", most=1)


@dataclass(frozen=True)
class Consensus(Method):
    title, module, most = gettext_noop("Consensus"), "consensus", PAIRWISE
    description = gettext_noop("Clusters many times, and keeps together what mostly fell together")

    runs: int = option(20, "How many clusterings vote", least=1, most=200)


METHODS: Mapping[str, Method] = {
    "auto": Auto(),
    "kmeans": Kmeans(),
    "online-kmeans": OnlineKmeans(),
    "bisecting": Bisecting(),
    "kmedoids": Kmedoids(),
    "single": Single(),
    "complete": Complete(),
    "average": Average(),
    "ward": Ward(),
    "single-pass": SinglePass(),
    "gaussian": Gaussian(),
    "vmf": Vmf(),
    "spectral": Spectral(),
    "fuzzy-co": FuzzyCo(),
    "stc": Stc(),
    "dig": Dig(),
    "som": Som(),
    "genetic": Genetic(),
    "consensus": Consensus(),
}

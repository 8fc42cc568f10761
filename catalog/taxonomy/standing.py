"""Where a document stands in the taxonomy, given people's labels and the model's filings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from catalog.corpus.models import Document
from catalog.rows import among
from catalog.taxonomy.models import Filing, Label
from catalog.taxonomy.tree import Tree
from engine.classify.examples import Suggestion


@dataclass(slots=True)
class Standing:
    tree: Tree
    yes: list[int] = field(default_factory=list)
    no: list[int] = field(default_factory=list)
    is_complete: bool = False
    verdicts: list[Suggestion] = field(default_factory=list)  # the model's, best first

    @property
    def suggested(self) -> list[Suggestion]:
        """The model's verdicts, less what a person rejected: a no covers the descendants too."""
        if not self.no:
            return self.verdicts
        lineages, rejected = self.tree.lineages, set(self.no)
        return [one for one in self.verdicts if rejected.isdisjoint(lineages.get(one.category, ()))]

    @property
    def filed(self) -> list[int]:
        return [one.category for one in self.suggested if one.filed]

    @property
    def categories(self) -> list[int]:
        """Where readers find it. People have the last word."""
        is_settled = self.is_complete or (self.yes and self.tree.corpus.labelling == "single")
        return self.yes if is_settled else list(dict.fromkeys(self.yes + self.filed))


def standings(tree: Tree, documents: Sequence[int]) -> dict[int, Standing]:
    """For at most a chunk of documents."""
    found: dict[int, Standing] = defaultdict(lambda: Standing(tree))
    ids = among(documents)
    for pk in Document.objects.filter(pk__in=ids, is_complete=True).values_list("pk"):
        found[pk[0]].is_complete = True
    labels = Label.objects.filter(document__in=ids).order_by("pk")
    for document, category, is_yes in labels.values_list("document", "category", "is_yes"):
        (found[document].yes if is_yes else found[document].no).append(category)
    filings = Filing.objects.filter(document__in=ids).order_by("pk")
    for row in filings.values_list("document", "category", "confidence", "is_filed"):
        found[row[0]].verdicts.append(Suggestion._make(row[1:]))
    return found

"""The pipeline's stage that files documents, by the published model and the editors' rules."""

from catalog import rows
from catalog.corpus.batch import Batch
from catalog.filing import meanings, versions
from catalog.filing.models import Doubt, published
from catalog.filing.policies import Policies
from catalog.search.finding import Finder
from catalog.taxonomy.models import Filing
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree
from engine.classify.examples import Suggestion
from engine.classify.review import doubt


def decide(batch: Batch, tree: Tree, trained: versions.Trained) -> list[list[Suggestion]]:
    """The machine's verdicts on each entry."""
    policies, filer = Policies(tree), trained.filer
    tokens = [entry.tokens for entry in batch.entries]
    verdicts: list[list[Suggestion]] = [[] for _ in tokens]
    vectors = meanings.of(batch) if trained.meaning_model else None
    for turn in trained.turns(tokens, vectors):
        for at, found in turn.file(policies.limits(turn.filer), policies.unusable(turn.filer)):
            verdicts[at] = found
    if trained.guide:
        verdicts = trained.guide.advise(tokens, verdicts, vectors)
    used = {one.category for found in verdicts for one in found}
    is_plain = all(
        policies.usable(pk) == pk and used.isdisjoint(tree.lineages[pk][:-1]) for pk in used
    )
    if is_plain and not policies.rules:
        return verdicts
    included, excluded = policies.matches(Finder.of_batch(batch)) if policies.rules else ({}, {})
    labelling = batch.corpus.labelling
    is_single = filer.judge.thresholds.single_label if filer else labelling == "single"
    return [
        policies.settle(found, included.get(pk, []), excluded.get(pk, []), is_single)
        for pk, found in zip(batch.ids, verdicts, strict=True)
    ]


def file_documents(batch: Batch) -> None:
    corpus, tree = batch.corpus, Tree(batch.corpus)
    standing = standings(tree, batch.ids)
    refiled = rows.among(pk for pk, one in standing.items() if one.verdicts)
    verdicts = decide(batch, tree, versions.load(published(corpus)))
    for entry, found in zip(batch.entries, verdicts, strict=True):
        one = standing[entry.id]
        before, one.verdicts = set(one.categories), found
        if before != (after := set(one.categories)):
            batch.changed.add(entry.id)
        entry.categories = tree.with_ancestors(after)
    filings = [(pk, *verdict) for pk in batch.ids for verdict in standing[pk].verdicts]
    doubts = [(pk, corpus.pk, doubt(one.verdicts)) for pk, one in standing.items() if one.verdicts]

    def write() -> None:
        Filing.objects.filter(document__in=refiled).delete()
        Doubt.objects.filter(document__in=refiled).delete()
        rows.insert(Filing, ["document", "category", "confidence", "is_filed"], filings)
        rows.insert(Doubt, ["document", "corpus", "value"], doubts)

    batch.writes.append(write)
    batch.conditions.append(lambda: Tree(corpus).parents.keys() >= tree.parents.keys())

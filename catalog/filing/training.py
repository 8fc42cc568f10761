"""Training a model on people's labels. The machine's filings are never examples."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from catalog.corpus import order
from catalog.corpus.batch import Batch, analyse
from catalog.corpus.models import Corpus, Document
from catalog.filing import meanings, thesaurus
from catalog.filing.models import published
from catalog.filing.versions import Trained
from catalog.jobs.running import JobError, Run
from catalog.meaning import encoding
from catalog.rows import among
from catalog.taxonomy.models import Label
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree
from engine.classify.examples import CannotTrain, Example
from engine.classify.settings import Settings
from engine.text.tokens import Text

QUIET = timedelta(seconds=10)  # without a change of labels, before training starts by itself
ROUND = 60  # changes after which it starts anyway, as an editor in review never pauses that long
UNLABELLED = 10_000  # documents that show what else the corpus holds
THINNED = 4  # times a sample, which is all that is looked at of a far larger corpus
WORDS_TIME = 0.8  # about the word model's share of a training with meaning

IS_LABELLED = Q(is_complete=True) | Exists(Label.objects.filter(document=OuterRef("pk")))


def batches(corpus: Corpus, documents: QuerySet[Document]) -> Iterator[Batch]:
    """In sequence, with tokens even for those that the pipeline has not reached."""
    for batch in Batch.each(corpus, documents):
        analyse(batch)
        yield batch


def spread(corpus: Corpus, documents: QuerySet[Document], most: int) -> QuerySet[Document]:
    """A sample that is even over the sequence."""
    last, looked = order.cursor_of(corpus).admitted, THINNED * most
    if last > 2 * looked:
        even = among(1 + at * last // looked for at in range(looked))
        documents = documents.filter(sequence__in=even)
    ids = list(documents.exclude(sequence=None).order_by("sequence").values_list("pk", flat=True))
    count = min(most, len(ids))
    return Document.objects.filter(pk__in=among(ids[at * len(ids) // count] for at in range(count)))


def examples_of(tree: Tree) -> dict[int, Example]:
    """By document, in sequence."""
    examples = {}
    for batch in batches(tree.corpus, tree.corpus.documents.filter(IS_LABELLED)):
        standing = standings(tree, batch.ids)
        for entry in batch.entries:
            one, group = standing[entry.id], entry.duplicate_of or entry.id
            yes, no = (frozenset(tree.parents.keys() & ids) for ids in (one.yes, one.no))
            examples[entry.id] = Example(entry.tokens, yes, no, one.is_complete, group)
    return examples


def train(run: Run, settings: Settings) -> Trained:
    from engine.classify import filer
    from engine.classify.blend import USUAL_SHARE
    from engine.classify.panel import Panel
    from engine.classify.provisional import Guide
    from engine.crew import Crew
    from engine.text.analysis import analyser_for

    corpus = run.job.corpus
    run.report(done=0, total=100)
    tree, options = Tree(corpus), settings.options()
    by_document = examples_of(tree)
    examples = list(by_document.values())
    sample = spread(corpus, corpus.documents.filter(~IS_LABELLED, duplicate_of=None), UNLABELLED)
    others = {e.id: e.tokens for batch in batches(corpus, sample) for e in batch.entries}
    unlabelled, active, vectors = list(others.values()), sorted(tree.active), None
    if active and settings.takes_meaning and encoding.is_on(corpus):
        vectors = meanings.for_training(run, tree, list(by_document), list(others))

    def guide(share: float = USUAL_SHARE) -> Guide | None:
        if settings.is_textbook:
            return None
        wordings = (Text(*tree.categories[pk].wording.partition("\n")[::2]) for pk in active)
        tokens = dict(zip(active, analyser_for(corpus.lexicon)(list(wordings)), strict=True))
        return Guide.learn(tokens, tree.parents, examples, unlabelled, vectors, share)

    if not any(example.yes for example in examples) and (by_names := guide()):
        return Trained(guide=by_names)
    crew = Crew(lambda share: run.report(done=int(100 * share)))
    try:
        words, evidence = filer.study(
            examples,
            tree.parents,
            Settings.of({"labels": corpus.labelling} | options),
            crew.during(0, WORDS_TIME if vectors else 1),
            unlabelled,
            thesaurus.of(corpus) if options["method"] == "thesaurus" else None,
        )
    except CannotTrain as error:
        raise JobError(str(error)) from None
    if not vectors:
        return Trained(words, guide(), tuple(by_document))
    panel = Panel.learn(words, evidence, examples, vectors, crew.during(WORDS_TIME, 1))
    return Trained(words, guide(panel.both.share), tuple(by_document), panel)


def is_due(corpus: Corpus, last_tried: datetime | None) -> bool:
    """Whether labels or categories have changed, or the corpus has doubled, and all is quiet."""
    # Not the published version's count, as a later one may have been held back or rolled back.
    seen = (
        corpus.trained_models.aggregate(most=Max("documents"))["most"] if published(corpus) else 0
    )
    documents = order.cursor_of(corpus).processed
    has_doubled = documents > 2 * seen
    changes = corpus.changes.all() if has_doubled else corpus.changes.filter(affects_training=True)
    last = changes.order_by("number").values_list("created", flat=True).last()
    if not last or (last_tried and last < last_tried):
        return False
    since = corpus.changes.filter(affects_training=True, created__gt=last_tried or last)
    if last > timezone.now() - QUIET and since.count() < ROUND:
        return False
    return documents > 0 and corpus.categories.exists()

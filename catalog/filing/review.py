"""The review queue: which documents wait for an editor, and what to ask about each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Left

from catalog.corpus.models import Analysis, Corpus, Document
from catalog.filing import versions
from catalog.filing.models import Doubt, published
from catalog.rows import among
from catalog.taxonomy.models import Filing, Label
from catalog.taxonomy.standing import Standing
from catalog.taxonomy.tree import Tree
from engine.classify.examples import STRAY_SHARE
from engine.classify.review import POOL, REMEMBERED
from engine.text.tokens import Tokens

OPENING = 10_000  # characters of a document that show what it is about


def _is_open() -> Exists:
    """Without a join, an index gives the order, and only the first rows are looked at."""
    documents = Document.objects.filter(is_complete=False, duplicate_of=None)
    return Exists(documents.filter(pk=OuterRef("document")))


def _tokens(documents: Iterable[int]) -> dict[int, Tokens]:
    openings = (Left(field, OPENING) for field in ("words", "terms"))
    found = Analysis.objects.filter(pk__in=among(documents)).order_by("pk")
    return {row[0]: Tokens._make(row[1:]) for row in found.values_list("pk", "language", *openings)}


def doubtful(corpus: Corpus, count: int, skipped: Sequence[int] = ()) -> list[int]:
    """The documents whose labels would teach most, of those that nobody has labelled."""
    from engine.classify.coverage import varied

    is_labelled = Exists(Label.objects.filter(document=OuterRef("document")))
    waiting = Doubt.objects.filter(~is_labelled, _is_open(), corpus=corpus)
    waiting = waiting.exclude(document__in=skipped).order_by("-value", "-pk")
    doubts = dict(waiting.values_list("pk", "value")[:POOL])
    guide = versions.load(published(corpus)).guide if doubts else None
    if not guide:
        return list(doubts)[:count]
    labels = Label.objects.filter(category__corpus=corpus).order_by("-pk")
    seen = _tokens([*skipped, *labels.values_list("document", flat=True)[:REMEMBERED]])
    tokens = _tokens(doubts)
    ids, weights = list(tokens), [doubts[pk] for pk in tokens]
    chosen = varied(guide.latent, list(tokens.values()), weights, list(seen.values()), count)
    return [ids[at] for at in chosen]


def undecided(tree: Tree, category: int, count: int, skipped: Sequence[int] = ()) -> list[int]:
    """Those only suggested for a category or one beneath it, the nearest to being filed first."""
    within = among(tree.with_descendants([category]) & tree.active)
    labels = Label.objects.filter(document=OuterRef("document"))
    suggestions = Filing.objects.filter(
        ~Exists(labels.filter(category__in=within, is_yes=True)),
        ~Exists(labels.filter(category__in=tree.lineages[category], is_yes=False)),
        ~Exists(labels.filter(category=OuterRef("category"))),
        _is_open(),
        category__in=within,
        is_filed=False,
    )
    suggestions = suggestions.exclude(document__in=skipped).order_by("-confidence", "-pk")
    return list(dict.fromkeys(suggestions.values_list("document", flat=True)[: 10 * count]))[:count]


def sample_undecided(category: int, size: int) -> tuple[list[int], int]:
    """Of the open documents for which it is suggested: an even sample, and about how many."""
    suggested = Filing.objects.filter(category=category).order_by("-pk")
    is_labelled = Exists(Label.objects.filter(document=OuterRef("document"), category=category))
    found = list(suggested.filter(_is_open(), ~is_labelled).values_list("pk", "document")[:POOL])
    total = len(found)
    if total == POOL:  # the rest are taken to be like these
        total = total * suggested.count() // suggested.filter(pk__gte=found[-1][0]).count()
    return [document for _, document in found[:: len(found) // size + 1]], total


def incomplete(corpus: Corpus, ids: Sequence[int]) -> QuerySet[Document]:
    return corpus.documents.filter(pk__in=ids, is_complete=False)


def takes_one_label(corpus: Corpus) -> bool:
    """As it is set, or else as people have lately labelled."""
    if corpus.labelling != Corpus.Labelling.AUTO:
        return corpus.labelling == Corpus.Labelling.SINGLE
    yeses = Label.objects.filter(category__corpus=corpus, is_yes=True).order_by("-pk")
    documents = list(yeses.values_list("document", flat=True)[:REMEMBERED])
    return len(set(documents)) >= (1 - STRAY_SHARE) * len(documents)


@dataclass
class Question:
    """Whether a document belongs in a category."""

    category: int
    path: str
    confidence: float | None  # the machine's, if it suggested the category
    is_filed: bool
    answer: bool | None
    is_proposed: bool = False  # it is accepted when the document is accepted as a whole


def questions(standing: Standing, narrowed: int | None, is_single: bool) -> list[Question]:
    """The suggestions, those within `narrowed` first, and then what people have added."""
    tree, found = standing.tree, dict[int, Question]()
    answers = dict.fromkeys(standing.no, False) | dict.fromkeys(standing.yes, True)
    for category, confidence, filed in standing.verdicts:
        if category in tree.active:
            is_ruled_out = any(above in standing.no for above in tree.lineages[category])
            answer = answers.get(category, False if is_ruled_out or standing.is_complete else None)
            found[category] = Question(category, tree.paths[category], confidence, filed, answer)
    asked = sorted(found.values(), key=lambda one: narrowed not in tree.lineages[one.category])
    for at, one in enumerate(one for one in asked if one.answer is None):
        is_first = at == 0 and not (standing.yes and (is_single or one is not asked[0]))
        one.is_proposed = is_first or (one.is_filed and not is_single)
    added = (pk for pk in answers if pk in tree.paths and pk not in found)
    return asked + [Question(pk, tree.paths[pk], None, False, answers[pk]) for pk in added]

"""Inboxes follow the documents that people move between categories."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from catalog import rows
from catalog.corpus import order
from catalog.corpus.models import Corpus, Document
from catalog.search.finding import Finder
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree
from portal.profiles.criteria import Criteria
from portal.profiles.deliveries import BACKFILL, Delivery, deliver_remaining
from portal.profiles.models import Reason

MOST = 1000  # of one change's documents, the latest; other writers wait meanwhile


@contextmanager
def recategorising(corpus: Corpus, documents: Iterable[int]) -> Iterator[None]:
    """Around a change of their labels or of the tree, under the corpus's lock."""
    profiles = corpus.profiles.filter(is_paused=False).exclude(subjects=[], categories={})
    if not (latest := sorted(documents)[-MOST:]) or not profiles:
        yield
        return
    before = _places(corpus, latest)
    yield
    shifts = {pk: after ^ before[pk] for pk, after in _places(corpus, latest).items()}
    shifted = Document.objects.filter(pk__in=rows.among(pk for pk in latest if shifts[pk]))
    processed = shifted.filter(sequence__lte=order.cursor_of(corpus).processed)
    if moved := list(processed.values_list("pk", flat=True)):  # the pipeline will judge the others
        finder = Finder.of_stored(corpus, moved)
        for criteria in (Criteria(profile, finder) for profile in profiles):
            if own := [pk for pk in moved if shifts[pk] & criteria.categories]:
                _judge_again(criteria, own)


def _places(corpus: Corpus, ids: list[int]) -> dict[int, set[int]]:
    tree = Tree(corpus)
    standing = standings(tree, ids)
    return {pk: tree.with_ancestors(standing[pk].categories) for pk in ids}


def _judge_again(criteria: Criteria, ids: list[int]) -> None:
    profile, barred = criteria.profile, criteria.barred(ids)
    asked = criteria.finder.reader.among(criteria.asked, ids) - barred if criteria.asked else set()
    profile.matches.filter(document__in=rows.among(barred)).delete()
    lapsed = rows.among(set(ids) - asked - set(profile.examples))
    profile.matches.unvoted().filter(document__in=lapsed, reason=Reason.ASKED).delete()
    due = Document.objects.filter(pk__in=rows.among(asked)).order_by("-day", "-pk")[:BACKFILL]
    found = list(due.values_list("pk", "duplicate_of", "day"))[::-1]
    deliver_remaining(
        [Delivery(profile.pk, first or pk, pk, day, Reason.ASKED) for pk, first, day in found]
    )

from catalog.corpus.models import Corpus
from catalog.rows import among


def test_nothing_is_among_no_ids_and_so_nothing_is_excluded(desk):
    assert list(Corpus.objects.filter(pk__in=among([]))) == []
    assert list(Corpus.objects.exclude(pk__in=among([]))) == [desk.corpus]

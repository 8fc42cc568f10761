"""Profiles in languages other than their own, by meaning. Nothing here acts unless that is on."""

from catalog.corpus.models import Corpus
from catalog.meaning import encoding
from catalog.meaning.models import Space
from portal.profiles.deliveries import BACKFILL


def model_of(corpus: Corpus) -> str:
    """The model that profiles learn by: none until it has read every document."""
    name = encoding.model_name()
    ready = Space.objects.filter(corpus=corpus, model=name, is_on=True, is_whole=True)
    return name if encoding.is_installed() and ready.exists() else ""


def candidates(corpus: Corpus, gist: bytes) -> set[int]:
    """The documents of the whole corpus that it is likeliest to deliver."""
    from catalog.meaning.neighbours import neighbours_of
    from engine.filtering.gist import Gists

    gists = Gists([gist])
    if not (neighbours := neighbours_of(corpus)):
        return set()
    return {
        pk
        for language in neighbours.languages
        if gists.judges(0, language)
        for facet in gists.facets[0]
        for pk, _ in neighbours.near(facet[:-1], language, BACKFILL // len(gists.facets[0]) + 1)
    }

"""All that the pipeline has made of a corpus, in a form that two corpora can be compared by."""

from catalog.corpus.models import Analysis
from catalog.export.rows import rows_of
from portal.profiles.models import Match


def without_ids(rows):
    """An event, a topic or a cluster is known by its first document."""
    rows, firsts = sorted(rows, key=lambda row: str(row["id"])), {}
    for row in rows:
        for level in ("event", "topic", "cluster"):
            if row[level] is not None:
                row[level] = firsts.setdefault((level, row[level]), row["id"])
    return {row["id"]: row for row in rows}


def outcome(corpus):
    matches = Match.objects.filter(profile__corpus=corpus)
    analyses = Analysis.objects.filter(document__corpus=corpus)
    return {
        "documents": without_ids(rows_of(corpus)),
        "terms": dict(analyses.values_list("document__key", "terms")),
        "matches": sorted(matches.values_list("profile__name", "document__key")),
    }

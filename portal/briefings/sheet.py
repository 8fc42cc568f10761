"""A briefing as a table, with one row for each report."""

from collections.abc import Iterator
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from portal.briefings.entries import written
from portal.briefings.models import Briefing
from portal.briefings.reports import Article


def header(briefing: Briefing) -> list[str]:
    return [
        *(_("Item"), _("Headline"), _("Note"), _("Summary")),
        *(_("Title"), _("Source"), _("Published (%s)") % briefing.corpus.time_zone),
        *(_("Address"), _("Language"), _("Id"), _("Same text as")),
    ]


def rows(briefing: Briefing) -> Iterator[list[Any]]:
    """An item whose documents are gone keeps one row, for its note."""
    for number, entry in enumerate(written(briefing), 1):
        summary = " ".join(sentence for sentence, _report in entry.summary)
        about = [number, entry.headline, "\n\n".join(entry.notes), summary]
        if not entry.reports:
            yield about + [""] * (len(header(briefing)) - len(about))
        for report in entry.reports:
            yield [*about, *_cells(report, briefing), ""]
            yield from ([*about, *_cells(copy, briefing), report.key] for copy in report.copies)


def _cells(article: Article, briefing: Briefing) -> list[str]:
    moment = article.published and timezone.localtime(article.published, briefing.corpus.zone)
    published = f"{moment:%Y-%m-%d %H:%M}" if moment else ""
    language = article.language or ""
    return [article.headline, article.source, published, article.url, language, article.key]

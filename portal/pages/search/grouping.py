"""The best results of a search in named groups, with the chosen group in the address."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models.functions import Left
from django.http import HttpRequest
from django.utils.translation import gettext as _

from catalog.corpus.models import Analysis, Document
from catalog.search.finding import Finder
from engine.text.tokens import Text, Tokens
from portal.pages.parts.narrowing import Option

GROUPED = 200  # results
SHOWN = 12  # groups
PARAMETER = "group"


@dataclass(frozen=True)
class Grouped:
    options: list[Option]
    chosen: list[int] | None = None  # the results in the chosen group, in rank order

    @property
    def facets(self) -> list[tuple[str, list[Option]]]:
        return [(_("Groups in the best results"), self.options)]


def grouped(request: HttpRequest, finder: Finder, text: str, ids: list[int]) -> Grouped:
    """A group is known by its name. One that the results no longer have narrows nothing."""
    from engine.cluster.results import OPENING, group_results

    # Words are longer than their terms, and texts longer than their words.
    rows = Analysis.objects.filter(pk__in=ids[:GROUPED]).values_list(
        "pk", "language", Left("words", 2 * OPENING), Left("terms", OPENING)
    )
    tokens = {pk: Tokens(*rest) for pk, *rest in rows}
    ids = [pk for pk in ids if pk in tokens]

    def texts(positions: Sequence[int]) -> list[Text]:
        wanted = [ids[position] for position in positions]
        rows = Document.objects.filter(pk__in=wanted).values_list(
            "pk", "title", Left("text", 3 * OPENING)
        )
        found = {pk: Text(title, text, tokens[pk].language) for pk, title, text in rows}
        return [found.get(pk, Text()) for pk in wanted]

    [query] = finder.evaluator.analyser([Text(text=text)])
    options, chosen = [], None
    for name, positions in group_results([tokens[pk] for pk in ids], query, texts, SHOWN):
        if is_chosen := name == request.GET.get(PARAMETER):
            chosen = [ids[position] for position in positions]
        options.append(Option.of(request.GET, PARAMETER, name, name, len(positions), is_chosen))
    return Grouped(options, chosen)

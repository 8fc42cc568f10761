"""Documents over time, as the bars of a chart."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils.translation import gettext, gettext_noop
from tantivy import Query

from catalog.search.finding import Finder
from engine.search.index import all_of, between, having

MOST_BARS = 120
FEWEST_DAYS = 14
MOST_DAYS = 60_000  # what one aggregation may return

_UNITS: list[tuple[str, int, Callable[[date], date]]] = [
    (gettext_noop("Documents a day"), 1, lambda day: day),
    (gettext_noop("Documents a week"), 7, lambda day: day - timedelta(day.weekday())),
    (gettext_noop("Documents a month"), 31, lambda day: day.replace(day=1)),
    (gettext_noop("Documents a year"), 366, lambda day: day.replace(month=1, day=1)),
]


@dataclass(frozen=True)
class Bar:
    first: date
    last: date
    count: int
    percent: int  # of the highest bar


@dataclass(frozen=True)
class Trend:
    caption: str
    bars: list[Bar]
    peak: int


def trend(finder: Finder, scope: Query, until: date | None = None) -> Trend | None:
    """Copies count once, and dates in the future not at all."""
    if not finder.today:
        return None
    believable = all_of([scope, having("is_copy", 0), between(date.min, finder.today)])
    tally = finder.reader.estimate(believable, "day", MOST_DAYS)
    days = {date.fromordinal(day): count for day, count in tally.items()}
    if not days:
        return None
    last = until or max(days)
    first = min(*days, last - timedelta(FEWEST_DAYS - 1))
    fitting = (unit for unit in _UNITS if (last - first).days <= unit[1] * MOST_BARS)
    caption, length, start_of = next(fitting, _UNITS[-1])
    counts = Counter[date]()
    for day, count in days.items():
        counts[start_of(day)] += count
    bars, start, peak = [], start_of(first), max(counts.values())
    while start <= last:
        following = start_of(start + timedelta(length))
        percent = -(-100 * counts[start] // peak)
        bars.append(Bar(start, following - timedelta(1), counts[start], percent))
        start = following
    return Trend(gettext(caption), bars, peak)

"""Dates as people write them."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property
from typing import Any, cast

from dateutil import parser
from django.utils.translation import gettext as _

from catalog.intake.errors import BadFile, BadRow

ORDERS = ("day-first", "month-first", "year-first")
YEARS = range(1000, 9999)

_NUMERIC = re.compile(r"(?<![\d./-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(?:\d{4}|\d{2})(?!\d)")
_SHORT = re.compile(r"^(\d\d)([./-]) ?(\d\d?)\2 ?(\d\d)(?![\d:])\.?")  # 26.03.04
# In seconds or milliseconds. As many digits after 19 or 20 are a date and its time.
_UNIX_TIME = re.compile(r"(\d{9}|1[0-8]\d{8}|(?!20)[2-9]\d{11}|1[0-8]\d{11})(\.\d+)?")
_HOURS = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "BST": 1}
_HOURS |= {"CET": 1, "CEST": 2, "MSK": 3, "HKT": 8, "KST": 9, "JST": 9}
_MONTHS = {"янв": "Jan", "фев": "Feb", "мар": "Mar", "апр": "Apr", "ма[йя]": "May", "июн": "Jun"}
_MONTHS |= {"июл": "Jul", "авг": "Aug", "сен": "Sep", "окт": "Oct", "ноя": "Nov", "дек": "Dec"}
_REWRITES = [
    (r"^(\d{4}) ?[년年]$", r"\1"),
    (r"(?i)\bмск\b", "MSK"),
    (r"^(\d{4}) ?(?:[년年] ?(\d\d?) ?[월月]|\.(\d\d)\.?)$", r"\1-\2\3-01"),
    (r"^(\d{4}) ?[년年.] ?(\d\d?) ?[월月.] ?(\d\d?) ?[일日.]?", r"\1-\2-\3 "),
    (r"(\d\d?) ?[시时時点] ?(\d\d?) ?[분分]?", r"\1:\2"),
    (r"(\d\d?) ?[시时時点]", r"\1:00"),
    (r"(?:星期|周|週)[一二三四五六日天]|[월화수목금토일]요일|\(\)", ""),
    (r"^(?:19|20)\d{8}$", r"\g<0>00"),
    (r"(?:오전|上午) ?([\d:]+)", r"\1 AM"),
    (r"(?:오후|下午) ?([\d:]+)", r"\1 PM"),
    (r"\b(?:GMT|UTC)(?=[+-]\d)|\([월화수목금토일]\)|(?<![а-я])(?:г\.?|года|в)(?![а-я])", ""),
    *((rf"(?i)\b{ru}[а-я]*\.?", en) for ru, en in _MONTHS.items()),
]
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def _zone(name: str | None, offset: int | None) -> int | None:
    if offset is None and name and name not in _HOURS:
        cause = _("the time zone %s is unknown or ambiguous; give an offset such as +08:00")
        raise BadRow(cause % name, "published")
    return _HOURS[name] * 3600 if offset is None and name else offset


def _ambiguous(date: str, readings: str) -> BadFile:
    cause = _(
        "the date %(date)s could be %(readings)s; say which with --dates, or under “Order of dates”"
        " on the upload page"
    )
    return BadFile(cause % {"date": date, "readings": readings})


class Dates:
    """Reads one file's dates. `column` gives them all, in case one needs the others to be read."""

    def __init__(
        self, zone: tzinfo, order: str | None, column: Callable[[], Iterable[Any]]
    ) -> None:
        self.zone, self._order, self._column = zone, order, column

    def read(self, value: Any) -> datetime:
        """Without a zone if it was written without one."""
        text = str(value).strip()
        try:
            try:
                moment = datetime.fromisoformat("" if text.isdigit() and text[8:] else text)
            except ValueError:
                moment = self._read_freely(text)
            if moment.year not in YEARS:
                raise ValueError
            return moment.astimezone(UTC) if moment.tzinfo else moment
        except (ValueError, OverflowError, OSError):
            cause = _("%r is not a date; write it as 2026-03-04") % text[:60]
            raise BadRow(cause, "published") from None

    def place(self, moment: datetime) -> datetime:
        return moment if moment.tzinfo else moment.replace(tzinfo=self.zone).astimezone(UTC)

    def _read_freely(self, text: str) -> datetime:
        if _UNIX_TIME.fullmatch(text):
            return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
        if re.fullmatch(r"[1-6]\d{4}(\.\d+)?", text):  # a spreadsheet's count of days
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86_400))
        if _SHORT.match(text) and self._is_year_first:
            text = _SHORT.sub(r"20\1-\3-\4", text)
        for pattern, replacement in _REWRITES:
            text = re.sub(pattern, replacement, text.removesuffix(".0"))
        numeric, zones = _NUMERIC.search(text), cast(Any, _zone)
        day_first = numeric is not None and (numeric[1] == numeric[3] or self._is_day_first)
        moment = parser.parse(text, default=datetime(1, 1, 1), dayfirst=day_first, tzinfos=zones)
        is_guessed = moment.year > datetime.now().year + 1 and str(moment.year) not in text
        return moment.replace(year=moment.year - 100) if is_guessed else moment

    @cached_property
    def _is_year_first(self) -> bool:
        """Years are not in the future, and vary less than days do."""
        if self._order:
            return self._order == "year-first"
        found = [one for value in self._column() if (one := _SHORT.match(str(value).strip()))]
        firsts, middles, lasts = ({int(one[at]) for one in found} for at in (1, 3, 4))
        latest = datetime.now().year % 100 + 1
        if (
            not found
            or max(firsts) > latest
            or max(middles) > 12
            or not 0 < min(lasts) <= max(lasts) <= 31
        ):
            return False
        if max(lasts) > latest or len(firsts) != len(lasts):
            return max(lasts) > latest or len(firsts) < len(lasts)
        if unsure := [one[0] for one in found if one[1] != one[4]]:
            raise _ambiguous(unsure[0], _("year-first, or have its year last"))
        return False

    @cached_property
    def _is_day_first(self) -> bool:
        if self._order in ORDERS[:2]:
            return self._order == "day-first"
        found = (_NUMERIC.search(str(value)) for value in self._column())
        pairs = {(int(one[1]), int(one[3])): one[0] for one in found if one}
        day_first, month_first = (any(pair[at] > 12 for pair in pairs) for at in (0, 1))
        day_first |= not month_first and all("." in text for text in pairs.values())
        unsure = [text for pair, text in pairs.items() if max(pair) <= 12 and pair[0] != pair[1]]
        if day_first == month_first and unsure:
            raise _ambiguous(unsure[0], _("day-first or month-first"))
        return day_first

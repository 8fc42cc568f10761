"""Another engine's log of queries and what was opened. Its users are counted, and forgotten."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import IO, Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog import rows
from catalog.clicks.models import LONGEST_QUERY, SEVERAL, Click, Search, keyed, search_id, tidy
from catalog.corpus.models import Corpus
from catalog.intake import readers
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.headers import Header, column_key, recognised
from catalog.intake.spellings import twin
from catalog.search.addresses import essence

MOST_REFUSALS = 100  # that are described

_NAMES = {
    "query": "query q search searchterm keyword keywords 검색어 查询 запрос",
    "url": "url clickurl clickedurl link address page",
    "document": "document documentid docid doc id",
    "user": "user userid anonid visitor visitorid session sessionid",
    "people": "people users visitors",
    "clicks": "clicks count",
}
_GROUPED = re.compile(r"[1-9]\d{0,2}([, ]\d{3})+")  # not 1.200, which may be a mean


@lru_cache(maxsize=256)
def _columns(header: tuple[str, ...]) -> dict[str, str]:
    """The column that holds each field; none without a query and something opened."""
    found = recognised(header, _NAMES)
    if "url" in found:  # beside which a column named id numbers the rows
        found = recognised([column for column in header if column_key(column) != "id"], _NAMES)
    return found if "query" in found and found.keys() & {"url", "document"} else {}


_HEADER = Header(lambda cells: len(_columns(cells)), gettext_lazy("query, beside url or document"))


def _reader(name: str) -> readers.Reader:
    if (suffix := readers.suffix_of(name)) in readers.JSON_LINES:
        return readers.read_json_lines
    if suffix in readers.DELIMITED:
        return partial(readers.read_table, expected=_HEADER)
    cause = _("its name must end in %s, with or without .gz")
    raise BadFile(cause % ", ".join([*readers.JSON_LINES, *readers.DELIMITED]))


def _values(cells: readers.Cells) -> dict[str, str]:
    values = dict.fromkeys(_NAMES, "")
    for name, column in _columns(tuple(cells)).items():
        if isinstance(value := cells[column], dict | list):
            raise BadRow(_("its %s is a list or an object, not text") % name)
        values[name] = "" if value is None else tidy(str(value))
    if not any(values.values()):
        raise BadRow(_("it needs a query, and a url or a document"))
    for name in ("people", "clicks"):
        if _GROUPED.fullmatch(values[name]):
            values[name] = re.sub("[, ]", "", values[name])
        if not re.fullmatch(r"([0-9]{1,9}(\.0)?)?", values[name]):
            raise BadRow(_("its number of %s is not a whole number below a billion") % name)
    return values


@dataclass
class _Asked:
    text: str = ""
    users: set[object] = field(default_factory=set)  # no more than it takes
    people: int = 0  # the most in one row, as the same people may be in the others
    clicks: Counter[int] = field(default_factory=Counter)

    @property
    def is_shared(self) -> bool:
        return max(len(self.users), self.people) >= SEVERAL


class _Targets:
    """What the corpus has for an id or an address. A copy stands for its original."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.known = corpus, dict[object, int]()
        documents = corpus.documents.order_by("-pk").values_list("pk", "duplicate_of", "key", "url")
        for pk, original, key, url in documents.iterator():
            self.known[key] = original or pk
            if url:
                self.known[essence(url)] = original or pk

    def of(self, key: str, url: str) -> int:
        found = self.known.get(key) or self.known.get(twin(key)) or self.known.get(url)
        found = found or self.known.get(essence(url or key))
        return found or -1 - keyed(self.corpus.uuid.hex, essence(url) if url else key)


def import_log(
    corpus: Corpus, name: str, file: IO[bytes], encoding: str | None = None, distinct: bool = False
) -> dict[str, Any]:
    """With `distinct`, a row that names no user is a person. A `BadFile` leaves nothing stored."""
    reader = _reader(name)
    asked, targets = defaultdict[int, _Asked](_Asked), _Targets(corpus)
    counts = dict.fromkeys(["rows", "elsewhere", "skipped", "refused"], 0)
    refusals: list[tuple[int, str]] = []
    for line, cells in readers.read(reader, file, encoding):
        counts["rows"] += 1
        try:
            if isinstance(cells, BadRow):
                raise cells
            row = _values(cells)
        except BadRow as error:
            counts["refused"] += 1
            refusals += [(line, str(error))] * (len(refusals) < MOST_REFUSALS)
            continue
        people, clicks = (int(float(row[name] or 0)) for name in ("people", "clicks"))
        is_opened = (row["url"] or row["document"]) and (clicks or not row["clicks"])
        if not is_opened or not 0 < len(row["query"]) <= LONGEST_QUERY:
            counts["skipped"] += 1
            continue
        one = asked[search_id(corpus, row["query"])]
        target = targets.of(row["document"], row["url"])
        one.text, one.people = one.text or row["query"], max(one.people, people)
        if (row["user"] or distinct) and len(one.users) < SEVERAL:
            one.users.add(row["user"] or line)
        one.clicks[target] += clicks or people or 1
        counts["elsewhere"] += target < 0
    if not counts["rows"]:
        raise BadFile(_("it holds no rows"))
    for chunk in rows.chunked(sorted(asked), rows.CHUNK // 4):
        _store(corpus, {pk: asked[pk] for pk in chunk})
    shared = sum(one.is_shared for one in asked.values())
    return counts | {"queries": len(asked), "shared": shared, "refusals": refusals}


@transaction.atomic
def _store(corpus: Corpus, asked: dict[int, _Asked]) -> None:
    """Each count only rises to the log's own, so a log that is imported again adds nothing."""
    rows.insert(Search, ["id", "corpus", "text", "lots"], ((pk, corpus.pk, "", 0) for pk in asked))
    shared = ((one.text, 0, pk) for pk, one in asked.items() if one.is_shared)
    rows.update(Search, ["text", "lots"], shared)
    before = dict(Click.objects.filter(search__in=rows.among(asked)).values_list("pk", "imported"))
    cells = sorted(
        (keyed(pk, target), pk, target, target if target > 0 else None, 0, times)
        for pk, one in asked.items()
        for target, times in one.clicks.items()
    )
    rows.insert(Click, ["id", "search", "target", "document", "times", "imported"], cells)
    risen = ((times, pk) for pk, *_between, times in cells if times > before.get(pk, times))
    rows.update(Click, ["imported"], risen)

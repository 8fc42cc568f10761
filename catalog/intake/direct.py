"""Rows that come from no file, but from a feed or the API, stored at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo

from django.db import transaction
from django.utils.translation import gettext as _

from catalog.corpus import changelog, order
from catalog.corpus.models import Corpus, Import
from catalog.intake import bulletins, storing
from catalog.intake.columns import fields_of
from catalog.intake.dates import Dates
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.followers import NOBODY, Followers
from catalog.intake.readers import Cells
from catalog.intake.records import Record, record_of
from catalog.intake.streams import storable
from catalog.intake.twins import respell_ids
from catalog.rows import chunked
from catalog.taxonomy.tree import Tree


@dataclass(slots=True)
class Outcome:
    key: str
    status: storing.Status
    document: int | None = None  # None too for a bulletin that is stored as its stories
    field: str = ""  # of a refusal
    cause: str = ""


def _read(corpus: Corpus, rows: Sequence[Cells], zone: tzinfo) -> list[Record | Outcome]:
    given = [{field: row[name] for field, name in fields_of(tuple(row)).items()} for row in rows]
    dates, tree = Dates(zone, None, lambda: (one.get("published") for one in given)), Tree(corpus)

    def record(at: int) -> Record | Outcome:
        key = str(given[at].get("id") or "")
        try:
            return record_of(at, rows[at], dates, tree)
        except BadRow as error:
            return Outcome(key, "refused", field=error.field, cause=str(error))
        except BadFile:
            cause = _("its date can be read in more than one order; write it as 2026-03-04")
            return Outcome(key, "refused", field="published", cause=cause)

    return list(map(record, range(len(rows))))


def store_rows(
    corpus: Corpus,
    name: str,
    rows: Sequence[Cells],
    *,
    zone: tzinfo | None = None,
    revive: bool = True,
    followers: Followers = NOBODY,
) -> list[Outcome]:
    """One outcome for each of up to a few thousand rows. The caller has the pipeline advance.

    Without `revive`, a document that was deleted stays so.
    """
    read = _read(corpus, list(map(storable, rows)), zone or corpus.zone)
    records = [one for one in read if isinstance(one, Record)]
    respell_ids(corpus, [records])
    outcomes = [Outcome(one.key, "unchanged") if isinstance(one, Record) else one for one in read]
    division = bulletins.divide(corpus, records, segment=False)
    origin, changed = Import(corpus=corpus, name=name), list[int]()
    with transaction.atomic():
        changelog.lock(corpus)
        tree = Tree(corpus)
        for chunk in chunked(division.records):
            wanted = chunk if revive else _alive(corpus, chunk, outcomes)
            changed += _store(origin, wanted, tree, outcomes, followers)
        division.save(followers)
        if origin.pk:
            order.admit(origin, only=changed)
    return outcomes


def _alive(corpus: Corpus, records: list[Record], outcomes: list[Outcome]) -> list[Record]:
    found = corpus.tombstones.filter(key__in=[record.key for record in records])
    buried = set(found.values_list("key", flat=True))
    for record in records:
        if record.key in buried:
            outcomes[record.line].status = "deleted"
    return [record for record in records if record.key not in buried]


def _store(
    origin: Import, records: list[Record], tree: Tree, outcomes: list[Outcome], followers: Followers
) -> list[int]:
    """Gives the documents that are new or different. The first of those saves `origin`."""
    plan, changed = storing.Plan(origin.corpus, records, tree), []
    if {"added", "updated"} & set(plan.statuses):
        origin.save()
        with followers.updating(origin.corpus, plan.updated):
            plan.write(origin)
    stored = origin.corpus.documents.filter(key__in=[record.key for record in records])
    ids = dict(stored.values_list("key", "pk"))
    for record, status in zip(records, plan.statuses, strict=True):
        outcome = outcomes[record.line]
        outcome.document = ids.get(outcome.key)
        if status == "refused":
            outcome.status, outcome.field, outcome.cause = status, "text", str(storing.EMPTY)
        elif status != "unchanged":
            outcome.status = status if record.key == outcome.key else "updated"
            changed.append(ids[record.key])
    return changed

"""Storing what a poll has brought: documents, and the state of the feed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.db.models import Max, Q, Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog import outbound
from catalog.corpus import changelog
from catalog.feeds import following, timing
from catalog.feeds.fetching import Answer, Articles, Trouble
from catalog.feeds.models import LONGEST_NAME, Feed, Item
from catalog.intake.direct import store_rows
from catalog.intake.likeness import is_unrelated
from catalog.intake.readers import Cells
from catalog.intake.records import digest
from catalog.intake.streams import storable
from catalog.rows import among, chunked


@dataclass
class Harvest:
    """The items of an answer that are new or have changed."""

    answer: Answer
    rows: list[Cells] = field(default_factory=list)
    known: dict[str, bool] = field(default_factory=dict)  # whether each has its full text
    articles: Articles = field(default_factory=Articles)

    @property
    def new_pages(self) -> list[Cells]:
        return [row for row in self.rows if row["url"] and row["id"] not in self.known]


def _fingerprint(feed: Feed, row: Cells) -> str:
    """Without the id, which changes when a second item comes with the same GUID."""
    return digest(feed.time_zone, row | {"id": None, "source": feed.source})[:32]


def sift(feed: Feed, answer: Answer) -> Harvest:
    harvest = Harvest(answer)
    if not feed.succeeded and (cause := following.twin_of(feed, answer.address)):
        raise Trouble(cause)
    if not answer.channel:
        return harvest
    base = outbound.without_login(answer.response.url)
    by_id = {row["id"]: row for row in answer.channel.rows(feed.key, base, feed.categories)}
    for rows in chunked(by_id.values()):
        prints = {row["id"]: _fingerprint(feed, row) for row in rows}
        items = list(feed.items.filter(Q(key__in=prints) | Q(fingerprint__in=prints.values())))
        seen = {item.fingerprint for item in items}
        harvest.rows += _told_apart(feed, [row for row in rows if prints[row["id"]] not in seen])
        harvest.known |= {item.key: item.has_full_text for item in items}
    if len(by_id) == 1:
        harvest.rows = [
            _renamed(row) if _follows_deleted(feed, row) else row for row in harvest.rows
        ]
    return harvest


def _told_apart(feed: Feed, rows: list[Cells]) -> list[Cells]:
    """A feed may give each new notice the link or the GUID of the one before."""
    stored = feed.corpus.documents.filter(key__in=[row["id"] for row in rows])
    known = {key: (title, text) for key, title, text in stored.values_list("key", "title", "text")}
    return [_identified(row, *known[row["id"]]) if row["id"] in known else row for row in rows]


def _identified(row: Cells, title: str, text: str) -> Cells:
    return _renamed(row, title) if _is_another(row, title, text) else row


def _renamed(row: Cells, former_title: str | None = None) -> Cells:
    mark = row["published"] or (row["text"] if row["title"] == former_title else "")
    return row | {"id": digest(row["id"], row["title"], mark)[:32]}


def _follows_deleted(feed: Feed, row: Cells) -> bool:
    """For a feed of one item at a time. With the text gone, only its date shows that it is new."""
    if not (feed.latest and row["published"]):
        return False
    written = datetime.fromisoformat(row["published"])
    is_later = written.replace(tzinfo=written.tzinfo or feed.zone) > feed.latest
    return is_later and feed.corpus.tombstones.filter(key=row["id"]).exists()


def _is_another(row: Cells, title: str, text: str) -> bool:
    """Without a link, a headline such as "Daily notice" may be all that two items share."""
    has_texts, is_named = text and row["text"], row["url"] and (title or row["title"])
    if (is_named or not has_texts) and (title in row["title"] or row["title"] in title):
        return False
    has_other_text = not has_texts or is_unrelated(("", row["text"]), ("", text))
    return has_other_text and is_unrelated((row["title"], row["text"]), (title, text))


def _current(polled: Feed) -> Feed | None:
    """Locked. None if an editor has removed or changed it meanwhile, which voids the poll."""
    settings = {name: getattr(polled, name) for name in following.SETTINGS}
    return Feed.objects.select_for_update().filter(pk=polled.pk, **settings).first()


@transaction.atomic
def failure(polled: Feed, trouble: Trouble) -> None:
    if feed := _current(polled):
        feed.failures, feed.problem, feed.polled = feed.failures + 1, str(trouble), timezone.now()
        feed.due = feed.polled + timing.after_failure(feed.failures, trouble.wait)
        feed.save()


@transaction.atomic
def success(polled: Feed, harvest: Harvest, then: Callable[[], object]) -> int:
    """How many documents were added. `then` is called before the commit, if any have changed."""
    if harvest.rows:
        changelog.lock(polled.corpus)  # before the feed, as everywhere
    if not (feed := _current(polled)):
        return 0
    answer, response, now = harvest.answer, harvest.answer.response, timezone.now()
    feed.corpus, feed.polled, feed.succeeded = polled.corpus, now, now
    feed.failures, feed.problem = 0, ""
    if answer.address != feed.address and not following.twin_of(feed, answer.address):
        feed.address = answer.address
    if answer.channel:
        feed.title = feed.title or storable(answer.channel.title)[:LONGEST_NAME]
        feed.validators = answer.validators
        feed.rest = min(answer.channel.rest, timing.LONGEST_HINT)
    wait = timing.after_success(feed.minutes, feed.rest, response.fresh_for, response.retry_after)
    feed.due = now + wait
    if harvest.articles.postponed:
        feed.validators, feed.due = {}, now
    added = _store(feed, harvest, then) if harvest.rows else 0
    feed.save()
    return added


def _store(feed: Feed, harvest: Harvest, then: Callable[[], object]) -> int:
    articles, outcomes = harvest.articles, []
    for rows in chunked(row for row in harvest.rows if row["id"] not in articles.postponed):
        cells = [_cells(feed, harvest, row) for row in rows]
        outcomes += store_rows(feed.corpus, str(feed), cells, zone=feed.zone, revive=False)
        items = (
            Item(
                feed=feed,
                key=row["id"],
                fingerprint=_fingerprint(feed, row),
                has_full_text=row["id"] in articles.texts,
            )
            for row in rows
        )
        Item.objects.bulk_create(
            items,
            update_conflicts=True,
            unique_fields=["feed", "key"],
            update_fields=["fingerprint"],
        )
    if any(outcome.status in ("added", "updated") for outcome in outcomes):
        then()

    feed.remark = articles.problem and _("An item kept its summary. %s") % articles.problem
    if cause := next((outcome.cause for outcome in outcomes if outcome.cause), ""):
        feed.remark = _("An item was refused: %s.") % cause
    added = [outcome.document or 0 for outcome in outcomes if outcome.status == "added"]
    # A feed that was removed and added again finds its documents in place.
    if news := added if feed.latest else [outcome.document or 0 for outcome in outcomes]:
        now, documents = timezone.now(), feed.corpus.documents.filter(pk__in=among(news))
        newest = documents.aggregate(date=Max(Coalesce("published", Value(now))))["date"] or now
        feed.latest = min(max(newest, feed.latest or newest), now)
    return len(added)


def _cells(feed: Feed, harvest: Harvest, row: Cells) -> Cells:
    text = harvest.articles.texts.get(row["id"], row["text"])
    cells = row | {"source": feed.source or str(feed), "text": text}
    if harvest.known.get(row["id"]):
        del cells["text"]
    return cells

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db.models import QuerySet

from catalog.corpus.models import Corpus
from catalog.feeds import following, lists
from catalog.feeds.models import Feed
from catalog.feeds.polling import Poller
from catalog.jobs.models import ACTIVE
from portal.management.verb import (
    ActionVerb,
    check,
    corpus_named,
    reading,
    run_job,
)
from portal.pipeline import ADVANCE

ACTIONS = ("add", "import", "export", "list", "poll", "pause", "resume", "remove")
OPTIONS = [name for name in following.SETTINGS if name != "address"]


def row_of(feed: Feed) -> dict[str, Any]:
    times = {name: getattr(feed, name) for name in ("polled", "latest", "due")}
    return (
        {"id": feed.pk}
        | {name: getattr(feed, name) for name in (*following.SETTINGS, "health", "problem")}
        | {name: time and time.isoformat(timespec="seconds") for name, time in times.items()}
    )


def chosen(corpus: Corpus, ids: list[str]) -> QuerySet[Feed]:
    feeds = corpus.feeds.order_by("pk")
    if unknown := set(ids) - set(map(str, feeds.values_list("pk", flat=True))):
        raise CommandError(f"No feed has the id {min(unknown)}; `galpi feeds list` gives the ids.")
    return feeds.filter(pk__in=ids) if ids else feeds


class Command(ActionVerb):
    help = "Follow feeds. `galpi serve` polls them as they fall due; `poll` does it now."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("action", choices=ACTIONS)
        parser.add_argument(
            "what", nargs="*", help="to add, addresses; to import, OPML or tables; otherwise ids"
        )
        new = parser.add_argument_group("settings of new feeds")
        new.add_argument("--title", help="default: the feed's own")
        new.add_argument("--source", help="shown with the documents; default: the title")
        new.add_argument("--folder")
        new.add_argument("--time-zone", metavar="ZONE", help="of dates that name none")
        new.add_argument("--minutes", type=int, help="between polls; default: 30")
        new.add_argument("--full-text", action="store_true", help="fetch each article's page")
        new.add_argument("--categories", action="store_true", help="take the feed's as labels")

    def handle(self, *args: Any, action: str, what: list[str], corpus: str, **options: Any) -> None:
        settings = {name: options[name] for name in OPTIONS if options[name] is not None}
        if not what and action not in ("export", "list", "poll"):
            raise CommandError(f"Say what to {action}; `galpi feeds --help` tells how.")
        if action in ("add", "import"):
            for one in what:
                (self.add if action == "add" else self.load)(corpus, one, settings)
            return
        found = corpus_named(corpus)
        feeds = chosen(found, what)
        if action == "export":
            sys.stdout.buffer.write(lists.opml(found.name, feeds))
        elif action == "poll":
            self.poll(found, feeds if what else feeds.filter(is_paused=False))
        elif action == "remove":
            self.emit({"removed": feeds.delete()[1][Feed._meta.label]})
        else:
            if action != "list":
                feeds.update(is_paused=action == "pause")
            for feed in feeds:
                self.emit(row_of(feed))

    def add(self, corpus: str, address: str, settings: dict[str, Any]) -> None:
        feed, is_new = following.add(corpus_named(corpus, create=True), address, **settings)
        self.emit(row_of(feed) | {"new": is_new})

    def load(self, corpus: str, name: str, settings: dict[str, Any]) -> None:
        with reading(Path(name)) as file:
            listed = lists.read(file.read(lists.MOST_BYTES + 1))
        report = following.add_all(corpus_named(corpus, create=True), listed, **settings)
        self.emit({"file": name} | asdict(report))

    def poll(self, corpus: Corpus, feeds: QuerySet[Feed]) -> None:
        """Beside a running portal too: polling a feed twice adds nothing twice."""
        with Poller(lambda: ADVANCE.request(corpus.pk)) as poller:
            poller.add(feeds.all())
            while poller.is_busy:
                poller.step()
        if waiting := ADVANCE.jobs(corpus.pk).filter(state__in=ACTIVE).last():
            check(run_job(waiting, advance=False))
        for feed in feeds:
            self.emit(row_of(feed) | {"added": poller.added[feed.pk]})

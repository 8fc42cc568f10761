"""1,000 feeds on 100 loopback servers, of which 50 stall: `python -m tests.benchmarks.feeds`."""

import random
import time
from contextlib import ExitStack
from ipaddress import ip_network
from multiprocessing import get_context

from django.conf import settings

from tests.benchmarks.database import empty_database
from tests.news import FINANCE, about
from tests.servers import web_server

FEEDS, HOSTS, STALLING, ITEMS = 1000, 100, 50, 10


def publish(pipe, bodies):
    """In a process of its own, so that serving takes no turns with polling. None stalls."""
    with ExitStack() as stack:
        servers = [stack.enter_context(web_server()) for _ in range(HOSTS)]
        for at, body in enumerate(bodies):
            servers[at % HOSTS].routes[f"/{at}"] = lambda request, body=body: (
                request.answer(200, body) if body else request.rfile.read(1)
            )
        pipe.send([f"{servers[at % HOSTS].url}/{at}" for at in range(FEEDS)])
        pipe.recv()


def measure():
    from django.db.models import Max
    from django.utils import timezone

    from catalog.feeds import following
    from catalog.jobs.running import finish
    from portal.polling import POLL
    from tests.desk import Desk
    from tests.feeds import entry, rss

    stalling, corpus = set(random.Random(0).sample(range(FEEDS), STALLING)), Desk().corpus
    bodies = [
        None
        if at in stalling
        else rss(
            *(entry(f"Item {n}", about(FINANCE, at * ITEMS + n), guid=n) for n in range(ITEMS))
        )
        for at in range(FEEDS)
    ]
    ours, theirs = (context := get_context("spawn")).Pipe()
    context.Process(target=publish, args=[theirs, bodies], daemon=True).start()
    for address in ours.recv():
        following.add(corpus, address)
    for name in ("First poll", "Nothing new"):
        start, clock = timezone.now(), time.perf_counter()
        corpus.feeds.update(due=start)
        job = finish(POLL.request(corpus.pk))
        working = corpus.feeds.filter(succeeded__gte=start)
        assert working.count() == FEEDS - STALLING, job.error
        assert corpus.documents.count() == (FEEDS - STALLING) * ITEMS
        seconds = (working.aggregate(last=Max("succeeded"))["last"] - start).total_seconds()
        print(
            f"{name}: {FEEDS - STALLING} feeds of {ITEMS} items in {seconds:.1f} s;"
            f" the {STALLING} that stall were cut off after {time.perf_counter() - clock:.1f} s"
        )


if __name__ == "__main__":
    with empty_database():
        settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
        measure()

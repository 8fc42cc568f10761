"""Invented feeds, and a site on loopback that publishes them."""

from xml.sax.saxutils import escape

from django.utils import timezone

from catalog.feeds import following
from catalog.jobs.running import finish
from portal.pipeline import ADVANCE
from portal.polling import POLL, request_polling


def entry(title, description="", **tags):
    tags = {"title": title, "description": description, **tags}
    return f"<item>{''.join(f'<{n}>{escape(str(v))}</{n}>' for n, v in tags.items())}</item>"


def rss(*entries, title="Harbour Post", head="", encoding="utf-8"):
    channel = f"<channel><title>{title}</title>{head}{''.join(entries)}</channel>"
    text = f'<?xml version="1.0" encoding="{encoding}"?><rss version="2.0">{channel}</rss>'
    return text.encode(encoding)


class Site:
    """It is followed by the desk's corpus."""

    def __init__(self, desk, server):
        self.desk, self.server, self.url = desk, server, server.url

    def serve(self, body=b"", path="/rss", status=200, headers=None):
        self.server.routes[path] = lambda request: request.answer(status, body, headers)

    def follow(self, path="/rss", **settings):
        return following.add(self.desk.corpus, self.url + path, **settings)[0]

    def asked(self, path):
        return [request for request in self.server.requests if request.path == path]

    def poll(self, feed=None, advance=False):
        """As the scheduler does it, once all feeds are due. Gives `feed` as it is afterwards."""
        corpus = self.desk.corpus
        corpus.feeds.update(due=timezone.now())
        request_polling()
        for task in (POLL, ADVANCE) if advance else (POLL,):
            for job in task.jobs(corpus.pk):
                assert finish(job).state == "done", job.error
        return feed and corpus.feeds.get(pk=feed.pk)

    def stored(self, field="title"):
        return sorted(self.desk.corpus.documents.values_list(field, flat=True))

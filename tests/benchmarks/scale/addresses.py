"""Addresses of each page and each API route, varied as readers would vary them."""

import random
from datetime import timedelta
from itertools import cycle
from urllib.parse import urlencode

from catalog.clusters.models import Clustering
from catalog.search.finding import Finder
from catalog.topics.ranking import largest_events
from engine.search.index import everything
from portal.pages.page import LAST_PAGE
from tests.benchmarks.scale.newswire import COMMON, SHARES, vocabulary


class Choices:
    """Each call draws anew, so no page is timed on an answer that it has just given."""

    def __init__(self, corpus, seed):
        self.corpus, self.random, finder = corpus, random.Random(seed), Finder(corpus)
        self.today, self.size = finder.today, finder.reader.count(everything())
        self.largest = largest_events(finder, everything(), 100)
        self.sources = list(finder.reader.tally(everything(), "source", 20))
        self.categories, self.languages = list(finder.tree.paths), cycle(SHARES)
        self.clustering = Clustering.objects.current(corpus)

    def document(self):
        return self.corpus.documents.get(sequence=self.random.randint(1, self.size))

    def event(self):
        """One of the largest, as people open those most."""
        return self.corpus.events.get(pk=self.random.choice(self.largest))

    def category(self):
        return self.random.choice(self.categories)

    def cluster(self):
        tops = self.clustering.clusters.filter(parent=None)
        return self.random.choice(list(tops.values_list("number", flat=True)))

    def profile(self):
        return self.random.choice(list(self.corpus.profiles.values_list("pk", flat=True)))

    def word(self, rarest=COMMON + 3000, commonest=COMMON):
        return vocabulary(next(self.languages))[self.random.randrange(commonest, rarest)]

    def headline(self):
        return " ".join(self.document().title[:40].split()[:3])

    def period(self):
        last = self.today - timedelta(self.random.randrange(self.size // 1000))
        return {"since": last - timedelta(30), "until": last}


def pages(some):
    def at(path, **asked):
        return f"/c/{some.corpus.name}/{path}?{urlencode(asked)}"

    def clusters(path="", **asked):
        return at(f"clusters/{some.clustering.pk}/{path}", **asked)

    return {
        "home": lambda: at(""),
        "documents": lambda: at("search/"),
        "documents, last page": lambda: at("search/", page=LAST_PAGE - some.random.randrange(50)),
        "documents by source": lambda: at("search/", source=some.random.choice(some.sources)),
        "documents by period": lambda: at("search/", language="en", **some.period()),
        "search, a word": lambda: at("search/", q=some.word()),
        "search, a common word": lambda: at("search/", q=some.word(60, 20)),
        "search, three words": lambda: at("search/", q=some.headline()),
        "search, a phrase": lambda: at("search/", q=f'"{some.headline()}"'),
        "search, a prefix": lambda: at("search/", q=f"{some.word()[:4]}*"),
        "search, page 9": lambda: at("search/", q=some.word(60, 20), page=9),
        "word": lambda: at("terms/", q=some.word()),
        "categories": lambda: at("categories/"),
        "category": lambda: at(f"categories/{some.category()}/"),
        "events": lambda: at("events/"),
        "events, page 10": lambda: at("events/", page=10, category=some.category()),
        "event": lambda: at(f"events/{some.event().pk}/"),
        "topics": lambda: at("topics/"),
        "topics of all time": lambda: at("topics/", ever=""),
        "topic": lambda: at(f"topics/{some.event().topic_id}/"),
        "first stories": lambda: at("topics/new/"),
        "breadth": lambda: at("topics/breadth/"),
        "document": lambda: at(f"documents/{some.document().pk}/"),
        "why filed": lambda: at(f"documents/{some.document().pk}/why/"),
        "compare two": lambda: at("link/", a=some.document().pk),
        "profiles": lambda: at("profiles/"),
        "inbox": lambda: at(f"profiles/{some.profile()}/"),
        "inbox, page 3": lambda: at(f"profiles/{some.profile()}/", page=3, newest=""),
        "all inboxes": lambda: at("inbox/"),
        "edit a profile": lambda: at(f"profiles/{some.profile()}/edit/"),
        "what it learned": lambda: at(f"profiles/{some.profile()}/learned/"),
        "why not": lambda: at(f"profiles/{some.profile()}/why/", about=some.document().url),
        "saved": lambda: at("saved/"),
        "alerts": lambda: at(f"profiles/{some.profile()}/alerts/"),
        "briefings": lambda: at("briefings/"),
        "briefing": lambda: at(f"briefings/{some.corpus.briefings.get().pk}/"),
        "clusters": lambda: clusters(),
        "cluster map": lambda: clusters(view="map"),
        "cluster": lambda: clusters(f"{some.cluster()}/", view="documents"),
        "clusters compared": lambda: at("clusters/compare/"),
        "new clustering": lambda: at("clusters/new/"),
        "proposals": lambda: at("clusters/proposals/"),
        "review": lambda: at("review/"),
        "review a category": lambda: at("review/", category=some.category()),
        "models": lambda: at("filing/"),
        "model": lambda: at("filing/models/1/"),
        "rules": lambda: at(f"filing/rules/{some.category()}/"),
        "compare methods": lambda: at("compare/"),
        "needs": lambda: at("needs/"),
        "upload": lambda: at("upload/"),
        "feeds": lambda: at("feeds/"),
        "jobs": lambda: at("jobs/"),
        "history": lambda: at("history/"),
        "admin, corpus": lambda: f"/admin/corpus/corpus/{some.corpus.pk}/change/",
        "admin, delete it?": lambda: f"/admin/corpus/corpus/{some.corpus.pk}/delete/",
        "admin, categories": lambda: "/admin/taxonomy/category/",
        "admin, category": lambda: f"/admin/taxonomy/category/{some.category()}/change/",
        "admin, delete one?": lambda: f"/admin/taxonomy/category/{some.category()}/delete/",
        "status": lambda: "/status/",
        "health": lambda: "/healthz",
    }


def routes(some):
    def at(path, **asked):
        return f"/api/corpora/{some.corpus.name}/{path}?{urlencode(asked)}"

    def members():
        return at(f"clusterings/{some.clustering.pk}/clusters/{some.cluster()}/documents")

    return {
        "corpora": lambda: "/api/corpora",
        "documents": lambda: at("documents"),
        "documents by category": lambda: at("documents", category=some.category()),
        "document": lambda: at(f"documents/{some.document().key}"),
        "search": lambda: at("search", q=some.word()),
        "categories": lambda: at("categories"),
        "labels": lambda: at("labels"),
        "events": lambda: at("events"),
        "topics": lambda: at("topics"),
        "clusters": lambda: at(f"clusterings/{some.clustering.pk}/clusters"),
        "a cluster's documents": members,
        "matches": lambda: at(f"profiles/{some.profile()}/matches"),
        "jobs": lambda: at("jobs"),
    }

"""A corpus with some of everything in it, and the address of every route."""

from datetime import timedelta
from io import BytesIO
from unittest.mock import patch

import pytest
from django.utils import timezone

from catalog.clicks import recording
from catalog.clusters import proposals, starting
from catalog.clusters.making import CLUSTER
from catalog.corpus.models import Role
from catalog.feeds.following import add as add_feed
from catalog.filing import comparing
from catalog.intake import importing
from engine.evaluate.sweeps import Trial
from portal import sample
from portal.accounts import invitations, tokens, welcome
from portal.accounts.models import User
from portal.alerts.models import Channel, Kind
from portal.briefings import choosing
from portal.changes import clusters, events, filing, labelling
from portal.management.verb import check, run_job
from portal.profiles import editing, following, voting
from portal.profiles.models import Profile
from tests import bulletins
from tests.caller import forgotten, without_workers
from tests.desk import Desk
from tests.news import json_lines, labelled, overnight
from tests.routes import ROUTES

# A formula, which also leaves an attribute in either quotes, a title and a text area.
MARKUP = """=1' xss='" xss="</title></textarea><xss>"""
QUERY = "dockers OR port OR bank OR team OR solar OR 태양광 OR 光伏 OR солнечная"


@pytest.fixture(scope="module")
def module_db(django_db_setup, django_db_blocker):
    """What a fixture stores here lasts for the module, each of whose tests must be `django_db`."""
    with django_db_blocker.unblock(), forgotten(), without_workers():
        yield


def finish(job):
    check(done := run_job(job))
    return done


class Furnished(Desk):
    """`mark` goes into each field that people write in. The lists grow with `size`, up to 12."""

    def __init__(self, name="main", mark="", size=2, **settings):
        super().__init__(name, description=f"Invented news {mark}".strip(), **settings)
        self.mark, self.size, self._own = mark, size, {}
        self.owner = self.member(Role.ADMINISTRATOR)
        self.ids = {"corpus": name, "corpus_id": self.corpus.pk, "word": "dockers", "version": 1}
        with without_workers():
            self._import()
            self._learn()
            self._edit()
            self._surround()
        self.ids_of(self.owner)

    def marked(self, text):
        return f"{self.mark} {text}".strip()

    def ids_of(self, user, mark=None):
        """With the user's own things, which are made when first asked for."""
        if user not in self._own:
            with without_workers():
                self._own[user] = self._belongings(user, self.mark if mark is None else mark)
        return self.ids | self._own[user]

    def address(self, name, user=None, **query):
        return ROUTES[name].address(self.ids_of(user or self.owner), **query)

    def _row(self, row):
        moment = timezone.now() - timedelta(days=row.get("days_ago", 0), hours=1)
        part = self.mark.replace("/", "")  # which would divide a category's path
        paths = [path.replace("/", f" {part}/") + f" {part}" for path in row.get("categories", [])]
        return {name: self.marked(row.get(name, "")) for name in ("title", "text", "source")} | {
            "id": self.marked(row["id"]),
            "categories": paths,
            "published": moment.isoformat(),
            "url": f"javascript:{self.mark}" if self.mark else f"https://example.org/{row['id']}",
            self.marked("desk"): self.marked("night"),
        }

    def _import(self):
        news = list(sample.items())[:: max(24 // self.size - 1, 1)]
        rows = list(map(self._row, [*news, *labelled(6), *overnight()]))
        name = self.marked("news.jsonl").replace("/", "")
        self.ids["job"] = self.load(json_lines(rows) + self.marked("{\n").encode(), name).pk
        text = bulletins.text_of(bulletins.PORT, bulletins.COMET, bulletins.CUP)
        self.load([self._row({"id": "evening", "title": "Evening", "text": text})], segment=True)
        table = f'a,"{self.marked("b").replace(chr(34), chr(34) * 2)}"\n1,2\n'.encode()
        draft = importing.receive(self.corpus, f"{name}.csv", BytesIO(table))
        self.lead, other = (self.document(self.marked(key)) for key in ("strike", "comet"))
        self.lead.origin.originals.create(corpus=self.corpus, document=self.lead, name=name, size=0)
        self.ids |= {"document": self.lead.pk, "key": self.lead.key, "other": other.pk}
        self.ids |= {"bulletin": self.corpus.bulletins.get().pk, "draft": draft.pk}

    def _learn(self):
        check(self.train())
        with patch.object(comparing, "trials", lambda size: [Trial("method", "svm", {}, size)]):
            self.ids["comparison"] = finish(comparing.COMPARE.request(self.corpus.pk)).pk
        clustered = finish(CLUSTER.request(self.corpus.pk, options={"clusters": self.size}))
        finish(proposals.request(self.corpus))
        self.ids |= {"clustering_job": clustered.pk, "clustering": clustered.result["clustering"]}

    def _edit(self):
        sport, finance = (
            self.document(self.marked(key)).labels.first().category for key in ("s-0", "f-0")
        )
        event, title = self.lead.report.event, self.marked("Dockers strike")
        cluster = self.corpus.clusterings.get(pk=self.ids["clustering"]).clusters.first()
        self.corpus.categories.update(description=self.marked("News"), synonyms=[self.marked("x")])
        clusters.amend(self.owner, cluster, given_name=title)
        events.rename(self.owner, event, title)
        events.rename(self.owner, event.topic, title)
        filing.set_policy(self.owner, sport, include=f"stadium OR «{self.marked('cup')}»")
        for _ in range(self.size):
            edit = labelling.label(self.owner, self.lead, sport, False)
        self.advance()
        self.ids |= {"category": sport.pk, "other_category": finance.pk, "edit": edit.pk}
        self.ids |= {"event": event.pk, "topic": event.topic_id, "cluster": cluster.number}

    def _surround(self):
        """With feeds, members and their searches."""
        for at in range(self.size):
            names = dict.fromkeys(["title", "source", "folder"], self.marked(f"Wire {at}"))
            feed, _ = add_feed(self.corpus, f"https://feeds.invalid/{at}", is_paused=True, **names)
            user = User.objects.create_user(f"colleague-{at}-of-{self.corpus}")
            self.corpus.memberships.create(user=user)
            for person in range(20):
                recording.record(self.marked(f"port {at}"), self.lead, person)
            self.ids["secret"] = invitations.invite(self.corpus, self.owner, Role.READER)
        forgetful = User.objects.create_user(f"forgetful-{self.corpus.pk}")
        self.ids |= {"forgetful": forgetful.pk, "reset": welcome.token_for(forgetful)}
        self.ids |= {"feed": feed.pk, "invitation": self.corpus.invitations.latest("pk").pk}

    def _belongings(self, user, mark):
        documents = list(self.corpus.documents.filter(duplicate_of=None).order_by("-pk"))
        for at in range(self.size):
            name = f"{mark} Ports {at}".strip()
            definition = {"query": f"{QUERY} OR «{name}»", "exclusions": f"«{mark} nothing»"}
            profile = Profile(corpus=self.corpus, user=user, name=name, **definition)
            profile.description = f"{name} and dockers on strike"
            profile.examples = [self.document(self.marked("f-0")).pk]
            editing.save(profile)
            briefing = choosing.start(self.corpus, user)
            tokens.issue(user, name)
        for document in documents[: self.size]:
            document.saves.create(user=user)
            choosing.add(self.corpus, user, document)
        profile.votes.bulk_create(
            profile.votes.model(profile=profile, document=one, is_relevant=False)
            for one in documents[: self.size]
        )
        voting.vote(profile, self.document(self.marked("more")), "yes")
        item = choosing.add(self.corpus, user, self.lead.report.event)
        briefing.items.update(note=name)
        self.corpus.briefings.filter(pk=briefing.pk).update(title=name, introduction=name)
        channels = {
            kind: Channel.objects.create(profile=profile, user=user, kind=kind, site="http://site")
            for kind in (Kind.FEED, Kind.MAIL)
        }
        for channel in channels.values():
            for match in profile.matches.firm():
                channel.alerts.create(document_id=match.document_id, is_waiting=False)
        scope = {"q": f"{QUERY} OR «{name}»"}
        part = finish(starting.start(user, self.corpus, {"clusters": 2}, scope, name))
        cluster = self.corpus.clusterings.get(pk=part.result["clustering"]).clusters.first()
        clusters.amend(user, cluster, given_name=name)
        return {
            "user": user.pk,
            "welcome": welcome.link(user, "/").split("/")[3],
            "token": user.tokens.latest("pk").pk,
            "profile": profile.pk,
            "match": profile.matches.first().pk,
            "story": following.follow(user, self.lead).pk,
            "briefing": briefing.pk,
            "item": item.pk,
            "feed_token": channels[Kind.FEED].token,
            "mail_token": channels[Kind.MAIL].token,
            "part_job": part.pk,
            "part": part.result["clustering"],
            "part_cluster": cluster.number,
        }

"""A corpus, driven through the same jobs as the commands and the pages."""

from io import BytesIO

from catalog.clusters.making import CLUSTER
from catalog.clusters.models import Clustering
from catalog.corpus.models import Corpus, Membership, Role
from catalog.export.rows import ids_of, rows_of
from catalog.search.finding import Finder
from catalog.taxonomy.tree import Tree
from portal import pipeline
from portal.accounts.models import User
from portal.management.verb import check, run_job
from portal.profiles import editing
from portal.profiles.models import Profile
from tests.news import json_lines


class Desk:
    def __init__(self, name="main", **settings):
        self.corpus = Corpus.objects.create(name=name, **settings)

    def start(self, content, name="rows.jsonl", **options):
        content = json_lines(content) if isinstance(content, list) else content
        content = content.encode() if isinstance(content, str) else content
        return pipeline.start_import(self.corpus, name, BytesIO(content), **options)

    def load(self, content, name="rows.jsonl", **options):
        return run_job(self.start(content, name, **options))

    def train(self, publish="always", **options):
        return run_job(pipeline.TRAIN.request(self.corpus.pk, options=options, publish=publish))

    def advance(self):
        return run_job(pipeline.ADVANCE.request(self.corpus.pk))

    def export(self):
        return {row["id"]: row for row in rows_of(self.corpus)}

    def search(self, query):
        return ids_of(Finder(self.corpus).search(query, size=100).matches)

    def document(self, key):
        return self.corpus.documents.get(key=key)

    def category(self, path):
        return Tree(self.corpus).find(path)

    def member(self, role):
        user, _ = User.objects.get_or_create(username=f"{role.name.lower()}-of-{self.corpus}")
        Membership.objects.get_or_create(corpus=self.corpus, user=user, role=role)
        return user


def profile_of(desk, query):
    profile = Profile(corpus=desk.corpus, user=desk.member(Role.READER), name="Mine", query=query)
    editing.save(profile)
    return profile


def inbox(profile):
    return sorted(profile.matches.values_list("document__key", flat=True))


def cluster(desk, **options):
    job = check(run_job(CLUSTER.request(desk.corpus.pk, options=options)))
    return Clustering.objects.get(pk=job.result["clustering"])

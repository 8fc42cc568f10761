"""What people change while a job is at work: the corpus ends as if the two had taken turns."""

import pytest

from catalog.clusters.making import CLUSTER
from catalog.corpus.models import Role
from catalog.filing import versions
from engine.classify import filer
from engine.cluster import clustering
from engine.filtering import learning
from portal import pipeline
from portal.changes import categories, documents
from portal.management.verb import check, run_job
from portal.profiles import editing, voting
from portal.profiles.models import Profile
from tests.desk import Desk
from tests.news import FINANCE, SPORT, about, labelled, overnight
from tests.outcome import outcome
from tests.remembered import remembered

SEA = "dockers port ships strike union container quay cargo harbour crane freight pilots"
FRESH = [
    {"id": f"new-{at}", "text": about(words, 100 + at), "published": "2026-03-05"}
    for at, words in enumerate([FINANCE, SPORT, SEA] * 3)
]


@remembered
def furnish(desk):
    """With two models that file differently, of which the second is published."""
    desk.load(labelled(8) + overnight())
    desk.train()
    desk.load(
        [{"id": f"sea-{at}", "text": about(SEA, at), "categories": ["Sea"]} for at in range(8)]
    )
    desk.train()
    reader = desk.member(Role.READER)
    for fields in ({"subjects": [desk.category("Sea").pk]}, {"description": "dockers strike"}):
        editing.save(Profile(corpus=desk.corpus, user=reader, name=str([*fields]), **fields))


def merge(desk):
    sea, sport = desk.category("Sea").pk, desk.category("Sport").pk
    user = desk.member(Role.READER)
    categories.apply(desk.corpus, user, lambda draft: draft.merge(sea, sport) or "Merged")


def delete(desk):
    doomed = desk.corpus.documents.filter(key__in=["strike", "sea-0", "new-2"])
    documents.delete(desk.corpus, list(doomed.values_list("pk", flat=True)))


def publish(desk):
    versions.publish(desk.corpus.trained_models.get(version=1))


def take_in(desk):
    desk.advance()


def train(desk):
    job = pipeline.TRAIN.request(desk.corpus.pk, options={}, publish="unless worse")
    check(run_job(job, advance=False))


def cluster(desk):
    check(run_job(CLUSTER.request(desk.corpus.pk, options={"clusters": 3}), advance=False))


def vote(desk):
    voting.vote(desk.corpus.profiles.exclude(description="").get(), desk.document("more"), "yes")


COMPUTATIONS = {
    take_in: (pipeline, "process"),
    train: (filer, "study"),
    cluster: (clustering, "cluster"),
    vote: (learning, "learn"),
}


@pytest.mark.parametrize("change", [merge, delete, publish])
@pytest.mark.parametrize("job", COMPUTATIONS)
def test_a_change_in_the_middle_of_a_job_does_no_harm(db, monkeypatch, job, change):
    """Training and clustering keep what they have found. The others start from the change."""
    calm, disturbed, compute = Desk("calm"), Desk("disturbed"), getattr(*COMPUTATIONS[job])
    for desk in (calm, disturbed):
        furnish(desk)
    for desk in (calm, disturbed):
        run_job(desk.start(FRESH), advance=job is not take_in)
    for step in (change, job) if job in (take_in, vote) else (job, change):
        step(calm)

    def overtaken(*given, **options):
        monkeypatch.undo()
        found = compute(*given, **options)
        change(disturbed)
        return found

    monkeypatch.setattr(*COMPUTATIONS[job], overtaken)
    job(disturbed)
    assert getattr(*COMPUTATIONS[job]) is compute
    calm.advance()
    disturbed.advance()
    assert outcome(disturbed.corpus) == outcome(calm.corpus)

"""From the rows of a followed story to its tracker, and from its scores to an inbox."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from django.db.models import QuerySet

from catalog.corpus import blobs
from catalog.corpus.models import Corpus, Document
from catalog.topics import editing
from catalog.topics.models import Event, Topic
from portal.profiles.deliveries import Delivery, Known, read
from portal.profiles.models import LOOSE, Reason, Story

if TYPE_CHECKING:
    from engine.filtering.background import Background, Vectors
    from engine.filtering.tracker import Tracker

BACKGROUND = "profile-background"  # the name of the blob, kept up while any story is followed
REPORTS = 12  # of an event or a topic, spread over its course, that stand for it
VOTES = 50  # the latest of each kind that a tracker knows
LEARNED = 30  # the latest learned documents; older ones have faded to nothing


def outright(profile: int, documents: QuerySet[Document]) -> list[Delivery]:
    """Deliveries of documents that belong to the story whatever their score."""
    found = sorted(documents.values_list("pk", "duplicate_of", "day"), key=lambda row: bool(row[1]))
    return [Delivery(profile, first or pk, pk, day, Reason.STORY) for pk, first, day in found]


def followed(story: Story) -> Event | Topic | None:
    """The story's event or topic, after all merges."""
    group = story.event or story.topic
    return editing.current(group) if group else None


def reports(group: Event | Topic | None) -> QuerySet[Document]:
    if not group:
        return Document.objects.none()
    path = "report__event" if isinstance(group, Event) else "report__event__topic"
    return Document.objects.filter(**{path: group})


def translations(story: int) -> QuerySet[Document]:
    """The reports in other languages of its examples' events, which words would never find."""
    examples = Document.objects.filter(
        pk__in=Story.examples.through.objects.filter(story=story).values("document")
    )
    same_event = Document.objects.filter(report__event__in=examples.values("report__event"))
    return same_event.exclude(analysis__language__in=examples.values("analysis__language"))


def vectors(documents: Sequence[Known], background: "Background") -> "Vectors":
    return background.vectors([one.tokens for one in documents], [one.day for one in documents])


def background_of(corpus: Corpus) -> "Background":
    from engine.filtering.background import Background

    return Background.load(blobs.read(corpus, BACKGROUND))


def build(story: Story, background: "Background", fresh: Mapping[int, Known]) -> "Tracker":
    """The tracker that the story's rows make. `fresh` documents are newer than the stored ones."""
    from engine.filtering.tracker import Tracker

    profile = story.profile
    votes = profile.votes.order_by("-pk").values_list("document", flat=True)
    yeses, noes = (list(votes.filter(is_relevant=answer)[:VOTES]) for answer in (True, False))
    unvoted = reports(followed(story)).filter(duplicate_of=None).exclude(votes__profile=profile)
    course = list(unvoted.order_by("day", "pk").values_list("pk", flat=True))
    members = set(course[:: math.ceil(len(course) / REPORTS) or 1])
    # A fresh document is an edited one, and stays only if the reader chose it.
    examples = {*story.examples.values_list("pk", flat=True), *yeses, *(members - fresh.keys())}
    sure = profile.matches.filter(is_learned=True).exclude(document__votes__profile=profile)
    learned = set(sure.order_by("-day", "-pk").values_list("document", flat=True)[:LEARNED])
    known = {**read([*examples, *learned, *noes]), **fresh}

    def in_order(ids: Iterable[int]) -> "Vectors":
        found = sorted((known[pk] for pk in ids if pk in known), key=lambda one: (one.day, one.id))
        return vectors(found, background)

    return Tracker.of(
        in_order(examples), in_order(learned - examples - fresh.keys()), in_order(noes)
    )


def judge(
    trackers: Mapping[int, "Tracker"],
    documents: Sequence[Known],
    described: "Vectors",
    background: "Background",
) -> tuple[list[Delivery], list["Tracker"]]:
    """What each profile's tracker delivers of these documents, and the trackers afterwards."""
    import numpy as np

    from engine.filtering.tracker import track

    is_original = np.array([not one.duplicate_of for one in documents], bool)
    found, profiles = (
        track(list(trackers.values()), described, background, is_original),
        [*trackers],
    )
    deliveries = []
    for row, column in np.argwhere(found.scores > 0).tolist():
        pk, original, day, _ = documents[column]
        score, is_learned = float(found.scores[row, column]), bool(found.learned[row, column])
        delivery = Delivery(profiles[row], original or pk, pk, day, Reason.STORY, score < LOOSE)
        deliveries.append(delivery._replace(score=score, is_learned=is_learned))
    return deliveries, found.trackers

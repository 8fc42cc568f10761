"""The pipeline's stage for followed stories: all of a corpus's trackers against a batch."""

from collections import defaultdict
from collections.abc import Callable

from django.db.models import Q, QuerySet

from catalog import rows
from catalog.corpus import blobs
from catalog.corpus.batch import Batch
from catalog.corpus.models import Document
from catalog.topics.models import Event, Report
from portal.profiles import stories
from portal.profiles.deliveries import Delivery, known_in
from portal.profiles.models import Story, Vote


def track_stories(batch: Batch, is_new: bool) -> Callable[[], list[Delivery]]:
    """Call the result for the deliveries once the batch's events have been written."""
    stored_stories = Story.objects.filter(profile__corpus=batch.corpus).order_by("pk")
    followed = stored_stories.filter(profile__is_paused=False)
    revisions = followed.values_list("pk", "revision")
    seen = list(revisions)
    batch.conditions.append(lambda: list(revisions.all()) == seen)
    if not is_new:
        # Old documents are gone over again, and their terms may no longer be the trackers'.
        batch.writes.append(lambda: stored_stories.update(tracker=b""))
    if not (seen and is_new):
        return list
    from engine.filtering.tracker import Tracker

    fresh = known_in(batch)
    documents, background = list(fresh.values()), stories.background_of(batch.corpus)
    vectors = background.learn([one.tokens for one in documents], [one.day for one in documents])
    outdated = {profile for profile, _ in chosen(batch.ids)}
    stored, trackers = {}, {}
    for story in followed.select_related("profile"):
        if story.tracker and story.pk not in outdated:
            stored[story.pk] = trackers[story.pk] = Tracker.load(bytes(story.tracker))
        else:
            trackers[story.pk] = stories.build(story, background, fresh)
    deliveries, after = stories.judge(trackers, documents, vectors, background)
    pairs = zip(trackers, after, strict=True)
    changed = [(tracker.dump(), pk) for pk, tracker in pairs if tracker != stored.get(pk)]
    statistics = background.dump()

    def write() -> None:
        rows.update(Story, ["tracker"], changed)
        blobs.write(batch.corpus, stories.BACKGROUND, statistics)

    batch.writes.append(write)
    return lambda: [
        *_reports(followed.all(), batch.ids),
        *_translations(followed.all(), batch),
        *deliveries,
    ]


def chosen(documents: list[int]) -> set[tuple[int, int]]:
    """The (profile, document) pairs of the examples and votes among these documents."""
    among = rows.among(documents)
    examples = Story.examples.through.objects.filter(document__in=among)
    votes = Vote.objects.filter(document__in=among)
    return {*examples.values_list("story", "document"), *votes.values_list("profile", "document")}


def _translations(followed: QuerySet[Story], batch: Batch) -> list[Delivery]:
    if not batch.entries[0].vector:
        return []
    grown = Report.objects.filter(pk__in=rows.among(batch.ids)).values("event")
    touched = followed.filter(examples__report__event__in=grown).values_list("pk", flat=True)
    return [
        one for pk in sorted(set(touched)) for one in stories.outright(pk, stories.translations(pk))
    ]


def _reports(followed: QuerySet[Story], documents: list[int]) -> list[Delivery]:
    """All the reports of the followed events that grew, since a merge may have added old ones."""
    followers = defaultdict(list)
    grouped = followed.filter(Q(event__isnull=False) | Q(topic__isnull=False))
    for story in grouped.select_related("event", "topic").defer("tracker"):
        if group := stories.followed(story):
            followers[isinstance(group, Event), group.pk].append(story.pk)
    if not followers:
        return []
    grown = Report.objects.filter(pk__in=rows.among(documents)).values_list("event", "event__topic")
    deliveries = []
    for event, topic in sorted(set(grown)):
        for profile in followers[True, event] + followers[False, topic]:
            deliveries += stories.outright(profile, Document.objects.filter(report__event=event))
    return deliveries

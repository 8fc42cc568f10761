"""What a reader does to a followed story: start it, and change its examples."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from catalog import rows
from catalog.corpus import blobs, changelog
from catalog.corpus.models import Corpus, Document
from catalog.search.finding import Finder
from catalog.search.index import Index
from catalog.topics.models import Event, Topic
from portal.profiles import stories
from portal.profiles.criteria import Criteria
from portal.profiles.deliveries import BACKFILL, Refused, deliver_remaining, read
from portal.profiles.models import MOST_EXAMPLES, Profile, Reason, Story

Subject = Document | Event | Topic

SAMPLE = 2000  # the newest documents, which show what is usual when following starts in a corpus
LEADS = 4  # an event's or a topic's first reports, whose like is looked for in the past


def follow(user: Any, subject: Subject, profile: Profile | None = None) -> Profile:
    """Have that profile follow it. Without one: the reader's profile for it, made if need be."""
    corpus, is_document = subject.corpus, isinstance(subject, Document)
    others = Story.objects.filter(profile__corpus=corpus)
    story = Story() if is_document else Story(**{type(subject).__name__.lower(): subject})
    statistics = None if others.exists() else _statistics(corpus)
    with transaction.atomic():
        changelog.lock(corpus)  # a batch now either sees this story or is in the past
        own = others.filter(profile__user=user).order_by("pk").defer("tracker")
        if isinstance(subject, Document):
            same = own.filter(copies_of(subject, "examples__")).first()
        else:
            subject = stories.followed(story) or subject
            same = next((one for one in own if stories.followed(one) == subject), None)
        if same and not profile:
            story = same
        else:
            if statistics and not others.exists():
                blobs.write(corpus, stories.BACKGROUND, statistics)
            story.profile = profile or corpus.profiles.create(user=user, name=name_of(subject))
            story.save()
            story.examples.set([subject] if isinstance(subject, Document) else [])
    if profile or not story.profile.matches.exists():
        fill(story)
    return story.profile


def add_example(story: Story, document: Document) -> None:
    with changing(story):
        if not story.examples.filter(copies_of(document)).exists():
            if story.examples.count() >= MOST_EXAMPLES:
                raise Refused(_("A story can have four examples. Take one away first."))
            story.examples.add(document)
        story.profile.votes.filter(copies_of(document, "document__")).delete()
    fill(story)


def remove_example(story: Story, document: Document) -> None:
    """What only that example had brought leaves the inbox, unless it has a vote."""
    with changing(story):
        story.examples.remove(document)
        if not (story.event_id or story.topic_id or story.examples.exists()):
            raise Refused(_("A story needs an example. Add another first, or delete the profile."))
        story.profile.matches.update(is_learned=False)
    others = story.profile.matches.filter(score__isnull=False).order_by("-pk")[:SAMPLE]
    fill(story, [document.pk, *others.values_list("document", flat=True)])


@contextmanager
def changing(story: Story) -> Iterator[None]:
    """A batch under way is computed again, with a tracker made from the changed rows."""
    with transaction.atomic():
        changelog.lock(story.profile.corpus)
        yield
        Story.objects.filter(pk=story.pk).update(tracker=b"", revision=F("revision") + 1)


def copies_of(document: Document, path: str = "") -> Q:
    original = document.original_id
    return Q((f"{path}pk", original)) | Q((f"{path}duplicate_of", original))


def name_of(subject: Subject) -> str:
    if not isinstance(subject, Document) and not subject.title:
        subject = stories.reports(subject).order_by("day", "pk").first() or subject
    words = subject.title or getattr(subject, "text", "")[:200] or str(subject)
    return Truncator(" ".join(words.split())).chars(100)[:100]


def _statistics(corpus: Corpus) -> bytes:
    from engine.filtering.background import Background

    analysed = corpus.documents.filter(analysis__isnull=False, sequence__isnull=False)
    newest, background = analysed.order_by("-sequence"), Background()
    sample = read(newest.values_list("pk", flat=True)[:SAMPLE]).values()
    background.learn([one.tokens for one in sample], [one.day for one in sample])
    background.count(list(newest.values_list("day", flat=True)[SAMPLE:]))
    return background.dump()


def fill(story: Story, doubtful: Sequence[int] = ()) -> None:
    """Deliver what the corpus already holds: the tracker judges what search finds similar.

    The `doubtful` documents are judged again, and may leave the inbox.
    """
    profile, corpus = story.profile, story.profile.corpus
    finder = Finder(corpus, Index(corpus).reader(wait=True))
    reports = stories.reports(stories.followed(story)).filter(duplicate_of=None)
    leads = [*story.examples.all(), *reports.order_by("day", "pk")[:LEADS]]
    candidates = {
        pk for lead in leads if hasattr(lead, "analysis") for pk in finder.similar(lead, BACKFILL)
    }
    documents = sorted(read([*candidates, *doubtful]).values(), key=lambda d: (d.day, d.id))
    background = stories.background_of(corpus)
    trackers = {profile.pk: stories.build(story, background, {})}
    vectors = stories.vectors(documents, background)
    found, _after = stories.judge(trackers, documents, vectors, background)
    examples = stories.outright(profile.pk, story.examples.all())
    due = examples + stories.outright(profile.pk, reports.order_by("-day")[:BACKFILL]) + found
    due = stories.outright(profile.pk, stories.translations(profile.pk)) + due
    due = Criteria(profile, finder).admitted(due)
    with changing(story):
        if not Story.objects.filter(pk=story.pk).exists():
            return
        lapsed = set(doubtful) - {one.document for one in due}
        unvoted = profile.matches.unvoted().filter(reason=Reason.STORY)
        unvoted.filter(document__in=rows.among(lapsed)).delete()
        firm = rows.among(one.original for one in due if not one.is_loose)
        unvoted.filter(is_loose=True, original__in=firm).delete()  # to come again as firm ones
        deliver_remaining(due)
        profile.matches.filter(original__in=[one.original for one in examples]).update(is_read=True)


def subjects_of(story: Story) -> list[Subject]:
    """Its event or topic if it has one, and then its examples."""
    return [*filter(None, [stories.followed(story)]), *story.examples.order_by("pk")]

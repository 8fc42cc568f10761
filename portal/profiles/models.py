from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from catalog.corpus.models import Corpus, Document
from catalog.topics.models import Event, Topic

MOST_EXAMPLES = 4  # of a story
# TDT prices a miss so highly that on a newswire most of a tracker's matches under this score are
# false alarms.
LOOSE = 4.0
UNREAD = Q(is_read=False)


class Profiles(models.QuerySet["Profile"]):
    def visible_to(self, user: Any) -> "Profiles":
        """Whether the user may still read the corpus is for `catalog.corpus.access` to say."""
        shared = Profile.shared_with.through.objects.filter(user__in=[user.pk])
        return self.filter(Q(user__in=[user.pk]) | Q(pk__in=shared.values("profile")))

    def named_categories(self) -> list[set[int]]:
        """Of each profile: its subjects, and those in its queries."""
        found = self.values_list("subjects", "categories")
        return [set(subjects).union(*named.values()) for subjects, named in found]


class Profile(models.Model):
    """A reader's standing interest. Only its owner changes it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="profiles")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="profiles")
    name = models.CharField(_("name"), max_length=100)
    shared_with = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+", blank=True)
    is_paused = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=0)  # counts the changes to what it asks for

    # What it asks for, beside its story if it has one.
    description = models.TextField(_("description"), blank=True, max_length=5000)
    query = models.TextField(_("query"), blank=True)
    examples = models.JSONField(default=list, blank=True)  # ids of documents
    subjects = models.JSONField(default=list, blank=True)  # ids of categories
    # What always holds.
    sources = models.JSONField(default=list, blank=True)
    languages = models.JSONField(default=list, blank=True)
    exclusions = models.TextField(blank=True, max_length=5000)
    # The ids behind the category names in its queries, so that renaming one changes nothing.
    categories = models.JSONField(default=dict)

    options = models.JSONField(default=dict)  # of `engine.filtering.settings.Settings`
    pinned = models.JSONField(default=dict)  # {term: the word as written}
    struck = models.JSONField(default=dict)

    objects = Profiles.as_manager()

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def followed(self) -> "Story | None":
        return getattr(self, "story", None)


class Learned(models.Model):
    """What the learner has made of a profile. It can always be made again from the rows."""

    profile = models.OneToOneField(Profile, models.CASCADE, primary_key=True)
    stamp = models.UUIDField()  # changes with the weights
    backdrop = models.PositiveIntegerField()  # the size of the sample that it was learned against
    version = models.CharField(max_length=20)  # of the analysis that it was learned from
    weights = models.BinaryField()
    model = models.TextField(default="")  # of meaning, if that was on
    gist = models.BinaryField(default=b"")  # the weights of that model's vectors
    is_filled = models.BooleanField(default=True)  # the inbox has followed the last change of model

    def __str__(self) -> str:
        return str(self.profile)


class Story(models.Model):
    """What a profile follows: an event or a topic, example documents, or both."""

    profile = models.OneToOneField(Profile, models.CASCADE, primary_key=True, related_name="story")
    # As the reader chose them, so that undoing a merge leads back here.
    event = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="+")
    topic = models.ForeignKey(Topic, models.SET_NULL, null=True, related_name="+")
    examples = models.ManyToManyField(Document, related_name="+")
    # Only the pipeline fills it. A reader's change empties it, and it is made again from the rows.
    tracker = models.BinaryField(default=b"")
    revision = models.PositiveIntegerField(default=0)  # counts the reader's changes

    def __str__(self) -> str:
        return str(self.profile)


class Reason(models.TextChoices):
    ASKED = "asked"  # by the query or a category
    STORY = "story"
    LEARNED = "learned"
    MEANING = "meaning"  # learned, and in a language that the profile's words do not reach
    CHOSEN = "chosen"  # the reader found it elsewhere


class Matches(models.QuerySet["Match"]):
    def of(self, user: Any, corpus: Corpus) -> "Matches":
        return self.filter(profile__in=corpus.profiles.filter(user__in=[user.pk]).values("pk"))

    def with_vote(self, **conditions: Any) -> Exists:
        votes = Vote.objects.filter(profile=OuterRef("profile"), document=OuterRef("document"))
        return Exists(votes.filter(**conditions))

    def unvoted(self) -> "Matches":
        return self.exclude(self.with_vote())

    def listed(self) -> "Matches":
        return self.exclude(self.with_vote(is_relevant=False))

    def firm(self) -> "Matches":
        """Those that are worth telling the reader of."""
        return self.listed().filter(is_loose=False)

    def unread(self) -> "Matches":
        return self.filter(UNREAD, is_loose__in=[False])  # SQLite seeks by IN, and not by NOT


class Match(models.Model):
    """A document that a profile delivered. It and its copies are delivered once."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="matches", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="matches")
    original = models.BigIntegerField()
    day = models.FloatField()  # the document's, so that an inbox is sorted without a join
    reason = models.CharField(max_length=10, choices=Reason, default=Reason.ASKED)
    is_read = models.BooleanField(db_default=False)
    is_loose = models.BooleanField(db_default=False)  # listed last, never unread, never an alert
    rank = models.FloatField(db_default=0)  # the learner's score
    score = models.FloatField(null=True)  # a tracker's log odds; null where no judgement was needed
    is_learned = models.BooleanField(db_default=False)  # the tracker adapted to it

    objects = Matches.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["profile", "original"], name="one_match")]
        indexes = [
            models.Index(fields=["profile", "day"]),
            models.Index(
                fields=["profile", "is_loose", "rank", "day"], name="unread", condition=UNREAD
            ),
        ]

    def __str__(self) -> str:
        return f"{self.profile}: {self.document}"


class Vote(models.Model):
    """The reader's verdict on a document. Without one, nothing is assumed."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="votes", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="votes")
    is_relevant = models.BooleanField(null=True)  # null: unsure, which teaches nothing
    is_sample = models.BooleanField(default=False)  # on a near miss that was drawn at random

    class Meta:
        constraints = [models.UniqueConstraint(fields=["profile", "document"], name="one_vote")]

    def __str__(self) -> str:
        return f"{self.profile}: {self.document}"


class Saved(models.Model):
    """A document that a reader keeps, whatever becomes of their profiles."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    document = models.ForeignKey(Document, models.CASCADE, related_name="saves")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "document"], name="saved_once")]

    def __str__(self) -> str:
        return str(self.document)

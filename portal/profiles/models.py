from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from catalog.corpus.models import Corpus, Document
from catalog.topics.models import Event, Topic

MOST_EXAMPLES = 4
# TDT prices a miss so highly that on a newswire most matches under this score are false alarms.
# They are listed after the others, and never count as unread.
LOOSE = 4.0


class Profile(models.Model):
    """A reader's standing interest. Only its owner sees it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="profiles")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="profiles")
    name = models.CharField(_("name"), max_length=100)
    query = models.TextField(_("query"))  # empty in one that follows a story
    # The ids behind the query's category names, so that renaming or moving one changes nothing.
    categories = models.JSONField(default=dict)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name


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


class Match(models.Model):
    """A document that a profile delivered. It and its copies are delivered once."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="matches", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="matches")
    original = models.BigIntegerField()
    day = models.FloatField()  # the document's, so that an inbox is sorted without a join
    is_read = models.BooleanField(default=False)
    score = models.FloatField(null=True)  # a tracker's log odds; null where no judgement was needed
    is_learned = models.BooleanField(db_default=False)  # the tracker adapted to it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["profile", "original"], name="one_match")]
        indexes = [models.Index(fields=["profile", "day"])]

    def __str__(self) -> str:
        return f"{self.profile}: {self.document}"


class Vote(models.Model):
    """The reader's verdict on a document. Without one, nothing is assumed."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="votes", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="votes")
    is_relevant = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["profile", "document"], name="one_vote")]

    def __str__(self) -> str:
        return f"{self.profile}: {self.document}"

from django.db import models

from catalog.corpus.models import Corpus, Document

DECIDED = models.Q(is_edited=True) | models.Q(title__gt="")  # what an editor has had a say in
LARGE = models.Q(size__gte=10)


def _indexes(name: str) -> list[models.Index]:
    """Partial, so that they cost nothing as new rows arrive."""
    is_merged = models.Q(merged_into__isnull=False)
    return [
        models.Index(fields=["merged_into"], name=f"merged_{name}", condition=is_merged),
        models.Index(fields=["corpus"], name=f"decided_{name}", condition=DECIDED),
    ]


class Grouping(models.Model):
    """An event or a topic. Its id is permanent: once merged or emptied, its row points onward."""

    title = models.CharField(max_length=200, blank=True, db_default="")  # an editor's
    is_edited = models.BooleanField(db_default=False)  # an editor has settled what belongs to it
    merged_into = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="merged", db_index=False
    )

    class Meta:
        abstract = True


class Topic(Grouping):
    """A seminal event and those that follow from it. Its centroid is the sum of theirs."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="topics")

    class Meta:
        indexes = _indexes("topics")

    def __str__(self) -> str:
        return f"topic {self.pk}"


class Event(Grouping):
    """One happening. Its day, size and centroid are the detector's, and leave copies out."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="events")
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="events")
    day = models.FloatField(default=0)  # the mean of its documents' days
    size = models.PositiveIntegerField(default=1)
    centroid = models.BinaryField(default=b"")
    # How far the corpus had come when it last grew: in an undated stream, the only sign of age.
    sequence = models.BigIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["corpus", "day", "sequence"]),
            models.Index(fields=["corpus", "size"], name="large_events", condition=LARGE),
            *_indexes("events"),
        ]

    def __str__(self) -> str:
        return f"event {self.pk}"


class Report(models.Model):
    """A document's place in an event."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="report"
    )
    event = models.ForeignKey(Event, models.CASCADE, related_name="reports")
    novelty = models.FloatField()  # 0 to 1, judged against earlier documents and never revised
    # The earlier event that was most like it when it arrived, other than the one that it joined.
    nearest = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="+", db_index=False)
    is_pinned = models.BooleanField(db_default=False)  # an editor put it there

    class Meta:
        indexes = [
            models.Index(
                fields=["nearest"], name="nearest", condition=models.Q(nearest__isnull=False)
            )
        ]

    def __str__(self) -> str:
        return f"document {self.pk} in event {self.event_id}"


class Mention(models.Model):
    """A further event that a document joined, where the detector allows several."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="mentions")
    event = models.ForeignKey(Event, models.CASCADE, related_name="mentions")

    def __str__(self) -> str:
        return f"document {self.document_id} also in event {self.event_id}"

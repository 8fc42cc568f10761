"""What the pipeline keeps: tokens, how far it has come, and the change log."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from catalog.corpus.models.corpora import Corpus
from catalog.corpus.models.documents import Document


class Analysis(models.Model):
    """A document's tokens. Everything that reads words reads these."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    version = models.CharField(max_length=20)
    language = models.CharField(max_length=8)
    words = models.TextField()
    terms = models.TextField()

    def __str__(self) -> str:
        return self.words[:80]


class SetAside(models.Model):
    """A document that the analyser fails on. It is passed over until one of the two changes."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="set_aside")
    document = models.OneToOneField(Document, models.CASCADE, related_name="set_aside")
    version = models.CharField(max_length=20)
    cause = models.TextField()

    def __str__(self) -> str:
        said = _("The document %(id)s was set aside, as its text cannot be analysed: %(cause)s.")
        return said % {"id": self.document.key, "cause": _(self.cause)}


class Cursor(models.Model):
    """How far the pipeline has come in a corpus, in sequence numbers."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True)
    admitted = models.BigIntegerField(default=0)
    processed = models.BigIntegerField(default=0)
    # When the model or the analyser changes, the documents from `stale` down are gone over again.
    edition = models.BigIntegerField(default=0)  # counts changes to the tree and its rules
    setup = models.CharField(max_length=100, blank=True)
    stale = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.processed} of {self.admitted}"

    @property
    def backlog(self) -> int:
        return self.admitted - self.processed + self.stale


class Change(models.Model):
    """An entry of the change log: these documents are new, different or gone."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="changes", db_index=False)
    number = models.BigIntegerField()
    documents = models.JSONField()
    affects_training = models.BooleanField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "number"], name="change_order")]
        indexes = [
            models.Index(
                fields=["corpus", "number"],
                name="training_changes",
                condition=models.Q(affects_training=True),
            )
        ]

    def __str__(self) -> str:
        return f"change {self.number}"

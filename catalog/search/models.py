from django.db import models

from catalog.corpus.models import Corpus, Document


class Sketch(models.Model):
    """The fingerprint of a document that is no copy, by which its copies are known."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="sketches", db_index=False)
    day = models.FloatField()
    sequence = models.BigIntegerField()
    value = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["corpus", "day", "sequence"])]

    def __str__(self) -> str:
        return f"sketch of document {self.pk}"

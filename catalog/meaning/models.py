from django.db import models

from catalog.corpus.models import Corpus, Document


class Space(models.Model):
    """The vectors that one model gives a corpus's documents."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="space")
    model = models.TextField()
    is_on = models.BooleanField(default=True)  # switching off keeps the vectors
    is_whole = models.BooleanField(default=False)  # no document is waiting for its vector

    def __str__(self) -> str:
        return self.model


class Embedding(models.Model):
    """Rows are added in the order of their ids and never changed, so an index can follow them."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="embeddings", db_index=False)
    document = models.OneToOneField(Document, models.CASCADE, related_name="embedding")
    language = models.CharField(max_length=8)
    digest = models.BigIntegerField()  # of the text that the model read
    vector = models.BinaryField()  # a byte for each dimension

    class Meta:
        indexes = [models.Index(fields=["space", "id"])]

    def __str__(self) -> str:
        return f"vector of document {self.document_id}"

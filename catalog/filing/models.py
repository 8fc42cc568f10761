from django.db import models

from catalog.corpus.models import Corpus, Document


class Model(models.Model):
    """One trained, immutable version of a classifier. The newest is the published one."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="trained_models")
    method = models.CharField(max_length=40)
    examples = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.method} model {self.pk}"

    @property
    def blob(self) -> str:
        return f"model/{self.pk}"


class Doubt(models.Model):
    """How much a label on this document would teach. The review queue starts with the highest."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="doubts", db_index=False)
    value = models.FloatField()

    class Meta:
        indexes = [models.Index(fields=["corpus", "value"])]

    def __str__(self) -> str:
        return f"{self.value:.2f}"


def published(corpus: Corpus) -> Model | None:
    return corpus.trained_models.order_by("pk").last()

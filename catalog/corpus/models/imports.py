"""What an import keeps besides documents: its refusals, what it overwrote, and the files."""

from django.db import models

from catalog.corpus.models.corpora import Corpus
from catalog.corpus.models.documents import Document, Import


class Refusal(models.Model):
    """A row or a file that an import left out."""

    origin = models.ForeignKey(Import, models.CASCADE, related_name="refusals")
    file = models.TextField()
    place = models.TextField(blank=True)
    cause = models.TextField()

    def __str__(self) -> str:
        return self.cause


class Revision(models.Model):
    """What an import overwrote in a document."""

    origin = models.ForeignKey(Import, models.CASCADE, related_name="revisions")
    document = models.ForeignKey(Document, models.CASCADE, related_name="revisions")
    former = models.JSONField()  # the values that it changed
    left = models.JSONField()  # digests of what it left, which tell of later changes

    def __str__(self) -> str:
        return ", ".join(self.former)


class Original(models.Model):
    """The file that a document was read from."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="originals", db_index=False)
    # Null between the writing of its bytes and the storing of its document.
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="originals")
    origin = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="originals")
    name = models.CharField(max_length=255)
    path = models.TextField()  # with the folders that it last came in
    seen = models.BigIntegerField(default=0)  # the import that it last came in
    digest = models.CharField(max_length=64)
    size = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["corpus", "name", "seen"], name="namesakes")]

    def __str__(self) -> str:
        return self.name


class Piece(models.Model):
    """Some bytes of an original."""

    original = models.ForeignKey(Original, models.CASCADE, related_name="pieces")
    position = models.PositiveIntegerField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.original}, piece {self.position}"

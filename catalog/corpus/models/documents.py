"""Documents, and what they arrived in."""

from django.db import models

from catalog.corpus.models.corpora import Corpus


class Import(models.Model):
    """One arrival: a file, a bundle of files, or rows from a feed or the API."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="imports")
    name = models.TextField()
    last_sequence = models.BigIntegerField(null=True)  # once its documents are numbered
    is_bundle = models.BooleanField(default=False)
    is_draft = models.BooleanField(default=False)  # its file is here, and no job reads it yet
    is_undone = models.BooleanField(default=False)
    categories = models.JSONField(default=list)  # the ids of those that it created
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["corpus", "last_sequence"])]

    def __str__(self) -> str:
        return self.name


class Bulletin(models.Model):
    """A text that was imported as the stories in it, each a document of its own."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="bulletins", db_index=False)
    key = models.CharField(max_length=500)
    title = models.TextField(blank=True)
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "key"], name="one_bulletin_for_a_key")
        ]

    def __str__(self) -> str:
        return self.title or self.key


class Document(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="documents", db_index=False)
    origin = models.ForeignKey(Import, models.RESTRICT, related_name="documents")
    key = models.CharField(max_length=500)  # the imported id, or what stands for one
    key_is_number = models.BooleanField(default=False)
    bulletin = models.ForeignKey(
        Bulletin, models.SET_NULL, null=True, related_name="stories", db_index=False
    )

    # Null until its import is stored whole, and again after an edit.
    sequence = models.BigIntegerField(null=True)
    # Days since 1970, for nearness in time: its date, or that of the documents it came with.
    day = models.FloatField(default=0)
    duplicate_of = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="copies", db_index=False
    )
    is_complete = models.BooleanField(default=False)
    # Digest of the labels last imported, so that repeating an import spares editors' corrections.
    imported_labels = models.CharField(max_length=16, blank=True)

    published = models.DateTimeField(null=True)
    declared_language = models.CharField(max_length=8, blank=True)
    source = models.TextField(blank=True)
    url = models.TextField(blank=True)
    metadata = models.JSONField(default=dict)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "key"], name="one_document_for_a_key")
        ]
        indexes = [
            models.Index(fields=["corpus", "sequence"]),
            models.Index(fields=["corpus", "id"], name="documents_by_id"),
            models.Index(
                fields=["bulletin"], name="stories", condition=models.Q(bulletin__isnull=False)
            ),
            models.Index(
                fields=["duplicate_of"],
                name="copies",
                condition=models.Q(duplicate_of__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.title or self.key

    @property
    def original_id(self) -> int:
        return self.duplicate_of_id or self.pk


class Tombstone(models.Model):
    """The id of a deleted document, so that no feed brings it back."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="tombstones", db_index=False)
    key = models.CharField(max_length=500)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "key"], name="one_tombstone")]

    def __str__(self) -> str:
        return self.key

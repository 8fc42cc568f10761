import re
import uuid
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from engine.text.lexicon import Lexicon


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(_("Give a time zone such as UTC or Asia/Seoul."))


def _entries(text: str, separators: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(f"[{separators}]", text))))


class Corpus(models.Model):  # type: ignore[django-manager-missing]  # treebeard has no types
    class Kind(models.TextChoices):
        STREAM = "stream", _("News stream, grouped into events")
        COLLECTION = "collection", _("Collection, without events")

    class Labelling(models.TextChoices):
        AUTO = "auto", _("As the complete documents have it")
        SINGLE = "single", _("One")
        MULTI = "multi", _("Any number")

    class Breadth(models.IntegerChoices):
        NARROWEST = -2, _("Much narrower")
        NARROW = -1, _("Narrower")
        USUAL = 0, _("As usual")
        BROAD = 1, _("Broader")
        BROADEST = 2, _("Much broader")

    class Detector(models.TextChoices):
        ADAPTIVE = "adaptive", _("Adaptive")
        TEXTBOOK = "textbook", _("Textbook single pass: join the best event")
        TEXTBOOK_ALL = (
            "textbook-all",
            _("Textbook single pass: join every event above the threshold"),
        )

    name = models.SlugField(
        _("name"),
        unique=True,
        allow_unicode=True,
        help_text=_("Letters, digits and hyphens. It appears in addresses and commands."),
    )
    description = models.CharField(_("description"), max_length=300, blank=True)
    kind = models.CharField(_("kind"), max_length=20, choices=Kind, default=Kind.STREAM)
    labelling = models.CharField(
        _("categories for a document"), max_length=20, choices=Labelling, default=Labelling.AUTO
    )
    breadth = models.SmallIntegerField(
        _("breadth of events and topics"), choices=Breadth, default=Breadth.USUAL
    )
    detector = models.CharField(
        _("detector"), max_length=20, choices=Detector, default=Detector.ADAPTIVE
    )
    threshold = models.FloatField(
        _("textbook threshold"),
        default=0.2,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text=_("The cosine above which the textbook detector joins an event."),
    )
    is_public = models.BooleanField(_("open for reading without login"), default=False)
    time_zone = models.CharField(
        _("time zone"),
        max_length=60,
        default="UTC",
        validators=[validate_time_zone],
        help_text=_("Pages show times in it, and imported dates without a zone are in it."),
    )
    retention = models.PositiveIntegerField(
        _("days to keep documents"),
        default=0,
        validators=[MaxValueValidator(36_500)],
        help_text=_(
            "That long after they arrive, documents are deleted for good, unless someone has "
            "labelled, saved or voted on them. 0 keeps all."
        ),
    )
    synonyms = models.TextField(
        _("synonyms"), blank=True, help_text=_("One group to a line, with commas: UK, Britain")
    )
    stop_words = models.TextField(
        _("stop words"),
        blank=True,
        help_text=_("One to a line. They can be searched for, but decide no category or event."),
    )
    names = models.TextField(
        _("names to keep whole"),
        blank=True,
        help_text=_("One to a line. They are never split or shortened."),
    )
    uuid = models.UUIDField(default=uuid.uuid4, editable=False)  # names its caches on disk

    class Meta:
        ordering = ["name"]
        verbose_name, verbose_name_plural = _("corpus"), _("corpora")

    def __str__(self) -> str:
        return self.name

    @property
    def is_stream(self) -> bool:
        return self.kind == self.Kind.STREAM

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def lexicon(self) -> Lexicon:
        return Lexicon(
            stop_words=_entries(self.stop_words, "\n,，、"),
            synonyms=tuple(_entries(line, ",，、") for line in _entries(self.synonyms, "\n")),
            names=_entries(self.names, "\n"),
        )


class Role(models.IntegerChoices):
    READER = 1, _("Reader")
    EDITOR = 2, _("Editor")
    ADMINISTRATOR = 3, _("Administrator")


class Membership(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, verbose_name=_("user"))
    role = models.PositiveSmallIntegerField(_("role"), choices=Role, default=Role.READER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "user"], name="one_role_each")]
        verbose_name, verbose_name_plural = _("member"), _("members")

    def __str__(self) -> str:
        return str(self.user)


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


class Tombstone(models.Model):
    """The id of a deleted document, so that no feed brings it back."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="tombstones", db_index=False)
    key = models.CharField(max_length=500)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "key"], name="one_tombstone")]

    def __str__(self) -> str:
        return self.key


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
        return said % {"id": self.document.key, "cause": self.cause}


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


class Chunk(models.Model):
    """A piece of a large value: an uploaded file, a model, word statistics."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="chunks", db_index=False)
    name = models.CharField(max_length=100)
    position = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "name", "position"], name="chunk_order")
        ]

    def __str__(self) -> str:
        return f"{self.name}, chunk {self.position}"

"""Corpora, their members, and their large values."""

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

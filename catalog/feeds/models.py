from datetime import timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from catalog.corpus.models import Corpus, validate_time_zone

SILENCE = timedelta(days=14)  # a weekly that has missed one issue is not silent yet
LONGEST_NAME = 300  # characters, as for a document's source
LONGEST_ADDRESS = 2000


class Health(models.TextChoices):
    """The most urgent first."""

    FAILING = "failing", _("Failing")
    SILENT = "silent", _("Silent")
    NEW = "new", _("Not polled yet")
    WORKING = "working", _("Working")
    PAUSED = "paused", _("Paused")


def validate_address(address: str) -> None:
    from catalog import outbound

    try:
        outbound.parse(address)
    except outbound.OutboundError as error:
        raise ValidationError(str(error)) from None


class Feed(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="feeds", db_index=False)
    # Digest of its first address. Its documents' ids derive from it, so they outlast a move.
    key = models.CharField(max_length=32)
    address = models.CharField(
        _("address"),
        max_length=LONGEST_ADDRESS,
        validators=[validate_address],
        help_text=_("Of a feed, or of a site that names its feed."),
    )
    title = models.CharField(
        _("name"), max_length=LONGEST_NAME, blank=True, help_text=_("If empty, the feed's own.")
    )
    source = models.CharField(
        _("source"),
        max_length=LONGEST_NAME,
        blank=True,
        help_text=_("Shown with its documents. If empty, the name."),
    )
    folder = models.CharField(_("folder"), max_length=LONGEST_NAME, blank=True)
    time_zone = models.CharField(
        _("time zone"),
        max_length=60,
        blank=True,
        validators=[validate_time_zone],
        help_text=_("For dates that name none, such as Asia/Seoul. If empty, the corpus's."),
    )
    minutes = models.PositiveIntegerField(
        _("minutes between polls"),
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(10_080)],
    )
    full_text = models.BooleanField(_("fetch each article's full text"), default=False)
    categories = models.BooleanField(_("take the feed's categories as labels"), default=False)
    is_paused = models.BooleanField(default=False)

    created = models.DateTimeField(auto_now_add=True)
    due = models.DateTimeField(default=timezone.now, db_index=True)
    polled = models.DateTimeField(null=True)
    succeeded = models.DateTimeField(null=True)
    latest = models.DateTimeField(null=True)  # its newest item's date, or else arrival
    failures = models.PositiveIntegerField(default=0)  # in a row
    problem = models.TextField(blank=True)  # of the last poll
    remark = models.TextField(blank=True)  # on the last items, such as a page that was not found
    # Of those two: the language of whoever last added or changed the feed.
    editors_language = models.CharField(max_length=10, db_default="en")
    validators = models.JSONField(default=dict)  # the headers of a conditional request
    rest = models.DurationField(default=timedelta)  # between polls, as the feed itself asks

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "key"], name="one_feed_for_a_key")]

    def __str__(self) -> str:
        """Never the address, which may hold a password."""
        return self.title or self.host

    @cached_property
    def host(self) -> str:
        from catalog import outbound

        return outbound.host_of(self.address)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone) if self.time_zone else self.corpus.zone

    @property
    def health(self) -> Health:
        if self.is_paused:
            return Health.PAUSED
        if self.failures:
            return Health.FAILING
        if not self.succeeded:
            return Health.NEW
        is_silent = not self.latest or self.latest < timezone.now() - SILENCE
        return Health.SILENT if is_silent else Health.WORKING


class Item(models.Model):
    """What a feed last said of one document, so that only news and changes are stored."""

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="items", db_index=False)
    key = models.CharField(max_length=32)
    fingerprint = models.CharField(max_length=32)
    has_full_text = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["feed", "key"], name="one_item_for_a_key")]
        indexes = [models.Index(fields=["feed", "fingerprint"])]

    def __str__(self) -> str:
        return self.key

import base64
import calendar
import secrets
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.dates import WEEKDAYS
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from catalog.corpus.access import has_role
from catalog.corpus.models import Document, Role
from portal.accounts.addresses import address_at
from portal.accounts.preferences import clock, speaking
from portal.profiles.models import Profile

SECRET_PREFIX = "whsec_"  # as Standard Webhooks writes a secret


def new_token() -> str:
    return secrets.token_urlsafe(24)


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def present_language() -> str:
    return get_language() or ""


class Kind(models.TextChoices):
    FEED = "feed"
    MAIL = "mail"
    WEBHOOK = "webhook"


class Cadence(models.TextChoices):
    AT_ONCE = "at once", _("At once")
    DAILY = "daily", _("Daily")
    WEEKLY = "weekly", _("Weekly")


class Channel(models.Model):
    """One way in which one reader hears of a profile's matches."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="channels", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="channels")
    kind = models.CharField(max_length=10, choices=Kind)
    site = models.TextField()  # the address of the portal, as the reader reached it
    # The one in which they set it up, for readers who leave the choice to their browser.
    language = models.CharField(max_length=10, default=present_language)
    # Opens a feed, or ends a mail subscription.
    token = models.CharField(max_length=50, unique=True, default=new_token)

    cadence = models.CharField(
        _("how often"), max_length=10, choices=Cadence, default=Cadence.AT_ONCE
    )
    hour = models.PositiveSmallIntegerField(
        _("hour"), choices=[(hour, f"{hour:02}:00") for hour in range(24)], default=8
    )
    weekday = models.PositiveSmallIntegerField(_("day"), choices=WEEKDAYS, default=calendar.MONDAY)
    url = models.CharField(_("address"), max_length=2000, blank=True)
    secret = models.CharField(max_length=60, default=new_secret)

    due = models.DateTimeField(null=True, db_index=True)  # when its waiting alerts are gathered
    gathered = models.DateTimeField(null=True)
    sent = models.DateTimeField(null=True)
    trouble = models.TextField(blank=True)  # of the last attempt
    troubled = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["profile", "user", "kind"], name="one_channel")
        ]

    def __str__(self) -> str:
        return f"{self.kind} of {self.profile}"

    def is_permitted(self) -> bool:
        """Whether its reader may see the profile's matches at this moment."""
        return (
            self.user.is_active
            and has_role(self.user, self.profile.corpus, Role.READER)
            and Profile.objects.visible_to(self.user).filter(pk=self.profile_id).exists()
        )

    def link(self, route: str, *arguments: object) -> str:
        return address_at(self.site, reverse(route, args=arguments))

    @contextmanager
    def for_its_reader(self) -> Iterator[None]:
        """In their language, and by their clock."""
        with speaking(self.user, self.language), clock(self.profile.corpus, self.user):
            yield


class Alert(models.Model):
    """A document that stands for its event in a channel. It stays, so that no other does."""

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="alerts", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    # The deleted document that set it off, by which feed readers still know it.
    former = models.BigIntegerField(null=True)
    is_waiting = models.BooleanField()  # for a message
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["channel", "document"], name="one_alert")]
        indexes = [
            models.Index(fields=["channel"], name="waiting", condition=models.Q(is_waiting=True))
        ]

    def __str__(self) -> str:
        return f"{self.channel}: {self.document}"


class Message(models.Model):
    """A mail or a webhook call that has yet to arrive. Every attempt sends the same."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="messages")
    content = models.JSONField()
    is_test = models.BooleanField(default=False)
    created = models.DateTimeField()
    due = models.DateTimeField(db_index=True)
    attempts = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"message {self.pk}"

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from catalog.corpus.models import Corpus, Document
from catalog.topics.models import Event

MOST_ITEMS = 200  # each has a field on one form, and Django takes 1,000 fields


class Briefing(models.Model):
    """Only its reader sees it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="briefings")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="briefings")
    title = models.CharField(_("title"), max_length=200)
    introduction = models.TextField(_("introduction"), blank=True)
    created = models.DateTimeField(auto_now_add=True)
    taken_up = models.DateTimeField(default=timezone.now)  # the latest is the current briefing

    class Meta:
        ordering = ["-taken_up", "-pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def chosen(self) -> models.QuerySet["Item"]:
        return self.items.filter(is_removed=False)


class Item(models.Model):
    """An event or a document."""

    briefing = models.ForeignKey(Briefing, models.CASCADE, related_name="items")
    event = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="+")
    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")
    # As they were when it was chosen, for when its documents are gone.
    headline = models.TextField()
    language = models.CharField(max_length=8, blank=True)
    note = models.TextField(blank=True)
    position = models.PositiveIntegerField(default=0)
    is_removed = models.BooleanField(default=False)  # kept with its note and place, for an undo

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.headline

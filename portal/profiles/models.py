from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from catalog.corpus.models import Corpus, Document


class Profile(models.Model):
    """A reader's standing interest. Only its owner sees it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="profiles")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="profiles")
    name = models.CharField(_("name"), max_length=100)
    query = models.TextField(_("query"))
    # The ids behind the query's category names, so that renaming or moving one changes nothing.
    categories = models.JSONField(default=dict)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name


class Match(models.Model):
    """A document that a profile delivered. It and its copies are delivered once."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="matches", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="matches")
    original = models.BigIntegerField()
    day = models.FloatField()  # the document's, so that an inbox is sorted without a join
    is_read = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["profile", "original"], name="one_match")]
        indexes = [models.Index(fields=["profile", "day"])]

    def __str__(self) -> str:
        return f"{self.profile}: {self.document}"

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _
from treebeard.mp_tree import MP_Node

from catalog.corpus.models import Corpus, Document


class Category(MP_Node):
    corpus = models.ForeignKey(
        Corpus, models.CASCADE, related_name="categories", verbose_name=_("corpus")
    )
    name = models.CharField(_("name"), max_length=200)
    code = models.CharField(
        _("code"), max_length=50, blank=True, help_text=_("It can stand for the path in a file.")
    )
    description = models.TextField(_("description"), blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("category"), _("categories")

    def __str__(self) -> str:
        return self.name


class Label(models.Model):
    """A person's yes or no. No machine changes it."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="labels", db_index=False)
    category = models.ForeignKey(Category, models.CASCADE, related_name="labels")
    is_yes = models.BooleanField()
    user = models.ForeignKey(  # null when it was imported
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "category"], name="one_label")]

    def __str__(self) -> str:
        return f"{self.category}: {'yes' if self.is_yes else 'no'}"


class Filing(models.Model):
    """A category that the model filed a document in, or only suggests for it."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="filings")
    category = models.ForeignKey(Category, models.CASCADE, related_name="filings")
    confidence = models.FloatField()
    is_filed = models.BooleanField()

    def __str__(self) -> str:
        return f"{self.category}: {self.confidence:.2f}"

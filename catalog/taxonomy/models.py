from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from treebeard.mp_tree import MP_Node

from catalog.corpus.models import Corpus, Document


def base_language(tag: str) -> str:
    return tag.lower().partition("-")[0]


class Category(MP_Node):
    corpus = models.ForeignKey(
        Corpus, models.CASCADE, related_name="categories", verbose_name=_("corpus")
    )
    name = models.CharField(_("name"), max_length=200)
    language = models.CharField(_("language of the name"), max_length=35, blank=True)
    names = models.JSONField(default=dict, blank=True)  # in other languages, by language tag
    code = models.CharField(
        _("code"), max_length=50, blank=True, help_text=_("It can stand for the path in a file.")
    )
    uri = models.CharField(
        _("URI"),
        max_length=500,
        blank=True,
        help_text=_("Its identity in a published vocabulary, by which a new edition finds it."),
    )
    description = models.TextField(_("description"), blank=True)
    synonyms = models.JSONField(default=list, blank=True)
    see_also = models.JSONField(default=list, blank=True)  # ids, for `Tree.current`
    is_retired = models.BooleanField(_("retired"), default=False)
    former_addresses = models.JSONField(default=list, blank=True)  # paths, codes and URIs
    # A merged category stays as a hidden root, so that its id and its addresses lead somewhere.
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name, verbose_name_plural = _("category"), _("categories")

    def __str__(self) -> str:
        """Its name in the interface's language, if it has one."""
        wanted = (get_language() or "").lower()
        names = [(self.language, self.name), *self.names.items()]
        near = [pair for pair in names if base_language(pair[0]) == base_language(wanted)]
        return min(near, key=lambda pair: pair[0].lower() != wanted, default=names[0])[1]

    @property
    def all_names(self) -> list[str]:
        return list(dict.fromkeys([self.name, *self.names.values()]))

    @property
    def wording(self) -> str:
        """Its names, synonyms and description, a line each."""
        lines = [*self.all_names, *self.synonyms, " ".join(self.description.split())]
        return "\n".join(dict.fromkeys(filter(None, lines)))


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

    class Meta:
        indexes = [
            models.Index(
                fields=["category", "confidence"], name="undecided", condition=Q(is_filed=False)
            )
        ]

    def __str__(self) -> str:
        return f"{self.category}: {self.confidence:.2f}"

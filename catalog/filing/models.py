from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from catalog.corpus.models import Corpus, Document
from catalog.taxonomy.models import Category
from engine.classify.methods import METHODS


class Model(models.Model):
    """One trained, immutable version of a classifier. One of a corpus's versions is published."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="trained_models")
    version = models.PositiveIntegerField()
    options = models.JSONField()
    examples = models.PositiveIntegerField()
    documents = models.PositiveBigIntegerField()  # in the corpus at the time
    f1 = models.FloatField(null=True)  # micro-averaged, on examples that it had not seen
    is_automatic = models.BooleanField()
    # If it was held back: its F1 and the published model's, on the examples that they share.
    setback = models.JSONField(null=True)
    is_published = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["corpus"], condition=models.Q(is_published=True), name="one_published_model"
            )
        ]

    def __str__(self) -> str:
        return _("Version %d") % self.version

    @property
    def method_title(self) -> str:
        return str(_(METHODS[self.options["method"]].title))

    def blob(self, part: str) -> str:
        return f"model/{self.pk}/{part}"


class Policy(models.Model):
    """How the machine may use a category. Without one, it files automatically."""

    class Mode(models.TextChoices):
        AUTOMATIC = "automatic", _("Automatic")
        SUGGEST = "suggest", _("Suggest only")
        MANUAL = "manual", _("Manual only")

    category = models.OneToOneField(Category, models.CASCADE, primary_key=True)
    mode = models.CharField(
        _("mode"),
        max_length=20,
        choices=Mode,
        default=Mode.AUTOMATIC,
        help_text=_("Whether Galpi files here, only suggests it for review, or does neither."),
    )
    include = models.TextField(
        _("include rule"), blank=True, help_text=_("A query. What matches it belongs here.")
    )
    exclude = models.TextField(
        _("exclude rule"),
        blank=True,
        help_text=_("What matches it is kept out, unless a person has labelled it."),
    )
    precision = models.PositiveSmallIntegerField(
        _("precision target"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text=_("Of a hundred automatic filings, how many must be right."),
    )

    def __str__(self) -> str:
        return str(self.category)


class Doubt(models.Model):
    """How much a label on this document would teach. The review queue starts with the highest."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="doubts", db_index=False)
    value = models.FloatField()

    class Meta:
        indexes = [models.Index(fields=["corpus", "value"])]

    def __str__(self) -> str:
        return f"{self.value:.2f}"


def published(corpus: Corpus) -> Model | None:
    return corpus.trained_models.filter(is_published=True).first()

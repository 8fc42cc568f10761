from collections.abc import Collection

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from catalog.corpus.models import Corpus, Role, validate_time_zone


class User(AbstractUser):
    """A superuser administers the site; everyone else has a role in each of their corpora."""

    time_zone = models.CharField(  # empty: that of each corpus
        _("time zone"), max_length=60, blank=True, validators=[validate_time_zone]
    )
    language = models.CharField(  # empty: that of the browser
        _("language"), max_length=10, blank=True, choices=settings.LANGUAGES
    )

    def validate_unique(self, exclude: Collection[str] | None = None) -> None:
        """A login ignores letter case, and lets neither of two namesakes in."""
        super().validate_unique(exclude)
        namesakes = User.objects.filter(username__iexact=self.username).exclude(pk=self.pk)
        unchanged = User.objects.filter(pk=self.pk, username=self.username)
        if "username" not in (exclude or ()) and namesakes.exists() and not unchanged.exists():
            raise ValidationError({"username": self.unique_error_message(User, ("username",))})


class Invitation(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="invitations")
    sender = models.ForeignKey(User, models.CASCADE, related_name="+")
    role = models.PositiveSmallIntegerField(_("Role"), choices=Role, default=Role.READER)
    email = models.EmailField(_("E-mail address"), blank=True)
    digest = models.CharField(max_length=64, unique=True)  # of the secret in its link
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"invitation to {self.corpus}"


class Visit(models.Model):
    """How far a corpus had come when a user last looked at its topics, in document ids."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="visits")
    previous = models.BigIntegerField()  # at the end of the visit before this one
    latest = models.BigIntegerField()
    at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "user"], name="one_visit")]

    def __str__(self) -> str:
        return f"{self.user} in {self.corpus}"


class Attempt(models.Model):
    """A login that has failed of late, or is under way. Its name and address are keyed hashes."""

    name = models.CharField(max_length=64, db_index=True)
    client = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"attempt at {self.at}"


class Token(models.Model):
    """Lets a program act as its user in the API. The secret itself is never stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # of the secret, by which its owner recognises it
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

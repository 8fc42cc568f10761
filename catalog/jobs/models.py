from django.conf import settings
from django.db import models
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _


class State(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


ACTIVE = (State.WAITING, State.RUNNING)


def language_in_use() -> str:
    """To be kept for a worker, which writes its messages after the request is over."""
    return get_language() or settings.LANGUAGE_CODE


class Job(models.Model):
    """The truth about one piece of background work. A Celery message carries only its id."""

    corpus = models.ForeignKey("corpus.Corpus", models.CASCADE, related_name="jobs")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=100)
    subject = models.TextField(blank=True)  # what it works on, such as a file's name
    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=20)
    lane = models.CharField(max_length=20, blank=True, default="")  # lanes run side by side
    language = models.CharField(max_length=10, db_default="en")  # of its messages

    state = models.CharField(max_length=20, choices=State, default=State.WAITING, db_index=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    holder = models.UUIDField(null=True)  # changes with every claim
    lease_until = models.DateTimeField(null=True)
    lapses = models.PositiveIntegerField(default=0)  # leases that ran out since it last saved work
    sent = models.DateTimeField(null=True)
    created = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["corpus", "function", "lane"],
                condition=models.Q(state=State.RUNNING),
                name="one_running_job_of_a_kind",
            )
        ]
        indexes = [models.Index(fields=["corpus", "function", "state"])]

    def __str__(self) -> str:
        return f"{gettext(self.title)} {self.subject}".strip()

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

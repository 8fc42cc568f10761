from django.conf import settings
from django.db import models
from django.utils.translation import get_language

from catalog.corpus.models import Corpus


class Edit(models.Model):
    """An entry of the undo log: what somebody did, and the call that takes it back."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="edits")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    summary = models.TextField()  # in its author's language
    wordings = models.JSONField(default=dict)  # the summary by language; early entries have none
    function = models.CharField(max_length=200)
    arguments = models.JSONField()
    created = models.DateTimeField(auto_now_add=True)
    is_undone = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.wording

    @property
    def wording(self) -> str:
        return self.wordings.get(get_language(), self.summary)

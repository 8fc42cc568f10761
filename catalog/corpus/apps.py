from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext

from catalog import planning
from engine import speech


class CorpusConfig(AppConfig):
    name = "catalog.corpus"

    def ready(self) -> None:
        post_migrate.connect(planning.inform, sender=self)
        speech.translate = gettext

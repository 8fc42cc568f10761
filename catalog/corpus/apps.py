from django.apps import AppConfig
from django.db.models.signals import post_migrate

from catalog import planning


class CorpusConfig(AppConfig):
    name = "catalog.corpus"

    def ready(self) -> None:
        post_migrate.connect(planning.inform, sender=self)

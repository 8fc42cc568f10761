from typing import Any

from django.core.management import CommandParser

from catalog.clusters.making import CLUSTER
from catalog.clusters.models import Clustering
from catalog.clusters.outline import Outline
from engine.cluster.settings import Settings, all_options
from engine.options import add_options
from portal.management.verb import CorpusVerb, check, corpus_named, given_of, run_job
from portal.pipeline import ADVANCE


class Command(CorpusVerb):
    help = "Cluster the corpus, and print its top-level clusters. `export` gives each document's."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_options(parser, all_options())

    def handle(self, *args: Any, corpus: str, **options: Any) -> None:
        target = corpus_named(corpus)
        settings = Settings.of(given_of(all_options(), options))
        check(run_job(ADVANCE.request(target.pk), advance=False))
        if target.documents.filter(duplicate_of=None).count() > settings.most:
            note = f"{settings.method} clusters a sample of {settings.most:,} documents"
            self.stderr.write(f"{note}; the rest go to the nearest cluster.", str)
        job = check(run_job(CLUSTER.request(target.pk, options=settings.options()), advance=False))
        outline = Outline(Clustering.objects.get(pk=job.result["clustering"]))
        for one in outline.children[None]:
            size = outline.sizes[one.position]
            self.emit({"cluster": one.number, "name": str(one), "size": size, "terms": one.terms})
        summary = "{clusters:,} clusters of {documents:,} documents; {outliers:,} are in none."
        self.stderr.write(summary.format(**job.result), str)

"""The data folders that are measured: one corpus, copied at each size. None of this is timed."""

import json
import shutil
from itertools import islice

from django.db import connection

from catalog.corpus.models import Corpus
from portal.accounts.models import User
from portal.profiles import editing
from portal.profiles.models import Profile
from tests.benchmarks.scale.newswire import LABELLED, Newswire

FURTHER = 200_000  # documents beyond the largest size


class Shed:
    """A folder with the newswire and a data folder for each size. What it has is not made again."""

    def __init__(self, galpi, sizes):
        self.galpi, self.sizes, self.data = galpi, sizes, galpi.folder / "data"
        self.newswire = galpi.folder / f"newswire-{sizes[-1]}.jsonl"

    def fill(self):
        if not self.newswire.exists():
            with (draft := self.galpi.folder / "draft").open("w") as file:
                for row in Newswire().rows(self.sizes[-1] + FURTHER):
                    print(json.dumps(row, ensure_ascii=False), file=file)
            draft.rename(self.newswire)
        for before, size in zip([0, *self.sizes], self.sizes, strict=False):
            if not (self.galpi.folder / str(size)).exists():
                self.take(before) if before else self._begin()
                self.galpi.run("import", self.file(before or LABELLED, size))
                connection.close()
                shutil.copytree(self.data, self.galpi.folder / str(size))

    def take(self, size):
        """Make a copy of that size the installation's data."""
        connection.close()
        shutil.rmtree(self.data)
        shutil.copytree(self.galpi.folder / str(size), self.data)

    def file(self, start, end):
        with (
            self.newswire.open("rb") as lines,
            (path := self.galpi.folder / "part.jsonl").open("wb") as file,
        ):
            file.writelines(islice(lines, start, end))
        return path

    def _begin(self):
        """With a model, a profile that asks and one that learns."""
        self.galpi.run("import", self.file(0, LABELLED))
        self.galpi.run("train")
        corpus = Corpus.objects.get()
        user = User.objects.create(username="analyst", is_superuser=True, is_staff=True)
        subject = corpus.documents.filter(labels__category__name="Subject 9")
        examples = subject.filter(analysis__language="en").order_by("pk").values_list("pk")[:5]
        for fields in ({"query": "tanker"}, {"examples": [pk for (pk,) in examples]}):
            editing.save(Profile(corpus=corpus, user=user, name="Mine", **fields))

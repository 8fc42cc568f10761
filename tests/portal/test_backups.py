import json
import subprocess
from datetime import UTC, datetime, timedelta
from uuid import uuid4
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.db import models

from portal.backups import layout
from tests.forked import Forked
from tests.news import FINANCE, about, labelled, overnight

READER = """
from portal.profiles import editing, voting
profile = Profile(corpus=Corpus.objects.get(), user=User.objects.create(), query="dockers")
editing.save(profile)
voting.vote(profile, profile.matches.first().document, "yes")
Feed.objects.create(corpus=profile.corpus, address="https://example.org/rss")
"""


def tables(file):
    """Each row, but for the jobs that any command adds."""
    with ZipFile(file) as archive:
        names = [
            name for name in archive.namelist() if name.startswith("tables/") and "jobs" not in name
        ]
        return {name: list(map(json.loads, archive.read(name).splitlines())) for name in names}


def test_a_backup_from_sqlite_restores_whole_and_work_goes_on(galpi, tmp_path):
    """`galpi` is on PostgreSQL when the tests are."""
    (folder := tmp_path / "first").mkdir()
    first, file = Forked(folder, embedded=True), tmp_path / "galpi.zip"
    first.run("import", first.file(labelled() + overnight()))
    first.run("train")
    first.script(READER)
    assert first.run("backup", file)[0]["documents"] == 28 and file.stat().st_mode & 0o077 == 0

    galpi.run("restore", file)
    galpi.run("backup", again := tmp_path / "again.zip")
    assert tables(again) == tables(file)
    keys = [(one.folder / "data" / "secret-key").read_text() for one in (first, galpi)]
    assert keys[0] == keys[1]
    galpi.run("import", galpi.file([{"id": "new", "text": about(FINANCE, 99)}]))
    assert galpi.run("export")[-1]["filed"] == ["Economy/Finance"]
    assert galpi.run("search", "comet") == first.run("search", "comet")

    assert "--replace" in galpi.attempt("restore", file)[2]
    with ZipFile(file) as archive:
        start = archive.getinfo("tables/corpus.analysis.jsonl").header_offset + 200
    content = file.read_bytes()
    (damaged := tmp_path / "damaged.zip").write_bytes(
        content[:start] + bytes(50) + content[start + 50 :]
    )
    assert "is damaged" in galpi.attempt("restore", damaged, "--replace")[2]
    assert len(galpi.run("export")) == 29
    assert galpi.run("restore", file, "--replace")[0]["documents"] == len(galpi.run("export")) == 28


def test_a_backup_taken_during_an_import_is_of_one_moment(galpi, tmp_path):
    rows = [{"id": at, "text": about(FINANCE, at)} for at in range(9000)]
    galpi.run("corpus", "main", "--kind", "collection")
    importing = galpi.start("import", galpi.file(rows), stdout=subprocess.DEVNULL)
    while importing.poll() is None:
        galpi.run("backup", file := tmp_path / "galpi.zip")
        found = tables(file)
        processed = found["tables/corpus.cursor.jsonl"][0][2]
        assert processed == len(found["tables/corpus.analysis.jsonl"])
    assert importing.returncode == 0


SAMPLES = {
    models.BinaryField: b"\0\xff",
    models.BooleanField: True,
    models.CharField: "갈피",
    models.DateField: datetime(2026, 3, 4, 5, 6, 7, 890, UTC),
    models.DurationField: timedelta(days=1, microseconds=5),
    models.FloatField: 0.1,
    models.ForeignKey: 1,
    models.IntegerField: 2**30,
    models.JSONField: {"a": [1, None]},
    models.TextField: "갈피",
    models.UUIDField: uuid4(),
}
FIELDS = {type(f): f for model in apps.get_models() for f in model._meta.concrete_fields}


@pytest.mark.parametrize("field", FIELDS.values(), ids=str)
def test_every_kind_of_field_comes_back_from_a_backup(db, field):
    value = next(sample for kind, sample in SAMPLES.items() if isinstance(field, kind))
    stored = json.loads(json.dumps(value, default=layout.encode))
    if isinstance(field, models.BinaryField):
        assert layout.decoder(field)(stored) == value
    else:
        assert field.to_python(stored) == field.to_python(value)

import gzip
import tarfile
import zipfile
from io import BytesIO

import pytest

from catalog.corpus.models import Original, Piece
from catalog.intake import limits, loading, originals
from catalog.jobs.running import finish
from portal.changes import documents
from tests.catalog.test_import import counts

RATES = "Rates stay\n\nThe central bank held its rate at 3 per cent and expects prices to ease."
FINAL = "Cup final\n\nThe home side won by two goals after a long night of rain and wind."


def zipped(files):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(file := BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content := content.encode())
            archive.addfile(entry, BytesIO(content))
    return file.getvalue()


def filed(desk):
    return sorted((row["title"], row["categories"]) for row in desk.export().values())


def test_a_file_again_adds_nothing_a_correction_updates_and_a_namesake_is_new(desk):
    corrected = RATES + " A correction."
    assert counts(desk.load(RATES, "note.txt")) == [1, 0, 0, 0]
    assert counts(desk.load(RATES, "note.txt")) == [0, 0, 1, 0]
    assert counts(desk.load(corrected, "note.txt")) == [0, 1, 0, 0]
    assert counts(desk.load(FINAL, "note.txt")) == [1, 0, 0, 0]
    assert counts(desk.load(zipped({"x/note.txt": corrected}), "a.zip")) == [0, 0, 1, 0]
    kept = (originals.current(one) for one in desk.corpus.documents.order_by("pk"))
    assert [b"".join(originals.content(one)).decode() for one in kept] == [corrected, FINAL]
    documents.delete(desk.corpus, desk.corpus.documents.values_list("pk", flat=True))
    assert not Piece.objects.exists()


def test_next_months_report_from_the_same_template_overwrites_nothing(desk):
    desk.load(RATES, "report.txt")
    assert counts(desk.load(RATES.replace("3 per", "4 per"), "report.txt")) == [1, 0, 0, 0]


def test_like_files_of_one_name_in_different_folders_stay_apart(desk):
    files = {"jan/note.txt": RATES, "feb/note.txt": RATES, "mar/note.txt": RATES + " Again."}
    assert counts(desk.load(zipped(files), "a.zip")) == [3, 0, 0, 0]
    assert counts(desk.load(zipped(files), "b.zip")) == [0, 0, 3, 0]
    assert counts(desk.load(zipped({"apr/note.txt": RATES + " More."}), "c.zip")) == [1, 0, 0, 0]


@pytest.mark.parametrize(("pack", "name"), [(zipped, "news.zip"), (tarred, "news.tar.gz")])
def test_an_archive_goes_in_without_its_junk_and_with_folders_as_categories(desk, pack, name):
    files = {"news/Economy/Banks/a.txt": RATES, "news/Sport/b.csv": "title\nCup final\nA,B"}
    files |= dict.fromkeys(["__MACOSX/a.txt", "news/.git/a.txt", "news/Thumbs.db"], "junk")
    job = desk.load(pack(files | {"news/c.png": "x", "news/d.pdf": "x"}), name, folders=True)
    assert counts(job) == [2, 0, 0, 3] and not job.error
    assert filed(desk) == [("Cup final", ["Sport"]), ("Rates stay", ["Economy/Banks"])]
    assert [one[2:] for one in job.result["refusals"]] == [
        [f"{name}/news/Sport/b.csv", "line 3"],
        [f"{name}/news/c.png", ""],
        [f"{name}/news/d.pdf", ""],
    ]


@pytest.mark.parametrize(
    ("path", "encoding"),
    [
        ("경제/금리 동결.txt", "cp949"),
        ("经济/利率报告.txt", "gbk"),
        ("經濟/利率報告.txt", "big5"),
        ("Экономика/ставки.txt", "cp866"),
        ("경제/금리.txt", "utf-8"),
    ],
)
def test_names_in_an_old_zip_are_read_in_their_encoding(desk, path, encoding):
    stand_in = "x" * len(raw := path.encode(encoding))
    desk.load(zipped({stand_in: RATES}).replace(stand_in.encode(), raw), "a.zip", folders=True)
    assert filed(desk) == [("Rates stay", path.split("/")[:1])]
    assert Original.objects.get().path == path


def test_a_damaged_file_in_an_archive_costs_that_file(desk):
    whole = bytearray(zipped({"a.txt": RATES, "b.txt": FINAL}))
    whole[50] ^= 0xFF
    assert counts(desk.load(bytes(whole), "a.zip")) == [1, 0, 0, 1]
    assert "damaged or cut short" in desk.load(bytes(whole[:60]), "a.zip").error


def test_what_is_past_a_limit_is_refused_with_that_limit(desk, monkeypatch):
    nested = zipped({"a.txt": RATES})
    for _ in range(limits.DEEPEST_ARCHIVE):
        nested = zipped({"a.zip": nested})
    assert "nested more than 5 deep" in desk.load(nested, "a.zip").result["refusals"][0][1]
    monkeypatch.setattr(limits, "ALWAYS_ALLOWED", 1000)
    blank = b" " * 3_000_000
    packed = {"a.zip": zipped({"a.txt": blank}), "a.xlsx": zipped({"a.xml": blank})}
    packed |= dict.fromkeys(["a.csv.gz", "a.txt.gz"], gzip.compress(blank))
    for name, content in packed.items():
        assert (
            desk.load(content, name).error == f"{name}: it unpacks to more than 200 times its size."
        )


def test_an_archive_that_is_cut_off_goes_on_where_it_stopped(desk, monkeypatch):
    monkeypatch.setattr(loading, "CHUNK", 3)
    files = {f"{at}/note.txt": RATES for at in range(4)}
    files |= {"t.csv": "title,date\n" + "".join(f"T{at},0{at}/02/2026\n" for at in range(1, 6))}
    files["t.csv"] += "Bad,soon\nLast,25/02/2026\n"
    job, keep = desk.start(zipped(files), "a.zip"), originals.Keeper.attach
    calls = iter([True, False] * 9)

    def attach(keeper):
        if not next(calls):
            raise KeyboardInterrupt
        keep(keeper)

    monkeypatch.setattr(originals.Keeper, "attach", attach)
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            finish(job)
    assert counts(finish(job)) == [10, 0, 0, 1]
    assert (Original.objects.count(), desk.corpus.imports.get().refusals.count()) == (4, 1)
    assert desk.corpus.documents.get(title="T1").published.month == 2

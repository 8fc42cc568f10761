import io
import random
from html import escape

import pytest

from catalog.intake.documents import READERS, tagged
from catalog.intake.errors import BadFile, BadRow
from tests import files
from tests.files import rows

WORDS = (
    "port ships 항구 선박이 港口 гавань суда R&D a<b 3>2 <IBM> <id> </contents> &amp; “so”".split()
)


def invented(chance):
    def words(most):
        return " ".join(chance.choices(WORDS, k=chance.randint(1, most)))

    def text():
        return "\n\n".join(f"{words(40)}." for _ in range(chance.randint(1, 3)))

    return [
        {"id": f"K-{number}", "title": words(6), "text": text()}
        for number in range(chance.randint(1, 12))
    ]


def written(records, chance):
    """The records, each a string, in one of the ways in which people mark them."""
    case, gap = chance.choice([str.lower, str.upper]), chance.choice(["", " ", "\n", "\n\n"])
    is_closed, wrapper = chance.random() < 0.5, chance.choice(["", "doc", "record"])
    tags = chance.choice([("id", "title", "contents"), ("title", "id", "contents")])

    def field(tag, record):
        value = escape(record.get(tag, record["text"]))
        return f"<{case(tag)}>{gap}{value}{gap}" + (f"</{case(tag)}>{gap}" if is_closed else "")

    bodies = ["".join(field(tag, record) for tag in tags) for record in records]
    return [f"<{wrapper}>{gap}{body}</{wrapper}>{gap}" if wrapper else body for body in bodies]


@pytest.mark.parametrize("seed", range(150))
def test_marked_records_come_back_however_they_are_laid_out(seed):
    chance = random.Random(seed)
    records = invented(chance)
    text = "".join(written(records, chance)).replace("\n", chance.choice(["\n", "\r\n"]))
    content = text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
    assert rows(chance.choice(["a.txt", "a.xml", "a", "a.sgml"]), content) == records


@pytest.mark.parametrize("seed", range(50))
def test_a_record_with_bad_bytes_costs_only_itself(seed):
    chance = random.Random(seed)
    records = invented(chance)
    pieces = [piece.encode() for piece in written(records, chance)]
    bad = chance.randrange(len(pieces))
    pieces[bad] = pieces[bad].replace(b"K-", b"K\xff")
    found = rows("a.txt", b"".join(pieces), "utf-8")
    assert isinstance(found.pop(bad), BadRow)
    assert found == records[:bad] + records[bad + 1 :]


@pytest.mark.parametrize("make", [files.reuters, files.trec])
def test_a_record_that_is_cut_short_is_named_by_its_line(make):
    whole = make("Ports", "Ships came.")
    first, cut, last = rows("a.txt", whole + whole[:-20] + b"\n" + whole)
    assert first == last and first["text"] == "Ships came."
    assert f"line {len(whole.splitlines()) + 1} is cut short" in str(cut)


def test_too_long_a_record_costs_only_itself():
    long = b"<id>1<contents>" + (b"a" * 9_999 + b"\n") * (tagged.LONGEST_RECORD // 10_000)
    refused, last = rows("a.txt", long + b"<id>2<contents>Ships.")
    assert "longer than" in str(refused) and last == {"id": "2", "text": "Ships."}


def test_bare_signs_and_other_fields_are_kept():
    content = "<id>7\n<category>경제/무역\n<date>20260304\n<title>R&D <IBM>\n<contents>a<b &copy=1"
    assert rows("a.txt", content.encode()) == [
        {
            "id": "7",
            "title": "R&D <IBM>",
            "text": "a<b &copy=1",
            "published": "2026-03-04",
            "categories": "경제/무역",
        }
    ]


def test_a_trec_record_loses_its_inner_tags():
    content = (
        b"<DOC>\n<DOCNO> LA01 </DOCNO>\n<DOCID> 1 </DOCID>\n<DATE><P>\nMarch 4, 1989, Saturday,"
        b" Home Edition\n</P></DATE>\n<HEADLINE><P>Ports</P></HEADLINE>\n"
        b"<TEXT>\n<P>\nOne&hyph;way.\n</P>\n</TEXT>\n<TEXT><F P=102>Two.</F></TEXT>\n</DOC>"
    )
    assert rows("la010189", content) == [
        {"id": "LA01", "title": "Ports", "text": "One-way.\n\nTwo.", "published": "1989-03-04"}
    ]


def test_an_entity_never_reads_another_file(tmp_path):
    (tmp_path / "other").write_text("private")
    declaration = f'<!DOCTYPE all [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    content = f"{declaration}<all><id>1</id><contents>&e;</contents></all>"
    assert rows("a.xml", content.encode()) == [{"id": "1", "text": "&e;"}]


def test_prose_that_mentions_the_tags_is_one_document():
    text = "Records are marked <id> <title> <contents> in this collection."
    assert rows("a.txt", text.encode()) == [{"title": "a", "text": text}]
    with pytest.raises(BadFile, match="no records"):
        rows("a.sgm", text.encode())


def test_a_collection_is_read_a_record_at_a_time():
    file = io.BytesIO(files.trec("Ports", "Ships came.") * 10_000)
    found = READERS[".trec"]("a.trec", file, None)
    assert next(found)["title"] == "Ports" and file.tell() < 20_000


def test_a_real_reuters_file_gives_every_story_with_its_topics():
    found = rows("a.sgm", files.real("documents/reut2-021.sgm"))
    assert [row["id"] for row in found] == [str(number) for number in range(21_001, 21_579)]
    assert all(row["published"].startswith("1987-10-") for row in found)
    brief, story = found[:2]
    assert "text" not in brief and "categories" not in brief
    assert (story["categories"], story["published"]) == (["crude", "ship"], "1987-10-19T15:35:53")
    assert story["text"].split("\n")[0].endswith("at night.")
    assert "Gulf like beacons" in story["text"]

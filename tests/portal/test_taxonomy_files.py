import zipfile
from io import BytesIO

import pytest

from catalog.corpus.models import Role
from catalog.export.taxonomies import FORMATS
from catalog.intake.errors import BadFile
from catalog.intake.taxonomies import read_taxonomy
from catalog.taxonomy.tree import Tree
from portal.changes import categories, category_edits, undo
from tests import shared
from tests.desk import Desk

AWKWARD = """path,code,uri,description,synonyms,see also,retired,language,name (ko)
Sport,0700,http://example.org/7,"Games,
indoors or out","games; play",=SUM(A1)/AC\\/DC,,en,체육
=SUM(A1),007,,@home,"[""a; b"", ""-c""]",,,,+1
=SUM(A1)/AC\\/DC,1e5,,,,Sport,yes,,
=SUM(A1)/Sport,,,,,,,en,
"""


def load(desk, content, name="tree.csv"):
    content, problems = content.encode() if isinstance(content, str) else content, []
    change = category_edits.adopt(name, read_taxonomy(name, BytesIO(content)), problems)
    return categories.apply(desk.corpus, None, change), [(p.kind, p.place) for p in problems]


def export(desk, format="csv"):
    FORMATS[format].write(Tree(desk.corpus), file := BytesIO())
    return file.getvalue()


def paths(desk):
    return list(Tree(desk.corpus).paths.values())


def turtle(*concepts):
    head = "@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/t/> ."
    return head + "".join(f"\n:{key} a s:Concept; s:prefLabel {rest} ." for key, rest in concepts)


def iptc(name):
    return shared.public(f"files/taxonomies/{name}").read_bytes()


@pytest.mark.parametrize(
    "table",
    [
        "path,code\nEconomy/Trade/Oil,0402\nSport,",
        "Subjects\n\nCode;Name;Parent code\n0402;Oil;0401\n0401;Trade;04\n04;Economy;\n07;Sport;",
        "id,name,parent,code\n1,Economy,,2\n2,Trade,1,1\n3,Oil,2,0402\n4,Sport,,",
        "name,parent,code\nEconomy,,\nTrade,Economy,\nOil,Economy/Trade,0402\nSport,,",
        "Level 1,Level 2,Level 3,code\nEconomy,,,\n,Trade,,\n,,Oil,0402\nSport,,,",
        "Level 1,Level 2,Level 3,code\nEconomy,Trade,Oil,0402\nSport,,,",
    ],
)
def test_each_layout_of_a_table_gives_the_same_tree(desk, table):
    assert load(desk, table)[1] == []
    assert paths(desk) == ["Economy", "Economy/Trade", "Economy/Trade/Oil", "Sport"]
    assert desk.category("0402").name == "Oil"
    assert load(desk, table) == (None, [])


def test_cycles_orphans_and_repeats_are_listed_and_mended(desk):
    table = "code,name,parent\n1,A,2\n2,B,1\n3,C,9\n3,C,9\n4,D,2\n5,d,2\n4,E,"
    _, problems = load(desk, table)
    assert sorted(problems) == [
        ("cycle", "line 3"),
        ("orphan", "line 4"),
        *(("repeat", f"line {line}") for line in (5, 7, 8)),
    ]
    assert paths(desk) == ["B", "B/A", "B/D", "B/d (5)", "C", "E"]
    assert load(desk, table)[0] is None


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_imports_again_unchanged(desk, format):
    load(desk, AWKWARD)
    assert desk.category("007").synonyms == ["a; b", "-c"] and desk.category("1e5").is_retired
    exported, name, other = export(desk, format), f"tree{FORMATS[format].suffix}", Desk("other")
    assert load(desk, exported, name) == (None, [])
    load(other, exported, name)
    assert export(other) == export(desk)


def test_no_exported_cell_is_a_formula(desk):
    load(desk, AWKWARD)
    assert "\r\n'=SUM(A1),007,,'@home," in export(desk).decode()
    sheet = zipfile.ZipFile(BytesIO(export(desk, "xlsx"))).read("xl/worksheets/sheet1.xml")
    assert b"<t>=SUM(A1)</t>" in sheet and b"<f>" not in sheet


def test_labels_follow_the_uri_through_a_new_edition(desk):
    first = [("1", '"Economy"'), ("2", '"Finance"; s:broader :1'), ("3", '"Sport"')]
    load(desk, turtle(*first), "tree.ttl")
    texts = {"Economy/Finance": "bank loans interest", "Sport": "football match goal"}
    desk.load(
        [
            {"id": f"{p}{n}", "text": f"{t} {n}", "categories": [p]}
            for p, t in texts.items()
            for n in range(6)
        ]
        + [{"id": "new", "text": "a goal decided the football match"}]
    )
    desk.train()
    assert desk.export()["new"]["suggested"][0]["category"] == "Sport"
    load(desk, "path,uri\nOurs,http://example.com/1")

    edit, _ = load(desk, turtle(("2", '"Money"; s:broader :1'), first[0]), "tree.ttl")
    desk.advance()
    rows, tree = desk.export(), Tree(desk.corpus)
    assert rows["Economy/Finance0"]["categories"] == ["Economy/Money"]
    assert rows["Sport0"]["categories"] == ["Sport"]
    assert "Sport" not in [one["category"] for one in rows["new"]["suggested"]]
    assert {tree.paths[pk] for pk in tree.active} == {"Economy", "Economy/Money", "Ours"}
    undo.undo(edit)
    assert desk.category("Sport").pk in Tree(desk.corpus).active


def test_a_second_parent_becomes_a_link_whatever_the_order(desk):
    tops = [("1", '"Economy"'), ("2", '"Energy"')]
    load(desk, turtle(*tops, ("3", '"Oil"; s:broader :1, :2')), "tree.ttl")
    assert desk.category("Economy/Oil").see_also == [desk.category("Energy").pk]
    assert load(desk, turtle(*tops, ("3", '"Oil"; s:broader :2, :1')), "tree.ttl") == (None, [])


def test_a_file_of_translations_leaves_the_rest_alone(desk):
    load(desk, "path,code,description\nEconomy/Trade,0401,Imports")
    load(desk, "code,Name (Korean)\n0401,무역")
    assert desk.category("Economy/Trade").wording == "Trade\n무역\nImports"


def test_an_old_file_does_not_bring_back_what_was_renamed_or_merged(desk):
    table = "path,code\nEconomy/Trade,\nCommerce,02"
    load(desk, table)
    trade, commerce = desk.category("Economy/Trade").pk, desk.category("02").pk
    categories.apply(desk.corpus, None, category_edits.edit(trade, name="Exports"))
    categories.apply(desk.corpus, None, category_edits.merge(commerce, trade))
    edit, problems = load(desk, table)
    assert edit is None and [kind for kind, _ in problems] == ["former", "former"]


def test_skos_reads_no_other_file(desk, tmp_path):
    (tmp_path / "word.txt").write_text("included")
    (tmp_path / "more.dtd").write_text('<!ENTITY declared "included">')
    rdf = f"""<!DOCTYPE r:RDF SYSTEM "{(tmp_path / "more.dtd").as_uri()}"
        [<!ENTITY word SYSTEM "{(tmp_path / "word.txt").as_uri()}">]>
        <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
               xmlns="http://www.w3.org/2004/02/skos/core#">
        <Concept r:about="urn:t:1"><prefLabel>Arts&word;&declared;</prefLabel></Concept></r:RDF>"""
    load(desk, rdf, "tree.rdf")
    assert paths(desk) == ["Arts"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.csv", "colour,size\nred,3", "no column is named path"),
        ("a.csv", "code,name\n1,A\n2,", "line 3 has no name"),
        ("a.csv", f"path\n{'x' * 201}", "line 2 has a name of more than 200"),
        ("a.rdf", "<a>\n<b></a>", "line 2 is not well-formed"),
        ("a.ttl", "<urn:a> <urn:b> <urn:c> .\nwhat", "is not Turtle"),
        ("a.ttl", "<urn:a> <urn:b> <urn:c> .", "it has no categories"),
        ("a.ttl", "", "it is empty"),
        ("a.jsonld", "{}", "its name must end in"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(name, content, reason):
    with pytest.raises(BadFile, match=reason):
        read_taxonomy(name, BytesIO(content.encode()))


def test_the_iptc_workbook_loads_and_its_tree_page_stays_short(desk, client):
    assert load(desk, iptc("IPTC-MediaTopic-NewsCodes-mappings.xlsx"), "iptc.xlsx")[1] == []
    tree = Tree(desk.corpus)
    assert (len(tree.paths), len(tree.children(None))) == (1372, 17)
    assert sum(one.is_retired for one in tree.categories.values()) == 273
    [animation] = tree.named("动画")
    assert tree.paths[animation].endswith("media/arts and entertainment/animation")
    assert tree.find("medtop:20000003").pk == animation
    client.force_login(desk.member(Role.READER))
    assert 17 < client.get("/c/main/categories/").text.count("/c/main/categories/") < 200


def test_the_iptc_skos_file_loads(desk):
    assert load(desk, iptc("cptall-en-GB.rdf"), "iptc.rdf")[1] == []
    tree = Tree(desk.corpus)
    assert (len(tree.paths), len(tree.children(None))) == (1153, 17)
    assert sum(len(one.see_also) for one in tree.categories.values()) == 2


def test_the_command_rehearses_imports_and_exports(galpi, tmp_path):
    (file := tmp_path / "tree.csv").write_text("code,name,parent\n04,Economy,\n0401,Trade,9\n")
    problem, summary = galpi.run("taxonomy", "import", "--dry-run", file)
    assert (problem["problem"], summary["added"]) == ("orphan", 2)
    assert galpi.run("taxonomy", "import", file)[-1]["added"] == 2
    assert "Trade,0401" in galpi.attempt("taxonomy", "export")[1]

"""Whole numbers as spreadsheets and pandas write them."""

from io import BytesIO

import pytest

from catalog.clicks.importing import import_log
from catalog.clicks.models import Click
from catalog.intake.adopting import Adoption
from catalog.intake.taxonomies import read_taxonomy
from catalog.taxonomy.draft import Draft
from catalog.taxonomy.tree import Tree


@pytest.mark.parametrize(
    ("written", "counts"),
    [("1,200", [1200]), ("1\xa0200", [1200]), ("1200.0", [1200]), ("1.200", []), ("1,2", [])],
)
def test_a_count_of_clicks_is_read_or_refused_but_never_guessed(desk, written, counts):
    log = f"query;url;clicks\ncomet;https://example.org/comet;{written}\n".encode()
    report = import_log(desk.corpus, "log.csv", BytesIO(log))
    assert list(Click.objects.values_list("imported", flat=True)) == counts
    assert report["refused"] == 1 - len(counts)


@pytest.mark.parametrize("column", ["id", "code"])
def test_a_parent_written_with_a_decimal_point_is_found(desk, column):
    table = f"{column},name,parent\n100,Economy,\n110,Trade,100.0\n".encode()
    draft = Draft(Tree(desk.corpus))
    assert Adoption(draft, read_taxonomy("tree.csv", BytesIO(table))).run() == []
    assert list(draft.paths().values()) == ["Economy", "Economy/Trade"]

import json
from zipfile import ZipFile

import pytest

from tests import formats
from tests.forked import Forked
from tests.news import STRIKE_AGAIN, item

SIGN_IN = f"""
import json
from django.test import Client
browser = Client(SERVER_NAME="localhost")
assert browser.login(username="김", password={formats.PASSWORD!r})
pages = [browser.get(f"/c/main/profiles/{{one.pk}}/") for one in Profile.objects.order_by("pk")]
print(json.dumps([page.status_code for page in pages]))
"""


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_a_data_folder_of_an_earlier_release_opens_whole_and_work_goes_on(tmp_path, version):
    with ZipFile(formats.HERE / f"{version}.zip") as archive:
        archive.extractall(tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_text())
    galpi = Forked(tmp_path, embedded=True)

    queries = [{"id": word, "query": word} for word in ("exporters", "금리", "彗星", "докер")]
    found = galpi.run("search", "--queries", galpi.file(queries))
    assert [one["results"][0] for one in found] == ["strike", "ko", "zh", 7]
    opened = formats.contents(galpi)
    for table, rows in expected.items():  # later releases add columns to the export
        pairs = zip(rows, opened[table], strict=True)
        assert rows and [{key: now[key] for key in then} for then, now in pairs] == rows, table
    assert galpi.script(SIGN_IN) == [[200, 200]]

    money = item("money", "Bank shares", "Investors expect a dividend as bond rates fall.")
    later = item("later", "Halvern dockers strike on", f"Day two. {STRIKE_AGAIN}", "2026-03-05")
    galpi.run("import", galpi.file([money, later]))
    after = formats.contents(galpi)
    documents = {row["id"]: row for row in after["export"]}
    assert documents["money"]["filed"] == ["Economy/Finance"]
    assert documents["later"]["topic"] == documents["strike"]["topic"]
    assert "money" in [match["document__key"] for match in after["profiles.Match"]]
    assert after["filing.Model"] == expected["filing.Model"]

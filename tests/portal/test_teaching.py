import json
import re
import subprocess

import pytest
from django.core.management import call_command

from portal import sample
from tests.news import json_lines
from tests.shared import ROOT

LOOPS = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/teaching.md").read_text(), re.DOTALL)


@pytest.mark.parametrize("loop", LOOPS, ids=[loop.split()[1] for loop in LOOPS])
def test_each_comparison_runs_as_written_and_tells_its_choices_apart(
    loop, db, tmp_path, monkeypatch, capfd
):
    rows = [row | {"categories": row.get("categories") or row.get("expected")} for row in english()]
    (tmp_path / "labelled.jsonl").write_bytes(json_lines(rows))
    monkeypatch.chdir(tmp_path)
    commands = subprocess.check_output(["sh", "-c", f'galpi() {{ echo "$@"; }}\n{loop}'], text=True)
    for command in commands.splitlines():
        call_command(*command.split())
    figures = [json.loads(line) for line in capfd.readouterr().out.splitlines()]
    assert len(figures) == 5 and len({json.dumps(one["confusion"]) for one in figures}) > 1


def english():
    return [row for row in sample.items() if row["language"] == "en"]

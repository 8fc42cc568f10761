import csv
import json
import shlex

import pytest
from django.core.management import call_command
from django.urls import reverse

from catalog.corpus.models import Role
from catalog.filing import comparing
from catalog.filing.comparing import COMPARE, FIGURES
from catalog.jobs import queue
from catalog.jobs.running import finish
from engine.evaluate.sweeps import Trial
from portal.pages.filing import comparing as compare
from portal.pages.filing.matrix import MOST_SHOWN, matrix
from tests.desk import Desk
from tests.news import FINANCE, SOUP, SPORT, about, labelled

MARKUP = "<script>alert(1)<script>"


def address(name, *ids):
    return reverse(name, args=["main", *ids])


@pytest.fixture
def editor(desk, client, monkeypatch):
    monkeypatch.setattr(compare, "dispatch", lambda: None)
    client.force_login(desk.member(Role.EDITOR))
    return client


@pytest.fixture
def brief(monkeypatch):
    """A comparison of three runs."""
    plan = [("svm", {"cost": cost}) for cost in (1, 2, 3)]
    monkeypatch.setattr(comparing, "trials", lambda n: [Trial("method", *one, n) for one in plan])


def compared(desk, editor, watcher=None):
    editor.post(address("start-comparison"))
    return finish(COMPARE.jobs(desk.corpus.pk).latest("pk"), watcher)


def hard_rows():
    """Overlapping topics, so that any change to the split or the words shows in the figures."""
    shared = "today report week people year said group city plan"
    topics = {"Sport": SPORT, "Economy/Finance": FINANCE, r"Food\/drink": SOUP}
    rows = [
        {"id": f"{path}{at}", "categories": [path], "published": f"2026-03-{28 - at:02}"}
        | {"text": about(f"{words} {SPORT} {FINANCE} {shared}", f"{path}{at}")}
        for path, words in topics.items()
        for at in range(26)
    ]
    copies = [row | {"id": f"copy of {row['id']}"} for row in rows[::5]]
    partial = {"text": about(SPORT, 1), "rejected": ["Economy"]}
    return [*rows, *copies, partial, {"text": about(FINANCE, 2)}]


def test_the_command_in_the_csv_repeats_each_run(desk, editor, monkeypatch, tmp_path, capsysbinary):
    monkeypatch.setattr(comparing, "MOST_TRAINED", 60)
    monkeypatch.setattr(comparing, "MOST_TESTED", 18)
    monkeypatch.chdir(tmp_path)
    desk.corpus.stop_words, desk.corpus.labelling = "bank\ngoal\nteam", "multi"
    desk.corpus.save()
    desk.load([{"text": about(SPORT, 0), "categories": ["Sport"]}])  # ids unlike the paths' order
    desk.load(hard_rows())
    job = compared(desk, editor)
    assert "random sample of the 96 labelled" in editor.get(address("compare")).text

    content = editor.get(address("export-comparison", job.pk)).content.decode("utf-8-sig")
    rows = list(csv.DictReader(content.splitlines()))
    assert {row["sweep"] for row in rows} == {"method", "labels", "feature_count", "weighting", "k"}
    assert len({row["micro_f1"] for row in rows}) > 5
    for number, row in enumerate(rows):
        export, evaluate = map(shlex.split, row["command"].split(" && "))
        call_command(*export[1:-2])
        (tmp_path / export[-1]).write_bytes(capsysbinary.readouterr().out)
        call_command(*evaluate[1:])
        repeated, report = (
            json.loads(capsysbinary.readouterr().out),
            comparing.report_of(job, number),
        )
        figures = ["" if repeated[key] is None else str(repeated[key]) for key in FIGURES]
        assert figures == [row[key] for key in FIGURES], row["command"]
        assert all(repeated[key] == report[key] for key in ("categories", "languages", "confusion"))


def test_an_editor_reads_the_charts_and_finds_a_wrong_label(desk, editor, brief):
    slip = {"id": "slip", "text": f"{SPORT} {SPORT} {MARKUP}", "categories": [MARKUP]}
    tested = [row | {"Split": "test"} for row in [slip, *labelled(23)[20:23]]]
    desk.load(labelled(20) + tested)
    assert "Start the comparison" in editor.get(address("compare")).text
    job = compared(desk, editor)

    overview = editor.get(address("compare")).text
    assert overview.count("<svg height") == 2 and "<td>75.0%</td>" in overview
    assert f'href="{address("models")}?cost=1.0&amp;method=svm"' in overview
    detail = editor.get(address("comparison-run", job.pk, 0)).text
    assert f'href="{address("document", desk.document("slip").pk)}"' in detail
    assert 'class="square wrong' in detail and "English" in detail and MARKUP not in detail

    desk.document("slip").delete()
    assert "None stands out" in editor.get(address("comparison-run", job.pk, 0)).text
    assert editor.get(address("comparison-run", job.pk, 3)).status_code == 404


@pytest.mark.parametrize("relabelled", [False, True])
def test_a_stopped_comparison_keeps_its_runs_and_resumes_on_the_same_labels(
    desk, editor, brief, relabelled
):
    def stop_during_the_second_run(job):
        if job.done > comparing.STEPS and not seen:
            seen.append(editor.get(address("compare")).text)
            editor.post(address("stop-comparison"))

    seen = []
    desk.load(labelled())
    job = compared(desk, editor, stop_during_the_second_run)
    assert "<svg height" in seen[0] and "<progress" in seen[0]
    [first] = job.result["runs"]
    assert job.state == "cancelled" and "was stopped" in editor.get(address("compare")).text

    if relabelled:
        desk.load([row | {"categories": ["Sport"]} for row in labelled(1)])
    assert ("have changed" in editor.get(address("compare")).text) == relabelled
    queue.resume(COMPARE.jobs(desk.corpus.pk))
    runs = finish(job).result["runs"]
    assert len(runs) == 3 and (runs[0] == first) != relabelled


def test_too_few_labels_say_what_is_missing(desk, editor):
    desk.load(labelled(2))
    assert compared(desk, editor).state == "failed"
    assert "too few labels" in editor.get(address("compare")).text


def test_only_the_latest_comparisons_are_kept(desk, editor, brief, monkeypatch):
    monkeypatch.setattr(comparing, "KEPT", 2)
    desk.load(labelled())
    jobs = [compared(desk, editor) for _ in range(3)]
    assert list(COMPARE.jobs(desk.corpus.pk).order_by("pk")) == jobs[1:]
    assert desk.corpus.chunks.filter(name__startswith="comparison/").count() == 2 * 3


def test_a_comparison_is_for_the_editors_of_its_corpus(desk, editor, brief):
    desk.load(labelled())
    job = compared(desk, editor)
    outsider, reader = Desk("other").member(Role.EDITOR), desk.member(Role.READER)
    for name, *ids in [("comparison",), ("export-comparison",), ("comparison-run", 0)]:
        for user, corpus, status in [(outsider, "other", 404), (reader, "main", 403)]:
            editor.force_login(user)
            assert editor.get(reverse(name, args=[corpus, job.pk, *ids])).status_code == status
    for name in ("start-comparison", "stop-comparison"):
        assert editor.post(address(name)).status_code == 403


def test_the_matrix_gathers_small_categories_and_loses_no_document():
    cells = [{"labelled": f"C{n}", "filed": "C30", "documents": n} for n in range(30, 0, -1)]
    picture = matrix(cells)
    assert len(picture.headings) == MOST_SHOWN + 2
    counts = {square.row.name: square.documents for square in picture.squares}
    assert [square.kind for square in picture.squares[:2]] == ["right", "wrong"]
    assert (counts["C30"], counts["Other categories"]) == (30, sum(range(31 - MOST_SHOWN)))

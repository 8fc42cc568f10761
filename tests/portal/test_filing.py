from datetime import timedelta

import pytest
from django.db.models import F

from catalog.corpus.models import Role
from catalog.taxonomy.models import Label
from portal import pipeline, scheduler
from portal.changes import categories, category_edits, labelling, undo
from portal.management.verb import run_job
from tests.news import FINANCE, SOUP, SPORT, about, labelled


@pytest.fixture
def trained(desk):
    desk.load([*labelled(), {"id": "before", "text": about(FINANCE, 100)}])
    desk.train()
    return desk


def test_training_files_the_corpus_and_what_arrives_later(trained):
    trained.load([{"id": "after", "text": about(FINANCE, 101)}, {"id": "soup", "text": SOUP}])
    found = trained.export()
    assert [found[key]["filed"] for key in ("before", "after", "soup")] == [
        ["Economy/Finance"]
    ] * 2 + [[]]
    assert found["after"]["categories"] == []
    assert {"before", "after"} < set(trained.search("category:Economy"))


def test_retraining_keeps_an_editors_rejection_and_learns_from_no_filing(trained):
    finance = trained.category("Economy/Finance")
    labelling.label(trained.member(Role.EDITOR), trained.document("before"), finance, False)
    trained.load([{"id": "after", "text": about(FINANCE, 101)}])
    assert trained.train().result["examples"] == len(labelled()) + 1
    assert trained.export()["before"]["filed"] == []
    assert "before" not in trained.search("category:Economy")


def test_yeses_alone_do_not_teach_a_model_to_file_everything(desk):
    mostly_sport = f"{about(SPORT, 100)} bank loan"
    desk.load(
        [row | {"complete": False} for row in labelled(30)] + [{"id": "x", "text": mostly_sport}]
    )
    desk.train()
    assert desk.export()["x"]["filed"] == ["Sport"]


def test_a_correction_can_be_undone_once(trained):
    editor, document = trained.member(Role.EDITOR), trained.document("f-0")
    edit = labelling.label(editor, document, trained.category("Economy/Finance"), False)
    undo.undo(edit)
    assert Label.objects.values_list("is_yes", "user").get(document=document) == (True, None)
    assert "f-0" in trained.search("category:Finance")
    with pytest.raises(undo.CannotUndo):
        undo.undo(edit)


def test_training_without_labels_says_what_is_missing(desk):
    desk.load([{"title": "Alone"}])
    job = desk.train()
    assert job.state == "failed" and "label" in job.error


def test_moving_and_deleting_a_category_reach_its_documents(trained):
    finance, sport = trained.category("Economy/Finance"), trained.category("Sport")
    categories.apply(trained.corpus, None, category_edits.edit(finance.pk, parent=sport.pk))
    assert trained.search("category:Economy") == []
    assert "before" in trained.search("category:Sport")
    categories.delete(trained.category("Sport/Finance"))
    trained.load([{"id": "after", "text": about(FINANCE, 101)}])
    assert not {"before", "after"} & set(trained.search("category:Sport"))


def test_training_starts_by_itself_once_the_labels_have_settled(desk, monkeypatch):
    monkeypatch.setattr(scheduler, "dispatch", lambda: None)
    trainings, tick = pipeline.TRAIN.jobs(desk.corpus.pk), scheduler.Scheduler().tick
    desk.load(labelled())
    tick()
    assert trainings.count() == 0
    desk.corpus.changes.update(created=F("created") - timedelta(minutes=1))
    tick()
    assert trainings.count() == 1
    assert run_job(trainings.get()).result["published"]
    tick()
    assert trainings.count() == 1


def test_a_training_whose_worker_died_just_after_saving_adds_no_second_model(desk):
    desk.load(labelled())
    job = desk.train()
    pipeline.TRAIN.jobs(desk.corpus.pk).update(state="waiting")
    assert run_job(job).state == "done" and desk.corpus.trained_models.count() == 1

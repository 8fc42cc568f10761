from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from catalog.corpus.models import Role
from portal.changes import labelling
from portal.management.verb import run_job
from tests.bulletins import COMET, CUP, FLU, PORT, text_of
from tests.desk import Desk
from tests.news import json_lines

EVENING = {"id": "evening", "title": "Evening news", "text": text_of(PORT, COMET, CUP)}
EVENING |= {"published": "2026-03-04", "source": "Radio", "categories": ["News"], "desk": "night"}


def texts(desk):
    return sorted(row["text"] for row in desk.export().values())


def stories(*some):
    return sorted(map(text_of, some))


def test_stories_keep_their_bulletins_facts_but_not_its_labels(desk):
    article = {"id": "flu", "text": text_of(FLU), "categories": ["Health"]}
    assert desk.load([EVENING, article], segment=True).result["added"] == 4
    rows = desk.export()
    assert (rows["flu"]["categories"], rows.pop("flu")["bulletin"]) == (["Health"], None)
    assert [row["text"] for row in rows.values()] == [text_of(one) for one in (PORT, COMET, CUP)]
    for row in rows.values():
        assert (row["bulletin"], row["source"], row["desk"]) == ("evening", "Radio", "night")
        assert (row["published"][:10], row["categories"], row["title"]) == ("2026-03-04", [], "")


def test_importing_again_adds_nothing_with_the_option_or_without_or_from_an_export(desk):
    desk.load([EVENING], segment=True)
    before = desk.export()
    for rows in [EVENING], [EVENING, EVENING], list(before.values()):
        for segment in True, False:
            assert desk.load(rows, segment=segment).result["unchanged"] == 3
    assert desk.export() == before


def test_a_changed_bulletin_loses_its_stale_stories_and_keeps_the_others_labels(desk):
    desk.load([EVENING, {"id": "x", "text": "Tides", "categories": ["Ports"]}], segment=True)
    port = desk.corpus.documents.get(text=text_of(PORT))
    labelling.label(desk.member(Role.EDITOR), port, desk.category("Ports"), True)
    result = desk.load([{"id": "evening", "text": text_of(FLU, PORT, CUP)}]).result
    assert (result["added"], result["unchanged"], result["removed"]) == (1, 2, 1)
    assert texts(desk) == stories(FLU, PORT, CUP, ["Tides"]) and not desk.search("comet")
    assert desk.export()[port.key]["categories"] == ["Ports"]
    assert desk.document(desk.search("influenza")[0]).source == "Radio"


def test_a_corrected_story_keeps_its_id_and_labels_and_a_dropped_ones_pages_still_open(
    desk, client
):
    desk.load([EVENING, {"id": "x", "text": "Tides", "categories": ["Ports"]}], segment=True)
    port, cup = (desk.corpus.documents.get(text=text_of(story)) for story in (PORT, CUP))
    addresses = [
        reverse("event", args=["main", cup.report.event_id]),
        reverse("topic", args=["main", cup.report.event.topic_id]),
    ]
    labelling.label(None, port, desk.category("Ports"), True)
    corrected = {
        "id": "evening",
        "text": text_of([*PORT, "The dockers meet again tonight."], COMET),
    }
    assert desk.load([corrected]).result["updated"] == 1
    assert desk.export()[port.key]["categories"] == ["Ports"]
    assert desk.load([corrected]).result["unchanged"] == 2
    client.force_login(desk.member(Role.EDITOR))
    assert all("have been removed" in client.get(address).text for address in addresses)


def test_a_labelled_document_is_not_divided(desk):
    desk.load([EVENING | {"categories": ["News"]}])
    desk.load([EVENING], segment=True)
    assert desk.export()["evening"]["categories"] == ["News"]


def test_a_row_turns_from_a_document_into_a_bulletin_and_back(desk):
    desk.load([EVENING | {"categories": []}])
    desk.load([EVENING], segment=True)
    assert texts(desk) == stories(PORT, COMET, CUP)
    assert desk.load([{"id": "evening", "title": "", "text": ""}]).result["refused"] == 1
    assert texts(desk) == stories(PORT, COMET, CUP)
    desk.load([EVENING | {"text": text_of(FLU)}], segment=True)
    assert list(desk.export()) == ["evening"] and not desk.corpus.bulletins.exists()


def test_a_stale_storys_copy_takes_its_place_and_an_event_left_empty_draws_nothing(desk):
    desk.load([EVENING], segment=True)
    desk.load([{"id": "copy", "text": text_of(COMET), "published": "2026-03-04"}])
    assert desk.export()["copy"]["duplicate_of"]
    desk.load([EVENING | {"text": text_of(PORT, FLU)}])
    assert desk.search("comet") == ["copy"] and not desk.export()["copy"]["duplicate_of"]
    assert set(desk.corpus.events.filter(reports=None).values_list("size", flat=True)) == {0}


def test_an_uploaded_newsletter_is_shown_whole_in_its_stories(desk, client, monkeypatch):
    monkeypatch.setattr("portal.pages.intake.jobs.dispatch", lambda: None)
    text = f"Dock <b>strike</b>\n{text_of(PORT)}\n\n{text_of(COMET)}\n\n{text_of(CUP)}"
    file = SimpleUploadedFile("letter.jsonl", json_lines([EVENING | {"text": text}]))
    client.force_login(desk.member(Role.EDITOR))
    client.post(reverse("upload", args=["main"]), {"file": file, "segment": "on"})
    run_job(desk.corpus.jobs.get())
    port, comet, cup = desk.corpus.documents.order_by("pk")
    assert (port.title, port.text) == ("Dock <b>strike</b>", text_of(PORT))

    desk.load([{"id": comet.key, "text": "Rewritten."}])
    response = client.get(reverse("bulletin", args=["main", port.bulletin_id]))
    assert [story for story, _ in response.context["parts"]] == [port, None, cup]
    contents, whole = response.text.split("</ol>")
    assert whole.count("&lt;b&gt;strike") == 1 and COMET[1] in whole
    assert f'href="#story-{cup.pk}"' in contents and f'id="story-{cup.pk}"' in whole
    assert f'/#story-{cup.pk}"' in client.get(reverse("document", args=["main", cup.pk])).text
    client.force_login(Desk("other").member(Role.READER))
    assert client.get(reverse("bulletin", args=["other", port.bulletin_id])).status_code == 404

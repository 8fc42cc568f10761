import json
import os
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from catalog.corpus.models import Corpus, Role
from tests import bulletins
from tests.desk import Desk
from tests.news import COMET, STRIKE, STRIKE_AGAIN, json_lines

SAME = {"id": 7, "a": {"title": "Strike", "text": STRIKE}, "b": {"text": STRIKE_AGAIN}}
DIFFERENT = {"id": "x", "a": {"text": STRIKE}, "b": {"title": COMET, "text": None}}
SENTENCES = bulletins.PORT + bulletins.COMET + bulletins.CUP


def test_pairs_are_judged_in_an_empty_installation(run):
    same, different = run("link", [SAME, DIFFERENT])
    assert (same["id"], same["same"], different["id"], different["same"]) == (7, True, "x", False)
    assert same["shared"]["names"] == ["Halvern"] and not Corpus.objects.exists()


def test_a_corpus_lends_its_synonyms(run):
    Desk(synonyms="Halvern, 할번")
    pair = {"a": {"title": "Halvern"}, "b": {"title": "할번"}}
    assert (
        run("link", [pair])[0]["score"] == 0 < run("link", [pair], "--corpus", "main")[0]["score"]
    )


def test_sentences_and_text_are_divided_alike(run):
    text = bulletins.text_of(SENTENCES)
    given, split = run("segment", [{"id": "s", "sentences": SENTENCES}, {"text": text}])
    assert given == {"id": "s", "starts": [0, 4, 8]}
    offsets = [text.index(SENTENCES[at]) for at in (0, 4, 8)]
    assert split == {"id": 2, "starts": [0, 4, 8], "offsets": offsets}


@pytest.mark.parametrize(
    ("verb", "row", "cause"),
    [
        ("link", b"{oops", "it is not JSON"),
        ("link", {"a": {"text": "x"}}, 'it needs "b"'),
        ("link", {"a": {"text": ["x"]}, "b": "y"}, 'the title and the text of "a" must be'),
        ("link", {"a": {"url": "x"}, "b": "y"}, '"a" has neither'),
        ("segment", {"sentences": "One. Two."}, "its sentences must be a list"),
        ("segment", {"title": "x"}, "it needs a text"),
        ("evaluate links", SAME | {"same": "no"}, 'it needs "same"'),
        ("evaluate segments", {"text": "One."}, 'it needs "starts"'),
        ("evaluate segments", {"text": "One.", "starts": [0, 1]}, "its starts must count from 0"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(run, verb, row, cause):
    with pytest.raises(CommandError, match=f"in.jsonl, line 2: {cause}"):
        run(verb, b"\n" + (row if isinstance(row, bytes) else json_lines([row])))


def test_links_are_measured_and_plotted(run, tmp_path):
    rows = [SAME | {"same": True}, DIFFERENT | {"same": True}, DIFFERENT | {"same": False}]
    rows += [SAME | {"same": False, "split": "train"}]
    [found] = run("evaluate links", rows, "--plot", tmp_path / "det.svg")
    assert (found["pairs"], found["f1"], found["cost"]) == (3, 0.6667, 0.5)
    assert ElementTree.parse(tmp_path / "det.svg").getroot().tag.endswith("svg")


def test_segments_are_measured(run):
    rows = [{"sentences": SENTENCES, "starts": starts} for starts in ([0, 4, 8], [0, 5, 8])]
    assert run("evaluate segments", rows) == [{"texts": 2, "stories": 6, "found": 6, "pk": 0.1}]


def test_a_reader_picks_a_second_document_and_sees_what_the_two_share(desk, client):
    texts = {"a": f"{STRIKE} <script>", "b": STRIKE_AGAIN, "c": COMET}
    desk.load([{"id": key, "text": text} for key, text in texts.items()])
    a, b, c = (desk.document(key).pk for key in texts)
    client.force_login(desk.member(Role.READER))

    def page(**query):
        return client.get(reverse("link", args=["main"]), query)

    assert [card.id for card in page(a=a).context["cards"]] == [b]
    assert f'href="?a={a}&amp;b={c}"' in page(a=a, q="comet").text
    assert len(page().context["cards"]) == 3 and page(a=a, q="category:none").context["error"]
    same = page(a=a, b=b).text
    assert "the same event" in same and same.count("<mark>Halvern</mark>") == 2
    assert "&lt;script&gt;" in same and "different events" in page(a=a, b=c).text

    other = Desk("other")
    other.load([{"id": "z", "text": COMET}])
    assert {page(a=a, b=bad).status_code for bad in (other.document("z").pk, "x", "9" * 30)} == {
        404
    }


@pytest.mark.parametrize("verb", ["link", "segment", "group", "search --queries"])
def test_no_questions_get_no_answers(desk, run, verb):
    assert run(verb, b"") == []


def test_an_empty_log_of_clicks_is_refused(desk, run):
    with pytest.raises(CommandError, match=r"in\.jsonl: it is empty"):
        run("clicks", b"")


def test_pairs_may_come_as_an_array_or_through_a_pipe(run, capsysbinary):
    expected = run("link", [SAME])
    assert run("link", json.dumps([SAME], indent=1).encode()) == expected
    out, into = os.pipe()
    with os.fdopen(out, "rb"):
        with os.fdopen(into, "w") as pipe:
            json.dump(SAME, pipe)
        call_command("link", f"/dev/fd/{out}")
    assert [json.loads(capsysbinary.readouterr().out)] == expected

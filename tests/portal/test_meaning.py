import json

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from catalog.corpus.models import Role
from catalog.jobs.running import finish
from catalog.meaning import embedding, encoding
from catalog.meaning.models import Embedding
from catalog.search import abroad
from catalog.search.finding import Finder
from portal import sample
from portal.changes import documents
from portal.management.verb import check, run_job
from portal.profiles import following
from tests.browsing import get
from tests.desk import inbox
from tests.news import item
from tests.shared import needs_meaning

TEXTS = {
    "strike-en": "Dock workers went on strike over pay, and ships are waiting outside the port.",
    "strike-ko": "항만 노동자들이 임금 문제로 파업에 들어가 선박들이 항구 밖에서 기다리고 있다.",
    "strike-ru": "Докеры объявили забастовку из-за зарплаты, и суда ждут у входа в порт.",
    "comet-en": "Astronomers have photographed a comet with two tails.",
    "comet-zh": "天文学家拍摄到一颗有两条尾巴的彗星。",
    "soup-ru": "Сварите картофель с луком и добавьте в суп сливки.",
}
COMET = "Астрономы сфотографировали комету с двумя хвостами."
ROWS = [item(key, "", text, source=key[-2:]) for key, text in TEXTS.items()]


def keys(desk, ids):
    return [desk.corpus.documents.get(pk=pk).key for pk in ids]


def similar(desk, key):
    return keys(desk, abroad.similar(Finder(desk.corpus), desk.document(key), 2))


@pytest.fixture
def encoded(monkeypatch):
    """The texts that the model is given."""
    needs_meaning()
    texts, encoder = [], encoding.encoder()
    monkeypatch.setattr(
        encoding, "encoder", lambda: lambda some: texts.extend(some) or encoder(some)
    )
    return texts


def test_search_and_similar_documents_cross_languages_and_say_so(polyglot, client):
    polyglot.load(ROWS)
    client.force_login(polyglot.member(Role.READER))
    assert (similar(polyglot, "strike-ko"), similar(polyglot, "soup-ru")) == (
        ["strike-en", "strike-ru"],
        [],
    )
    assert "by meaning" in get(client, "document", polyglot.document("comet-zh").pk).text

    def found(**query):
        page = get(client, "search", **query)
        assert ("by meaning" in page.text) == bool(page.context["abroad"])
        return set(keys(polyglot, [card.id for card in page.context["abroad"]]))

    assert found(q="port strike") == {"strike-ko", "strike-ru"}
    assert found(q="port strike", source="ru") == found(q="port strike NOT 파업") == {"strike-ru"}
    assert found(q="彗星") == {"comet-en"} and found(q="tennis") == set()


def test_a_document_is_embedded_once_and_again_only_when_its_text_changes(polyglot, encoded):
    polyglot.load([row | {"categories": [row["id"][:-3]]} for row in ROWS])
    polyglot.train()
    polyglot.load([ROWS[0] | {"published": "2026-03-05"}, ROWS[5] | {"text": COMET}])
    assert [encoded.count(text) for text in TEXTS.values()] == [1] * 6
    assert {len(vector) for vector in Embedding.objects.values_list("vector", flat=True)} == {384}
    assert "soup-ru" in similar(polyglot, "comet-en")
    documents.delete(polyglot.corpus, [polyglot.document("soup-ru").pk])
    assert similar(polyglot, "comet-en") == ["comet-zh"]


def test_switching_on_later_goes_on_where_it_stopped(desk, encoded, monkeypatch):
    monkeypatch.setattr(embedding, "AT_ONCE", 2)
    desk.load(ROWS)
    assert similar(desk, "comet-en") == encoded == []

    def interrupt(job):
        if job.done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        finish(job := embedding.switch(desk.corpus, True), interrupt)
    assert Embedding.objects.count() == 4
    check(run_job(job))
    assert sorted(encoded) == sorted(TEXTS.values()) and similar(desk, "comet-en") == ["comet-zh"]
    embedding.switch(desk.corpus, False)
    desk.load([item("late", "", COMET)])
    assert similar(desk, "comet-en") == []
    check(run_job(embedding.switch(desk.corpus, True)))
    assert len(encoded) == 7 and similar(desk, "comet-en") == ["late", "comet-zh"]


def test_the_graph_on_disk_finds_what_the_scan_does(polyglot, monkeypatch):
    from catalog.meaning import neighbours

    polyglot.load(ROWS[:4])
    with monkeypatch.context() as patch:
        found = neighbours.neighbours_of(polyglot.corpus)
        patch.setattr(neighbours, "SCANNED", 1)
        found.extend()
    polyglot.load(ROWS[4:])
    assert len(list(found.folder.glob("*/*.usearch"))) == 3
    assert similar(polyglot, "strike-ko") == ["strike-en", "strike-ru"]
    assert (similar(polyglot, "comet-en"), similar(polyglot, "comet-zh")) == (
        ["comet-zh"],
        ["comet-en"],
    )


def test_the_quantised_model_agrees_with_the_plain_one():
    needs_meaning()
    from sentence_transformers import SentenceTransformer

    texts = [*TEXTS.values(), TEXTS["strike-en"] * 15, "5G", TEXTS["comet-en"]]
    plain = SentenceTransformer(encoding.model_name(), device="cpu").encode(
        texts, normalize_embeddings=True
    )
    assert np.sum(encoding.encode(texts) * plain, axis=1).min() > 0.98


def test_a_model_that_cannot_be_loaded_is_named_and_holds_up_no_import(
    desk, settings, tmp_path, monkeypatch
):
    needs_meaning()
    monkeypatch.setattr(encoding, "user_cache_path", lambda name: tmp_path / name)
    settings.MEANING_MODEL = str(tmp_path)
    with pytest.raises(CommandError, match=r"GALPI_MODEL.*cannot be loaded"):
        call_command("corpus", "main", "--meaning", "on")
    assert desk.load(ROWS).result["added"] == 6


def test_without_the_extra_the_switch_says_what_to_install(db, monkeypatch, capfd):
    monkeypatch.setattr(encoding, "is_installed", lambda: False)
    with pytest.raises(CommandError, match="make install EXTRAS=meaning"):
        call_command("corpus", "main", "--meaning", "on")
    call_command("corpus", "main", "--meaning", "off")
    assert json.loads(capfd.readouterr().out)["meaning"] is False


def test_a_mistyped_model_loses_no_vector_and_stops_no_search(polyglot, settings, monkeypatch):
    def refuse(name):
        raise encoding.Unavailable("No such model.")

    polyglot.load(ROWS)
    with monkeypatch.context() as patch:
        patch.setattr(encoding, "_load", refuse)
        patch.setattr(encoding, "_failures", {})
        name, settings.MEANING_MODEL = settings.MEANING_MODEL, "typo"
        embedding.request_if_behind(polyglot.corpus)
        assert finish(embedding.EMBED.jobs(polyglot.corpus.pk).latest("pk")).error
        polyglot.load([item("late", "", COMET)])
        assert abroad.search(Finder(polyglot.corpus), "comet", most=5) == []
    settings.MEANING_MODEL = name
    assert Embedding.objects.count() == 6 and encoding.is_on(polyglot.corpus)
    check(run_job(embedding.switch(polyglot.corpus, True)))
    assert similar(polyglot, "comet-en") == ["late", "comet-zh"]


def test_reprints_and_near_empty_documents_crowd_out_no_match(polyglot):
    reprints = [ROWS[2] | {"id": f"reprint-{n}"} for n in range(45)]
    other = item("other-ru", "", "В порту бастуют грузчики, они требуют повысить оплату труда.")
    polyglot.load([*ROWS, *reprints, other, item("dots", "", "..."), item("photo", "", "Фото")])
    assert similar(polyglot, "strike-en") == ["strike-ko", "strike-ru", "other-ru"]
    finder = Finder(polyglot.corpus)
    assert abroad.search(finder, "the", most=5) == abroad.search(finder, "사진", most=5) == []


def test_following_a_document_brings_its_reports_in_other_languages(polyglot):
    rows = {row["id"]: row for row in sample.items()}
    first, earlier, later = (
        item(k, rows[k]["title"], rows[k]["text"]) for k in ("en-006", "ko-001", "ru-001")
    )
    polyglot.load([first, earlier])
    profile = following.follow(polyglot.member(Role.READER), polyglot.document("en-006"))
    polyglot.load([later, ROWS[5]])
    assert inbox(profile) == ["en-006", "ko-001", "ru-001"]

import numpy as np
import pytest

from catalog.corpus.models import Role
from catalog.meaning import embedding
from engine.filtering.gist import Gists, Meanings, learn_gist
from engine.filtering.learning import Lesson
from engine.filtering.settings import Settings
from engine.text.tokens import Tokens
from portal.management.verb import check, run_job
from portal.profiles import past, voting
from portal.profiles.models import Profile
from tests.browsing import get, post
from tests.desk import inbox
from tests.news import item
from tests.shared import needs_meaning

TEXTS = {
    "strike-en": "Dock workers went on strike over pay, and ships are waiting outside the port.",
    "strike-ko": "항만 노동자들이 임금 문제로 파업에 들어가 선박들이 항구 밖에서 기다리고 있다.",
    "strike-ru": "Докеры объявили забастовку из-за зарплаты, и суда ждут у входа в порт.",
    "walkout-en": "Longshoremen downed tools at the harbour, demanding higher wages.",
    "comet-en": "Astronomers have photographed a comet with two tails.",
    "comet-zh": "天文学家拍摄到一颗有两条尾巴的彗星。",
    "soup-ru": "Сварите картофель с луком и добавьте в суп сливки.",
    "goal-ko": "축구 대표팀이 결승전에서 두 골을 넣어 우승했다.",
    "flu-zh": "医生建议老年人在冬季接种流感疫苗。",
}
ROWS = [item(key, "", text, source=key[-2:]) for key, text in TEXTS.items()]
LATER = [
    item("strike-zh", "", "码头工人因工资问题举行罢工，船只在港口外等待。"),
    item("film-zh", "", "这部电影获得了最佳导演奖。"),
]
STRIKE = "dock workers strike at the port"


def make(client, desk, **form):
    client.force_login(desk.member(Role.READER))
    post(client, "new-profile", **form)
    return Profile.objects.latest("pk")


def test_a_description_brings_other_languages_alone_and_says_so(polyglot, client):
    polyglot.load(ROWS)
    profile = make(client, polyglot, description=STRIKE)
    preview = post(client, "new-profile", description=STRIKE, preview="")
    assert preview.text.count("Found by meaning") == 2 and preview.context["preview"].matches == 3
    polyglot.load(LATER)
    assert inbox(profile) == ["strike-en", "strike-ko", "strike-ru", "strike-zh"]
    assert get(client, "inbox", profile.pk).text.lower().count("found by meaning") == 3
    whys = {key: get(client, "why-delivered", profile.pk, about=key).text for key in TEXTS}
    assert [key for key in whys if "found by meaning" in whys[key]] == ["strike-ko", "strike-ru"]
    assert "below the threshold" in whys["soup-ru"]


def test_limits_hold_and_old_documents_are_searched_for(polyglot, client, monkeypatch):
    monkeypatch.setattr(past, "WINDOW", 2)
    polyglot.load(ROWS)
    example = polyglot.document("strike-en").pk
    limits = {"languages": ["en", "ko", "ru"], "exclusions": "докеры"}
    profile = make(client, polyglot, examples=[example], **limits)
    polyglot.load(LATER)
    assert [key for key in inbox(profile) if key != "strike-en"] == ["strike-ko"]


def test_a_query_crosses_languages_only_after_a_yes_and_votes_abroad_teach(polyglot, client):
    polyglot.load(ROWS)
    profile = make(client, polyglot, query="dock")
    assert inbox(profile) == ["strike-en"]
    voting.vote(profile, polyglot.document("strike-en"), "yes")
    assert inbox(profile) == ["strike-en", "strike-ko", "strike-ru"]
    russian = profile.matches.filter(document__key="strike-ru")
    before = russian.get().rank
    voting.vote(profile, polyglot.document("strike-ko"), "no")
    assert not russian.filter(rank__gt=before - 1).exists()
    voting.vote(profile, polyglot.document("comet-zh"), "yes")
    polyglot.load([item("comet-ru", "", "Астрономы сфотографировали комету с двумя хвостами.")])
    assert "comet-ru" in inbox(profile) and "comet-en" not in inbox(profile)


@pytest.mark.parametrize("later", [[], LATER])
def test_a_profile_follows_the_switch_without_an_edit(desk, client, later):
    needs_meaning()
    desk.load(ROWS)
    profile = make(client, desk, description=STRIKE)
    assert inbox(profile) == ["strike-en"]
    check(run_job(embedding.switch(desk.corpus, True)))
    if later:
        desk.load(later)
        assert "strike-zh" in inbox(profile)
    get(client, "inbox", profile.pk)
    assert {"strike-ko", "strike-ru"} < set(inbox(profile))
    embedding.switch(desk.corpus, False)
    get(client, "all-inboxes")
    assert inbox(profile) == ["strike-en"]


def test_a_profile_made_in_an_empty_corpus_reaches_across_languages(polyglot, client):
    profile = make(client, polyglot, description=STRIKE)
    polyglot.load(ROWS)
    assert inbox(profile) == ["strike-en", "strike-ko", "strike-ru"]


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def gist(line, backdrop, language="en"):
    lesson = Lesson(descriptions=[Tokens(language, "", "")])
    return learn_gist(lesson, Meanings(line, line[:0], line[:0]), backdrop, Settings())


def test_being_unlike_a_narrow_corpus_does_not_make_a_document_relevant():
    rows = unit(np.random.default_rng(0).normal(size=(300, 384)))
    line, strangers, backdrop = rows[:1], rows[:100], unit(rows[101:] + rows[100])
    found = Gists([gist(line, backdrop)]).match(strangers, ["ko"] * 100)
    assert [document for _, document, _ in found] == [0]


def test_many_profiles_at_once_score_as_each_alone():
    rows = unit(np.random.default_rng(1).normal(size=(60, 384)))
    languages = ["en", "ko", "ru"] * 20
    stored = [gist(rows[[at]], rows, ["ko", "zh"][at % 2]) if at else b"" for at in range(9)]
    together = Gists(stored).match(rows, languages, [(at, 20) for at in range(9)])
    alone = {
        (at, document): score
        for at, one in enumerate(stored)
        for _, document, score in Gists([one]).match(rows, languages, [(0, 20)])
    }
    assert {found[:2]: found[2] for found in together} == pytest.approx(alone, abs=1e-3)
    assert (1, 1) in alone and (4, 4) not in alone and alone[4, 20] < 0

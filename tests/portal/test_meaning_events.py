import json
from collections import defaultdict
from datetime import timedelta

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from catalog.corpus.batch import Batch
from catalog.corpus.models import Role
from catalog.meaning import embedding, encoding
from catalog.meaning.models import Embedding
from engine.text.analysis import analyser_for
from engine.text.lexicon import Lexicon
from engine.text.tokens import Text, Tokens
from engine.topics.archive import Archive
from engine.topics.marks import Marks, shared_names
from engine.vectors.meaning import compact
from portal import sample
from portal.alerts.models import Alert, Channel, Kind
from portal.changes import events
from portal.profiles.models import Profile
from tests.browsing import get
from tests.news import item, json_lines

SAMPLE = {row["id"]: row for row in sample.items()}
TESSBRIDGE = ["en-018", "ko-009", "en-019"]
DOVRANY = ["ru-008", "en-020", "zh-008", "ru-010", "en-022"]
SAME_KIND = [
    ("tessbridge-flood", "dovrany-flood"),
    ("remote-clinics", "ostrenia-stroke-ambulances"),
    ("talune-microloans", "kessary-household-loans"),
    ("floating-solar", "sunmere-solar-opens"),
    ("storm-satellite", "lumet-launch"),
    ("kessary-wind-record", "skerrow-wind-auction"),
]
NOW = timezone.localdate()


def rows(*keys, today=NOW):
    return [
        item(key, row["title"], row["text"], f"{day}T{row['time']}", source=row["source"])
        for key, row in zip(keys, map(SAMPLE.get, keys), strict=True)
        for day in [today - timedelta(row["days_ago"])]
    ]


def story(name):
    return [key for key, row in SAMPLE.items() if row["story"] == name]


def grouped(desk):
    found = defaultdict(set)
    for key, row in desk.export().items():
        found[row["event"]].add(key)
    return sorted(map(sorted, found.values()))


def test_the_samples_stories_are_one_event_each_and_those_of_a_kind_stay_apart(polyglot):
    polyglot.load(rows(*SAMPLE))
    whole = {key: row["event"] for key, row in polyglot.export().items()}
    documents, archive = polyglot.corpus.documents.order_by("sequence"), Archive()
    vectors = dict(Embedding.objects.values_list("document", "vector"))
    for entry in Batch.load(polyglot.corpus, documents).entries:
        archive.add([entry.tokens], [entry.day], vectors=[bytes(vectors[entry.id])])
    one_by_one = dict(zip(documents.values_list("key", flat=True), archive.events, strict=True))
    for event_of in (whole, one_by_one):
        found = defaultdict(set)
        for key, row in SAMPLE.items():
            found[row["story"]].add(event_of[key])
        assert [name for name in found if len(found[name]) > 1] == []
        assert [pair for pair in SAME_KIND if found[pair[0]] == found[pair[1]]] == []
        assert len(set(event_of.values())) >= len(found) - 5  # words join a few steps of one saga


@pytest.mark.parametrize("size", [1, 8])
def test_two_floods_are_two_events_and_a_translation_is_no_first_story(polyglot, size):
    floods = rows(*TESSBRIDGE, *DOVRANY)
    for start in range(0, len(floods), size):
        polyglot.load(floods[start : start + size])
    assert grouped(polyglot) == [sorted(TESSBRIDGE), sorted(DOVRANY)]
    firsts = {key for key, row in polyglot.export().items() if row["novelty"] >= 0.5}
    assert firsts == {"en-018", "ru-008"}


def test_a_later_report_joins_by_words_where_other_languages_have_most_reports(polyglot):
    polyglot.load(rows(*story("sunmere-solar-opens")))
    aside = "벨도라 선미어 태양광 발전소의 헬리오베인이 패널 아래에 양 떼를 풀어 놓았다."
    polyglot.load(
        [rows("ko-042")[0] | {"id": "aside", "title": "선미어 발전소의 양 떼", "text": aside}]
    )
    assert len(grouped(polyglot)) == 1


def test_a_translation_sets_off_no_second_alert(polyglot):
    user, today = polyglot.member(Role.READER), NOW + timedelta(SAMPLE["en-018"]["days_ago"] - 2)
    query = "Tessbridge OR 범람 OR 山洪"
    profile = Profile.objects.create(corpus=polyglot.corpus, user=user, name="Floods", query=query)
    Channel.objects.create(profile=profile, user=user, kind=Kind.FEED)
    for row in rows("en-019", "ko-009", "zh-008", today=today):
        polyglot.load([row])
    assert profile.matches.count() == 3
    assert sorted(Alert.objects.values_list("document__key", flat=True)) == ["en-019", "zh-008"]


def test_an_editors_split_stands_as_more_reports_arrive(polyglot):
    polyglot.load(rows("ru-008", "en-020"))
    english = polyglot.document("en-020")
    events.move(polyglot.member(Role.EDITOR), english.report.event, [english.pk])
    polyglot.load(rows("zh-008", "ru-010", "en-022"))
    assert [len({"ru-008", "en-020"} & set(keys)) for keys in grouped(polyglot)] == [1, 1]


def test_past_events_stay_when_meaning_is_switched_on_and_take_new_reports(desk, request):
    desk.load(rows("en-019", "ko-009", "ru-008"))
    request.getfixturevalue("polyglot")
    assert len(grouped(desk)) == 3
    desk.load(rows("zh-008"))
    assert grouped(desk) == [["en-019"], ["ko-009"], ["ru-008", "zh-008"]]


def test_an_events_page_shows_its_languages_and_which_came_first_without_the_extra(desk, client):
    desk.load(rows(*TESSBRIDGE))
    client.force_login(editor := desk.member(Role.EDITOR))
    english, korean = (desk.document(key).report.event for key in ("en-018", "ko-009"))
    assert "Coverage by language" not in get(client, "event", english.pk).text
    events.move(editor, english, None, korean)
    page = get(client, "event", korean.pk)
    found = [(row.first.language, row.reports, row.came_first) for row in page.context["coverage"]]
    assert found == [("en", 2, True), ("ko", 1, False)] and "Korean" in page.text


def test_links_cross_languages_and_score_as_before_within_one(polyglot, client, tmp_path, capfd):
    pairs = [("en-019", "ko-009"), ("zh-008", "ko-009"), ("en-018", "en-019")]
    lines = [{"id": a + b, "a": SAMPLE[a], "b": SAMPLE[b]} for a, b in pairs]
    (file := tmp_path / "pairs.jsonl").write_bytes(json_lines(lines))

    def answers(*options):
        call_command("link", file, *options)
        return list(map(json.loads, capfd.readouterr().out.splitlines()))

    found, plain = answers(), answers("--no-meaning")
    assert [one["same"] for one in found[:2] + plain[:2]] == [True, False, False, False]
    assert found[2] == plain[2] and found[0]["by_meaning"]
    polyglot.load(rows(*pairs[0]))
    client.force_login(polyglot.member(Role.READER))
    a, b = (polyglot.document(key).pk for key in pairs[0])
    page = get(client, "link", a=a, b=b).text
    assert "Probably the same event" in page and "by meaning" in page
    embedding.switch(polyglot.corpus, False)
    assert (answers(), answers("--meaning")) == (plain, found)


def test_asking_for_meaning_without_the_extra_says_what_to_install(db, monkeypatch):
    monkeypatch.setattr(encoding, "is_installed", lambda: False)
    with pytest.raises(CommandError, match="EXTRAS=meaning"):
        call_command("link", "pairs.jsonl", "--meaning")


def test_numbers_and_names_are_known_in_every_script():
    texts = [
        "In 2026 Marnholt paid 34 million for 58,000 seats, or 1.5 each.",
        "В 2026 году Марнхольт заплатил 34 млн за 58 тысяч мест, по 1,5.",
        "2026년 마른홀트 구단은 좌석 5만 8000개에 3400만 크라운, 개당 1.5 크라운을 냈다.",
        "2026年，该队为5.8万个座位支付了3400万克朗，每个1.5克朗。",
    ]
    marks = list(map(Marks.of, analyser_for(Lexicon())([Text(text=text) for text in texts])))
    assert [set(one.numbers) for one in marks] == [{"34000000", "58000", "1.5"}] * 4
    assert [len(shared_names(marks[0], one)) for one in marks[1:]] == [1, 1, 0]


@pytest.mark.parametrize("seed", range(6))
def test_no_chain_of_translations_glues_a_languages_events_together(seed):
    """Meaning finds three stories much alike, and a fourth, a roundup, more like each of them."""
    random, archive = np.random.default_rng(seed), Archive()
    own = np.eye(3)
    meanings = np.c_[np.full(4, 1.8), [*own, own.mean(axis=0)]]
    first = [(story, "en") for story in (0, 0, 1, 1, 2, 2)]
    later = [(random.integers(4), str(random.choice(["ru", "ko", "zh"]))) for _ in range(40)]
    reports, size = first + later, 1 + 9 * seed
    words = ["\n" + " ".join(f"{tongue}{s}word{at}" for at in range(9)) for s, tongue in reports]
    documents = [Tokens(tongue, w, w) for (_, tongue), w in zip(reports, words, strict=True)]
    vectors = [one.tobytes() for one in compact(meanings[[s for s, _ in reports]])]
    for at in range(0, len(reports), size):
        some = documents[at : at + size]
        archive.add(some, [1.0] * len(some), vectors=vectors[at : at + size])
    placed = {(s, event) for (s, _), event in zip(reports, archive.events, strict=True) if s < 3}
    assert len(placed) == len({event for _, event in placed}) == 3
    assert sum(event.size for event in archive.known.values()) == len(reports)

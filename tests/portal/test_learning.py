import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.corpus.models import Role
from engine.search.query import widened
from portal.profiles import editing, following, voting
from portal.profiles.models import Profile
from tests.browsing import address, get, post
from tests.desk import Desk, inbox
from tests.news import DEAL, SPORT, THEMES, about, item, news, overnight
from tests.remembered import remembered


def themes(profile, since=0):
    keys = profile.matches.firm().values_list("document__key", flat=True)
    return {key.split("-")[0] for key in keys if int(key.split("-")[1]) >= since}


def later(desk, seeds=range(100, 103)):
    desk.load([news(theme, seed) for theme in THEMES for seed in seeds])


@remembered
def stock(desk):
    later(desk, range(12))


@pytest.fixture
def make(desk, client):
    stock(desk)
    client.force_login(desk.member(Role.READER))

    def make(**form):
        response = post(client, "new-profile", **form)
        assert "entries" in response.context, response.context["form"].errors
        return Profile.objects.latest("pk")

    return make


def test_a_description_an_example_a_category_and_a_query_add_up(desk, make):
    desk.load([news("law", 50, categories=["Justice"])])
    example = desk.document("sport-0").pk
    profile = make(
        description="rain, storm and flood", examples=[example], category="justice", query="cider"
    )
    later(desk)
    assert themes(profile, 100) == {"weather", "sport", "fruit"}
    assert "law-50" in inbox(profile) and profile.name == "rain, storm and flood"


def test_two_interests_with_votes_on_only_one_both_keep_arriving(desk, make):
    profile = make(description="rain storm flood wind\ncourt judge trial jury")
    for seed in range(12):
        voting.vote(profile, desk.document(f"weather-{seed}"), "yes")
    later(desk)
    assert themes(profile, 100) == {"weather", "law"}


def test_noes_make_their_like_loose_and_taking_them_back_restores_it(desk, client, make):
    desk.load([news(t, seed, "Apple") for t in ("fruit", "phones") for seed in range(20, 26)])
    profile, noes = make(query="apple"), [desk.document(f"fruit-{n}").pk for n in (20, 21, 22)]
    for pk in noes:
        post(client, "vote", profile.pk, pk, verdict="no")
    desk.load([news(theme, 100, "Apple") for theme in ("fruit", "phones")])
    assert themes(profile) == {"phones"} and "fruit-100" in inbox(profile)
    for pk in noes:
        post(client, "vote", profile.pk, pk)
    assert profile.matches.firm().count() == 14


def test_unsure_and_silence_teach_nothing(desk, make):
    voted, silent = (make(description="rain storm flood") for _ in range(2))
    voting.vote(voted, desk.document("weather-1"), "unsure")
    later(desk)
    ranks = [list(p.matches.order_by("document").values_list("rank")) for p in (voted, silent)]
    assert ranks[0] == ranks[1] != []


@pytest.mark.parametrize(
    ("limit", "rule"),
    [
        ({"exclusions": "cricket, hurricane"}, "This rule excludes it"),
        ({"source": "wire"}, "not from one of the profile"),
        ({"languages": ["en"]}, "not in one of the profile"),
        ({"query": "thunder NOT hurricane"}, "The query rules it out"),
    ],
)
def test_a_limit_holds_against_the_learner_in_the_past_and_in_the_worker(
    desk, client, make, limit, rule
):
    def load(seed):
        barred = news("weather", seed + 1, "Hurricane", source="Post", language="ru")
        desk.load([news("weather", seed, source="Wire", language="en"), barred])

    load(100)
    profile = make(description=THEMES["weather"], **limit)
    load(102)
    assert [key for key in inbox(profile) if key > "weather-1" and len(key) > 10] == [
        "weather-100",
        "weather-102",
    ]
    assert rule in get(client, "why-delivered", profile.pk, about="weather-103").text
    page = post(client, "vote", profile.pk, desk.document("weather-103").pk, verdict="yes")
    assert "keeps it out" in page.text and "weather-103" not in inbox(profile)


def test_a_followed_topic_mixes_with_a_query_and_obeys_exclusions(desk, client, make):
    desk.load(overnight())
    form = address("new-profile", topic=desk.document("strike").report.event.topic_id)
    client.post(form, {"follows": 1, "query": "comet", "exclusions": "queued"})
    profile = Profile.objects.get()
    desk.load([DEAL, DEAL | {"id": "barred", "text": "Halvern dockers' union says ships queued."}])
    assert inbox(profile) == ["comet", "deal", "strike"]
    post(client, "edit-profile", profile.pk, query="comet")
    assert inbox(profile) == ["comet"]


def test_the_preview_shows_what_saving_delivers_and_saves_nothing(desk, client, make):
    page = post(client, "new-profile", query="orchard", preview="")
    found = page.context["preview"]
    assert not Profile.objects.exists() and found.matches == make(query="orchard").matches.count()
    assert found.daily == found.matches / 72 and set(found.words[:5]) < set(THEMES["fruit"].split())
    page = post(client, "new-profile", query="orchard", word="cider")
    assert "orchard OR cider" in page.text and page.context["preview"].matches > found.matches
    assert "not closed" in post(client, "new-profile", exclusions='"a', preview="").text


def test_why_not_names_each_cause(desk, client, make):
    desk.load(
        [*overnight(), news("law", 50, url="https://www.example.org/a/trial-1/?utm_source=x&p=2")]
    )
    profile = make(description="dockers strike at the port")

    def why(about):
        return get(client, "why-delivered", profile.pk, about=about).text

    assert "It was delivered" in why("strike") and "Dockers" in why("strike")
    assert "a copy of a document that was delivered" in why("reprint")
    assert "would have to be" in why("http://example.org/a/trial-1?p=2#top")
    assert "never fetched" in why("https://example.org/a/trial-1?p=3")
    assert "Explain this one" in why("comet with two tails")


def test_pinning_striking_and_asking_for_more_or_fewer_change_what_arrives(desk, client, make):
    profile = make(description="rain storm flood")
    words = lambda: [w.word for w, _ in get(client, "learned", profile.pk).context["sides"][0][1]]  # noqa: E731
    assert "storm" in words()
    post(client, "tune-profile", profile.pk, word="Storms", strike="")
    post(client, "tune-profile", profile.pk, word="verdict", pin="")
    assert "storm" not in words() and "verdict" in words() and "law" in themes(profile)
    assert "carries meaning" in post(client, "tune-profile", profile.pk, word="the", pin="").text
    counts = []
    for level in (2, -2):
        post(client, "tune-profile", profile.pk, eagerness=level)
        counts.append(profile.matches.firm().count())
    assert counts[0] > counts[1]


def test_votes_give_precision_and_near_misses_an_estimate(desk, client, make):
    profile = make(description="rain storm flood snow wind")
    for at, match in enumerate(profile.matches.order_by("day")[:4]):
        voting.vote(profile, match.document, "yes" if at else "no")
    post(client, "tune-profile", profile.pk, eagerness=-2)
    desk.load(
        [
            item(f"mixed-{n}", "", f"{about(THEMES['weather'], n)[: n * 3]} {about(SPORT, n)}")
            for n in range(30)
        ]
    )
    page = get(client, "learned", profile.pk).context
    assert [step.precision for step in page["steps"]] == [0.75]
    post(client, "vote", profile.pk, page["missed"].offered[0], verdict="yes", sample="")
    page = get(client, "learned", profile.pk).context
    assert page["missed"].estimate == page["missed"].near and page["steps"][0].votes == 4


def test_the_inboxes_fold_events_and_keep_read_and_saved(desk, client, make):
    desk.load(overnight())
    dockers, _ = make(query="dockers"), make(query="Halvern OR comet")
    comet = desk.document("comet").pk
    entries = get(client, "all-inboxes").context["entries"]
    assert [entry.size for entry in entries] == [1, 2]
    (first,) = get(client, "inbox", dockers.pk, first=1).context["entries"]
    assert (first.card.id, first.size) == (desk.document("strike").pk, 1)
    post(client, "mark", read=entries[1].ids)
    assert [e.card.id for e in get(client, "all-inboxes", unread=1).context["entries"]] == [comet]
    post(client, "save", comet)
    Profile.objects.all().delete()
    assert "Comet with two tails" in get(client, "saved").text


def test_a_paused_profile_delivers_nothing_and_catches_up_when_resumed(desk, client, make):
    profile = make(description="rain storm flood")
    post(client, "pause-profile", profile.pk)
    later(desk)
    assert themes(profile, 100) == set()
    post(client, "pause-profile", profile.pk, resume="")
    assert themes(profile, 100) == {"weather"}


def test_a_shared_profile_is_read_and_copied_but_not_changed(desk, client, make):
    friend, stranger = desk.member(Role.EDITOR), Desk("other").member(Role.READER)
    assert "not a member" in post(client, "new-profile", query="x", readers=stranger.username).text
    profile = make(query="orchard", readers=friend.username)
    voting.vote(profile, profile.matches.first().document, "no")
    client.force_login(friend)
    assert "shared by" in get(client, "inbox", profile.pk).text
    assert (
        post(client, "vote", profile.pk, desk.document("law-1").pk, verdict="yes").status_code
        == 404
    )
    assert get(client, "edit-profile", profile.pk).status_code == 404
    post(client, "copy-profile", profile.pk)
    copy = friend.profiles.get()
    assert (inbox(copy), copy.votes.count(), copy.shared_with.count()) == (inbox(profile), 1, 0)


def test_an_exported_profile_imports_as_it_was(desk, client, make):
    desk.load([*overnight(), news("law", 50, categories=["Justice/Courts"])])
    example = desk.document("sport-0").pk
    profile = make(
        description="비와 폭풍 rain",
        examples=[example],
        category="Courts",
        method="rocchio",
        beta=2,
    )
    following.follow(profile.user, desk.document("strike").report.event.topic, profile)
    voting.vote(profile, desk.document("fruit-1"), "yes")
    file = get(client, "export-profile", profile.pk).content
    post(client, "import-profile", file=SimpleUploadedFile("p.json", b"\xef\xbb\xbf" + file))
    again = Profile.objects.latest("pk")
    assert again != profile and get(client, "export-profile", again.pk).content == file
    assert themes_of(again) == themes_of(profile)
    for change in (
        {"votes": {"a": "maybe"}},
        {"query": "("},
        {"name": ""},
        {"options": {"beta": -1}},
        {"sources": [1]},
    ):
        broken = json.dumps(json.loads(file) | change).encode()
        page = post(client, "import-profile", file=SimpleUploadedFile("p.json", broken))
        assert "notice error" in page.text and Profile.objects.count() == 2, change


def themes_of(profile):
    return {key.split("-")[0] for key in inbox(profile)}


def test_a_profile_made_in_an_empty_corpus_works_once_documents_come(desk):
    profile = Profile(
        corpus=desk.corpus, user=desk.member(Role.READER), description="rain storm flood"
    )
    editing.save(profile)
    later(desk, range(12))
    assert themes(profile) == {"weather"}


@pytest.mark.parametrize(
    "exclusions",
    ['"port halvern", comet', "comet; dockers", "NOT comet\n-dockers", "(a OR comet)，dockers"],
)
def test_exclusions_hold_however_they_are_listed(desk, make, exclusions):
    desk.load(overnight())
    assert inbox(make(query="comet OR dockers", exclusions=exclusions)) == []


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("oil NOT opec", "(oil OR gas) NOT opec"),
        (
            'title:"a b" c* source:Wire date:2026-02',
            '((title:"a b" c*) OR gas) source:Wire date:2026-02-01..2026-02-28',
        ),
        ("a NEAR/2 b NOT (c OR d)", "(a NEAR/2 b OR gas) NOT (c OR d)"),
    ],
)
def test_a_suggested_word_leaves_a_querys_conditions_in_force(query, expected):
    assert widened(query, "gas") == expected


def test_why_not_finds_a_headline_that_looks_like_a_query(desk, client, make):
    desk.load([item("tin", '(RPT) TIN SALES WILL NOT AFFECT "ACCORD', "")])
    page = get(
        client,
        "why-delivered",
        make(query="cider").pk,
        about='(RPT) TIN SALES WILL NOT AFFECT "ACC',
    )
    assert page.context["candidates"][0].id == desk.document("tin").pk


def test_taking_a_yes_back_takes_away_what_it_brought(desk, make):
    profile = make(query="cider")
    before, documents = inbox(profile), [match.document for match in profile.matches.all()]
    for verdict in ("yes", None):
        for document in documents:
            voting.vote(profile, document, verdict)
        assert (inbox(profile) == before) == (verdict is None)


def test_a_no_in_the_inbox_for_all_goes_to_each_profile(desk, client, make):
    desk.load(overnight())
    first, _ = make(query="comet"), make(query="tails")
    post(client, "vote", first.pk, desk.document("comet").pk, verdict="no", everywhere="")
    assert get(client, "all-inboxes").context["entries"] == []

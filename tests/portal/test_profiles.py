import pytest

from portal import pipeline
from portal.changes import categories, category_edits, labelling
from portal.changes.undo import undo
from portal.profiles import editing, voting
from portal.profiles.deliveries import Refused
from tests.desk import inbox, profile_of
from tests.news import FINANCE, about, labelled, overnight

WORDS = {
    "apple": "Apple cuts R&D",
    "pineapple": "Pineapple exports fall",
    "uk": "UK raises rates",
    "ukraine": "Ukraine holds talks",
    "ko": "정부는 반도체를 지원한다",
    "zh": "中国政府支持芯片产业",
    "ru": "Новые меры против санкций",
}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("apple", ["apple"]),
        ('"R&D"', ["apple"]),
        ("UK", ["uk"]),
        ("반도체 OR 芯片 OR санкции", ["ko", "ru", "zh"]),
        ("中国 NOT language:en", ["zh"]),
    ],
)
def test_a_query_matches_alike_in_search_in_the_past_and_in_the_worker(desk, query, expected):
    waiting = profile_of(desk, query)
    desk.load([{"id": key, "title": title} for key, title in WORDS.items()])
    assert (
        inbox(waiting) == inbox(profile_of(desk, query)) == sorted(desk.search(query)) == expected
    )


def test_a_reprint_is_not_delivered_again(desk):
    profile = profile_of(desk, "dockers")
    for row in overnight():
        desk.load([row])
    assert inbox(profile) == ["more", "strike"]


def test_a_document_edited_out_of_a_query_leaves_the_inbox(desk):
    profile = profile_of(desk, "flood")
    desk.load([{"id": "a", "title": "Flood warning"}, {"id": "b", "title": "Flood recedes"}])
    desk.load([{"id": "a", "title": "Cake recipe"}])
    assert inbox(profile) == ["b"]


def test_changing_the_query_changes_the_inbox(desk):
    desk.load(overnight())
    profile = profile_of(desk, "dockers")
    profile.query = "comet"
    editing.save(profile)
    assert inbox(profile) == ["comet"]


def test_a_profile_follows_its_category_through_training_and_renaming(desk):
    desk.load([*labelled(), {"id": "before", "text": about(FINANCE, 100)}])
    profile, economy = profile_of(desk, "category:Economy"), desk.category("Economy")
    categories.apply(desk.corpus, None, category_edits.edit(economy.pk, name="Business"))
    desk.train()
    desk.load([{"id": "after", "text": about(FINANCE, 101)}])
    assert {"before", "after"} < set(inbox(profile))


def test_a_profile_made_while_a_batch_is_under_way_misses_nothing(desk, monkeypatch):
    made, process = [], pipeline.process

    def process_then_make(batch):
        process(batch)
        if not made:
            made.append(profile_of(desk, "comet"))

    monkeypatch.setattr(pipeline, "process", process_then_make)
    desk.load(overnight())
    assert inbox(made[0]) == ["comet"]


def test_an_editors_label_reaches_the_profiles_of_that_category_and_is_undone(desk):
    desk.load([*labelled(1), *overnight()])
    asking, barring = (
        profile_of(desk, q) for q in ("category:Economy", "comet NOT category:Sport")
    )
    comet = desk.document("comet")
    edits = [
        labelling.label(None, comet, desk.category("Economy/Finance"), True),
        labelling.label(None, comet, desk.category("Sport"), True),
        labelling.label(None, desk.document("f-0"), desk.category("Economy/Finance"), False),
    ]
    assert (inbox(asking), inbox(barring)) == (["comet"], [])
    for edit in edits:
        undo(edit)
    assert (inbox(asking), inbox(barring)) == (["f-0"], ["comet"])


def test_a_match_with_a_vote_stays_when_an_editor_takes_it_out_of_the_category(desk):
    desk.load(labelled(1))
    profile, document = profile_of(desk, "category:Sport"), desk.document("s-0")
    voting.vote(profile, document, "unsure")
    labelling.label(None, document, desk.category("Sport"), False)
    assert inbox(profile) == ["s-0"]


@pytest.mark.parametrize("is_merge", [False, True])
def test_a_profile_gets_what_is_moved_or_merged_into_its_category(desk, is_merge):
    desk.load(labelled(1))
    profile = profile_of(desk, "category:Economy")
    sport, economy = (desk.category(path).pk for path in ("Sport", "Economy"))
    move, merge = category_edits.edit(sport, parent=economy), category_edits.merge(sport, economy)
    edit = categories.apply(desk.corpus, None, merge if is_merge else move)
    desk.advance()
    assert inbox(profile) == ["f-0", "s-0"]
    undo(edit)
    desk.advance()
    assert inbox(profile) == ["f-0"]


def test_a_query_finds_a_category_that_was_deleted_and_made_again(desk):
    desk.load(labelled(1))
    profile = profile_of(desk, "category:Sport")
    categories.delete(desk.category("Sport"))
    desk.load([{"id": "final", "title": "Cup final", "categories": ["Sport"]}])
    assert "final" in inbox(profile)


def test_what_was_rejected_before_it_was_delivered_is_not_unread(desk):
    desk.load(overnight())
    profile = profile_of(desk, "dockers")
    voting.vote(profile, desk.document("comet"), "no")
    for query in ("comet", "comet OR tails"):
        profile.query = query
        editing.save(profile)
    assert inbox(profile) == ["comet"] and not profile.matches.unread()


def test_a_copy_of_an_example_takes_no_vote(desk):
    desk.load(overnight())
    profile = profile_of(desk, "dockers")
    profile.examples = [desk.document("strike").pk]
    editing.save(profile)
    with pytest.raises(Refused, match="examples"):
        voting.vote(profile, desk.document("reprint"), "no")


def test_a_document_edited_into_a_copy_and_back_is_listed_as_what_it_is(desk):
    comet = overnight()[3]
    other = comet | {"id": "other", "text": "Seen at dusk", "published": "2026-03-04T12:00"}
    desk.load([comet, other])
    profile = profile_of(desk, "comet")
    desk.load([other | {"text": comet["text"]}])
    assert inbox(profile) == ["comet"]
    desk.load([other])
    assert inbox(profile) == ["comet", "other"]


@pytest.mark.parametrize("is_past", [True, False])
def test_a_vote_covers_the_same_text_when_that_is_delivered_later(desk, is_past):
    strike, reprint = overnight()[:2]
    desk.load([strike, reprint] if is_past else [strike])
    profile = profile_of(desk, "dockers source:Post" if not is_past else "comet")
    voting.vote(profile, desk.document("reprint" if is_past else "strike"), "no")
    if is_past:
        profile.query = "dockers source:Wire"
        editing.save(profile)
    else:
        desk.load([reprint])
    assert len(inbox(profile)) == 1 and not profile.matches.listed()


@pytest.mark.parametrize("edit", [{"source": "Mail"}, {"title": "Soup", "text": "Leeks"}])
def test_a_copy_that_still_fits_replaces_a_match_that_was_edited(desk, edit):
    desk.load([*overnight(), overnight()[1] | {"id": "third", "published": "2026-03-04T12:00"}])
    profile = profile_of(desk, "dockers source:Post")
    (delivered,) = inbox(profile)
    profile.matches.update(is_read=True)
    desk.load([{"id": delivered} | edit])
    assert {delivered, *inbox(profile)} == {"reprint", "third"} and not profile.matches.unread()


def test_a_corrected_date_moves_a_match_in_its_inbox(desk):
    desk.load(overnight())
    profile = profile_of(desk, "comet OR dockers")
    desk.load([{"id": "comet", "published": "2026-03-01"}])
    assert profile.matches.earliest("day").document.key == "comet"

import pytest

from portal import pipeline
from portal.changes import categories, category_edits
from portal.profiles import editing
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

import random

import pytest

from engine.cluster.results import group_results
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests.news import FINANCE, SOUP, SPORT, about

JAGUARS = [
    "Jaguar sports cars for sale",
    "The jaguar hunts in the rain forest",
    "Jaguar sports cars, tested",
    "Jaguar: " + SOUP,
    "A jaguar was seen in the rain forest",
    "Dealers in Jaguar sports cars",
]


def groups_of(query, results, **options):
    texts = [Text(text=result) for result in results]
    [asked] = analyse([Text(text=query)])
    return group_results(analyse(texts), asked, lambda some: [texts[i] for i in some], **options)


def test_the_meanings_of_a_query_are_told_apart_and_a_stray_stays_out():
    assert groups_of("jaguar", JAGUARS) == [
        ("Jaguar sports cars", [0, 2, 5]),
        ("Rain forest", [1, 4]),
    ]
    assert [group.positions for group in groups_of("jaguar", JAGUARS, most=1)] == [[0, 2, 5]]


@pytest.mark.parametrize(
    ("query", "results"),
    [
        ("배", ["배가 항구에 왔다", "과수원의 배 수확", "항구를 떠난 배", "배 수확을 마친 과수원"]),
        ("苹果", ["苹果的手机", "果园里的苹果", "苹果发布了手机", "果园的苹果熟了"]),
        ("ключ", ["Ключ и дверь", "Ключ и шифр", "Дверь без ключа", "Шифр с ключом"]),
    ],
)
def test_a_few_results_are_grouped_in_any_language(query, results):
    groups = groups_of(query, results)
    assert [group.positions for group in groups] == [[0, 2], [1, 3]]
    assert query not in {group.name.lower() for group in groups}


@pytest.mark.parametrize("results", [[], ["jaguar"], ["", ""], ["jaguar"] * 3, ["oak", "tin"]])
def test_results_that_share_only_the_query_form_no_group(results):
    assert groups_of("jaguar", results) == []


@pytest.mark.parametrize("seed", range(3))
def test_two_hundred_long_results_fall_into_their_subjects(seed):
    subjects = random.Random(seed).choices([FINANCE, SPORT], [3, 1], k=200)
    results = [" ".join(about(s, 20 * at + i) for i in range(20)) for at, s in enumerate(subjects)]
    expected = [[at for at, s in enumerate(subjects) if s == one] for one in (FINANCE, SPORT)]
    assert [group.positions for group in groups_of("report", results)] == expected

import random

import numpy as np
import pytest

from engine.cluster.naming.names import name_clusters
from engine.cluster.naming.russian import in_nominative
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests.news import FINANCE, SPORT, about

RATES = [
    "The board cut interest rates, as expected.",
    "Interest rates will stay low.",
    "Savers worry about interest rates.",
]
COMETS = ["We saw the comet at dawn.", "A comet with two tails.", "The comet is fading."]


def names_of(*clusters, parents=None, with_texts=True):
    """The names of clusters given as lists of texts; a parent's list is empty."""
    texts = [one if isinstance(one, Text) else Text(text=one) for some in clusters for one in some]
    leaves = np.repeat(range(len(clusters)), list(map(len, clusters)))
    parents = np.array(parents or [-1] * len(clusters))
    ask = (lambda positions: [texts[at] for at in positions]) if with_texts else None
    return name_clusters(analyse(texts), leaves, parents, np.ones(len(texts)), ask)


@pytest.mark.parametrize("with_texts", [True, False])
@pytest.mark.parametrize(
    ("texts", "expected", "language"),
    [
        (RATES, "Interest rates", "en"),
        ([text.replace(" ", "\u00a0") for text in RATES], "Interest rates", "en"),
        (
            ["은행이 기준 금리를 올렸다", "기준 금리가 올랐다", "기준 금리는 높다"],
            "기준 금리",
            "ko",
        ),
        (["房地产市场在降温", "他们看好房地产市场", "房地产市场的前景"], "房地产市场", "zh"),
        (
            ["Он был в Верховной раде.", "Верховная рада не спешит.", "Спор о Верховной раде."],
            "Верховная рада",
            "ru",
        ),
    ],
)
def test_a_name_is_a_phrase_as_people_write_it(texts, expected, language, with_texts):
    name = names_of(texts, COMETS, with_texts=with_texts)[0]
    assert (name.text, name.language) == (expected, language)


def test_bylines_units_and_capitals_stay_out_of_a_name():
    reports = [
        Text("COCOA HARVEST UP", f"{who} writes: the cocoa harvest is {at} mln dlrs. Reuter")
        for at, who in enumerate(["Quenby"] * 3)
    ]
    name = names_of(reports, COMETS)[0]
    assert (name.text, name.terms) == ("Cocoa harvest", ["cocoa harvest"])


def test_a_phrase_keeps_its_hyphen_and_never_crosses_a_full_stop():
    racing = ["Гран-при уже скоро.", "Это Гран-при.", "Гран-при не будет."]
    parted = [
        f"{start} the harbour. Pilots are {at}" for at, start in enumerate(["In", "At", "By"])
    ]
    first, second = names_of(racing, parted)
    assert (first.text, second.text) == ("Гран-при", "Pilots")
    assert names_of(racing, parted, with_texts=False)[1].text == "Harbour Pilots"


def test_alike_clusters_and_their_parent_all_get_different_names():
    names = names_of([], RATES, RATES, RATES * 9, ["1 2"], [""], parents=[-1, 0, 0, 0, -1, -1])
    assert len({name.text.lower() for name in names}) == 6
    assert names[0].text == "Interest rates"


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_documents_changes_no_name(seed):
    generator = random.Random(seed)
    documents = analyse([Text(text=about([FINANCE, SPORT][at % 2], at)) for at in range(400)])
    rows = [(one, at % 4, generator.choice([0.2, 0.5])) for at, one in enumerate(documents)]

    def named(rows):
        documents, leaves, closeness = zip(*rows, strict=True)
        return name_clusters(documents, np.array(leaves), np.full(4, -1), np.array(closeness))

    assert named(rows) == named(generator.sample(rows, len(rows)))


def test_no_clusters_have_no_names():
    assert name_clusters(analyse([Text("Alone")]), np.array([-1]), np.array([]), np.ones(1)) == []


@pytest.mark.parametrize("seed", range(20))
def test_any_scraps_of_text_get_distinct_names(seed):
    generator = random.Random(seed)
    scraps = [
        *"of US it's A 7 <b> R&D é ß 금리 가 했다 美 市场 的 рада в Гран-при ない".split(),
        *" \n.-@",
    ]

    def scrap():
        return generator.choice(["", " "]).join(generator.choices(scraps, k=generator.randrange(9)))

    names = names_of(*([Text(scrap(), scrap()) for _ in range(size)] for size in [0, 1, 2, 9, 30]))
    assert len({name.text for name in names}) == 5 and all(name.text.strip() for name in names)


@pytest.mark.parametrize(
    ("written", "heading"),
    [
        ("Южной Осетии", "Южная Осетия"),
        ("книг недели", "книги недели"),
        ("олимпийских игр", "олимпийские игры"),
        ("Владимира Путина", "Владимир Путин"),
        ("ядерного оружия", "ядерное оружие"),
        ("цены на нефть", "цены на нефть"),
        ("Олимпийские игры", "Олимпийские игры"),
        ("МХТ", "МХТ"),
    ],
)
def test_a_russian_phrase_heads_its_cluster_in_the_nominative(written, heading):
    assert in_nominative(written) == heading

from collections import defaultdict

import numpy as np
import pytest

from catalog.corpus.models import Role
from catalog.meaning import embedding
from engine.cluster import clustering
from engine.cluster.items import Item, Links
from engine.cluster.model import Model
from engine.cluster.settings import Settings
from engine.cluster.tree import tops
from engine.text.tokens import Tokens
from engine.vectors.meaning import compact
from portal import sample
from tests.browsing import get
from tests.desk import cluster
from tests.news import item

STORIES = ("rate-cut", "lumet-landing", "cup-final")
ROWS = [
    item(f"{row['story']} {row['id']}", row["title"], row["text"][:200])
    for row in sample.items()
    if row["story"] in STORIES
]


def speaking(*languages):
    return [row for row in ROWS if row["id"].split()[1][:2] in languages]


def stories(made):
    """Those of each cluster, and of the outliers."""
    found = defaultdict(set)
    for key, leaf in made.placements.values_list("document__key", "leaf"):
        found[leaf].add(key.split()[0])
    return sorted(map(sorted, found.values()))


EACH_ALONE = sorted([story] for story in STORIES)


def test_clusters_form_by_subject_with_names_in_one_language_and_take_newcomers(polyglot, client):
    polyglot.load(speaking("en", "ko", "ru"))
    made = cluster(polyglot)
    assert stories(made) == EACH_ALONE and made.silhouette > 0.4 and len(made.joins) == 2
    for one in made.clusters.all():
        assert one.language == "en" and "".join([one.found_name, *one.terms]).isascii()
    polyglot.load([*speaking("zh"), item("soup ru", "", "Сварите картофель с луком для супа.")])
    assert stories(made) == [*EACH_ALONE, ["soup"]]
    assert made.placements.get(leaf=None).document.key == "soup ru"
    client.force_login(polyglot.member(Role.READER))
    assert made.clusters.first().found_name in get(client, "clusters").text


def test_other_languages_join_a_clustering_that_was_made_in_one(polyglot):
    polyglot.load(speaking("en"))
    made = cluster(polyglot, clusters=3)
    polyglot.load(speaking("ko", "zh"))
    assert stories(made) == EACH_ALONE


def test_after_switching_off_documents_join_by_their_words(polyglot):
    polyglot.load(ROWS[1:])
    made = cluster(polyglot)
    embedding.switch(polyglot.corpus, False)
    polyglot.load(ROWS[:1])
    assert stories(made) == EACH_ALONE and made.placements.count() > len(ROWS) - 3
    assert stories(cluster(polyglot)) != EACH_ALONE


def invented(languages, size=90, offset=0.5):
    """Three subjects, by number. Languages share no word, and each shifts its vectors."""
    random = np.random.default_rng(0)
    subjects, shifts = random.normal(size=(3, 64)), random.normal(size=(len(languages), 64))
    items = []
    for at in range(size):
        spoken = at // 3 % len(languages)
        words = " ".join(f"{languages[spoken]}{at % 3}w{n}" for n in random.integers(15, size=8))
        vector = subjects[at % 3] + offset * shifts[spoken] + 0.3 * random.normal(size=64)
        tokens = Tokens(languages[spoken], words, words)
        items.append(Item(at, tokens, vector=compact(vector[None]).tobytes()))
    return items


def found(items, links=clustering.NO_LINKS, **options):
    return clustering.cluster(items, Settings.of(options), links, "model")


@pytest.mark.parametrize("method", ["auto", "kmeans", "average", "spectral", "gaussian"])
def test_methods_go_by_subject_in_spite_of_the_languages_offsets(method):
    result = found(invented(["en", "ru"]), method=method, clusters=3)
    labels = tops(result.parents)[result.leaves].reshape(-1, 3)
    assert (labels == labels[0]).all() and len(set(labels[0])) == 3


def test_a_language_that_writes_mostly_of_one_subject_keeps_it():
    items = invented(["en", "ru"], size=180)
    items = [one for one in items if one.tokens.language == "en" or one.id % 3 == 0]
    result = found(items, clusters=3)
    assert (
        len({*zip(tops(result.parents)[result.leaves], [i.id % 3 for i in items], strict=True)})
        == 3
    )


def test_one_language_with_a_few_strays_clusters_exactly_as_without_meaning():
    items = invented(["en"])
    items[:2] = [one._replace(tokens=one.tokens._replace(language="ru")) for one in items[:2]]
    on, off = found(items), found([one._replace(vector=b"") for one in items])
    assert (on.leaves == off.leaves).all() and (on.closeness == off.closeness).all()


def test_peoples_pairs_hold_and_a_saved_model_assigns_alike():
    items = invented(["en", "ru"])
    result = found(items, Links(together=[(0, 1)], apart=[(2, 5)]))
    labels = tops(result.parents)[result.leaves]
    assert labels[0] == labels[1] and labels[2] != labels[5]
    items[::2] = [one._replace(vector=b"") for one in items[::2]]
    saved = Model.load(result.model.dump())
    assert saved.encoder == "model" and (saved.assign(items).leaves >= 0).all()
    assert (saved.assign(items).leaves == result.model.assign(items).leaves).all()

import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from catalog.clusters import making, proposals, scopes
from catalog.clusters.making import CLUSTER
from catalog.clusters.models import Cluster, Placement
from catalog.corpus.models import Role
from catalog.jobs.running import finish
from engine.cluster.settings import Settings
from portal import pipeline
from portal.changes import documents
from portal.management.verb import check, run_job
from portal.pages.clusters.charts import squarify
from tests.browsing import get, post
from tests.desk import Desk, cluster
from tests.news import COMET, item, news
from tests.remembered import remembered

FOUR = ("finance", "sport", "fruit", "law")


def rows(themes=FOUR, seeds=range(15), **rest):
    return [news(theme, seed, **rest) for theme in themes for seed in seeds]


def by_theme(desk):
    """Each theme's cluster, which must be one."""
    found = {}
    for key, row in desk.export().items():
        found.setdefault(key.split("-")[0], set()).add(row["cluster"])
    assert all(len(clusters) == 1 for clusters in found.values()), found
    return {theme: clusters.pop() for theme, clusters in found.items()}


@remembered
def stock(desk):
    desk.load(rows())


@pytest.fixture
def editor(desk, client):
    stock(desk)
    client.force_login(user := desk.member(Role.EDITOR))
    return user


def test_ten_equal_texts_among_sixty_stay_together_in_either_order(db):
    equal = [
        item(f"same-{n}", "", "정부가 반도체 수출 지원을 확대한다", f"{2000 + n}-01-01")
        for n in range(10)
    ]
    outcomes = []
    for seed in (1, 2):
        desk, given = (
            Desk(f"order{seed}"),
            [r | {"published": None} for r in rows(seeds=range(12))] + equal,
        )
        random.Random(seed).shuffle(given)
        desk.load(given)
        names = [str(one) for one in cluster(desk).clusters.all()]
        assert len(set(names)) == len(names)
        outcomes.append((by_theme(desk), names))
    assert outcomes[0] == outcomes[1]


def test_clustering_again_after_a_new_theme_keeps_ids_and_given_names(desk, client, editor):
    made, before = cluster(desk), by_theme(desk)
    post(client, "rename-cluster", made.pk, before["fruit"], name="Orchards")
    desk.load(rows(["weather"], range(25)))
    cluster(desk, clusters=2)  # a trial in between loses nothing
    again, after = cluster(desk), by_theme(desk)
    assert after.pop("weather") not in before.values() and after == before
    assert str(again.clusters.get(number=before["fruit"])) == "Orchards"


def test_new_documents_and_copies_join_and_a_stranger_stays_out(desk, editor):
    cluster(desk)
    before = by_theme(desk)
    desk.load([*rows(seeds=[100]), news("law", 1) | {"id": "law-copy"}, item("comet", "", COMET)])
    assert desk.export()["law-copy"]["duplicate_of"] and by_theme(desk) == before | {"comet": None}
    desk.load([news("sport", 200) | {"id": "law-100"}])
    assert desk.export()["law-100"]["cluster"] == before["sport"]


def test_a_sample_is_clustered_and_nothing_that_arrives_meanwhile_is_missed(
    desk, editor, monkeypatch
):
    monkeypatch.setattr(Settings, "most", 40)
    items = scopes.items

    def read_while_more_arrive(*given):
        if not desk.corpus.documents.filter(key="law-100").exists():
            desk.load(rows(seeds=[100]))
        return items(*given)

    monkeypatch.setattr(scopes, "items", read_while_more_arrive)
    made = cluster(desk, clusters=4)
    assert (made.sampled, made.placements.count(), len(set(by_theme(desk).values()))) == (40, 64, 4)


def test_a_soft_method_exports_memberships_and_the_export_imports_again(desk, editor):
    cluster(desk, method="vmf", clusters=4)
    exported = desk.export()
    for row in exported.values():
        assert max(row["memberships"], key=row["memberships"].get) == str(row["cluster"])
    assert desk.load(list(exported.values())).result["unchanged"] == 60


def test_documents_said_to_belong_together_or_apart_do_until_it_is_undone(desk, client, editor):
    cluster(desk)
    pk = {key: desk.document(key).pk for key in ("law-1", "law-2", "sport-1")}

    def same(a, b):
        finish(CLUSTER.jobs(desk.corpus.pk).latest("pk"))
        return desk.export()[a]["cluster"] == desk.export()[b]["cluster"]

    post(client, "pair", pk["law-1"], pk["sport-1"], together="")
    assert same("law-1", "sport-1")
    post(client, "undo", desk.corpus.edits.get().pk)
    assert not same("law-1", "sport-1")
    post(client, "pair", pk["law-1"], pk["law-2"])
    assert not same("law-1", "law-2")


def test_every_view_shows_every_cluster_and_leads_to_its_documents(desk, client, editor):
    made = cluster(desk)
    post(client, "rename-cluster", made.pk, 1, name="<script>x")
    for view in ("treemap", "map", "dendrogram"):
        html = get(client, "clusters", view=view).text
        assert "<script>x" not in html and html.count("&lt;script&gt;x") >= 2
        assert all(f"/clusters/{made.pk}/{number}/" in html for number in by_theme(desk).values())
    page = get(client, "cluster", made.pk, by_theme(desk)["law"], view="documents")
    law = desk.corpus.documents.filter(key__startswith="law").values_list("pk", flat=True)
    assert {card.id for card in page.context["cards"]} == set(law)


def test_on_the_map_discs_keep_apart_and_hold_their_documents(desk, editor):
    clusters = {one.position: one for one in cluster(desk).clusters.all()}

    def distance(a, b):
        return np.hypot(a.x - b.x, a.y - b.y)

    for a, b in combinations(clusters.values(), 2):
        assert a.parent != b.parent or distance(a, b) > 0.98 * (a.radius + b.radius)
    assert all(
        distance(p, clusters[p.leaf]) < clusters[p.leaf].radius for p in Placement.objects.all()
    )


@pytest.mark.parametrize("seed", range(5))
def test_tiles_fill_the_treemap_in_proportion(seed):
    sizes = sorted(
        (random.Random(seed + at).randint(1, 500) for at in range(1 + 9 * seed)), reverse=True
    )
    x, y, width, height = np.array(list(squarify(sizes, (0, 0, 30, 20)))).T
    assert width * height == pytest.approx(600 * np.array(sizes) / sum(sizes))
    assert (x + width).max() == pytest.approx(30) and (y + height).max() == pytest.approx(20)


def test_a_reader_clusters_a_search_for_themselves_but_not_the_corpus(desk, client, editor):
    client.force_login(desk.member(Role.READER))
    assert post(client, "new-clustering", clusters="").status_code == 403
    client.post("/c/main/clusters/new/?q=jury OR goal&since=2003-01-01", {"clusters": 2})
    job = check(finish(CLUSTER.jobs(desk.corpus.pk).get()))
    page = client.get(f"/c/main/clusters/jobs/{job.pk}/", follow=True)
    assert page.context["size"] == len(desk.search("(jury OR goal) date:2003.."))
    assert set(by_theme(desk).values()) == {None}
    client.force_login(editor)
    assert get(client, "clustering", job.result["clustering"]).status_code == 404
    assert "jury" not in get(client, "jobs").text + get(client, "compare-clusterings").text


def test_clusterings_are_compared_against_categories_or_by_silhouette(desk, client, editor):
    cluster(desk, clusters=4)
    ((made, _, figures),) = get(client, "compare-clusterings").context["rows"]
    assert figures is None and made.silhouette > 0
    desk.load([row | {"categories": [row["id"].split("-")[0]]} for row in rows()])
    cluster(desk, clusters=2)
    page = get(client, "compare-clusterings", clustering=made.pk).context
    assert [figures.purity for *_, figures in page["rows"]] == [0.5, 1]
    assert Counter(count for _, cells in page["lines"] for count, _ in cells) == {15: 4, 0: 12}


def test_unfiled_themes_are_proposed_and_become_a_category_or_are_dismissed(desk, client, editor):
    desk.load([r | {"categories": [r["id"].split("-")[0]]} for r in rows(("finance", "sport"))])
    desk.train()
    finish(proposals.request(desk.corpus))
    first, second = (one for one, *_ in get(client, "proposals").context["rows"])
    address = first.cluster.clustering_id, first.cluster.number
    assert "already" in post(client, "make-category", *address, name="sport").text
    post(client, "make-category", *address, name="New", example=first.examples)
    assert desk.category("New").labels.count() == len(first.examples)
    post(client, "dismiss-proposal", address[0], second.cluster.number)
    assert get(client, "proposals").context["rows"] == []
    post(client, "undo", desk.corpus.edits.get(summary__contains="from a cluster").pk)
    run_job(pipeline.ADVANCE.request(desk.corpus.pk))
    finish(proposals.request(desk.corpus))
    assert desk.category("New") is None
    assert [one.cluster.number for one, *_ in get(client, "proposals").context["rows"]] == [
        address[1]
    ]
    assert Cluster.objects.filter(is_dismissed=True).count() == 2


def test_a_given_name_outlasts_corrections_and_many_trials(desk, client, editor, monkeypatch):
    monkeypatch.setitem(making.KEPT, "whole", 2)
    first, made, before = cluster(desk), cluster(desk), by_theme(desk)
    post(client, "rename-cluster", made.pk, before["law"], name="Courts")
    desk.load([row | {"text": row["text"] + " corrected"} for row in rows()])
    for _ in range(3):
        cluster(desk, clusters=1)
    again = cluster(desk)
    assert by_theme(desk) == before and desk.corpus.clusterings.count() == 2
    moved = get(client, "cluster", first.pk, before["law"])["Location"]
    assert str(again.pk) in moved and ">Courts</h1>" in client.get(moved).text


def test_a_pair_that_contradicts_earlier_ones_is_refused(desk, client, editor):
    a, b, c = (desk.document(f"law-{n}").pk for n in range(3))
    for pair in ((a, b), (b, c)):
        post(client, "pair", *pair, together="")
    assert "both together" in post(client, "pair", a, c).text and desk.corpus.pairings.count() == 2


def test_a_cluster_whose_documents_were_deleted_is_shown_nowhere(desk, client, editor):
    made, law = cluster(desk), by_theme(desk)["law"]
    gone = desk.corpus.documents.filter(key__startswith="law")
    documents.delete(desk.corpus, list(gone.values_list("pk", flat=True)))
    for view in ("treemap", "map", "dendrogram"):
        assert f"/clusters/{made.pk}/{law}/" not in get(client, "clusters", view=view).text
    assert get(client, "cluster", made.pk, law).status_code == 404

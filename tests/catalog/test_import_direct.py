from zoneinfo import ZoneInfo

from catalog.intake.direct import store_rows
from portal.management.verb import run_job


def statuses(desk, rows, **options):
    return [outcome.status for outcome in store_rows(desk.corpus, "feed", rows, **options)]


def test_rows_are_added_then_unchanged_then_updated_and_go_through_the_pipeline(desk):
    rows = [{"id": "a", "title": "Harbour reopens", "published": "2026-03-04 09:00"}]
    assert statuses(desk, rows, zone=ZoneInfo("Asia/Seoul")) == ["added"]
    assert statuses(desk, rows, zone=ZoneInfo("Asia/Seoul")) == ["unchanged"]
    assert (desk.corpus.imports.count(), desk.document("a").published.hour) == (1, 0)
    [outcome] = store_rows(desk.corpus, "API", [{"id": "a", "title": "Airport reopens"}])
    assert (outcome.status, outcome.document) == ("updated", desk.document("a").pk)
    desk.advance()
    assert desk.search("airport") == ["a"]


def test_a_refused_row_names_its_field_and_the_rest_goes_in(desk):
    rows = [{"title": "A", "published": date} for date in ("soon", "03/04/2026", None)]
    rows += [{"id": "empty"}, {"title": "B", "rejected": [{}]}]
    fields = [outcome.field for outcome in store_rows(desk.corpus, "API", rows)]
    assert fields == ["published", "published", "", "text", "rejected"]
    assert desk.corpus.documents.count() == 1


def test_a_deleted_document_comes_back_only_when_it_is_revived(desk):
    desk.corpus.tombstones.create(key="a")
    assert statuses(desk, [{"id": "a", "title": "A"}], revive=False) == ["deleted"]
    assert statuses(desk, [{"id": "a", "title": "A"}]) == ["added"]
    assert not desk.corpus.tombstones.exists()


def test_a_poll_between_two_files_keeps_their_order_by_date(desk):
    late = desk.start([{"id": "late", "title": "A", "published": "2026-03-05"}], more_follow=True)
    run_job(late, advance=False)
    store_rows(desk.corpus, "feed", [{"id": "polled", "title": "B"}])
    desk.load([{"id": "early", "title": "C", "published": "2026-03-04"}])
    keys = desk.corpus.documents.order_by("sequence").values_list("key", flat=True)
    assert list(keys) == ["polled", "early", "late"]

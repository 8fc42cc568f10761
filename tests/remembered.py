"""Set-up that many tests share, done once: later tests are given the rows that it stored."""

from functools import wraps

from django.db import connection

from catalog.search import writing


def _rows(cursor):
    tables = connection.introspection.table_names(cursor)
    return {name: cursor.execute(f'SELECT * FROM "{name}"').fetchall() for name in tables}


def remembered(prepare):
    """For a function of a new desk that changes nothing but the database.

    The corpus keeps its own uuid, so it shares no index and no cache with an earlier test's.
    PostgreSQL never gives the same ids twice, so there the function is simply called.
    """
    if connection.vendor != "sqlite":
        return prepare
    known = {}

    @wraps(prepare)
    def recall(desk):
        with connection.cursor() as cursor:
            start = desk.corpus.name, *cursor.execute("SELECT * FROM sqlite_sequence").fetchall()
            if start not in known:
                before = _rows(cursor)
                prepare(desk)
                known[start] = {
                    name: [row for row in rows if row not in before[name]]
                    for name, rows in _rows(cursor).items()
                }
                return
            for name, rows in known[start].items():
                for row in rows:
                    marks = ", ".join(["%s"] * len(row))
                    cursor.execute(f'REPLACE INTO "{name}" VALUES ({marks})', row)
        desk.corpus.save(update_fields=["uuid"])
        desk.corpus.refresh_from_db()
        writing.catch_up(desk.corpus)  # so that it has to follow what the test changes

    return recall

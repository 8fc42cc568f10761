"""What SQLite's query planner should take the tables to hold.

Left to itself it believes that any value of an index has ten rows, and so reads a whole corpus to
find twenty documents by their ids. Fixed statistics give a small database the plans of a large one,
and cost no ANALYZE under the write lock. PostgreSQL keeps its own.
"""

from typing import Any

from django.db import connections

ROWS = 4_000_000  # in a table
PARTIAL = 100_000  # in a partial index
# The rows that share a value of an index's first column, where that is more than a handful.
SHARING = {
    **dict.fromkeys(["corpus_id", "clustering_id", "space_id"], 1_000_000),
    **dict.fromkeys(["category_id", "profile_id", "origin_id", "channel_id", "feed_id"], 10_000),
}
# By how much a further column narrows that down, where it is less than to a handful.
NARROWING = {"leaf": 100, "is_loose": 2, "function": 10, "state": 5}
HANDFUL = 10

_INDEXES = """
    SELECT t.name, i.name, i."unique", i.partial,
        (SELECT group_concat(name) FROM pragma_index_info(i.name))
    FROM sqlite_master t, pragma_index_list(t.name) i WHERE t.type = 'table'
"""


def _statistic(columns: list[str], is_unique: bool, is_partial: bool) -> str:
    total = PARTIAL if is_partial else ROWS
    sharing = [max(SHARING.get(columns[0], 0) * total // ROWS, HANDFUL)]
    for column in columns[1:]:
        narrowed = sharing[-1] // NARROWING[column] if column in NARROWING else HANDFUL
        sharing.append(max(min(narrowed, sharing[-1]), 1))
    if is_unique:
        sharing[-1] = 1
    return " ".join(map(str, [total, *sharing]))


def inform(using: str, **signal: Any) -> None:
    """After every migration."""
    if connections[using].vendor != "sqlite":
        return
    with connections[using].cursor() as cursor:
        cursor.execute("ANALYZE sqlite_master")  # makes the table
        statistics = [
            (table, index, _statistic(columns.split(","), *kind))
            for table, index, *kind, columns in cursor.execute(_INDEXES).fetchall()
        ]
        cursor.execute("DELETE FROM sqlite_stat1")
        cursor.executemany("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", statistics)
        cursor.execute("ANALYZE sqlite_master")  # and reads it

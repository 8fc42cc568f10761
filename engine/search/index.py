"""What a tantivy index of our terms holds, and the queries that narrow it. Cheap to import."""

import re
from collections.abc import Iterable
from datetime import date
from functools import cache
from typing import NamedTuple

import tantivy
from tantivy import Occur, Query

from engine.text.tokens import PART, WEIGHTLESS, Tokens

FORMAT = 3  # raise it when the schema or the pieces change, and every index is built again
MEMORY = 64_000_000  # bytes that a writer buffers
THINNING, TIERS = 4, 7  # each tier has one in four of the documents of the tier before it

_LONG_HAN_WORD = re.compile(r"[\u3400-\u9fff]{3,}")


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("text", "title"):  # `text` includes the title
        builder.add_text_field(name, tokenizer_name="whitespace")
        builder.add_text_field(f"{name}_words", tokenizer_name="whitespace", index_option="basic")
    for name in ("source", "source_key", "language"):
        builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    for name in ("id", "original", "is_copy", "is_first", "category", "event", "topic"):
        builder.add_integer_field(name, indexed=True, fast=True)
    for name in ("tier", "address"):
        builder.add_integer_field(name, indexed=True)
    for name in ("day", "recency", "lot"):
        builder.add_integer_field(name, fast=True)
    return builder.build()


SCHEMA = _schema()
UNFILED = 0  # the category of a document that has none


class Record(NamedTuple):
    id: int
    tokens: Tokens
    duplicate_of: int | None = None
    day: date | None = None
    recency: int = 0  # lists show the highest first
    source: str = ""
    categories: Iterable[int] = ()  # ancestors included
    event: int | None = None
    topic: int | None = None
    is_first: bool = False  # likely the first story of its event
    further_events: Iterable[int] = ()
    address: int | None = None  # a hash of its web address


def pieces(terms: str) -> str:
    """Terms as they are indexed: compounds in parts, and long Chinese words in characters.

    A query can then find 中国 in 中国政府, and a word however its context made it split.
    """
    terms = terms.replace(WEIGHTLESS, "").replace(PART, " ")
    return terms if terms.isascii() else _LONG_HAN_WORD.sub(lambda word: " ".join(word[0]), terms)


def having(field: str, *values: int | str) -> Query:
    """Documents with any of the values in a field. It adds nothing to a score."""
    if len(values) == 1:  # a set is first read whole, where one term's list is skipped through
        return Query.const_score_query(Query.term_query(SCHEMA, field, values[0], "basic"), 0)
    return Query.const_score_query(Query.term_set_query(SCHEMA, field, values), 0)


def _within(field: str, lowest: int, highest: int) -> Query:
    query = Query.range_query(SCHEMA, field, tantivy.FieldType.Integer, lowest, highest)
    return Query.const_score_query(query, 0)


def between(first: date, last: date) -> Query:
    return _within("day", first.toordinal(), last.toordinal())


def at_least(field: str, value: int) -> Query:
    return _within(field, value, 2**63 - 1)


def after(pk: int) -> Query:
    """The documents that were stored after that one."""
    return at_least("id", pk + 1)


@cache
def everything() -> Query:
    """Always the same object, so that it can be told without running it."""
    return Query.const_score_query(Query.all_query(), 0)


def all_of(queries: Iterable[Query], without: Iterable[Query] = ()) -> Query:
    wanted = [query for query in queries if query is not everything()] or [everything()]
    clauses = [(Occur.Must, query) for query in wanted] + [(Occur.MustNot, one) for one in without]
    return Query.boolean_query(clauses) if clauses[1:] else wanted[0]


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])

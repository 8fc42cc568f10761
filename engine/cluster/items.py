"""What goes into clustering. Cheap to import."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.text.tokens import Tokens

MOST = 30_000  # items that the default method clusters itself; the others are assigned


class Item(NamedTuple):
    id: int  # only to know it by; it never decides a result
    tokens: Tokens
    source: str = ""
    day: float = 0
    categories: frozenset[int] = frozenset()
    vector: bytes = b""  # of its meaning, in the compact form


class Links(NamedTuple):
    """People's word on pairs of items, by their ids."""

    together: Sequence[tuple[int, int]] = ()
    apart: Sequence[tuple[int, int]] = ()

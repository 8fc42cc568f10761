"""How much a new query may ask for. Cheap to import.

Stored profiles and rules are not held to this, so that a tighter limit never stops a pipeline.
"""

import math
import re
from collections.abc import Iterator

from engine.search.syntax import All, Near, Node, Not, Period, QueryError, Some, Words
from engine.speech import gettext

MOST_WORDS, MOST_PREFIXES = 500, 50
MOST_GAPS = 1000  # that all the NEARs of a query try, each of them a search for two phrases
SHORT_PAIR = 4  # words; a longer pair counts as several

_UNSPACED = "\u3040-\u9fff가-힣"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\W_{_UNSPACED}]+")
_SIMPLE = re.compile(rf"[^\W_{_UNSPACED}]+")


def _leaves(node: Node) -> Iterator[Words | Near | Period]:
    match node:
        case All(parts) | Some(parts):
            for part in parts:
                yield from _leaves(part)
        case Not(part):
            yield from _leaves(part)
        case _:
            yield node


def _size(leaf: Words | Period) -> int:
    if isinstance(leaf, Words) and leaf.field in ("text", "title"):
        return max(len(_WORD.findall(leaf.text)), 1)
    return 1


def _gaps(near: Near) -> int:
    """Between two different single words the index tries every gap at once."""
    left, right = near.left.text, near.right.text
    is_simple = left != right and _SIMPLE.fullmatch(left) and _SIMPLE.fullmatch(right)
    length = math.ceil((_size(near.left) + _size(near.right)) / SHORT_PAIR)
    return 1 if is_simple else (near.distance + 1) * length


def check(node: Node) -> None:
    leaves = list(_leaves(node))
    nears = [leaf for leaf in leaves if isinstance(leaf, Near)]
    others = [leaf for leaf in leaves if not isinstance(leaf, Near)]
    sides = {side for near in nears for side in (near.left, near.right)}
    prefixes = [leaf for leaf in others if isinstance(leaf, Words) and leaf.is_prefix]
    if sum(map(_size, [*others, *sides])) > MOST_WORDS:
        raise QueryError(gettext("The query has more than %s words. Leave some out.") % MOST_WORDS)
    if len(prefixes) > MOST_PREFIXES:
        raise QueryError(gettext("The query has more than %s words with a star.") % MOST_PREFIXES)
    for prefix in prefixes:
        letters = "".join(filter(str.isalnum, prefix.text))
        if prefix.field != "source" and len(letters) == 1 and _SIMPLE.match(letters):
            raise QueryError(
                gettext("Too many words start like %s*. Give two letters or more.") % letters
            )
    if sum(map(_gaps, nears)) > MOST_GAPS:
        raise QueryError(
            gettext("NEAR has too much to try. Give it fewer choices or a shorter distance.")
        )

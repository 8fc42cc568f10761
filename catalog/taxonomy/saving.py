"""Storing a draft. Treebeard takes several queries a node, so its columns are laid out here."""

import json
from dataclasses import replace
from itertools import chain, count
from typing import Any

from django.db.models import QuerySet

from catalog import rows
from catalog.taxonomy.draft import COLUMNS, Draft
from catalog.taxonomy.models import Category

_NUMBERS = Category.numconv_obj()


def _step(number: int) -> str:
    return _NUMBERS.int2str(number).rjust(Category.steplen, Category.alphabet[0])


def _insert(draft: Draft) -> None:
    """Give the new nodes rows, and the rows' ids."""
    corpus, new = draft.tree.corpus, [pk for pk in draft.nodes if pk < 0]
    made = Category.objects.bulk_create(
        Category(corpus=corpus, path=f"new {corpus.pk} {pk}", depth=0) for pk in new
    )
    ids: dict[Any, Any] = {pk: row.pk for pk, row in zip(new, made, strict=True)}
    draft.nodes = {
        ids.get(pk, pk): replace(
            node,
            parent=ids.get(node.parent, node.parent),
            see_also=[ids.get(other, other) for other in node.see_also],
        )
        for pk, node in draft.nodes.items()
    }


def _lay_out(draft: Draft) -> None:
    """All corpora share the top level: a corpus keeps its places there, and adds to the end."""
    stored = draft.tree.categories | draft.tree.merged
    last = Category.objects.filter(depth=1).order_by("path").last()
    free = map(_step, count(_NUMBERS.str2int(last.path) + 1 if last else 1))
    places = chain(sorted(one.path for one in stored.values() if one.depth == 1), free)
    children = draft.children()
    hidden = [pk for pk, node in draft.nodes.items() if node.merged_into_id]
    paths = dict(zip(children[None] + hidden, places, strict=False))
    for pk in draft.lineages():
        paths |= {child: paths[pk] + _step(at) for at, child in enumerate(children[pk], 1)}
    moved = [
        (path, len(path) // Category.steplen, len(children[pk]), pk)
        for pk, path in paths.items()
        if pk not in stored or (stored[pk].path, stored[pk].numchild) != (path, len(children[pk]))
    ]
    rows.update(Category, ["path"], ((f"moving {row[-1]}", row[-1]) for row in moved))  # unique
    rows.update(Category, ["path", "depth", "numchild"], moved)


def _stored(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, list | dict) else value


def save(draft: Draft) -> None:
    """Call this in the transaction, and under the lock, in which the draft's tree was read."""
    _insert(draft)
    rows.update(
        Category,
        [name.removesuffix("_id") for name in COLUMNS],
        ([*(_stored(getattr(draft.nodes[pk], c)) for c in COLUMNS), pk] for pk in draft.changed),
    )
    for chunk in rows.chunked(draft.before.keys() - draft.nodes.keys()):
        QuerySet(Category).filter(pk__in=chunk).delete()  # treebeard's own would take descendants
    _lay_out(draft)

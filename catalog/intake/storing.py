"""Storing a chunk of records: new documents, changes to known ones, and their labels."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from django.db import connection
from django.utils.translation import gettext_lazy

from catalog import rows
from catalog.corpus import changelog, order
from catalog.corpus.models import Corpus, Document, Import
from catalog.intake.records import Record, digest, stand_in
from catalog.taxonomy.models import Label
from catalog.taxonomy.tree import Tree, split_path

Status = Literal["added", "updated", "unchanged", "refused", "deleted"]

# The one cause for which a plan refuses a record.
EMPTY = gettext_lazy("it has neither a title nor a text")

_ANALYSED = {"title": "", "text": "", "published": None, "source": "", "declared_language": ""}
_BLANK: dict[str, Any] = _ANALYSED | {
    "url": "",
    "metadata": {},
    "is_complete": False,
    "imported_labels": "",
}


@dataclass(slots=True)
class _Draft:
    """A document as the chunk's rows leave it, beside its stored self if it has one."""

    record: Record
    values: dict[str, Any]
    stored: dict[str, Any] | None = None
    labels: dict[int, bool] = field(default_factory=dict)
    replaces_labels: bool = False

    def differs(self, fields: dict[str, Any]) -> bool:
        return self.stored is not None and any(self.values[f] != self.stored[f] for f in fields)

    def database_values(self) -> list[Any]:
        values = self.values | {
            "published": connection.ops.adapt_datetimefield_value(self.values["published"]),
            "metadata": json.dumps(self.values["metadata"]) if self.values["metadata"] else "{}",
        }
        return [values[name] for name in _BLANK]


def _apply(draft: _Draft, record: Record, ids: dict[str, int]) -> None:
    values = draft.values
    metadata = (values["metadata"] | record.fields["metadata"]).items()
    draft.values = values | record.fields
    draft.values["metadata"] = {name: value for name, value in metadata if value not in ("", None)}
    if not record.has_body and values["text"] not in ("", stand_in(values["metadata"])):
        draft.values["text"] = values["text"]
    if draft.values["declared_language"] == values.get("analysis__language"):
        draft.values["declared_language"] = values["declared_language"]  # an export, coming back
    labels = {ids[path]: True for path in record.categories}
    labels |= {ids[path]: False for path in record.rejected}
    if not labels and not record.is_complete:
        return
    paths = (sorted(map(split_path, some)) for some in (record.categories, record.rejected))
    labels_digest = digest(*paths, bool(record.is_complete))[:16]
    if labels_digest != values["imported_labels"]:
        draft.values["imported_labels"] = labels_digest
        draft.labels = labels if record.is_complete else draft.labels | labels
        draft.replaces_labels |= bool(record.is_complete)
        if record.is_complete is not None:
            draft.values["is_complete"] = record.is_complete


class Plan:
    """What a chunk of records would change. Only the categories that they name are created yet."""

    def __init__(self, corpus: Corpus, records: list[Record], tree: Tree) -> None:
        known = corpus.documents.filter(key__in=[record.key for record in records])
        found = known.values("pk", "key", "analysis__language", *_BLANK)
        self._stored = {row["key"]: row for row in found}
        paths = {path for record in records for path in record.categories + record.rejected}
        self._ids = {path: tree.ensure(path).pk for path in sorted(paths)}  # new ones from A to Z
        self._drafts: dict[str, _Draft] = {}
        self.statuses = [self._take(record) for record in records]

    def _take(self, record: Record) -> Status:
        old = self._stored.get(record.key)
        draft = self._drafts.get(record.key) or _Draft(record, old or _BLANK, old)
        before = draft.values
        if not any(record.fields.get(f, before[f]).strip() for f in ("title", "text")):
            return "refused"
        _apply(draft, record, self._ids)
        self._drafts[record.key] = draft
        return "added" if before is _BLANK else "unchanged" if before == draft.values else "updated"

    @property
    def updated(self) -> list[int]:
        """The stored documents that would change."""
        return [draft.values["pk"] for draft in self._drafts.values() if draft.differs(_BLANK)]

    def write(self, origin: Import) -> None:
        drafts, corpus = self._drafts, origin.corpus
        _write_documents(origin, list(drafts.values()))
        if corpus.tombstones.exists():
            corpus.tombstones.filter(key__in=drafts).delete()
        if labelled := [key for key, one in drafts.items() if one.labels or one.replaces_labels]:
            found = corpus.documents.filter(key__in=labelled).values_list("pk", "key")
            _write_labels(origin, {pk: drafts[key] for pk, key in found})


def _write_documents(origin: Import, drafts: list[_Draft]) -> None:
    rows.insert(
        Document,
        ["corpus", "origin", "day", "key", "key_is_number", *_BLANK],
        (
            (
                origin.corpus_id,
                origin.pk,
                0,
                d.record.key,
                d.record.key_is_number,
                *d.database_values(),
            )
            for d in drafts
            if not d.stored
        ),
    )
    changed = [draft for draft in drafts if draft.differs(_BLANK)]
    rows.update(Document, list(_BLANK), ((*d.database_values(), d.values["pk"]) for d in changed))
    if edited := [draft.values["pk"] for draft in changed if draft.differs(_ANALYSED)]:
        order.withdraw(origin.corpus, edited)


def _write_labels(origin: Import, drafts: dict[int, _Draft]) -> None:
    known = {pk: draft for pk, draft in drafts.items() if draft.stored}
    existing = Label.objects.filter(document__in=known).values_list("pk", "document", "category")
    outdated = [
        pk
        for pk, document, category in existing
        if known[document].replaces_labels or category in known[document].labels
    ]
    for chunk in rows.chunked(outdated):
        Label.objects.filter(pk__in=chunk).delete()
    labels = ((pk, *label) for pk, draft in drafts.items() for label in draft.labels.items())
    rows.insert(Label, ["document", "category", "is_yes"], labels)
    changelog.record(origin.corpus, known, affects_training=True)

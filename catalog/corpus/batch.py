"""A batch of documents on its way through the pipeline, and its first stage, analysis."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from catalog import rows
from catalog.corpus.models import Analysis, Corpus, Document, SetAside
from engine.text.tokens import Text, Tokens

MOST_CHARACTERS = 8_000_000  # in one batch, to bound its memory


@dataclass(slots=True)
class Entry:
    """What the stages know about one document."""

    id: int
    sequence: int
    day: float
    duplicate_of: int | None
    published: datetime | None
    source: str
    text: Text
    tokens: Tokens
    version: str | None  # of its analysis
    categories: set[int] = field(default_factory=set)  # after filing; ancestors included
    vector: bytes = b""  # of its meaning, if the corpus has that switched on


@dataclass
class Batch:
    """Stages compute outside any transaction, and leave their `writes` for one short one."""

    corpus: Corpus
    entries: list[Entry]
    writes: list[Callable[[], object]] = field(default_factory=list)
    conditions: list[Callable[[], bool]] = field(default_factory=list)  # for the writes to be right
    changed: set[int] = field(default_factory=set)  # documents for the change log
    # By sequence number: tokens that are not stored yet, or why there are none.
    analysed: dict[int, Tokens | str] = field(default_factory=dict)
    is_suspect: bool = False  # a process has died over it

    @classmethod
    def load(cls, corpus: Corpus, documents: QuerySet[Document]) -> "Batch":
        """As many of the documents, from the first on, as fit in a batch."""
        found: Any = documents.values_list(
            *("pk", "sequence", "day", "duplicate_of", "published", "source"),
            *("title", "text", "declared_language"),
            *("analysis__language", "analysis__words", "analysis__terms", "analysis__version"),
        )
        entries, characters = [], 0
        for row in found[: rows.CHUNK].iterator(chunk_size=200):
            fields: Any = (*row[:6], Text._make(row[6:9]), Tokens._make(row[9:12]), row[12])
            entries.append(Entry(*fields))
            characters += len(row[7])
            if characters > MOST_CHARACTERS:
                break
        return cls(corpus, entries)

    @classmethod
    def each(cls, corpus: Corpus, documents: QuerySet[Document]) -> Iterator["Batch"]:
        """All of the documents, in sequence."""
        last, ordered = 0, documents.order_by("sequence")
        while (batch := cls.load(corpus, ordered.filter(sequence__gt=last))).entries:
            last = batch.entries[-1].sequence
            yield batch

    @property
    def ids(self) -> list[int]:
        return [entry.id for entry in self.entries]

    def is_current(self) -> bool:
        """False if a document, or something else that a stage relied on, has changed meanwhile."""
        return _are_current(self.entries) and all(holds() for holds in self.conditions)


def tokens_of(ids: Iterable[int]) -> dict[int, Tokens]:
    """The stored ones, of those documents that have any."""
    found = Analysis.objects.filter(pk__in=rows.among(ids)).values_list("pk", *Tokens._fields)
    return {pk: Tokens(*tokens) for pk, *tokens in found}


def _are_current(entries: list[Entry]) -> bool:
    found = Document.objects.filter(pk__in=rows.among(entry.id for entry in entries))
    return dict(found.values_list("pk", "sequence")) == {e.id: e.sequence for e in entries}


def analyse(batch: Batch) -> None:
    """Give current tokens to the entries that lack them. Those that get none leave the batch."""
    lexicon = batch.corpus.lexicon
    version = lexicon.version
    lacking = [entry for entry in batch.entries if entry.version != version]
    if not lacking:
        return
    from engine.text import guarded

    aside: Any = batch.corpus.set_aside.filter(version=version)
    batch.analysed |= dict(aside.values_list("document__sequence", "cause"))
    if rest := [entry for entry in lacking if entry.sequence not in batch.analysed]:
        analyser = guarded.analyse_apart if batch.is_suspect else guarded.analyse
        found = analyser(lexicon, [entry.text for entry in rest])
        batch.analysed |= zip((entry.sequence for entry in rest), found, strict=True)
    renewed, outdated, failed = [], [], []
    for entry in lacking:
        tokens = batch.analysed[entry.sequence]
        if isinstance(tokens, str):
            failed.append(entry)
            continue
        if tokens != entry.tokens:
            batch.changed.add(entry.id)
        if entry.version:
            outdated.append(entry.id)
        entry.tokens, entry.version = tokens, version
        renewed.append(entry)

    def write() -> None:
        Analysis.objects.filter(pk__in=rows.among(outdated)).delete()
        fields = ["document", "version", *Tokens._fields]
        rows.insert(Analysis, fields, ((entry.id, version, *entry.tokens) for entry in renewed))

    batch.writes.append(write)
    if failed:
        _set_aside(batch, failed, version)


def _set_aside(batch: Batch, failed: list[Entry], version: str) -> None:
    causes = [(batch.corpus.pk, e.id, version, batch.analysed[e.sequence]) for e in failed]
    batch.entries = [entry for entry in batch.entries if entry.version == version]
    batch.conditions.append(lambda: _are_current(failed))
    batch.writes.append(
        lambda: rows.insert(SetAside, ["corpus", "document", "version", "cause"], causes)
    )

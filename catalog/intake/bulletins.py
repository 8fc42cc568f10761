"""Bulletins: rows that hold several stories, each of which becomes a document."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from django.db.models import Q, QuerySet

from catalog.corpus import removal
from catalog.corpus.models import Corpus, Document
from catalog.intake.followers import Followers
from catalog.intake.likeness import SAME_STORY, grams, overlap
from catalog.intake.records import Record, digest
from catalog.rows import chunked
from engine.text.sentences import is_heading, sentences

KEY_PREFIX = 480  # characters of a bulletin's id that leave room for a story's own part

_INHERITED = ("published", "source", "url", "declared_language", "metadata")


@dataclass
class Undivided:
    title: str
    text: str
    stories: list[str]  # their keys


@dataclass
class Division:
    """A chunk's records with each bulletin's stories in its place."""

    corpus: Corpus
    records: list[Record] = field(default_factory=list)
    divided: dict[str, Undivided] = field(default_factory=dict)
    dissolved: list[str] = field(default_factory=list)  # bulletins that now hold one story

    def save(self, followers: Followers) -> int:
        """Link the stored stories to their bulletins. Gives how many documents they replaced."""
        if not self.divided and not self.dissolved:
            return 0
        documents, bulletins = self.corpus.documents, self.corpus.bulletins
        changed = bulletins.filter(key__in=[*self.divided, *self.dissolved])
        former = documents.filter(Q(key__in=self.divided) | Q(bulletin__in=changed))
        current = {key for whole in self.divided.values() for key in whole.stories}
        stale = [pk for pk, key in former.values_list("pk", "key") if key not in current]
        for key, whole in self.divided.items():
            fields = {"title": whole.title, "text": whole.text}
            bulletin, _ = bulletins.update_or_create(key=key, defaults=fields)
            for keys in chunked(whole.stories):
                documents.filter(key__in=keys).update(bulletin=bulletin)
        bulletins.filter(key__in=self.dissolved).delete()
        for chunk in chunked(stale):
            followers.regroup(self.corpus, removal.remove(self.corpus, chunk))
        return len(stale)


def divide(corpus: Corpus, records: list[Record], segment: bool) -> Division:
    """Without `segment`, only the rows that were bulletins in an earlier import are divided."""
    keys, division = [record.key for record in records], Division(corpus)
    known = dict(_known_bulletins(corpus, keys))
    if not segment and not known:
        return Division(corpus, records)
    from engine.text.analysis import analyser_for
    from engine.topics.segments import Segmenter

    segmenter = Segmenter(analyser_for(corpus.lexicon))
    stored: QuerySet[Document, Any] = corpus.documents.filter(key__in=keys)
    # Dividing a labelled document would delete its labels with it.
    whole = stored.filter(Q(bulletin__isnull=False) | Q(labels__isnull=False))
    kept_whole = set(whole.values_list("key", flat=True))
    rows = known | {
        row.pop("key"): row for row in stored.values("key", "title", "text", *_INHERITED)
    }
    for record in records:
        old = rows.get(record.key, {"title": "", "text": "", "metadata": {}})
        metadata = old.get("metadata", {}) | record.fields["metadata"]
        rows[record.key] = old | record.fields | {"metadata": metadata}

    stories: dict[str, list[Record]] = {}
    for key, record in {record.key: record for record in records}.items():
        title, text = rows[key]["title"], rows[key]["text"]
        is_wanted = key in known or (segment and key not in kept_whole)
        spans = segmenter.stories(text) if is_wanted else []
        if spans[1:]:
            stories[key] = [_story(record, rows[key], text[start:end]) for start, end in spans]
            if key in known:
                _keep_ids(stories[key], corpus.documents.filter(bulletin__key=key))
            division.divided[key] = Undivided(title, text, [one.key for one in stories[key]])
        elif key in known:
            stories[key] = [replace(record, fields=rows[key])]
            division.dissolved += [key] if (title + text).strip() else []  # or it is refused
    pending = dict(stories)
    for record in records:
        division.records += pending.pop(record.key, []) if record.key in stories else [record]
    return division


def _known_bulletins(corpus: Corpus, keys: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    for bulletin in corpus.bulletins.filter(key__in=keys):
        inherited = bulletin.stories.order_by("pk").values(*_INHERITED).first() or {}
        yield bulletin.key, {**inherited, "title": bulletin.title, "text": bulletin.text}


def _keep_ids(stories: list[Record], stored: QuerySet[Document]) -> None:
    """A corrected story is still the same document, with its labels and its followers."""
    former = {key: grams(*parts) for key, *parts in stored.values_list("key", "title", "text")}
    changed = [story for story in stories if former.pop(story.key, None) is None]
    for story in changed:
        ours = grams(story.fields["title"], story.fields["text"])
        shared = {key: overlap(ours, old) for key, old in former.items()}
        if shared and shared[best := max(shared, key=shared.__getitem__)] >= SAME_STORY:
            story.key = best
            del former[best]


def _story(bulletin: Record, fields: dict[str, Any], text: str) -> Record:
    """Its id follows from its first text, so that editors' decisions pass to no other story."""
    key = f"{bulletin.key[:KEY_PREFIX]}#{digest(bulletin.key, text.split())[:10]}"
    start, end = sentences(text)[0]
    if is_heading(text, start, end):
        own = {"title": text[:end], "text": text[end:].lstrip()}
    else:
        own = {"title": "", "text": text}
    if bulletin.categories:
        own["metadata"] = fields["metadata"] | {
            "bulletin_categories": "; ".join(bulletin.categories)
        }
    return Record(bulletin.line, key, False, fields | own, [], [], None)


def sections(text: str, stories: list[Document]) -> list[tuple[Document | None, str]]:
    """A bulletin's whole text in order, each stretch with its story unless that was edited away."""
    owners: dict[int, Document | None] = {}
    for story in stories:
        body = text.find(story.text)
        start = text.rfind(story.title, 0, body) if story.title else body
        if story.text and min(body, start) >= 0:
            owners[start] = story
            owners.setdefault(body + len(story.text), None)
    stretches = pairwise(sorted({0, *owners, len(text)}))
    return [(owners.get(a), text[a:b].strip()) for a, b in stretches if text[a:b].strip()]

"""A corpus's models: storing, loading, publishing and pruning them."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.db import transaction
from django.db.models import Max

from catalog.corpus import blobs, changelog
from catalog.corpus.models import Corpus
from catalog.filing.models import Model
from catalog.meaning import encoding
from engine.text.tokens import Tokens

if TYPE_CHECKING:
    from engine.arrays import Floats
    from engine.classify.filer import Filer
    from engine.classify.panel import Panel, Turn
    from engine.classify.provisional import Guide

KEPT = 5  # of the automatic versions, and of the others; the published one besides
PARTS = ("filer", "guide", "examples", "panel")
FEWEST_MEASURED = 10  # held-out outcomes, below which F1 is chance
CLEAR_LOSS = 0.03  # of F1; with few examples it takes two standard errors


@dataclass(frozen=True)
class Trained:
    """A filer needs labels, and a guide only the categories' names. Either can be missing."""

    filer: "Filer | None" = None
    guide: "Guide | None" = None
    examples: tuple[int, ...] = ()  # documents, in the order in which the filer had them
    panel: "Panel | None" = None

    @property
    def meaning_model(self) -> str | None:
        """The name of the one whose vectors it learned from."""
        part = self.panel or (self.guide and self.guide.hints)
        return part.model if part else None

    @property
    def main(self) -> "Filer | None":
        """The filer for documents in the languages of the examples."""
        return self.panel.both if self.panel else self.filer

    def turns(self, documents: Sequence[Tokens], vectors: "Floats | None") -> list["Turn"]:
        """Which filer takes which of the documents."""
        from engine.classify.panel import Turn

        if self.panel and vectors is not None:
            return list(self.panel.assign(documents, vectors))
        return [Turn(self.filer, range(len(documents)), documents)] if self.filer else []

    def f1(self, documents: set[int] | None = None) -> float | None:
        """On examples that were held out, or on some of them."""
        if not self.main:
            return None
        chosen = [documents is None or pk in documents for pk in self.examples]
        held_out = self.main.held_out
        hits, errors = int(held_out.hits[chosen].sum()), int(held_out.errors[chosen].sum())
        return 2 * hits / (2 * hits + errors) if hits + errors >= FEWEST_MEASURED else None

    def contents(self) -> list[bytes]:
        filer, guide, panel = (
            part.to_bytes() if part else b"" for part in (self.filer, self.guide, self.panel)
        )
        return [filer, guide, json.dumps(self.examples).encode(), panel]


def setback(new: Trained, old: Trained) -> list[float] | None:
    """The two F1 figures, if the new model is clearly worse on the examples that both have.

    All examples would not compare: those from the review queue are the hard ones.
    """
    shared = set(new.examples) & set(old.examples)
    after, before = new.f1(shared), old.f1(shared)
    if after is None or before is None:
        return None
    error = math.sqrt((after * (1 - after) + before * (1 - before)) / len(shared))
    return [after, before] if before - after > max(CLEAR_LOSS, 2 * error) else None


def load(model: Model | None) -> Trained:
    """Without what it learned from meaning, if that is now off or has another model."""
    if not model:
        return Trained()
    trained = _load(model, model.corpus.uuid)
    name = trained.meaning_model
    if not name or (name == encoding.model_name() and encoding.is_on(model.corpus)):
        return trained
    return replace(trained, panel=None, guide=trained.guide and replace(trained.guide, hints=None))


@lru_cache(maxsize=4)
def _load(model: Model, corpus: UUID) -> Trained:
    """The corpus is part of the key because a restored database can use a model's id again."""
    from engine.classify.filer import Filer
    from engine.classify.panel import Panel
    from engine.classify.provisional import Guide

    filer, guide, examples, panel = (blobs.read(model.corpus, model.blob(part)) for part in PARTS)
    words = Filer.from_bytes(filer) if filer else None
    return Trained(
        words,
        Guide.from_bytes(guide) if guide else None,
        tuple(json.loads(examples)),
        Panel.from_bytes(panel, words) if panel and words else None,
    )


@transaction.atomic
def add(corpus: Corpus, contents: list[bytes], **fields: Any) -> Model:
    changelog.lock(corpus)
    models = corpus.trained_models
    model = models.create(version=models.aggregate(v=Max("version", default=0))["v"] + 1, **fields)
    for part, content in zip(PARTS, contents, strict=True):
        blobs.write(corpus, model.blob(part), content)
    rivals = models.filter(is_automatic=model.is_automatic, is_published=False)
    for old in rivals.order_by("-version")[KEPT:]:
        for part in PARTS:
            blobs.delete(corpus, old.blob(part))
        old.delete()
    return model


@transaction.atomic
def publish(model: Model) -> None:
    """The pipeline files the corpus with it when it next advances."""
    changelog.lock(model.corpus)
    model.corpus.trained_models.update(is_published=False)
    model.is_published = True
    model.save(update_fields=["is_published"])

"""Similar documents among a million generated vectors, beside the same among ten thousand."""

import numpy as np
from django.db import transaction

from catalog import rows
from catalog.corpus.models import Document
from catalog.meaning import embedding, neighbours
from catalog.meaning.models import Embedding
from engine.vectors.meaning import compact, directions
from tests.benchmarks.measuring import Comparison, best_seconds
from tests.desk import Desk

LANGUAGES = ("en", "ko", "ru", "zh")
WIDTH, SUBJECTS = 384, 32  # real vectors, too, vary along far fewer axes than they have
AXES = np.random.default_rng(0).normal(size=(SUBJECTS, WIDTH)).astype(np.float32)
QUERIES = 100


def generated(count, seed):
    chance = np.random.default_rng(seed)
    noise = chance.standard_normal((count, WIDTH), np.float32)
    return compact(chance.standard_normal((count, SUBJECTS), np.float32) @ AXES + 2 * noise)


def filled(size):
    corpus = Desk(f"vectors-{size}").corpus
    origin, space, vectors = corpus.imports.create(), embedding.space_of(corpus), []
    for first in range(0, size, 10_000):
        vectors.append(generated(10_000, first))
        with transaction.atomic():
            made = Document.objects.bulk_create(
                Document(corpus_id=corpus.pk, origin_id=origin.pk, key=str(first + at))
                for at in range(10_000)
            )
            values = (
                (space.pk, one.pk, LANGUAGES[at % 4], 0, vector.tobytes())
                for at, (one, vector) in enumerate(zip(made, vectors[-1], strict=True))
            )
            rows.insert(Embedding, ["space", "document", "language", "digest", "vector"], values)
    neighbours.Neighbours(space.pk, corpus.uuid).extend()
    return corpus, np.concatenate(vectors)


def look_up(corpus, queries):
    """What a document's page asks for: the nearest in each of three other languages."""
    return [
        [neighbours.neighbours_of(corpus).near(one, other, 40, "en") for other in LANGUAGES[1:]]
        for one in queries
    ]


def measure():
    queries = directions([one.tobytes() for one in generated(QUERIES, 1)])
    (large, vectors), (small, _) = filled(1_000_000), filled(10_000)
    exact = (directions([one.tobytes() for one in vectors[1::4]]) @ queries.T).max(axis=0)
    found = np.array([max(cosine for _, cosine in hits[0]) for hits in look_up(large, queries)])
    times = best_seconds(lambda: look_up(large, queries), lambda: look_up(small, queries))
    note = f"{QUERIES} look-ups; true nearest found in {np.mean(found > exact - 0.002):.0%}"
    return [Comparison("Similar among a million", "ten thousand", *times, 1 / 3, note)]

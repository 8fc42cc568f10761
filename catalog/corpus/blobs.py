"""Large values by name, kept in the database so that it stays the only state."""

from collections.abc import Iterator
from io import BytesIO
from typing import IO

from django.db.models import Sum
from django.db.models.functions import Length

from catalog.corpus.models import Corpus

CHUNK_BYTES = 4 << 20


def write(corpus: Corpus, name: str, content: bytes | IO[bytes]) -> None:
    stream = BytesIO(content) if isinstance(content, bytes) else content
    delete(corpus, name)
    for position, data in enumerate(iter(lambda: stream.read(CHUNK_BYTES), b"")):
        corpus.chunks.create(name=name, position=position, data=data)


def chunks(corpus: Corpus, name: str) -> Iterator[bytes]:
    found = corpus.chunks.filter(name=name).order_by("position").values_list("data", flat=True)
    return map(bytes, found.iterator(chunk_size=1))


def read(corpus: Corpus, name: str) -> bytes:
    """Empty if nothing was written under that name."""
    return b"".join(chunks(corpus, name))


def delete(corpus: Corpus, name: str) -> None:
    corpus.chunks.filter(name=name).delete()


def size(corpus: Corpus, name: str) -> int:
    return corpus.chunks.filter(name=name).aggregate(size=Sum(Length("data"), default=0))["size"]


def delete_by_chunk(corpus: Corpus, name: str) -> None:
    """Outside a transaction, for a value so large that other writers would have to wait."""
    for pk in list(corpus.chunks.filter(name=name).values_list("pk", flat=True)):
        corpus.chunks.filter(pk=pk).delete()

"""The model that this installation uses, if the extra is installed. Cheap to import."""

import hashlib
import time
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from django.conf import settings
from platformdirs import user_cache_path

from catalog.corpus.models import Corpus
from catalog.jobs.running import JobError
from catalog.meaning.models import Space

if TYPE_CHECKING:
    from engine.arrays import Floats
    from engine.vectors.meaning import Encoder

LIBRARIES = ("sentence_transformers", "onnx", "onnxruntime", "usearch")
RETRY = 60  # seconds after a failure to load, since each try takes many
EXPORT = 1  # raise it when a model is converted differently

_loading = Lock()
_failures: dict[str, tuple[float, str]] = {}


class Unavailable(JobError):
    """The model cannot be loaded on this machine."""


@cache
def is_installed() -> bool:
    return all(map(find_spec, LIBRARIES))


def is_on(corpus: Corpus) -> bool:
    return is_installed() and Space.objects.filter(corpus=corpus, is_on=True).exists()


def model_name() -> str:
    """Vectors, and whatever was learned from them, hold only for the model of this name."""
    return str(settings.MEANING_MODEL)


def encoder() -> "Encoder":
    """Raises `Unavailable` if the model cannot be had."""
    with _loading:
        name = model_name()
        until, problem = _failures.get(name, (0, ""))
        if time.monotonic() < until:
            raise Unavailable(problem)
        try:
            return _load(name)
        except Unavailable as error:
            _failures[name] = time.monotonic() + RETRY, str(error)
            raise


@cache
def _load(name: str) -> "Encoder":
    from engine.vectors.meaning import Encoder, NoModel

    key = hashlib.sha256(f"{EXPORT} {name}".encode()).hexdigest()[:12]
    try:
        return Encoder(name, user_cache_path("galpi") / f"{Path(name).name}-{key}")
    except (NoModel, OSError) as error:
        cause = str(error).rstrip(".")
        raise Unavailable(f"The model {name} (GALPI_MODEL) cannot be loaded: {cause}.") from None


def encode(texts: Sequence[str]) -> "Floats":
    """Unit rows for texts that are not stored, such as a query or a category's description."""
    from engine.text.tokens import Text
    from engine.vectors.meaning import directions, opening

    return directions(encoder()([opening(Text(text=one)) for one in texts]))

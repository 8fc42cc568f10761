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
from django.utils.translation import gettext as _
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
    from engine.vectors.meaning import NoModel

    with _loading:
        name = model_name()
        until, cause = _failures.get(name, (0, ""))
        if time.monotonic() >= until:
            try:
                return _load(name)
            except (NoModel, OSError) as error:
                cause = str(error).rstrip(".")
                _failures[name] = time.monotonic() + RETRY, cause
    said = _("The model %(name)s (GALPI_MODEL) cannot be loaded: %(cause)s.")
    raise Unavailable(said % {"name": name, "cause": cause})


@cache
def _load(name: str) -> "Encoder":
    from engine.vectors.meaning import Encoder

    key = hashlib.sha256(f"{EXPORT} {name}".encode()).hexdigest()[:12]
    return Encoder(name, user_cache_path("galpi") / f"{Path(name).name}-{key}")


def encode(texts: Sequence[str]) -> "Floats":
    """Unit rows for texts that are not stored, such as a query or a category's description."""
    from engine.text.tokens import Text
    from engine.vectors.meaning import directions, opening

    return directions(encoder()([opening(Text(text=one)) for one in texts]))

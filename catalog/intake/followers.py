"""What the layers above do when an import changes documents that they already know."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from catalog.corpus.models import Corpus


class Followers(NamedTuple):
    regroup: Callable[[Corpus, set[int]], object]  # given the events that have lost stories
    updating: Callable[[Corpus, Iterable[int]], AbstractContextManager[None]]  # those documents


NOBODY = Followers(lambda *_: None, lambda *_: nullcontext())

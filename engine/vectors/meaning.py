"""Texts as vectors that are close when the texts mean the same, in whatever language."""

import os
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.speech import gettext
from engine.text.tokens import Text

OPENING = 1200  # characters, which hold more tokens than these models read
AT_ONCE = 384  # tokens in one run; with more, its arrays leave the processor's cache
SLOW_FUSIONS = ["SkipLayerNormFusion"]  # the fused operator took a sixth of all the time
LEVELS = 127  # of a stored value, on either side of zero


class NoModel(Exception):
    """Why a model cannot be loaded."""


def opening(text: Text) -> str:
    """What a model reads of a document."""
    return " ".join(f"{text.title}\n{text.text[: 2 * OPENING]}".split())[:OPENING]


def compact(vectors: Floats) -> NDArray[np.int8]:
    """A byte for each value. Only the direction is kept."""
    peaks = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    return np.rint(vectors * (LEVELS / peaks)).astype(np.int8)


def directions(stored: Sequence[bytes]) -> Floats:
    """Compact vectors as unit rows. An empty one gives a row of zeros."""
    width = max(map(len, stored), default=0)
    data = b"".join(bytes(one) or bytes(width) for one in stored)
    rows = np.frombuffer(data, np.int8).reshape(len(stored), width).astype(np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)


class Encoder:
    """On a GPU the model itself; otherwise its quantised graph, kept in `folder`."""

    def __init__(self, name: str, folder: Path) -> None:
        self._model = _on_gpu(name)
        if self._model is None:
            import onnxruntime
            from tokenizers import Tokenizer

            _export(name, folder)
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1  # whole texts on each core are quicker than shares
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._session = onnxruntime.InferenceSession(
                folder / "model.onnx", options, disabled_optimizers=SLOW_FUSIONS
            )

    def __call__(self, texts: Sequence[str]) -> list[bytes]:
        """A compact vector for each."""
        distinct = list(dict.fromkeys(texts))
        if not distinct:
            return []
        found = self._run(distinct) if self._model is None else self._model.encode(distinct, 128)
        vectors = dict(zip(distinct, compact(found), strict=True))
        return [vectors[text].tobytes() for text in texts]

    def _run(self, texts: list[str]) -> Floats:
        ids = [one.ids for one in self._tokenizer.encode_batch_fast(texts)]

        def run(bucket: list[int]) -> Any:
            return self._session.run(None, {"ids": np.array([ids[at] for at in bucket])})[0]

        buckets = list(_buckets(list(map(len, ids))))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            vectors = np.concatenate(list(pool.map(run, buckets)))
        return vectors[np.argsort(np.concatenate(buckets))]


def _buckets(lengths: list[int]) -> Iterator[list[int]]:
    """Texts of equal length, so that nothing is padded."""
    equal = defaultdict(list)
    for at, length in enumerate(lengths):
        equal[length].append(at)
    for length, members in equal.items():
        size = max(AT_ONCE // length, 1)
        yield from (members[at : at + size] for at in range(0, len(members), size))


def _on_gpu(name: str) -> Any:
    """Importing PyTorch takes seconds, so it is asked only where there can be one."""
    if version("torch").endswith("+cpu") or not shutil.which("nvidia-smi"):
        return None
    import torch
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(name, device="cuda").half() if torch.cuda.is_available() else None


def _export(name: str, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if folder.exists():
            return
        (draft := Path(f"{folder}.new")).mkdir(exist_ok=True)
        command = [sys.executable, "-m", "engine.vectors.exporting", name, str(draft)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            shutil.rmtree(draft)
            cause = done.stdout.strip()
            raise NoModel(cause or gettext("converting it failed, perhaps for lack of memory"))
        draft.rename(folder)

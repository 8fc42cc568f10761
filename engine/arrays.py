"""Array types, and the one way in which arrays are stored."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Hashes = NDArray[np.uint64]


def pack(arrays: Mapping[str, ArrayLike], version: int) -> bytes:
    """Named arrays as an .npz archive with a format version. Nothing is pickled."""
    stream = io.BytesIO()
    np.savez(stream, allow_pickle=False, version=version, **arrays)
    return stream.getvalue()


def unpack(data: bytes, version: int) -> dict[str, NDArray[Any]]:
    arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
    if (found := arrays.pop("version")) != version:
        raise ValueError(f"the stored arrays have format {found}, and this release reads {version}")
    return arrays

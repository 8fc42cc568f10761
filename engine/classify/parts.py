"""Names for the arrays of a model's parts, so that they can share one archive."""

import numpy as np
from scipy.sparse import csr_array

from engine.classify.methods import Arrays


def named(name: str, arrays: Arrays) -> Arrays:
    return {f"{name}_{key}": values for key, values in arrays.items()}


def part(name: str, arrays: Arrays) -> Arrays:
    """What `named` was given; empty if the model has no such part."""
    start = f"{name}_"
    return {key[len(start) :]: values for key, values in arrays.items() if key.startswith(start)}


def matrix_arrays(name: str, matrix: csr_array) -> Arrays:
    arrays = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    return named(name, arrays | {"shape": np.array(matrix.shape)})


def load_matrix(name: str, arrays: Arrays) -> csr_array:
    own = part(name, arrays)
    return csr_array((own["data"], own["indices"], own["indptr"]), tuple(own["shape"]))

"""One hidden layer of rectified units, trained by backpropagation with AdaGrad on cross-entropy.

A step touches only the features of its batch, which a library's dense optimiser cannot do.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, softmax

from engine.arrays import Floats, Ints
from engine.classify.dense import Dense, check_size
from engine.classify.methods import Arrays, Neural
from engine.classify.targets import UNKNOWN, YES, Targets
from engine.crew import Crew

BATCH = 64
LEAST_STEPS = 60  # a handful of examples is gone through until there have been this many
SPREAD = 0.05  # of the first weights
STEADYING = 0.01  # AdaGrad's sums start here, so that a faint gradient takes a small step


@dataclass(frozen=True)
class Network:
    inputs: Floats  # (features, hidden units)
    offsets: Floats
    output: Dense

    def hidden(self, vectors: csr_array) -> Floats:
        return np.maximum(vectors @ self.inputs + self.offsets, 0)

    def scores(self, vectors: csr_array) -> Floats:
        return self.output.scores(csr_array(self.hidden(vectors)))

    def published(self, vectors: csr_array) -> Floats:
        return self.output.published(csr_array(self.hidden(vectors)))

    def gradients(self, vectors: csr_array, signs: Ints) -> list[tuple[Ints | slice, Floats]]:
        """For each of `parameters`: which rows have a gradient, and that gradient."""
        hidden = self.hidden(vectors)
        logits, wanted = hidden @ self.output.weights + self.output.biases, signs == YES
        if self.output.link == "softmax":
            errors = softmax(logits, axis=1) * wanted.sum(1, np.float32, keepdims=True) - wanted
        else:
            errors = (expit(logits) - wanted) * (signs != UNKNOWN)
        blame = (errors @ self.output.weights.T) * (hidden > 0)
        features, places = np.unique(vectors.indices, return_inverse=True)
        used = csr_array((vectors.data, places, vectors.indptr), (len(hidden), len(features)))
        others = (blame.sum(axis=0), hidden.T @ errors, errors.sum(axis=0))
        return [(features, used.T @ blame), *((slice(None), one) for one in others)]

    def parameters(self) -> list[Floats]:
        return [self.inputs, self.offsets, self.output.weights, self.output.biases]

    def arrays(self) -> Arrays:
        return {"inputs": self.inputs, "input_offsets": self.offsets, **self.output.arrays()}


def learn(vectors: csr_array, targets: Targets, neural: Neural, crew: Crew) -> Network:
    check_size(vectors.shape[1], neural.hidden)
    random, signs = np.random.default_rng(0), targets.contrasted()
    inputs = SPREAD * random.standard_normal((vectors.shape[1], neural.hidden), np.float32)
    outputs = random.standard_normal((neural.hidden, signs.shape[1])) / np.sqrt(neural.hidden)
    priors = np.log((targets.sizes() + 1) / (len(signs) + 2))
    output = Dense.of(outputs, priors, "softmax" if targets.exclusive else "logistic")
    network = Network(inputs, np.full(neural.hidden, SPREAD, np.float32), output)

    sums = [np.full_like(one, STEADYING) for one in network.parameters()]
    batches = -(-len(signs) // BATCH)
    passes = max(neural.passes, LEAST_STEPS // batches)
    for done in range(passes):
        for rows in np.array_split(random.permutation(len(signs)), batches):
            steps = network.gradients(vectors[rows], signs[rows])
            for values, squares, (at, slope) in zip(network.parameters(), sums, steps, strict=True):
                squares[at] = total = squares[at] + slope * slope
                values[at] -= neural.rate * slope / np.sqrt(total)
        crew.progress((done + 1) / passes)
    return network


def load(arrays: Arrays, neural: Neural) -> Network:
    return Network(arrays["inputs"], arrays["input_offsets"], Dense.load(arrays))

"""Genetic search with a k-means step at each birth. After Krishna and Murty 1999.

A chromosome is each document's cluster, and its fitness is what k-means raises.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

from engine.arrays import Ints
from engine.cluster.geometry import directions, fitness
from engine.cluster.grouping import Grouping, Points
from engine.cluster.kmeans import relocate
from engine.cluster.methods import Genetic


def group(points: Points, count: int, method: Genetic) -> Grouping:
    rows, random = directions(points), np.random.default_rng(0)
    size = rows.shape[0]

    def born(labels: Ints) -> tuple[float, Ints]:
        labels = relocate(rows, labels, passes=1)
        return fitness(rows, labels), labels

    def parent() -> Ints:
        """The fitter of two, in a population that is in order."""
        return population[random.integers(method.population, size=2).min()][1]

    population = [born(random.permutation(size) % count) for _ in range(method.population)]
    for _ in range(method.generations):
        population.sort(key=lambda one: -one[0])
        children = [child(parent(), parent(), method.mutation, random) for _ in population[1:]]
        population[1:] = map(born, children)  # the fittest lives on
    return Grouping(max(population, key=lambda one: one[0])[1])


def child(mother: Ints, father: Ints, mutation: float, random: np.random.Generator) -> Ints:
    """Uniform crossover, once the father's clusters are numbered as the mother's, and mutation."""
    size, count = len(mother), int(mother.max()) + 1
    shared = np.bincount(father * count + mother, minlength=count**2).reshape(count, count)
    father = linear_sum_assignment(shared, maximize=True)[1][father]
    genes = np.where(random.random(size) < 0.5, mother, father)
    genes = np.where(random.random(size) < mutation, random.integers(count, size=size), genes)
    order = random.permutation(size)
    kept = order[np.unique(mother[order], return_index=True)[1]]  # so that no cluster is empty
    genes[kept] = mother[kept]
    return genes

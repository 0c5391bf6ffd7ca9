"""This module has the promoter-based genetic algorithm (section 2), which works on a whole population at once."""

import numpy as np

from memory.darwin.networks import PROMOTER, Floats, errors
from memory.darwin.settings import Settings

ELITES = 2
TOURNAMENT = 3
MUTATED_SHARE = 0.1  # the share of a child's genes that mutate
MUTATION_SIZES = (0.01, 0.5)  # each child draws its own, evenly on a log scale, so search is both coarse and fine
PROMOTER_FLIPS = 0.01


def evolve(
    genomes: Floats, seeds: Floats, inputs: Floats, targets: Floats, settings: Settings, rng: np.random.Generator
) -> tuple[Floats, float]:
    """Run one iteration's generations, and return the population, best first, with the error of the best.

    The `seeds` are models from long-term memory, which compete with the population for its places (section 3.2).
    """
    if len(seeds):
        genomes = np.concatenate([genomes, seeds])
    error = errors(genomes, inputs, targets)
    for _ in range(settings.generations):
        ranking = error.argsort(kind="stable")[: settings.population]
        children = breed(genomes.take(ranking, axis=0), settings.population - ELITES, settings.promoters, rng)
        elites = ranking[:ELITES]
        genomes = np.concatenate([genomes.take(elites, axis=0), children])
        error = np.concatenate([error[elites], errors(children, inputs, targets)])
    ranking = error.argsort(kind="stable")
    return genomes.take(ranking, axis=0), error.item(ranking[0])


def breed(ranked: Floats, count: int, promoters: bool, rng: np.random.Generator) -> Floats:
    """Return `count` children of a population that is sorted best first.

    Crossover passes on whole neurons, whether or not they are switched on.
    """
    size, neurons, block = ranked.shape
    # The best of a tournament is the lowest of its uniform ranks, which can be drawn in one step.
    parents = (size * (1 - rng.random((2, count, 1)) ** (1 / TOURNAMENT))).astype(np.intp) % size
    donors = np.where(rng.random((count, neurons)) < 0.5, parents[0], parents[1])
    children: Floats = ranked.reshape(-1, block).take(donors * neurons + np.arange(neurons), axis=0)

    switches = children[:, :, PROMOTER].copy()
    smallest, largest = MUTATION_SIZES
    sizes = smallest * (largest / smallest) ** rng.random(count)
    genes = (rng.random(round(MUTATED_SHARE * children.size)) * children.size).astype(np.intp)
    children.reshape(-1)[genes] += rng.standard_normal(len(genes)) * sizes[genes // (neurons * block)]
    if promoters:
        switches[:, 1:] = switches[:, 1:] != (rng.random((count, neurons - 1)) < PROMOTER_FLIPS)
    children[:, :, PROMOTER] = switches
    return children

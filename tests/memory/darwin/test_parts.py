import numpy as np
import pytest

from memory.darwin import Label, Settings, networks
from memory.darwin.evolution import breed, evolve
from memory.darwin.long_term import Entry, LongTermMemory
from memory.darwin.short_term import ShortTermMemory


def floats(values):
    return np.array(values, np.float32)


def constant(value, slope=0.0):
    """A genome for one input and one output that gives value + slope * tanh(x)."""
    return floats([[1, 0, 0, value], [1, 0, 1, slope]])


@pytest.mark.parametrize("seed", range(5))
def test_population_at_once_equals_one_neuron_at_a_time(seed):
    rng = np.random.default_rng(seed)
    genomes = networks.random_genomes(6, inputs=3, hidden=4, outputs=2, rng=rng)
    genomes[:, 1:, networks.PROMOTER] = rng.integers(0, 2, (6, 4))
    inputs = rng.random((5, 3), dtype=np.float32)
    for genome, outputs in zip(genomes, networks.predict(genomes, inputs), strict=True):
        for sample, output in zip(inputs, outputs.T, strict=True):
            neurons = [np.tanh(gene[1] + gene[2:5] @ sample) * gene[5:] for gene in genome[1:] if gene[0]]
            assert output == pytest.approx(genome[0, 5:] + sum(neurons), abs=1e-5)


@pytest.mark.parametrize("promoters", [True, False])
def test_silent_neurons_are_inherited_and_only_promoters_wake_them(promoters):
    parent = floats([[1, 0, 0, 0], [0, 7, 7, 7]])
    children = breed(np.tile(parent, (10, 1, 1)), 2000, promoters, np.random.default_rng(0))
    assert np.median(children[:, 1, 1:]) == 7
    assert set(children[:, 1, networks.PROMOTER]) == ({0, 1} if promoters else {0})
    assert children[:, 0, networks.PROMOTER].all()


def test_evolution_never_loses_its_best_and_takes_up_a_better_seed():
    rng, settings = np.random.default_rng(0), Settings(population=8, hidden=1)
    inputs = floats([[-1], [0], [1]])
    targets = 5 + np.tanh(inputs)
    genomes, history = networks.random_genomes(8, 1, 1, 1, rng), []
    for _ in range(5):
        genomes, error = evolve(genomes, genomes[:0], inputs, targets, settings, rng)
        history.append(error)
    assert history == sorted(history, reverse=True) and history[0] > history[-1] > 0.01
    genomes, error = evolve(genomes, constant(5, 1)[None], inputs, targets, settings, rng)
    assert len(genomes) == 8 and error < 1e-5


@pytest.mark.parametrize(
    ("label", "leaves"),
    [(Label(1, 0, 0, 0), 0), (Label(0.01, 1, 0, 0), 10), (Label(0, 0, 1, 0), 11), (Label(0, 0, 0, 1), 10)],
    ids=["oldest", "older of the closest two", "easiest now", "least surprising on arrival"],
)
def test_each_term_of_the_label_evicts_its_own_sample(label, leaves):
    memory = ShortTermMemory(1, 1, capacity=3)
    for x, target, surprise in [(0, 3, 0.5), (10, 2, 0.4), (11, 0, 0.7), (30, 1, 0.1)]:
        memory.add(floats([x]), floats([target]), surprise, constant(0), label)
    assert memory.inputs[:, 0].tolist() == [x for x in (0, 10, 11, 30) if x != leaves]


def test_a_purge_always_leaves_the_newest_sample():
    memory = ShortTermMemory(1, 1, capacity=2)
    for x, surprise in enumerate([0.9, 0.8, 0.1]):
        memory.add(floats([x]), floats([0]), surprise, constant(0), Label(0, 0, 0, 1))
    memory.purge(keep=1)
    assert memory.inputs.tolist() == [[2]]


def entry(model, truth, at=(-1, 0, 1)):
    inputs = floats(at)[:, None]
    return Entry(model, inputs, networks.predict(truth[None], inputs)[0].T)


def test_cross_prediction_keeps_the_better_of_two_models_of_one_thing():
    memory = LongTermMemory(4, same_within=0.1)
    offers = [(0.55, 0.5), (0.9, 0.9), (0.51, 0.5), (0.57, 0.5)]
    new = [memory.offer(entry(constant(model), constant(truth))) for model, truth in offers]
    assert new == [True, True, False, False]
    assert [stored.genome[0, -1] for stored in memory.entries] == pytest.approx([0.9, 0.51])


def test_a_general_model_replaces_the_local_ones_that_it_covers():
    memory, truth = LongTermMemory(4, same_within=0.1), constant(0, slope=1)
    memory.offer(entry(constant(-1), truth, at=[-3]))
    memory.offer(entry(constant(1), truth, at=[3]))
    assert len(memory) == 2
    memory.offer(entry(truth, truth))
    assert [stored.genome.tolist() for stored in memory.entries] == [truth.tolist()]


def test_long_term_memory_forgets_what_it_has_not_met_for_longest():
    memory = LongTermMemory(2, same_within=0.1)
    for value in (1, 2, 1, 3):
        memory.offer(entry(constant(value), constant(value)))
    assert [stored.genome[0, -1] for stored in memory.entries] == [1, 3]


@pytest.mark.parametrize(
    "wrong", [{"generations": 5}, {"population": 1}, {"tolerance": float("nan")}, {"label": Label(0, 0, 0, 0)}]
)
def test_wrong_settings_are_refused_by_name(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Settings(**wrong)

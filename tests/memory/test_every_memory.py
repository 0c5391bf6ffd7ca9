"""What holds for every memory: a bounded size, an exact restore, and the refusal of a damaged state."""

import random
from contextlib import suppress

import pytest

import memory as m
from membot.testing import check_memory
from membot.testing.memories import spoiled

SMALL = m.Forgetting(capacity=12)


def numbers(rng, how_many):
    return [rng.randrange(6) / 5 for _ in range(how_many)]


def step_art(art, rng):
    return art.learn([numbers(rng, 2), numbers(rng, 1)], reward=rng.random()), art.recall([numbers(rng, 2), None])


def step_falcon(falcon, rng):
    state = numbers(rng, 3)
    choice = falcon.choose(state, rng)
    falcon.learn(state, choice.action, rng.random(), rng.choice([None, numbers(rng, 3)]))
    falcon.end_trial()
    return choice, falcon.rules()


def step_episodic(episodic, rng):
    closed = episodic.close(rng.random()) if rng.random() < 0.5 else None
    episodic.store(numbers(rng, 2))
    return (
        closed,
        episodic.retrieve([numbers(rng, 2) for _ in range(3)]),
        [*map(episodic.playback, episodic.episodes())],
    )


def semantic_step(query):
    def step(kind, rng):
        m.consolidate([(rng.randrange(5), *numbers(rng, 3)) for _ in range(3)], [kind])
        return query(kind), len(kind)

    return step


def effectiveness(kind, settings):
    return kind(5, lambda event: m.Use(*event), settings(forgetting=SMALL))


def step_values(values, rng):
    values.learn(numbers(rng, 2), rng.randrange(6), rng.random(), rng.uniform(0.1, 2))
    return values.values(numbers(rng, 2)), values.rules()


KINDS = {
    "art": (lambda: m.FusionART([m.Channel(2, beta=0.7), m.Channel(1)], SMALL), step_art),
    "falcon": (lambda: m.TDFalcon(3, 4, m.FalconSettings(forgetting=SMALL)), step_falcon),
    "paper falcon": (lambda: m.TDFalcon(3, 4, m.FalconSettings.paper(forgetting=SMALL)), step_falcon),
    "values": (lambda: m.ValueMemory(2, (3, 2), m.ValueSettings(forgetting=SMALL), proportional=True), step_values),
    "episodic": (lambda: m.EpisodicMemory(["a", "b"], m.EpisodicSettings(4, SMALL)), step_episodic),
    "paper episodic": (
        lambda: m.EpisodicMemory(["a", "b"], m.EpisodicSettings(4, SMALL, m.SequenceCode())),
        step_episodic,
    ),
    "effectiveness": (
        lambda: effectiveness(m.Effectiveness, m.EffectivenessSettings),
        semantic_step(lambda kind: (kind.rank(0.4), kind.rules())),
    ),
    "paper effectiveness": (
        lambda: effectiveness(m.GreatestCue, m.GreatestCueSettings),
        semantic_step(lambda kind: (kind.rank(0.4), kind.rules())),
    ),
    "places": (
        lambda: m.Places(5, lambda event: (event[0], event[1:]), forgetting=SMALL),
        semantic_step(lambda kind: kind.what([0.2, 0.2, 0.4])),
    ),
    "succession": (
        lambda: m.Succession(5, lambda event: event[0], forgetting=SMALL),
        semantic_step(lambda kind: kind.after(1)),
    ),
    "own kind": (
        lambda: m.SemanticMemory([m.Channel(3)], lambda event: m.Sample([event[1:]]), SMALL),
        semantic_step(lambda kind: kind.recall([[0.2, 0.2, 0.4]])),
    ),
}
every_kind = pytest.mark.parametrize(("make", "step"), KINDS.values(), ids=KINDS)


def run(memory, step, steps, seed=0):
    rng = random.Random(seed)
    return [step(memory, rng) for _ in range(steps)]


def frozen(memory):
    return m.to_bytes("test", {"it": memory.state()})


@every_kind
def test_size_levels_off_at_the_capacity(make, step):
    memory = make()
    run(memory, step, 100)
    size = len(frozen(memory))
    run(memory, step, 200, seed=1)
    assert len(memory) == SMALL.capacity
    assert len(frozen(memory)) < 1.25 * size


def step_model(model, rng):
    inputs = numbers(rng, 2)
    model.learn(inputs, [inputs[0]])
    return model.predict(inputs)


def step_brain(brain, rng):
    brain.learn(numbers(rng, 2), numbers(rng, 1), numbers(rng, 2), rng.random())
    return brain.forecast(numbers(rng, 2), [[0], [1]])


def step_contexts(memory, rng):
    """Hits grow fivefold after a while, and later shrink again."""
    size = 0.5 if 12 <= memory.episodes < 24 else 0.1
    m.consolidate([(rng.randrange(2), rng.random(), 0.5, size) for _ in range(6)], [memory])
    return memory.rank(0.4), list(memory.changes)


TINY = m.BrainSettings(population=4, hidden=2, generations=1, short_term=5, stable_for=2, tolerance=0.5)
OTHERS = {
    "named falcon": (lambda: m.TDFalcon(["a", "b", "c"], ["w", "x", "y", "z"]), step_falcon),
    "contexts": (lambda: m.ContextualEffectiveness(2, lambda event: m.Use(*event)), step_contexts),
    "model": (lambda: m.Model(2, 1, TINY), step_model),
    "brain": (lambda: m.Brain(["a"], ["b"], ["c"], TINY), step_brain),
}


@pytest.mark.parametrize(("make", "step"), (KINDS | OTHERS).values(), ids=KINDS | OTHERS)
def test_it_passes_the_battery(make, step):
    check_memory(make, step, steps=30, damage=step is not step_brain)  # a brain is three models


@every_kind
def test_nearly_every_damaged_state_is_refused(make, step):
    memory = make()
    run(memory, step, 40)
    states, accepted = list(spoiled(memory.state())), 0
    for state in states:
        with suppress(ValueError):
            memory.restore(state)
            accepted += 1
    assert accepted < 0.1 * len(states)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (m.TDFalcon(4, 4), "channels"),
        (m.TDFalcon(3, 4, m.FalconSettings.paper()), "value_range"),
        (m.TDFalcon(3, 4, m.FalconSettings(forgetting=m.Forgetting(2))), "raise the capacity"),
    ],
)
def test_a_state_of_another_shape_is_refused(other, cause):
    falcon = m.TDFalcon(3, 4)
    run(falcon, step_falcon, 10)
    with pytest.raises(ValueError, match=cause):
        other.restore(falcon.state())

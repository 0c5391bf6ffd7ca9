"""What holds for every memory: a bounded size, an exact restore, and the refusal of a damaged state."""

import copy
import random

import numpy as np
import pytest

import memory as m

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
        return query(kind), kind.facts()

    return step


def effectiveness(kind):
    return m.Effectiveness(5, lambda event: m.Use(*event), kind(forgetting=SMALL))


KINDS = {
    "art": (lambda: m.FusionART([m.Channel(2, beta=0.7), m.Channel(1)], SMALL), step_art),
    "falcon": (lambda: m.TDFalcon(3, 4, m.FalconSettings(forgetting=SMALL)), step_falcon),
    "paper falcon": (lambda: m.TDFalcon(3, 4, m.FalconSettings.paper(forgetting=SMALL)), step_falcon),
    "episodic": (lambda: m.EpisodicMemory(["a", "b"], m.EpisodicSettings(4, SMALL)), step_episodic),
    "paper episodic": (
        lambda: m.EpisodicMemory(["a", "b"], m.EpisodicSettings(4, SMALL, m.SequenceCode())),
        step_episodic,
    ),
    "effectiveness": (
        lambda: effectiveness(m.EffectivenessSettings),
        semantic_step(lambda kind: (kind.rank(0.4), kind.rules())),
    ),
    "paper effectiveness": (
        lambda: effectiveness(m.GreatestCue),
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


@every_kind
@pytest.mark.parametrize("steps", [0, 3, 50])
def test_a_restored_memory_behaves_identically(make, step, steps):
    memory, twin = make(), make()
    run(memory, step, steps)
    run(twin, step, 5, seed=9)
    state = memory.state()
    expected = run(memory, step, 30, seed=1)  # must not reach into the snapshot
    twin.restore(m.from_bytes(m.to_bytes("test", {"it": state})).states["it"])
    assert run(twin, step, 30, seed=1) == expected
    assert frozen(twin) == frozen(memory)


def spoiled(value):
    """Every way that we know to spoil one entry of a state."""
    yield from (None, "text", -1, 1e300, float("nan"), [], {}, np.zeros(3))
    if isinstance(value, dict):
        for key, entry in value.items():
            yield {other: each for other, each in value.items() if other != key}
            yield from (value | {key: bad} for bad in spoiled(entry))
    elif isinstance(value, np.ndarray):
        yield from (value[1:], value[None], value * 0, value - 10**6, value + 10**6, value * np.nan, value.tolist())


@every_kind
def test_a_damaged_state_is_refused_at_once_or_does_no_harm(make, step):
    memory = make()
    run(memory, step, 40)
    good, before, refusals = memory.state(), frozen(memory), []
    for state in spoiled(good):
        try:
            memory.restore(copy.deepcopy(state))
        except ValueError:
            refusals.append(True)
            assert frozen(memory) == before
        else:
            refusals.append(False)
            run(memory, step, 5)
            memory.restore(good)
    assert sum(refusals) > 0.9 * len(refusals)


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

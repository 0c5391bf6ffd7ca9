from dataclasses import replace

import numpy as np
import pytest

from memory import from_bytes, to_bytes
from memory.darwin import FIRST_IN_FIRST_OUT, Brain, Model, Settings

QUICK = Settings(population=32, hidden=3, short_term=12, stable_for=10)
GRID = np.linspace(-1, 1, 11)[:, None]


def rising(x):
    return 0.5 + 0.4 * x


def falling(x):
    return 0.2 - 0.3 * x


def teach(model, function, iterations, rng):
    """The error on the whole range after each iteration."""
    errors = []
    for x in rng.uniform(-1, 1, iterations):
        model.learn([x], [function(x) + rng.normal(0, 0.01)])
        errors.append(np.abs(model.predict(GRID) - function(GRID)).mean())
    return np.array(errors)


def iterations_lost_on_return(settings, seed):
    model, rng = Model(1, 1, settings, seed), np.random.default_rng(seed)
    teach(model, rising, 50, rng)
    teach(model, falling, 50, rng)
    return model, (teach(model, rising, 30, rng) > 0.05).sum()


def test_a_returning_context_is_recalled_rather_than_relearned():
    plain = replace(QUICK, label=FIRST_IN_FIRST_OUT, long_term=0, purge=False)
    models, lost = zip(*(iterations_lost_on_return(QUICK, seed) for seed in range(3)), strict=True)
    assert 2 * sum(lost) < sum(iterations_lost_on_return(plain, seed)[1] for seed in range(3))
    for model in models:
        assert len(model.long_term) == 2
        assert list(model.changes) == pytest.approx([55, 105], abs=4)


def test_a_change_purges_the_old_samples_but_a_lone_outlier_does_not():
    model, rng = Model(1, 1, QUICK), np.random.default_rng(0)
    teach(model, rising, 50, rng)
    model.learn([0], [0.7])
    teach(model, rising, 20, rng)
    assert not model.changes and model.short_term.full
    teach(model, lambda x: x + 3, 3, rng)
    assert list(model.changes) == [74]
    assert len(model.short_term) == 3 and model.short_term.targets.min() > 1.9


@pytest.mark.parametrize("generalise", [True, False])
def test_many_models_of_one_situation_shift_the_label_away_from_time(generalise):
    settings = replace(QUICK, label=FIRST_IN_FIRST_OUT, short_term=4, stable_for=4, generalise=generalise)
    model = Model(1, 1, settings)
    for x in np.linspace(-1, 1, 120):  # so slow a sweep that each stretch looks like a situation of its own
        model.learn([x], [0.5 * np.sin(4 * x)])
    assert (model.label.distance > 0.4 and model.label.time <= 0.5) == generalise
    assert (model.label == FIRST_IN_FIRST_OUT) != generalise


def live(brain, steps, rng, wanted=0.8):
    """A heater warms a room, and the room warms the agent, which likes one temperature. Acts by chance."""
    for _ in range(steps):
        room, body, heater = rng.random(3)
        after = [(room + heater) / 2, 0.2 * room + 0.8 * heater]
        brain.learn([room, body], [heater], after, 1 - abs(after[1] - wanted))


def test_the_brain_takes_the_action_that_its_models_find_most_satisfying():
    brain, rng = Brain(world=1, internal=1, action=1, settings=replace(QUICK, short_term=20)), np.random.default_rng(0)
    actions = [[0.0], [0.5], [1.0]]
    live(brain, 100, rng, wanted=1)
    assert brain.choose([0.5, 0.5], actions) == 2
    assert brain.forecast([0.5, 0.5], actions).perception[1] == pytest.approx([0.5, 0.5], abs=0.06)
    live(brain, 40, rng, wanted=0)
    assert brain.choose([0.5, 0.5], actions) == 0
    assert brain.satisfaction.changes and not brain.world.changes


@pytest.mark.parametrize("saved_after", [0, 51, 54, 100])
def test_a_restored_model_goes_on_exactly_as_the_original(saved_after):
    original, rng = Model(1, 1, QUICK, seed=1), np.random.default_rng(0)
    teach(original, rising, min(saved_after, 50), rng)
    teach(original, falling, max(saved_after - 50, 0), rng)
    copy = Model(1, 1, QUICK, seed=2)
    copy.restore(from_bytes(to_bytes("test", {"model": original.state()})).states["model"])
    for model in (original, copy):
        teach(model, rising, 25, np.random.default_rng(1))
    np.testing.assert_equal(copy.state(), original.state())


@pytest.mark.parametrize(
    ("key", "damage"),
    [
        (key, damage)
        for key, sound in Model(1, 1, QUICK).state().items()
        for damage in (None, "{}", [{}], np.array([np.nan]))
        if damage is not sound  # unnamed inputs and outputs are saved as None
    ],
)
def test_a_damaged_state_is_refused_and_changes_nothing(key, damage):
    brain, state = Brain(1, 1, 1, QUICK), Brain(1, 1, 1, QUICK, seed=1).state()
    before = brain.state()
    state["satisfaction"][key] = damage
    with pytest.raises(ValueError, match="saved"):
        brain.restore(state)
    np.testing.assert_equal(brain.state(), before)


def test_a_state_of_another_shape_is_refused():
    with pytest.raises(ValueError, match="shape"):
        Model(2, 1).restore(Model(3, 1).state())


@pytest.mark.parametrize(
    ("name", "pair"),
    [
        ("before", ([0], [0], [0, 0], 0)),
        ("action", ([0, 0], [np.inf], [0, 0], 0)),
        ("after", ([0, 0], [0], [[0, 0]], 0)),
        ("satisfaction", ([0, 0], [0], [0, 0], np.nan)),
    ],
)
def test_bad_input_is_refused_by_name_and_neither_it_nor_a_choice_changes_anything(name, pair):
    brain = Brain(1, 1, 1, QUICK)
    before = brain.state()
    with pytest.raises(ValueError, match=name):
        brain.learn(*pair)
    brain.choose([0, 0], [[0], [1]])
    np.testing.assert_equal(brain.state(), before)

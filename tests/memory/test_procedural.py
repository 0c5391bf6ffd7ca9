import random

import pytest

from examples.minefield import make_learner, train
from memory import FalconSettings, TDFalcon, one_hot

HERE, THERE = [0.0, 0.0], [1.0, 1.0]


def test_the_averaged_rule_is_a_running_mean_with_a_floor():
    falcon = TDFalcon(2, 2, FalconSettings(rate=0.25))
    values = []
    for _ in range(4):
        falcon.learn(HERE, 1, -1, None)
        values.append(falcon.values(HERE)[1])
    assert values == pytest.approx([-1 / 2, -2 / 3, -3 / 4, -13 / 16])
    falcon.learn(HERE, 1, 2, None)
    (rule,) = falcon.rules()
    assert (rule.low, rule.high, rule.action, rule.visits) == ((0, 0), (0, 0), 1, 5)
    assert rule.value == pytest.approx(-13 / 16 + (2 + 13 / 16) / 4)


@pytest.mark.parametrize(
    ("options", "target"), [({}, 0.1 + 0.9 * 0.5), ({"discount": 0.5}, 0.35), ({"allowed": [1]}, 0.1 - 0.9 * 0.5)]
)
def test_the_target_takes_the_discounted_best_allowed_value(options, target):
    falcon = TDFalcon(2, 3)
    falcon.learn(THERE, 0, 1, None)
    falcon.learn(THERE, 1, -1, None)
    falcon.learn(HERE, 2, 0.1, THERE, **options)
    assert falcon.values(HERE)[2] == pytest.approx(target / 2)


def test_bounded_rule_follows_equation_8_and_a_terminal_step_stores_the_reward():
    falcon = TDFalcon(2, 2, FalconSettings.paper())
    falcon.learn(THERE, 0, 1, None)
    assert falcon.values(THERE) == [1, 0.5]
    falcon.learn(HERE, 1, 0, THERE)
    assert falcon.values(HERE)[1] == pytest.approx(0.5 + 0.5 * (0.9 * 1 - 0.5) * (1 - 0.5))


def test_direct_access_reads_out_the_allowed_action_with_most_reward():
    falcon, rng = TDFalcon(2, 3, FalconSettings.paper()), random.Random(0)
    for action, reward in enumerate([0.0, 1.0, 0.7]):
        falcon.learn(HERE, action, reward, None)
    assert falcon.choose(HERE, rng, explore=False) == (1, 1, 1.0, False)
    assert falcon.choose(HERE, rng, [0, 2], explore=False) == (2, 2, 0.7, False)
    assert falcon.choose(HERE, rng, [0]).explored  # no rule promises enough
    assert falcon.choose(HERE, rng, [0], explore=False) == (0, 0, 0.0, False)
    assert falcon.choose(THERE, rng).explored  # no rule matches the state


def test_a_new_state_borrows_from_the_nearest_rule_unless_told_not_to():
    for vigilance, expected in ((0.0, 0.5), (0.9, 0.0)):
        falcon = TDFalcon(2, 1, FalconSettings(lookup_vigilance=vigilance))
        falcon.learn(HERE, 0, 1, None)
        falcon.learn(THERE, 0, -1, None)
        assert falcon.values([0.3, 0.3]) == [expected]


def test_epsilon_decays_by_trial_and_exploration_keeps_to_the_allowed_actions():
    falcon, rng = TDFalcon(2, 4), random.Random(0)
    falcon.learn(HERE, 3, 1, None)
    choices = [falcon.choose(HERE, rng, [1, 3]) for _ in range(1000)]
    assert {choice.action for choice in choices} == {1, 3}
    assert {choice for choice in choices if not choice.explored} == {(3, 0, 0.5, False)}
    assert 160 < sum(choice.explored for choice in choices) < 240
    epsilons = []
    for _ in range(12):
        falcon.end_trial()
        epsilons.append(falcon.epsilon)
    assert (epsilons[0], epsilons[-1]) == pytest.approx((0.18, 0.02))


def test_learns_the_best_policy_from_random_steps():
    falcon, rng = TDFalcon(4, 2), random.Random(0)
    for _ in range(1500):
        cell, action = rng.randrange(4), rng.randrange(2)
        after = cell + 2 * action - 1
        falcon.learn(one_hot(cell, 4), action, float(after == 4), one_hot(after, 4) if 0 <= after < 4 else None)
    assert [falcon.values(one_hot(cell, 4))[1] for cell in range(4)] == pytest.approx([0.729, 0.81, 0.9, 1], abs=0.01)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda falcon: falcon.learn(HERE, 2, 0, None), "action"),
        (lambda falcon: falcon.learn(HERE, 0, float("nan"), None), "reward"),
        (lambda falcon: falcon.learn(HERE, 0, 0, [2, 0]), "state"),
        (lambda falcon: falcon.choose(HERE, random.Random(0), []), "at least one"),
        (lambda falcon: falcon.choose(HERE, random.Random(0), [True, True]), "by its number"),
        (lambda _: FalconSettings(rule="sarsa"), "rule"),
    ],
)
def test_misuse_is_refused_and_teaches_nothing(call, cause):
    falcon = TDFalcon(2, 2)
    with pytest.raises(ValueError, match=cause):
        call(falcon)
    assert len(falcon) == 0


@pytest.mark.parametrize("settings", [FalconSettings(state_vigilance=0.8), FalconSettings.paper()])
def test_crosses_the_minefield(settings):
    *_, last = train(make_learner(settings), seed=0, blocks=6, trials=200)
    assert last > 85

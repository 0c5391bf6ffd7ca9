import random

import pytest

from examples.minefield import make_learner, train
from membot.testing import check_memory
from memory import Forgetting, ReplayFalcon, ReplaySettings, TDFalcon, one_hot, to_bytes

HERE, THERE = [0.0, 0.0], [1.0, 1.0]


def step(memory, rng):
    state, after = ([rng.choice([0, 0.5, 1, rng.random()]) for _ in range(2)] for _ in range(2))
    choice = memory.choose(state, rng)
    memory.learn(state, choice.action, rng.random(), rng.choice([None, after]), allowed=rng.sample(range(3), 2))
    return choice, memory.grounds(state, choice), memory.rules()


def alone(**settings):
    """Settings with which a rule's value is the mean of its own targets."""
    return ReplaySettings(**{"borrow": 0, "rate": 0, "replay_every": 1, **settings})


@pytest.mark.parametrize("small", [False, True])
def test_it_passes_the_checks_of_every_memory(small):
    settings = ReplaySettings(steps=7, replay_every=3, forgetting=Forgetting(3)) if small else ReplaySettings()
    check_memory(
        lambda: ReplayFalcon(["a", "b"], ["x", "y", "z"], settings, coarse=[["a", "b"]] if small else None),
        step,
        steps=25,
        damage=small,
    )


@pytest.mark.parametrize("steps", [1, 5, 100])
@pytest.mark.parametrize("rate", [0, 0.3, 1])
def test_a_value_is_the_weighted_mean_of_all_its_steps_whether_stored_or_not(steps, rate):
    memory, rng = ReplayFalcon(2, 2, alone(steps=steps, rate=rate)), random.Random(0)
    rewards = [rng.gauss(0, 1) for _ in range(20)]
    for reward in rewards:
        memory.learn(HERE, 1, reward, None)
        memory.learn(THERE, 0, 5, None)
    weights = [(1 - rate) ** age for age in reversed(range(20))]
    mean = sum(weight * reward for weight, reward in zip(weights, rewards, strict=True)) / sum(weights)
    assert memory.values(HERE)[1] == pytest.approx(mean, abs=1e-4)


@pytest.mark.parametrize(("options", "target"), [({}, 1.0), ({"discount": 0.5}, 0.6), ({"allowed": [1]}, -0.8)])
def test_replay_carries_what_is_learned_later_back_to_earlier_steps(options, target):
    memory = ReplayFalcon(2, 2, alone())
    memory.learn(HERE, 0, 0.1, THERE, **options)
    memory.learn(THERE, 0, 1, None)
    memory.learn(THERE, 1, -1, None)
    memory.replay()
    assert memory.values(HERE)[0] == pytest.approx(target, abs=1e-4)


def test_a_fine_rule_borrows_until_its_own_steps_say_otherwise():
    memory, rng = ReplayFalcon(["wet", "warm"], 2, coarse=["wet"]), random.Random(0)
    for action in [0, 1] * 50:
        memory.learn([1, 0], action, action, None)
    unseen = memory.choose([1, 1], rng, explore=False)
    assert (unseen.action, unseen.explored) == (1, False)
    assert memory.grounds([1, 1], unseen) == (
        None,
        ((1, 0), (1, 1), 48),
    )  # old steps weigh less
    unrelated = memory.choose([0, 1], rng)
    assert (unrelated.explored, memory.grounds([0, 1], unrelated)) == (True, (None, None))
    chosen = []
    for _ in range(40):
        for action in 0, 1:
            memory.learn([1, 1], action, 1 - action, None)
        chosen.append(memory.choose([1, 1], rng, explore=False))
    assert (chosen[2].action, chosen[-1].action) == (1, 0)
    assert memory.grounds([1, 1], chosen[-1]) == (((1, 1), (1, 1), 40), ((1, 0), (1, 1), 86))
    assert memory.choose([1, 0], rng, explore=False).action == 1


def test_the_grounds_of_a_choice_follow_what_has_been_learned_since():
    memory = ReplayFalcon(2, 2)
    memory.learn(HERE, 1, 1, None)
    choice = memory.choose(HERE, random.Random(0), [1])
    assert memory.grounds(HERE, choice) == memory.grounds(list(HERE), choice._replace())
    for _ in range(20):
        memory.learn(HERE, 0, 1, None)
    memory.learn(HERE, 1, 1, None)
    assert memory.grounds(HERE, choice).fine.visits == 2


def test_borrowing_finds_a_small_edge_among_many_noisy_states():
    def right(borrow, seed):
        memory, rng = ReplayFalcon(12, 2, ReplaySettings(borrow=borrow), coarse=[[]]), random.Random(seed)
        for _ in range(400):
            cell, action = rng.randrange(12), rng.randrange(2)
            memory.learn(one_hot(cell, 12), action, 0.3 * action + rng.gauss(0, 1), None)
        return sum(memory.choose(one_hot(cell, 12), rng, explore=False).action for cell in range(12))

    by_themselves, borrowing = (sum(right(borrow, seed) for seed in range(4)) for borrow in (0, 40))
    assert by_themselves < 43 < borrowing  # of 48


def test_exploration_keeps_to_the_allowed_actions_and_fades_with_evidence():
    memory, rng, explored = ReplayFalcon(2, 3), random.Random(0), []
    for _ in range(600):
        choice = memory.choose(HERE, rng, [0, 2])
        memory.learn(HERE, choice.action, 0.2 * choice.action + rng.gauss(0, 1), None)
        explored.append(choice.explored)
    assert {rule.action for rule in memory.rules()} == {0, 2}
    assert sum(explored[:100]) > 5 * sum(explored[-100:])
    assert memory.errors(HERE)[2] < memory.errors(HERE)[1]


def test_its_size_levels_off_and_its_values_stay_within_reach_of_the_rewards():
    settings = ReplaySettings(discount=0.95, borrow=1, steps=50, replay_every=1, forgetting=Forgetting(8))
    memory, rng, sizes = ReplayFalcon(2, 3, settings), random.Random(0), []
    for _ in range(2):
        for _ in range(200):
            step(memory, rng)
        sizes.append(len(to_bytes("", {"it": memory.state()})))
    assert sizes[1] == pytest.approx(sizes[0], rel=0.05)
    assert all(abs(rule.value) <= 1 / (1 - 0.95) for rule in memory.rules())


def test_it_plays_on_from_the_rules_of_a_td_falcon():
    old, new = TDFalcon(2, 2), ReplayFalcon(2, 2)
    for state, action, reward in [(THERE, 1, -1), (HERE, 1, 1), (THERE, 0, 1), (HERE, 0, -1)] * 60:
        old.learn(state, action, reward, None)
    new.restore(old.state())
    assert [rule[1:] for rule in new.rules()] == [(*rule[1:4], pytest.approx(rule.value), 60) for rule in old.rules()]
    for _ in range(12):
        new.learn(HERE, 0, 1, None)
    assert [new.choose(state, random.Random(0), explore=False).action for state in (HERE, THERE)] == [1, 0]


def test_saved_rules_outlive_new_features_actions_and_settings():
    old = ReplayFalcon(["wet"], ["go", "stay"], ReplaySettings(steps=30))
    for wet, action in [(0, 0), (0, 1), (1, 0), (1, 1)] * 50:
        old.learn([wet], action, float(wet == action), [1 - wet], allowed=[0])
    new = ReplayFalcon(["dark", "wet"], ["stay", "hide", "go"], ReplaySettings(steps=9, coarse_vigilance=1))
    new.restore(old.state())
    for dark in 0, 1:
        assert new.values([dark, 1])[::2] == pytest.approx(old.values([1])[::-1], abs=0.15)
    for _ in range(8):
        new.learn([1, 1], 1, 0, None)
    assert [new.choose([1, wet], random.Random(0), explore=False).action for wet in (0, 1)] == [2, 0]
    assert ReplayFalcon.from_state(new.state()).rules() == new.rules()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda memory: memory.learn(HERE, 2, 0, None), "action"),
        (lambda memory: memory.learn(HERE, 0, float("nan"), None), "reward"),
        (lambda memory: memory.learn(HERE, 0, 0, [2, 0]), "situation"),
        (lambda memory: memory.learn([[0], [0]], 0, 0, None), "flat sequence"),
        (lambda memory: memory.learn(HERE, 0, 0, THERE, allowed=[]), "at least one"),
        (lambda _: ReplayFalcon(["wet"], 2, coarse=["dry"]), "coarse must list"),
        (lambda _: ReplayFalcon(["wet"], 2, coarse=[]), "coarse fields"),
        (lambda _: ReplaySettings(steps=0), "steps"),
    ],
)
def test_misuse_is_refused_and_teaches_nothing(call, cause):
    memory = ReplayFalcon(2, 2)
    with pytest.raises(ValueError, match=cause):
        call(memory)
    assert to_bytes("", {"it": memory.state()}) == to_bytes("", {"it": ReplayFalcon(2, 2).state()})


def test_crosses_the_minefield_within_a_few_hundred_trials():
    *_, last = train(make_learner(ReplaySettings()), seed=0, blocks=3, trials=150)
    assert last > 88

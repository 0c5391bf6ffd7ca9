"""The value memory: it forms its own ranges, borrows from coarse categories, and answers from its weights alone."""

import random

import numpy as np
import pytest

from memory import Channel, Forgetting, FusionART, Layer, ValueMemory, ValueSettings
from memory.values.coding import ALPHA, weight_of
from memory.values.contests import Contests


def taught(truth, samples=400, noise=0.1, options=2, **how):
    memory, rng = ValueMemory(1, options, **how), random.Random(0)
    for _ in range(samples):
        at, option = rng.random(), rng.randrange(memory.options.count)
        memory.learn([at], option, max(truth(at, option) + rng.gauss(0, noise), 0))
    return memory


@pytest.mark.parametrize("proportional", [False, True])
@pytest.mark.parametrize("crossing", [0.3, 0.7])
def test_it_finds_where_the_best_option_changes_with_no_bins_given(crossing, proportional):
    memory = taught(lambda at, option: 1 + (at - crossing) * option, proportional=proportional)
    assert [np.argmax(memory.values([crossing + side])) for side in (-0.2, 0.2)] == [0, 1]
    assert all(rule.high[0] - rule.low[0] <= 0.15 + 1e-9 for rule in memory.rules())


def test_vigilance_sets_the_number_of_rules():
    sizes = [len(taught(lambda *_: 1, settings=ValueSettings(vigilance=each))) for each in (0, 0.8, 0.95)]
    assert 2 == sizes[0] < sizes[1] < sizes[2] / 2


def test_a_rule_is_a_category_of_three_channels_that_holds_the_mean_of_its_samples():
    memory = ValueMemory(2, 3)
    for situation, value, weight in ([0.2, 0.5], 1, 1), ([0.3, 0.4], 5, 3):
        memory.learn(situation, 2, value, weight)
    assert [channel.name for channel in memory.art.channels] == ["situation", "option", "value"]
    (rule,) = memory.rules()
    assert (rule.low, rule.high) == (pytest.approx((0.2, 0.4)), pytest.approx((0.3, 0.5)))
    assert rule[3:] == (2, pytest.approx(4), 4, 2)
    assert memory.art.read(0)["value"].low == (pytest.approx(weight_of(4)),)


def test_an_untried_option_borrows_from_those_that_share_its_traits():
    layers = [Layer(traits=(0,), borrow=1), Layer(traits=(1,), borrow=1)]
    memory = ValueMemory(1, (2, 2), layers=layers, proportional=True)
    for option, value in [(0, 1), (1, 3), (2, 2)] * 100:
        memory.learn([0.5], option, value)
    assert memory.values([0.5]) == pytest.approx([1, 3, 2, 6], rel=0.05)
    errors = memory.read([0.5]).errors[0]
    assert errors[3] > 3 * errors[0]


@pytest.mark.parametrize("network", ["rules", "coarse"])
def test_the_answer_follows_the_weights_of_either_network(network):
    memory = taught(lambda at, option: 1 + option, settings=ValueSettings(borrow=50))
    rule, coarse = memory.read([0.5], [0]).grounds(0)
    assert np.argmax(memory.values([0.5])) == 1
    art, category = (memory.art, rule.category) if network == "rules" else (memory.coarse.art, coarse.category)
    art.write(category, "value", [weight_of(50)])

    assert np.argmax(memory.values([0.5])) == 0


def test_a_sample_can_be_taken_back():
    memory = ValueMemory(1, 1)
    rules = np.array([memory.learn([0.5], 0, value, 2) for value in (1, 9)])
    memory.revise(rules[1:], np.array([-18.0]), np.array([-2.0]))
    assert memory.rules()[0][4:6] == pytest.approx((1, 2))


def test_other_layers_are_formed_anew_from_the_saved_rules():
    old, new = taught(lambda at, option: at + option), ValueMemory(1, 2, ValueSettings(coarse_vigilance=0.9))
    new.restore(old.state())
    assert [rule.value for rule in new.rules()] == pytest.approx([rule.value for rule in old.rules()])
    assert new.values([0.5]) == pytest.approx([0.5, 1.5], abs=0.1)


def test_many_competitions_at_once_have_the_winners_of_equations_1_to_3():
    rng, art = np.random.default_rng(0), FusionART([Channel(3, rho=0.7, name="situation", alpha=ALPHA)])
    for point in rng.random((80, 3)):
        art.learn([point])
    cues, groups = rng.random((50, 3)), np.arange(len(art)) % 3
    contests = Contests([art], np.array([[0, 1, 2]]), groups, np.full(len(art), 3 * 0.7))
    for cue, winners in zip(cues, contests.winners(np.hstack([cues, 1 - cues]), range(3))[:, 0], strict=True):
        passing, choices = art.resonant([cue])
        by_group = [np.where(groups[passing] == group, choices, -1) for group in range(3)]
        assert winners.tolist() == [passing[each.argmax()] if each.max(initial=-1) > 0 else -1 for each in by_group]


def test_the_lowest_number_wins_a_tie():
    memory = ValueMemory(1, 1, ValueSettings(vigilance=0.8))
    assert [memory.learn([at], 0, 1) for at in (0.625, 0.375)] == [0, 1]
    assert memory.read([0.5]).rule(0) == 0


def test_a_rule_that_replaces_a_forgotten_one_answers_for_its_own_option():
    memory = ValueMemory(1, 2, ValueSettings(forgetting=Forgetting(capacity=2)))
    for at, option in (0.1, 0), (0.1, 1), (0.28, 1):  # the last makes a rule, but no coarse category
        memory.learn([at], option, 0)
    assert [memory.read([at]).rule(option) for at, option in [(0.28, 0), (0.28, 1), (0.1, 1)]] == [None, 0, 1]


@pytest.mark.parametrize(
    ("sample", "cause"),
    [(([2], 0, 1), "situation"), (([0], 2, 1), "option"), (([0], 0, -1), "value"), (([0], 0, 1, 0), "weight")],
)
def test_a_bad_sample_is_refused_and_teaches_nothing(sample, cause):
    memory = ValueMemory(1, 2, proportional=True)
    with pytest.raises(ValueError, match=cause):
        memory.learn(*sample)
    assert len(memory) == len(memory.coarse.art) == 0

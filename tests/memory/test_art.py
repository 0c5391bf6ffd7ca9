import math
import random

import numpy as np
import pytest

from memory import Channel, Forgetting, FusionART, to_bytes
from memory.art import SCREEN_FROM


class LiteralART:
    """Eq. 1-4 as printed, with the reset loop, one category at a time."""

    def __init__(self, channels):
        self.channels, self.w = channels, []

    def learn(self, inputs):
        x = [[*v, *(1 - i for i in v)] if c.complement else list(v) for c, v in zip(self.channels, inputs, strict=True)]
        fields = list(enumerate(self.channels))
        choices = {
            j: sum(c.gamma * sum(map(min, x[k], w[k])) / (c.alpha + sum(w[k])) for k, c in fields)
            for j, w in enumerate(self.w)
        }
        for j in sorted(choices, key=lambda j: -choices[j]):
            w = self.w[j]
            if all(sum(map(min, x[k], w[k])) / sum(x[k]) >= c.rho for k, c in fields):
                for k, c in fields:
                    w[k] = [(1 - c.beta) * old + c.beta * min(new, old) for new, old in zip(x[k], w[k], strict=True)]
                return j
        self.w.append(x)
        return len(self.w) - 1


def samples(channels, how_many, rng):
    return [[[rng.random() for _ in range(channel.size)] for channel in channels] for _ in range(how_many)]


def snapshot(art):
    return to_bytes("", {"art": art.state()})


@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_the_literal_equations(seed):
    rng = random.Random(seed)
    channels = [
        Channel(
            size=rng.randint(1, 4),
            alpha=rng.choice([0.001, 0.1, 1]),
            beta=rng.choice([1, 0.5, 0.1]),
            gamma=rng.uniform(0.1, 1),
            rho=rng.choice([0, 0.4, 0.6, 0.8]),
            complement=rng.random() < 0.8,
        )
        for _ in range(rng.randint(1, 4))
    ]
    art, literal, inputs = FusionART(channels), LiteralART(channels), samples(channels, 120, rng)
    assert [art.learn(x) for x in inputs] == [literal.learn(x) for x in inputs]
    for k in range(len(channels)):
        np.testing.assert_allclose(art.weights(k), [w[k] for w in literal.w], atol=1e-12)


def test_agrees_with_the_literal_equations_when_large_enough_to_screen():
    channels = [Channel(1, rho=0.7), Channel(3, rho=0.95, beta=0.5)]
    art, literal, inputs = FusionART(channels), LiteralART(channels), samples(channels, 550, random.Random(0))
    assert [art.learn(x) for x in inputs] == [literal.learn(x) for x in inputs]
    assert SCREEN_FROM + 50 < len(art) < 500


def test_agrees_with_the_literal_equations_when_it_screens_by_several_channels(monkeypatch):
    monkeypatch.setattr("memory.art.SCREEN_FROM", 10)
    monkeypatch.setattr("memory.art.SCREEN_UNTIL", 200)  # two or three categories, in a network of this width
    channels = [Channel(1, rho=rho) for rho in (0.5, 0.7, 0, 0.6, 0.7, 0.4)]
    art, literal, inputs = FusionART(channels), LiteralART(channels), samples(channels, 200, random.Random(0))
    assert [art.learn(x) for x in inputs] == [literal.learn(x) for x in inputs]
    assert 30 < len(art) < 150


@pytest.mark.parametrize(("rho", "beta"), [(0.5, 1.0), (0.7, 0.5)])
def test_agrees_with_artlib(rho, beta):
    artlib = pytest.importorskip("artlib")
    channels = [Channel(size, beta=beta, gamma=gamma, rho=rho) for size, gamma in ((2, 0.5), (3, 0.25), (1, 0.25))]
    inputs = samples(channels, 120, random.Random(1))
    modules = [artlib.FuzzyART(rho=rho, alpha=0.1, beta=beta) for _ in channels]
    theirs = artlib.FusionART(modules, [c.gamma for c in channels], [c.width for c in channels])
    theirs.fit(np.array([[i for v in x for i in (*v, *(1 - i for i in v))] for x in inputs]), match_tracking="MT~")
    art = FusionART(channels)
    assert [art.learn(x) for x in inputs] == theirs.labels_.tolist()
    assert 5 < len(art) < 100
    for k, module in enumerate(modules):
        np.testing.assert_allclose(art.weights(k), module.W, atol=1e-12)


def test_vigilance_one_stores_each_input_once():
    channels = [Channel(7, rho=1), Channel(3, rho=1)]
    art, inputs = FusionART(channels), samples(channels, 400, random.Random(0))
    assert [art.learn(x) for x in inputs * 2] == [*range(400)] * 2


@pytest.fixture
def art():
    art = FusionART([Channel(2, name="place"), Channel(1, name="time"), Channel(3, name="colour")])
    assert art.recall({"time": [0.5]}) is None
    assert art.learn([[0.25, 0.25], [0.0], [1, 0, 0]]) == 0
    assert art.learn({"time": [1.0], "colour": np.array([0, 0, 1]), "place": (0.75, 0.5)}) == 1
    return art


@pytest.mark.parametrize("given", range(1, 8))
def test_recall_completes_a_pattern_from_any_subset_and_never_learns(art, given):
    before = snapshot(art)
    near = [[0.76, 0.52], [0.95], [0, 0.1, 1]]
    found = art.recall([vector if given >> k & 1 else None for k, vector in enumerate(near)])
    assert found.category == 1
    assert {name: span.centre for name, span in found.pattern.items()} == {
        "place": (0.75, 0.5),
        "time": (1.0,),
        "colour": (0, 0, 1),
    }
    assert snapshot(art) == before


def test_a_call_can_set_its_own_vigilance_and_contribution(art):
    assert art.recall({"time": [0.4]}) is None
    assert art.recall({"time": [0.4]}, rho=[0, 0, 0]).choice == pytest.approx(0.6 / 1.1)
    torn = {"time": [0.0], "colour": [0, 0, 1]}
    assert art.recall(torn, rho=[0, 0, 0], gamma=[0, 1, 0]).category == 0
    assert art.recall(torn, rho=[0, 0, 0], gamma=[0, 0, 1]).category == 1
    assert art.learn([[0.5, 0.25], [0.25], [1, 0, 0]], rho=[0.5, 0.5, 0.5]) == 0
    assert art.read(0)["place"] == ((0.25, 0.25), (0.5, 0.25))


@pytest.mark.parametrize(
    "bad",
    [
        [math.nan, 0, 0],
        [0, math.inf, 0],
        [0, 0, 1.01],
        [-0.01, 0, 0],
        [0, 0],
        [0] * 4,
        0.5,
        "abc",
        None,
        np.ones((3, 1)),
    ],
)
def test_bad_input_is_refused_by_channel_and_changes_nothing(art, bad):
    before = snapshot(art)
    with pytest.raises(ValueError, match="colour"):
        art.learn([[0.25, 0.2], [0.0], bad])
    assert snapshot(art) == before


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda art: art.learn([[0, 0]]), "each of the channels"),
        (lambda art: art.recall({"color": [0, 0, 0]}), "no channel 'color'"),
        (lambda art: art.recall({}), "at least one"),
        (lambda art: art.recall({"time": [0]}, rho=0.5), "rho needs one value for each"),
        (lambda art: art.read(2), "category"),
        (lambda _: Channel(0), "size"),
        (lambda _: Channel(1, rho=1.5, name="heat"), "rho of channel 'heat'"),
        (lambda _: FusionART([]), "at least one channel"),
    ],
)
def test_misuse_names_its_cause(art, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(art)


def survivors(lessons, decay=0.001):
    art = FusionART([Channel(1, rho=1)], Forgetting(capacity=3, decay=decay))
    for value, reward in lessons:
        art.learn([[value / 10]], reward=reward)
    return [round(10 * weight) for weight in art.weights(0)[:, 0]]


def test_the_weakest_category_gives_up_its_number():
    assert survivors([(1, 0), (2, 0), (3, 0), (4, 0)]) == [4, 2, 3]  # the oldest
    assert survivors([(1, 0), (1, 0), (2, 0), (3, 0), (4, 0)]) == [1, 4, 3]  # unless it was used
    assert survivors([(1, 1), (2, -1), (3, 0), (4, 0)]) == [1, 2, 4]  # or rewarded, or punished


def test_confidence_decays_until_even_a_reward_is_forgotten():
    lessons = [(1, 1), (2, 0), (3, 0), *[(4 + step % 5, 0) for step in range(20)]]
    assert 1 in survivors(lessons, decay=0.001)
    assert 1 not in survivors(lessons, decay=0.1)

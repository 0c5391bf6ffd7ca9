"""States that are restored by name, into memories whose elements were added to or reordered."""

import random

import numpy as np
import pytest

import memory as m

FEATURES, ACTIONS = {"warm": [0.5], "wet": None}, ["stay", "go"]
STRICT = m.FalconSettings(lookup_vigilance=0.9)


def taught():
    falcon = m.TDFalcon(FEATURES, ACTIONS, STRICT)
    for state, action, reward in ([1, 0], 0, 1.0), ([1, 0], 1, -1.0), ([0, 1], 1, 0.5):
        falcon.learn(state, action, reward, None)
    return falcon


def test_rules_keep_their_meaning_and_hold_for_any_value_of_a_new_feature():
    old, new = taught(), m.TDFalcon({"dark": None, "wet": None, "warm": [0.5]}, ["hide", "go", "stay"], STRICT)
    new.restore(old.state())
    stay, go = old.values([1, 0])
    assert (stay, go) == (0.5, -0.5)
    assert new.values([0, 0, 1]) == new.values([1, 0, 1]) == [0, go, stay]
    assert new.values([0, 1, 1]) == [0, 0, 0]
    new.learn([1, 0, 1], 2, -1.5, None)
    new.restore(m.from_bytes(m.to_bytes("", {"it": new.state()})).states["it"])
    assert (new.values([0, 0, 1])[2], new.values([1, 0, 1])[2]) == (stay, (stay - 1.5) / 2)


@pytest.mark.parametrize(
    ("features", "actions", "cause"),
    [(FEATURES | {"warm": [0.6]}, ACTIONS, "'warm' meant"), (FEATURES, ["stay", "hide"], r"\(go\)"), (2, 2, "lose")],
)
def test_a_changed_or_dropped_name_is_refused(features, actions, cause):
    with pytest.raises(ValueError, match=cause):
        m.TDFalcon(features, actions).restore(taught().state())


def test_episodes_are_restored_by_field():
    old, new = m.EpisodicMemory(["a", "b"]), m.EpisodicMemory(["b", "c", "a"], absent=-1)
    old.store([1, 2])
    episode = old.close()
    new.restore(old.state())
    assert new.playback(episode) == [(2, -1, 1)]
    with pytest.raises(ValueError, match="lack"):
        m.EpisodicMemory(["a", "b", "c"]).restore(old.state())
    with pytest.raises(ValueError, match="lose"):
        old.restore(new.state())


def test_a_brain_forecasts_the_same_with_more_senses_and_actions():
    rng, old = random.Random(0), m.Brain(["x", "y"], ["z"], ACTIONS)
    for _ in range(30):
        old.learn([rng.random() for _ in "xyz"], m.one_hot(rng.randrange(2), 2), [0.2, 0.9, 0.4], rng.random())
    new = m.Brain(["y", "w", "x"], ["z"], ["go", "hide", "stay"])
    new.restore(old.state())
    was, now = old.forecast([0.1, 0.5, 0.8], [1, 0]), new.forecast([0.5, 0.3, 0.1, 0.8], [0, 0, 1])
    np.testing.assert_allclose(now.perception[:, [2, 0, 3]], was.perception, atol=1e-5)
    np.testing.assert_allclose(now.satisfaction, was.satisfaction, atol=1e-5)


def test_a_plain_effectiveness_refuses_the_contexts_that_it_would_lose():
    with pytest.raises(ValueError, match="contexts"):
        m.Effectiveness(2, print).restore(m.ContextualEffectiveness(2, print).state())

import random

import numpy as np
import pytest

from memory import Effectiveness, Use, consolidate, from_bytes, to_bytes
from memory.contexts.contextual import SHELF, ContextualEffectiveness
from memory.contexts.evidence import log_odds, observations, odds_by_start, profile_of

# For each option: its chance to hit in a quarter of a second, and the size of a hit.
A = [(0.5, 0.3), (0.5, 0.1), (0.5, 0.15)]
B = [(0.5, 0.08), (0.5, 0.3), (0.5, 0.15)]
C = [(0.5, 0.08), (0.5, 0.03), (0.5, 0.6)]


def fresh(kind=ContextualEffectiveness, settings=None):
    return kind(3, lambda event: Use(*event), settings)


def fight(memory, world, episodes, rng):
    """Two bursts an episode with the options that the memory chooses. Returns its favourite after each episode."""
    favourites = []
    for _ in range(episodes):
        events = []
        for _ in range(2):
            condition = rng.uniform(0.2, 0.4)
            option = memory.choose(condition, rng).option
            chance, size = world[option]
            luck = rng.lognormvariate(0, 0.2)
            for _ in range(8):
                effect = luck * size * rng.lognormvariate(0, 0.4) * (rng.random() < chance)
                events.append((option, condition, 0.25, effect))
        consolidate(events, [memory])
        favourites.append(memory.rank(0.3)[0].option)
    return favourites


@pytest.mark.parametrize("seed", range(5))
def test_a_change_is_dated_and_its_return_is_recognised(seed):
    memory, rng = fresh(), random.Random(seed)
    for world, best in [(A, 0), (B, 1), (A, 0), (B, 1)]:
        assert fight(memory, world, 25, rng)[-1] == best
        assert memory.context == best  # A is context 0 and B is context 1
        if change := memory.changes and memory.changes[-1]:
            assert change.returned == (memory.episodes > 50)
            assert change.since == pytest.approx(memory.episodes - 25, abs=1) and change.episode - change.since <= 8
    assert memory.shelved[0].rank(0.3, [0])[0].value == pytest.approx(0.66, abs=0.12)  # untouched by B


def test_it_recovers_in_less_than_half_the_episodes_that_a_plain_memory_needs():
    def episodes_lost(kind, seed):
        memory, rng = fresh(kind), random.Random(seed)
        fight(memory, A, 20, rng)
        fight(memory, B, 50, rng)
        return sum(favourite != 0 for favourite in fight(memory, A, 30, rng))

    with_contexts, plain = (
        sum(episodes_lost(kind, seed) for seed in range(4)) for kind in (ContextualEffectiveness, Effectiveness)
    )
    assert 2 * with_contexts < plain


def test_a_third_context_is_not_taken_for_a_shelved_one():
    memory, rng = fresh(), random.Random(0)
    for world in (A, B, C):
        favourites = fight(memory, world, 25, rng)
    assert favourites[-1] == 2 and set(memory.shelved) == {0, 1}


def test_a_change_in_how_often_an_option_hits_is_noticed_too():
    memory, rng = fresh(), random.Random(0)
    fight(memory, [(0.9, 0.3), *A[1:]], 30, rng)
    assert fight(memory, [(0.05, 0.3), *A[1:]], 15, rng)[-1] != 0
    assert len(memory.changes) == 1


def test_with_no_change_it_keeps_to_one_context():
    memory, rng = fresh(), random.Random(1)
    fight(memory, A, 100, rng)
    consolidate([(0, 0.3, 0.25, 50.0)], [memory])  # one freak episode
    fight(memory, A, 30, rng)
    assert not memory.changes


def test_it_takes_the_rules_of_a_plain_memory():
    plain, memory = fresh(Effectiveness), fresh()
    fight(plain, A, 5, random.Random(0))
    memory.restore(plain.state())
    assert memory.rules() == plain.rules()


def test_uses_given_directly_count_as_well_and_the_shelf_is_bounded():
    memory = fresh()
    for context in range(SHELF + 4):
        for _ in range(6):
            memory.add(Use(0, 0.5, 0.25, 10.0**-context))
            memory.end_episode()
    assert memory.context == SHELF + 3 and list(memory.shelved) == list(range(3, SHELF + 3))


@pytest.mark.parametrize("episodes_of_b", [0, 1, 20])
def test_a_restored_memory_goes_on_exactly_as_the_original(episodes_of_b):
    original, copy, rng = fresh(), fresh(), random.Random(0)
    fight(original, A, 20, rng)
    fight(original, B, episodes_of_b, rng)
    original.add(Use(2, 0.3, 1, 0.2))
    copy.restore(from_bytes(to_bytes("test", {"it": original.state()})).states["it"])
    for memory in (original, copy):
        fight(memory, B, 25, random.Random(1))
        fight(memory, A, 10, random.Random(2))
    assert len(copy.changes) == 2
    np.testing.assert_equal(copy.state(), original.state())


@pytest.mark.parametrize("key", fresh().state())
def test_a_damaged_state_is_refused_and_changes_nothing(key):
    memory = fresh()
    fight(memory, A, 2, random.Random(0))
    before = memory.state()
    with pytest.raises(ValueError, match="saved"):
        memory.restore({**fresh().state(), key: [{}]})
    np.testing.assert_equal(memory.state(), before)


def test_the_odds_by_start_are_those_of_the_whole_profiles():
    rng = random.Random(0)

    def observed(uses):
        return observations([Use(rng.randrange(5), 0.5, rng.random(), rng.random()) for _ in range(uses)])

    settled, *rivals = (profile_of(observed(60), 5) for _ in range(3))
    for episodes in [observed(uses) for uses in (3, 0, 9, 1, 4, 0)], [observed(0)]:
        after = np.array([profile_of(each, 5) for each in episodes])[::-1].cumsum(axis=0)[::-1]
        expected = log_odds(settled + after[0] - after, after, rivals)
        assert odds_by_start(settled, episodes, rivals) == pytest.approx(expected, abs=1e-9)

import random

import numpy as np
import pytest

from memory import CommonSubsequence, EpisodicMemory, EpisodicSettings, Field, Forgetting, Near, SequenceCode
from memory.event_layer import EventNetwork

FIELDS = [Field("room", 1), Field("x", 1000), Field("distance", 300, optional=True)]


class NoShortCut(EpisodicMemory):
    def _new_layer(self):
        return EventNetwork(self.fields, -1, 1.0)


def memory_at(vigilance, capacity=256, kind=EpisodicMemory):
    return kind(FIELDS, EpisodicSettings(forgetting=Forgetting(capacity), event_vigilance=vigilance), absent=-1)


def tell(memory, events):
    for event in events:
        memory.store(event)
    return memory.close()


def episode_from(rng, step=50):
    return [
        (rng.randrange(3), step * rng.randint(-20, 20) + 0.25, rng.choice([-1, 0, 10, 40]))
        for _ in range(rng.randint(1, 12))
    ]


@pytest.mark.parametrize("seed", range(3))
def test_the_short_cut_at_vigilance_1_equals_the_network(seed):
    rng, short, network = random.Random(seed), memory_at(1), memory_at(1, kind=NoShortCut)
    episodes = [episode_from(rng) for _ in range(40)]
    for events in episodes + episodes[:3]:
        number = tell(short, events)
        assert tell(network, events) == number
        assert network.playback(number) == short.playback(number) == events
    assert len(network.layer.art) == len(short.categories().lowest) < sum(map(len, episodes))
    for memory in short, network:
        lowest, highest, sequence = memory.categories()
        assert (lowest == highest).all()
        assert lowest[sequence].tolist() == [list(e) for each in short.episodes() for e in short.playback(each)]
    for method in None, CommonSubsequence(), SequenceCode():
        for events in episodes:
            cue = [(room, rng.choice([x, None, x + 1]), distance) for room, x, distance in events[-3:]]
            assert network.retrieve(cue, method) == short.retrieve(cue, method)


def test_like_events_share_a_category_whose_centre_is_played_back_and_recalled():
    memory = memory_at(0.9)
    first = tell(memory, [(1, 500, -1), (1, 700, -1)])
    before = memory.recall(x=Near(500, 0))
    second = tell(memory, [(1, 600, -1), (1, 450, -1)])
    assert memory.categories().sequence.tolist() == [0, 1, 0, 2]
    assert memory.playback(first) == [(1, 550, -1), (1, 700, -1)]
    assert [each.episode for each in memory.recall_all(x=Near(550, 0))] == [second, first]
    assert before.event["x"] == 500


@pytest.mark.parametrize("vigilance", [0.001, 0.5, 0.95])
def test_a_category_keeps_to_the_vigilance_and_mixes_no_things(vigilance):
    rng, memory = random.Random(0), memory_at(vigilance)
    episodes = [episode_from(rng) for _ in range(40)]
    numbers = [tell(memory, events) for events in episodes]
    for number, events in zip(numbers, episodes, strict=True):
        stored, played = np.array(events), memory.table(number)
        assert (abs(played - stored) <= (1 - vigilance) / 2 * np.array([0, 1000, 300]) + 1e-6).all()
        assert ((played == -1) == (stored == -1)).all()
    assert len(memory.layer.art) < len({event for events in episodes for event in events})


def test_consolidation_gets_the_readout_and_not_what_was_seen():
    class Heard(list):
        observe = list.append

        def end_episode(self):
            pass

    memory, heard = memory_at(0.9), Heard()
    memory.add_semantic(heard)
    memory.store((0, 100, 0))
    memory.store((0, 200, 0))
    assert not heard
    memory.close()
    assert heard == [(0, 150, 0)] * 2


@pytest.mark.parametrize("method", [CommonSubsequence(), SequenceCode()])
def test_an_inexact_cue_activates_the_category(method):
    for vigilance, found in (1, None), (0.95, (1, 1)):
        memory = memory_at(vigilance)
        for x in 0, 500:
            tell(memory, [(0, x, -1), (1, x, 40)])
        assert memory.retrieve([(1, 510, 42)], method) == found
        assert memory.retrieve([(None, 510, 42)], method) == found


def test_categories_are_forgotten_with_their_episodes_and_a_restored_memory_carries_on_alike():
    rng, memory, twin = random.Random(1), memory_at(0.9, 4), memory_at(0.9, 4)
    sizes = []
    for _ in range(80):
        events = episode_from(rng, step=330)
        for each in memory, twin:
            each.store(events[0])
        twin.restore(twin.state())
        number = tell(memory, events)
        assert tell(twin, events) == number
        assert [memory.playback(each) for each in memory.episodes()] == [twin.playback(e) for e in twin.episodes()]
        assert np.abs(memory.table(number)[1:] - events).max() <= 50
        sizes.append(len(memory.layer.art))
    assert min(np.diff(sizes)) < -100


@pytest.mark.parametrize(("saved_at", "opened_at"), [(1, 0.9), (0.9, 1), (0.8, 0.95)])
def test_a_state_says_the_same_at_another_vigilance(saved_at, opened_at):
    rng, memory, other = random.Random(2), memory_at(saved_at), memory_at(opened_at)
    for _ in range(20):
        tell(memory, episode_from(rng))
    other.restore(memory.state())
    assert [other.playback(each) for each in other.episodes()] == [memory.playback(e) for e in memory.episodes()]


def test_what_the_network_cannot_code_is_refused():
    with pytest.raises(ValueError, match=r"needs a scale for each field.*'hour'"):
        EpisodicMemory([Field("room", 1), "hour"], EpisodicSettings(event_vigilance=0.9))
    memory = memory_at(0.9)
    with pytest.raises(ValueError, match=r"'x' is 1e\+08.*larger scale"):
        memory.store((0, 1e8, 0))
    assert memory.close() is None

"""Episodes are found by degree, and by named fields."""

import random
from itertools import product

import pytest

from memory import Between, EpisodicMemory, EpisodicSettings, Field, Forgetting, GradedSubsequence, Near


def memory_of(fields, episodes, settings=None, **options):
    memory = EpisodicMemory(fields, settings, **options)
    for episode in episodes:
        for event in episode:
            memory.store(event)
        memory.close()
    return memory


def drawn(rng, fields, levels, episodes=12, longest=12):
    lengths = [rng.randint(1, longest) for _ in range(episodes)]
    return [[tuple(rng.randrange(levels) for _ in range(fields)) for _ in range(length)] for length in lengths]


@pytest.mark.parametrize("seed", range(5))
def test_graded_retrieval_agrees_with_the_textbook_table(seed):
    def total(cue, episode):
        row = [0.0] * (len(episode) + 1)
        for wanted in cue:
            above, row = row, [0.0]
            for j, event in enumerate(episode):
                match = 1 - sum(abs(a - b) for a, b in zip(wanted, event, strict=True)) / 20
                row.append(max(above[j + 1], row[j], above[j] + match * (match > 0.84)))
        return row[-1]

    rng = random.Random(seed)
    memory = memory_of([Field("a", 10), Field("b", 10)], drawn(rng, 2, 10, 30), EpisodicSettings(99, Forgetting(12)))
    for cue in drawn(rng, 2, 10):
        totals = {episode: total(cue, memory.playback(episode)) for episode in memory.episodes()}
        found = memory.retrieve(cue)
        assert found.match * len(cue) == pytest.approx(totals[found.episode])
        strictest = memory.retrieve(cue, GradedSubsequence(vigilance=min(max(totals.values()) / len(cue), 1)))
        assert totals[strictest.episode] == pytest.approx(max(totals.values()))


def test_jittered_and_partly_wrong_cues_find_their_episodes():
    rng = random.Random(0)
    episodes = [[[rng.random() for _ in range(20)] for _ in range(25)] for _ in range(40)]
    memory = memory_of([f"f{k}" for k in range(20)], episodes)
    for number, episode in enumerate(episodes):
        jittered = [[value + rng.uniform(-0.01, 0.01) for value in event] for event in episode[10:15]]
        wrong = [[rng.random() if rng.random() < 0.1 else value for value in event] for event in episode[10:15]]
        assert memory.retrieve(jittered).episode == memory.retrieve(wrong).episode == number
    assert memory.retrieve([[99999, *episodes[0][0][1:]]]) is None
    assert memory.retrieve(wrong, GradedSubsequence(vigilance=0.999)) is None


def test_a_few_close_events_beat_many_rough_ones():
    memory = memory_of([Field("a", 100)], [[(10,), (20,)], [(16,), (26,), (96,)]])
    assert memory.retrieve([(10,), (20,), (90,)]) == (0, pytest.approx(2 / 3))


def test_of_equal_matches_the_unbroken_then_the_shorter_then_the_newer_wins():
    unbroken, broken = [(0,), (50,), (100,), (100,)], [(0,), (100,), (50,)]
    for episodes, winner in (
        ([unbroken, broken], 0),
        ([unbroken[:3], unbroken], 0),
        ([unbroken, [(100,), *unbroken[:3]]], 1),
    ):
        assert memory_of(["a"], episodes).retrieve([(1,), (51,)]) == (winner, pytest.approx(0.99))


@pytest.mark.parametrize("seed", range(5))
def test_recall_agrees_with_a_search_of_every_event(seed):
    rng = random.Random(seed)
    memory = memory_of([Field("a", 8), Field("b", 8)], drawn(rng, 2, 8, 30), EpisodicSettings(99, Forgetting(12)))
    for a, b in product(range(8), range(3)):
        ways = []  # match, age, episode, start, end
        for age, episode in enumerate(memory.episodes()):
            events = memory.playback(episode)
            for start, event in enumerate(events):
                later = [end for end in range(start + 1, len(events)) if events[end][1] == b]
                if abs(event[0] - a) <= 1 and later:
                    ways.append((1 - abs(event[0] - a) / 16, age, episode, start, later[0]))
        cue, ranked = ({"a": Near(a, 1)}, {"b": b}), sorted(ways, reverse=True)
        each_episode = list({way[2]: None for way in ranked})
        assert [found.episode for found in memory.recall_all(*cue)] == each_episode
        events = memory.recall_events(5, *cue)
        assert list(zip(events.episodes, events.places, strict=True)) == list({way[2::2]: None for way in ranked})[:5]
        assert set(events.values["b"]) <= {b}
        for found, way in (memory.recall(*cue), ranked[:1]), (memory.recall_latest(*cue), ways[-1:]):
            got = [(found.match, found.episode, *found.places)] if found else []
            assert got == [(match, *rest) for match, _, *rest in way]


def test_what_is_recalled_says_what_came_next_and_outlasts_its_episode():
    memory = memory_of(["room", "deed"], [[(1, 7), (2, 8), (3, 9)]], EpisodicSettings(9, Forgetting(1)))
    found = memory.recall(room=2.1)
    for room in 4, 5:
        memory.store((room, 0))
        memory.close()
    assert (found.place, found.match, found.event) == (1, pytest.approx(0.95), {"room": 2, "deed": 8})
    assert found.after() == [found.ending] == [{"room": 3, "deed": 9}]
    assert memory.recall(room=2) is None


def test_what_is_absent_matches_only_none():
    memory = memory_of([Field("far", 100, optional=True)], [[(-1,)], [(50,)]], absent=-1)
    assert memory.recall(far=0) is memory.retrieve([(0,)]) is None
    assert memory.recall(far=None).event == {"far": None}
    assert [found.episode for found in memory.recall_all(far=Between())] == [1]


def test_an_empty_memory_and_an_open_episode_recall_nothing():
    memory = EpisodicMemory(["a"])
    memory.store([1])
    assert memory.recall(a=1) is memory.recall_latest(a=1) is memory.retrieve([[1]]) is None
    assert memory.recall_all({"a": 1}, {"a": 1}) == [] == list(memory.recall_events(3, a=1).matches)


@pytest.mark.parametrize(
    ("cue", "cause"),
    [
        ({}, "some of the keys a"),
        ((1,), "dictionaries"),
        ({"b": 1}, "no field 'b'"),
        ({"a": "x"}, "'a'"),
        ({"a": float("nan")}, "'a'"),
        ({"a": Near(1, -1)}, "tolerance"),
        ({"a": Between(2, 1)}, "'a'"),
    ],
)
def test_a_wrong_cue_is_explained(cue, cause):
    with pytest.raises(ValueError, match=cause):
        memory_of(["a"], [[(1,)]]).recall(cue)

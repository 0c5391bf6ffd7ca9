import math
import pickle
import random

import pytest

from memory import (
    CommonSubsequence,
    EpisodicMemory,
    EpisodicSettings,
    Forgetting,
    GradedSubsequence,
    Near,
    SequenceCode,
)


def events(word):
    return [(ord(letter),) for letter in word]


def tell(memory, word, reward=0):
    for event in events(word):
        memory.store(event)
    return memory.close(reward)


def memory_of(*words, **settings):
    memory = EpisodicMemory(["letter"], EpisodicSettings(**settings))
    for word in words:
        tell(memory, word)
    return memory


def words_in(memory):
    return ["".join(chr(int(letter)) for (letter,) in memory.playback(each)) for each in memory.episodes()]


class Log:
    def __init__(self):
        self.heard = ""

    def observe(self, event):
        self.heard += chr(int(event[0]))

    def end_episode(self):
        self.heard += "."


@pytest.mark.parametrize("method", [CommonSubsequence(), SequenceCode()])
@pytest.mark.parametrize("cue", ["ABC", "AB", "DE"])
def test_the_papers_cues_retrieve_its_episode(method, cue):
    memory = memory_of("FGHIJ", "ABCDE", "KLM", retrieval=method)
    assert memory.retrieve(events(cue)).episode == 1
    assert memory.retrieve(events("XYZ")) is None


@pytest.mark.parametrize("cue", ["ABC", "AB", "DE", "AXC"])
def test_order_tells_episodes_with_the_same_events_apart(cue):
    assert memory_of("EDCBA", "ABCDE", "CEBDA").retrieve(events(cue)).episode == 1


def test_the_sequence_code_decays_and_is_matched_by_equation_3():
    assert SequenceCode(tau=0.5).code([7, 8, 7, 9]) == {7: 0.5, 8: 0.25, 9: 1}
    memory = memory_of("ABCDE")
    assert memory.retrieve(events("AB"), SequenceCode(0.03, continuous=False)).match == pytest.approx(0.97**3)
    assert memory.retrieve(events("AB"), SequenceCode(0.04, continuous=False)) is None


def test_continuous_retrieval_stops_at_the_first_resonance():
    memory = memory_of("XA", "ABC")
    assert memory.retrieve(events("ABC"), SequenceCode(tau=0.2)).episode == 0
    assert memory.retrieve(events("ABC"), SequenceCode(tau=0.2, continuous=False)) == (1, pytest.approx(1))


def common_length(one, other):
    row = [0] * (len(other) + 1)
    for letter in one:
        above, row = row, [0]
        for j, each in enumerate(other):
            row.append(above[j] + 1 if each == letter else max(above[j + 1], row[j]))
    return row[-1]


@pytest.mark.parametrize("seed", range(5))
def test_common_subsequence_agrees_with_the_textbook_table(seed):
    rng = random.Random(seed)
    memory = memory_of(*("".join(rng.choices("ABCDE", k=rng.randint(1, 30))) for _ in range(20)))
    words = words_in(memory)
    for _ in range(20):
        cue = "".join(rng.choices("ABCDE", k=rng.randint(1, 25)))
        pairs = [cue[k : k + 2] for k in range(len(cue) - 1)]
        common, *_, best = max(
            (common_length(cue, word), sum(pair in word for pair in pairs), -len(word), k)
            for k, word in enumerate(words)
        )
        assert memory.retrieve(events(cue), CommonSubsequence()) == (memory.episodes()[best], common / len(cue))


def test_an_unbroken_run_beats_a_shorter_episode_with_gaps():
    assert memory_of("ABCDEFGH", "AXBXC").retrieve(events("ABC")).episode == 0


def test_vigilance_refuses_a_poor_match():
    memory = memory_of("ABCDE", retrieval=CommonSubsequence(vigilance=0.75))
    assert memory.retrieve(events("ABCX")).match == 0.75
    assert memory.retrieve(events("ABX")) is None


def test_a_cue_may_leave_fields_blank():
    memory = EpisodicMemory(["room", "deed"])
    for episode in ([(1, 5), (2, 6)], [(2, 5), (1, 7)]):
        for event in episode:
            memory.store(event)
        memory.close()
    assert memory.retrieve([(1, None), (2, None)]) == (0, 1.0)
    assert memory.retrieve([(None, 5), (None, 7)]) == (1, 1.0)


def test_playback_is_exact_and_equal_events_share_a_node():
    memory = EpisodicMemory(["a", "b"])
    episode = [(0.1, -3e9), (0.1, -3e9), (0.0, 1), (0.1, -3e9), (-0.0, True)]
    for event in episode:
        memory.store(event)
    assert memory.playback(memory.close()) == episode
    assert len(memory.state()["events"]) == 2
    assert memory.close() is None


@pytest.mark.parametrize(
    ("event", "cause"), [((1, math.nan), "'b'"), ((math.inf, 1), "'a'"), ((1, "x"), "'b'"), ((1,), "each"), (3, "each")]
)
def test_a_bad_event_is_refused(event, cause):
    memory = EpisodicMemory(["a", "b"])
    with pytest.raises(ValueError, match=cause):
        memory.store(event)
    assert memory.close() is None


def test_the_length_cap_closes_an_episode():
    assert words_in(memory_of("ABCDEFG", "HIJ", max_length=3)) == ["ABC", "DEF", "G", "HIJ"]


def test_the_weakest_episode_is_forgotten_with_its_events():
    memory = memory_of(forgetting=Forgetting(capacity=4))
    tell(memory, "WON", reward=1)
    memory.reinforce(tell(memory, "USED"))
    for word in ("TWICE", "TWICE", "PLAIN"):
        tell(memory, word)
    assert memory.retrieve(events("PL")).episode == 3
    assert tell(memory, "NEW") == 3
    assert words_in(memory) == ["WON", "USED", "TWICE", "NEW"]
    assert len(memory.state()["events"]) == len(set("WONUSEDTWICE"))
    assert memory.retrieve(events("PL"), CommonSubsequence()) is None
    assert memory.recall(letter=Near(ord("P"), 0)) is None
    assert memory.retrieve([(None,)] * 5).episode == 2


def test_each_episode_is_consolidated_once_in_order_before_it_is_forgotten():
    logs = [Log(), Log()]
    memory = EpisodicMemory(["letter"], EpisodicSettings(4, Forgetting(capacity=1)), logs)
    for word in ("ABBA", "ABBA", "CDEFGH"):
        tell(memory, word)
    memory.restore(memory.state())
    tell(memory, "I")
    assert [log.heard for log in logs] == ["ABBA.ABBA.CDEF.GH.I."] * 2
    assert words_in(memory) == ["I"]


def test_played_back_in_parts_each_event_is_heard_once_even_across_a_restore():
    log, later = Log(), Log()
    memory = EpisodicMemory(["letter"], EpisodicSettings(5, playback_length=2), [log])
    for event in events("ABCDEFGH"):
        memory.store(event)
        memory.restore(memory.state())
    memory.add_semantic(later)
    assert log.heard == later.heard == "ABCDE.FG"
    memory.close()
    assert log.heard == later.heard == "ABCDE.FGH."


def test_a_semantic_memory_that_is_added_later_hears_the_stored_episodes_and_then_the_new():
    memory, log = memory_of("AB", "CD"), Log()
    memory.store(*events("E"))
    memory.add_semantic(log)
    assert log.heard == "AB.CD."
    tell(memory, "F")
    assert log.heard == "AB.CD.EF."
    with pytest.raises(ValueError, match="twice"):
        memory.add_semantic(log)


def test_a_memory_that_has_forgotten_much_answers_as_one_restored_from_it():
    rng, settings = random.Random(0), EpisodicSettings(forgetting=Forgetting(capacity=6))
    memory, fresh = (EpisodicMemory(["letter"], settings) for _ in range(2))
    methods = GradedSubsequence(), CommonSubsequence(), SequenceCode(tau=0.1)
    for _ in range(150):
        tell(memory, "".join(rng.choices("ABCDEFGHIJKLMNOPQRST", k=rng.randint(1, 20))), rng.random())
        memory = pickle.loads(pickle.dumps(memory))
        fresh.restore(memory.state())
        cue = events(rng.choices("ABCDEFGHIJKLMNOPQRST", k=2))
        named = [{"letter": letter} for (letter,) in cue]
        assert memory.recall_all(*named) == fresh.recall_all(*named)
        assert [memory.retrieve(cue, each) for each in methods] == [fresh.retrieve(cue, each) for each in methods]

import gzip

import pytest

from bot import MemBot
from gamebots_client import RecordingError
from membot import learn_from_recordings, open_memory
from tests.support.recorded_matches import WatchedBot, as_capture, match, rough_match, run


@pytest.mark.parametrize("played", [match, rough_match])
def test_a_learner_gets_the_events_that_the_recorded_bot_got_and_is_never_asked_to_decide(tmp_path, played):
    pupil = WatchedBot(seed=99)
    pupil.decide = None
    learn_from_recordings(played().save(tmp_path / "a.rec"), pupil)
    assert pupil.events == played().events
    assert pupil.trials_ended == len(played().player.outcomes)
    assert pupil.knowledge() == played().player.bot.knowledge()


def test_a_raw_capture_teaches_weapons_but_no_behaviours(tmp_path, capsys):
    capture = match().save(tmp_path / "a.txt", as_capture)
    status, out, _ = run(capsys, "replay", capture, "--learn", "--memory", tmp_path / "a.mem")
    knowledge = open_memory(tmp_path / "a.mem").knowledge
    assert (status, "no behaviour rules" in out, knowledge["rules"]) == (0, True, [])
    assert knowledge["weapons"] == match().player.bot.knowledge()["weapons"] != []


def test_a_memory_file_is_added_to(tmp_path):
    recordings = [match().save(tmp_path / "a.rec"), rough_match().save(tmp_path / "b.rec")]
    for recording in recordings:
        learn_from_recordings(recording, "MemBot", tmp_path / "a.mem")
    at_once = MemBot()
    learn_from_recordings(recordings, at_once)
    assert open_memory(tmp_path / "a.mem").knowledge == at_once.knowledge() != match().player.bot.knowledge()


def test_bad_files_are_all_named_and_change_nothing(tmp_path, capsys):
    good, memory = match().save(tmp_path / "a.rec"), tmp_path / "a.mem"
    learn_from_recordings(good, "membot", memory)
    before = memory.read_bytes()
    (tmp_path / "empty.rec").touch()
    bad = [tmp_path / "empty.rec", tmp_path / "absent.rec"]
    status, _, err = run(capsys, "replay", good, *bad, "--learn", "--memory", memory)
    assert (status, "empty.rec" in err, "absent.rec" in err) == (2, True, True)
    status, _, err = run(capsys, "replay", good, "--learn", "--memory", memory, "--bot", "rlbot")
    assert (status, "another kind" in err) == (2, True)
    assert memory.read_bytes() == before


def test_nothing_is_learned_from_a_gzipped_recording_with_a_flipped_bit(tmp_path, capsys):
    packed, path, pupil = bytearray(gzip.compress(match().text.encode())), tmp_path / "a.rec.gz", WatchedBot(1)
    packed[len(packed) * 3 // 4] ^= 4
    path.write_bytes(packed)
    for flags in [], ["--check"], ["--learn", "--memory", tmp_path / "a.mem"]:
        status, _, err = run(capsys, "replay", path, *flags)
        assert (status, "is damaged" in err) == (2, True)
    with pytest.raises(RecordingError, match="is damaged"):
        learn_from_recordings(path, pupil)
    assert (pupil.events, list(tmp_path.iterdir())) == ([], [path])


def test_no_file_is_made_from_no_play(tmp_path):
    (tmp_path / "a.txt").write_text("HELLO_BOT\n")
    with pytest.raises(RecordingError, match="no play"):
        learn_from_recordings(tmp_path / "a.txt", "membot", tmp_path / "a.mem")
    assert not (tmp_path / "a.mem").exists()

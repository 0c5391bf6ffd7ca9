"""Recordings of bots that depend on their process, or change it."""

import os
import random
import subprocess
import sys
from pathlib import Path
from threading import Event

import numpy as np
import pytest

import membot
from gamebots_client import RecordingError
from membot.replay import starting_state
from tests.support.live_servers import admit, fight, last_match, play_quickly
from tests.support.recorded_matches import match, run
from tests.support.scripted_server import scripted

BOTS = Path(__file__).parents[2] / "support" / "faults" / "chance_bots.py"
CHOOSER, GAMBLER = f"{BOTS}:Chooser", f"{BOTS}:Gambler"
BRIEF = membot.RunPlan("DM-Courtyard", trials=1, stall_seconds=20)
WANDERER = """
import os
from membot import make_bot
os.chdir(os.path.dirname(__file__))
class Mine(type(make_bot("membot"))):
    pass
"""


def python(*arguments, hash_seed):
    environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.run([sys.executable, *map(str, arguments)], env=environment, capture_output=True, text=True)


def test_a_bot_that_draws_from_a_set_passes_under_another_hash_seed(tmp_path):
    membot.compare([CHOOSER], runs=2, trials=1, jobs=1, record=True, out=tmp_path / "out")
    recording = next(tmp_path.rglob("*.rec.gz"))
    checked = python("-m", "membot", "replay", recording, "--check", "--bot", CHOOSER, hash_seed="1")
    assert (checked.returncode, "decides the same" in checked.stdout) == (0, True)
    assert membot.check_recording(recording, GAMBLER).difference


def test_play_fixes_the_hash_seed_to_record_a_users_bot(tmp_path):
    def script(peer):
        admit(peer)
        fight(peer)
        peer.stay()

    recording = tmp_path / "a.rec"
    with scripted(script) as port:
        options = "--bot", GAMBLER, "--port", port, "--record", recording, "--seconds", 1
        assert python("-m", "membot", "play", *options, hash_seed="").returncode == 0
    assert "# hash-seed 0\n" in recording.read_text()
    membot.assert_replays(recording, GAMBLER)


def test_a_hash_seed_that_was_left_to_chance_is_named_as_the_likely_cause(tmp_path):
    path = match().save(tmp_path / "a.rec", lambda text: text.replace("\n", "\n# hash-seed null\n", 1))
    assert "PYTHONHASHSEED=0" in membot.check_recording(path, CHOOSER).likely_cause


def test_draws_on_the_global_generators_replay_though_the_opponent_draws_too(tmp_path):
    membot.play_duel(GAMBLER, GAMBLER, BRIEF, record=(path := tmp_path / "a.rec"))
    before = random.getstate(), np.random.get_state()[1].tolist()
    assert membot.check_recording(path, GAMBLER).difference is None
    assert before == (random.getstate(), np.random.get_state()[1].tolist())
    text = path.read_text()
    path.write_text(text.replace("# generators", "# ignored"))
    assert membot.check_recording(path, GAMBLER).difference
    path.write_text(text.replace('"position":', '"position":-9'))
    with pytest.raises(RecordingError, match="generators note"):
        membot.check_recording(path, GAMBLER)


def test_a_bot_that_keeps_to_its_own_generator_gets_no_notes_of_the_others(tmp_path):
    membot.play_duel(CHOOSER, GAMBLER, BRIEF, record=tmp_path / "a.rec")
    assert "# generators" not in (tmp_path / "a.rec").read_text()


def test_memories_too_large_for_one_note_take_several(tmp_path, monkeypatch):
    monkeypatch.setattr(starting_state, "_PART_LENGTH", 1001)
    membot.learn_from_recordings(match().save(tmp_path / "a.rec"), "membot", tmp_path / "m")
    membot.play_duel(f"membot,memory={tmp_path / 'm'}", plan=BRIEF, record=tmp_path / "b.rec")
    assert "# memory-part" in (tmp_path / "b.rec").read_text()
    membot.assert_replays(tmp_path / "b.rec")


@pytest.fixture
def wanderer(tmp_path, monkeypatch):
    """A bot that goes to its own folder, which must hold nothing of ours afterwards."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "mine.py").write_text(WANDERER)
    yield "own/mine.py:Mine"
    assert {path.name for path in (tmp_path / "own").iterdir()} <= {"mine.py", "__pycache__"}


@pytest.mark.parametrize("by_key", [False, True])
def test_a_bots_change_of_folder_moves_no_file_of_play(tmp_path, wanderer, by_key):
    stop, memory = Event(), {} if by_key else {"memory": "m"}
    with scripted(last_match(stop)) as port:
        play_quickly(port, stop, wanderer + ",memory=m" * by_key, record="a.rec", **memory)
    assert (tmp_path / "m").exists() and (tmp_path / "a.rec").exists()


def test_a_bots_change_of_folder_moves_no_file_of_replay(tmp_path, capsys, wanderer):
    match().save(tmp_path / "a.rec")
    status, out, _ = run(capsys, "replay", "a.rec", "a.rec", "--check", "--json", "--bot", wanderer)
    assert (status, out.count('"file": "a.rec"')) == (0, 2)
    assert run(capsys, "replay", "a.rec", "a.rec", "--learn", "--memory", "m", "--bot", wanderer)[0] == 0
    assert (tmp_path / "m").exists()


def test_a_bots_own_exit_does_not_pass_for_success(tmp_path, capsys):
    (tmp_path / "q.py").write_text("import membot, sys\nclass Q(membot.Bot):\n    def decide(self, t): sys.exit(0)\n")
    status, _, err = run(capsys, "replay", match().save(tmp_path / "a.rec"), "--check", "--bot", tmp_path / "q.py:Q")
    assert (status, "your bot raised" in err) == (1, True)

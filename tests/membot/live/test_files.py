"""Memory files and recordings in live play."""

import errno
import io
import os
import time
from contextlib import suppress
from threading import Event

import pytest
from structlog.testing import capture_logs

import membot
from bot import MemBot
from gamebots_client import RecordingError
from gamebots_client.recordings import writer
from membot.bots import keys
from membot.errors import FailureError, UsageError
from membot.live import autosaver as autosaving
from membot.live.autosaver import SAVE_SECONDS, Autosaver
from memory import MemoryFile, MemoryFileError, read_memory_file, states_of, to_bytes
from tests.support.live_servers import last_match, play_quickly
from tests.support.scripted_server import closed_port, scripted


def play_once(bot=None, **options):
    stop = Event()
    with scripted(last_match(stop)) as port:
        return play_quickly(port, stop, bot, **options)


def trials_learned(path):
    return read_memory_file(path).states["procedural"]["trials"]


def disk_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


class Filling(io.StringIO):
    def write(self, text):
        return disk_full() if self.tell() > 2000 else super().write(text)


@pytest.fixture
def memory(tmp_path):
    play_once(memory=tmp_path / "m.memory")
    return tmp_path / "m.memory"


def test_a_match_that_begins_from_a_file_adds_to_it_and_replays_without_it(memory, tmp_path):
    bot, before = membot.make_bot("membot"), memory.read_bytes()
    play_once(bot, memory=memory, record=tmp_path / "r.rec.gz")
    assert before != memory.read_bytes() == to_bytes("membot", states_of(bot.memories))
    memory.unlink()
    membot.assert_replays(tmp_path / "r.rec.gz")


def test_with_learning_off_the_file_is_only_read(memory):
    before = memory.stat().st_mtime_ns
    play_once(memory=memory, settings={"learning": False})
    assert memory.stat().st_mtime_ns == before


def test_with_learning_off_a_missing_file_is_refused_and_nothing_is_made(tmp_path):
    with closed_port() as port, pytest.raises(UsageError, match="no memory file"):
        play_quickly(port, None, "membot,learning=false", memory=tmp_path / "typo" / "x.memory")
    assert not list(tmp_path.iterdir())


def test_the_bots_memory_key_is_the_memory_flag(memory, tmp_path):
    play_once(f"membot,memory={memory}")
    assert trials_learned(memory) == 2
    with closed_port() as port, pytest.raises(UsageError, match="Keep one"):
        play_quickly(port, None, f"membot,memory={memory}", memory=tmp_path / "other.memory")


def test_a_recording_is_replaced_only_once_there_is_a_match(tmp_path):
    def full(peer):
        peer.say("HELLO_BOT {ServerFull True}")

    record, stop = tmp_path / "good.rec", Event()
    record.write_text("precious")
    with closed_port() as port:
        assert membot.doctor(port=port, control_port=port, record=record, overwrite=True).recording is None
        with pytest.raises(FailureError, match="did not get into a match"):
            play_quickly(port, None, record=record, overwrite=True, seconds=0.1)
    with scripted(full) as port, pytest.raises(FailureError, match="did not get into a match"):
        play_quickly(port, None, record=record, overwrite=True, seconds=0.2)
    assert record.read_text() == "precious"
    with scripted(full, last_match(stop)) as port:
        play_quickly(port, stop, record=record, overwrite=True)
    assert "ServerFull" not in record.read_text()
    membot.assert_replays(record)


def test_a_full_disk_under_a_recording_gives_the_cause_and_the_cure(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_open", lambda *_: Filling())
    with pytest.raises(FailureError, match=r"deaths: 1.*r\.rec: No space left on device; free some space"):
        play_once(record=tmp_path / "r.rec")


def test_the_last_save_is_tried_again(tmp_path, monkeypatch):
    failures, counter = [disk_full] * 3, Counter()
    monkeypatch.setattr(autosaving, "LAST_PAUSE_SECONDS", 0)
    monkeypatch.setattr(os, "fsync", lambda _: failures and failures.pop()())
    with MemoryFile(tmp_path / "m", "test") as file, Autosaver(file, {"counter": counter}) as autosaver:
        counter.value, autosaver.unsaved = 7, True
    assert (failures, read_memory_file(tmp_path / "m").states["counter"]["value"]) == ([], 7)


@pytest.mark.parametrize("command", ["play", "learn"])
def test_a_bot_that_leaves_a_part_out_never_strips_its_file(tmp_path, command):
    def parts():
        return {name: set(state) for name, state in read_memory_file(path).states.items()}

    path, record = tmp_path / "m.memory", tmp_path / "r.rec"
    play_once("membot++", memory=path, record=record)
    before = parts()
    with suppress(MemoryFileError):  # a refusal loses nothing either
        if command == "play":
            play_once("membot++", memory=path, settings={"without": ["contexts"]})
        else:
            membot.learn_from_recordings(record, "membot++", path, settings={"without": ["contexts"]})
    assert parts() == before
    assert membot.open_memory(path).knowledge


def test_the_shipped_memory_seeds_a_new_file_and_is_never_written(memory, tmp_path, monkeypatch):
    shipped = tmp_path / "trained" / "membot.memory"
    shipped.parent.mkdir()
    shipped.write_bytes(original := memory.read_bytes())
    monkeypatch.setattr(keys, "TRAINED", shipped.parent)
    for trials in 2, 3:  # the second time, each goes on from its own file
        play_once(memory=tmp_path / "seeded.memory", trained=True)
        play_once(memory=memory)
        assert trials_learned(tmp_path / "seeded.memory") == trials_learned(memory) == trials
    with closed_port() as port:
        with pytest.raises(UsageError, match="never written"):
            play_quickly(port, None, memory=shipped)
        with pytest.raises(UsageError, match=r"for rlbot.*--bot membot"):
            play_quickly(port, None, "rlbot", trained=True)
    assert shipped.read_bytes() == original


def test_mistakes_are_refused_before_connecting_and_change_nothing(memory, tmp_path):
    old, new, damaged = tmp_path / "old.rec", tmp_path / "new.rec", tmp_path / "damaged.memory"
    old.write_text("precious")
    damaged.write_bytes(memory.read_bytes()[:-1])
    before = {path: path.read_bytes() for path in tmp_path.glob("[!.]*")}
    mistakes = [
        ({"record": old}, UsageError, "exists already.*--overwrite"),
        ({"record": tmp_path / "no" / "r.rec"}, RecordingError, "cannot record"),
        ({"record": memory, "memory": memory, "overwrite": True}, UsageError, "both name"),
        ({"memory": damaged, "record": old, "overwrite": True}, MemoryFileError, "damaged"),
        ({"memory": old, "record": new}, MemoryFileError, "not a memory file"),
        ({"memory": memory, "bot": "rlbot"}, MemoryFileError, "another kind"),
    ]
    with closed_port() as port:
        for options, error, cause in mistakes:
            with pytest.raises(error, match=cause):
                play_quickly(port, None, **options)
        with MemoryFile(memory, "membot"), pytest.raises(MemoryFileError, match="in use"):
            play_quickly(port, None, memory=memory)
    assert {path: path.read_bytes() for path in tmp_path.glob("[!.]*")} == before


def test_a_full_disk_stops_neither_the_match_nor_spoils_the_file(memory, tmp_path, monkeypatch):
    monkeypatch.setattr(autosaving, "LAST_PAUSE_SECONDS", 0)
    before, bot = memory.read_bytes(), membot.make_bot("membot")
    monkeypatch.setattr(os, "fsync", disk_full)
    monkeypatch.setattr(writer, "_open", lambda *_: Filling())
    with capture_logs() as logs, pytest.raises(FailureError, match="No space left"):
        play_once(bot, memory=memory, record=tmp_path / "r.rec")
    events = [entry["event"] for entry in logs]
    assert [events.count(name) for name in ("recording_stopped", "save_failed", "death")] == [1, 1, 1]
    assert memory.read_bytes() == before


class Counter:
    value = 0

    def state(self):
        return {"value": self.value}


def test_the_autosaver_neither_waits_for_the_disk_nor_gives_up_on_it(tmp_path, monkeypatch):
    now, counter, disk_ready = 0.0, Counter(), Event()

    def saved_value_becomes(value):
        nonlocal now
        for _ in range(500):
            now += SAVE_SECONDS
            autosaver.save_if_due()
            if file.path.exists() and read_memory_file(file.path).states["counter"]["value"] == value:
                return True
            time.sleep(0.01)
        return False

    with MemoryFile(tmp_path / "m", "test") as file, Autosaver(file, {"counter": counter}, lambda: now) as autosaver:
        with monkeypatch.context() as patch, capture_logs() as logs:
            patch.setattr(os, "fsync", lambda _: disk_ready.wait(20) and disk_full())
            autosaver.unsaved = True
            autosaver.save_if_due()
            autosaver.save_if_due()
            assert not logs  # the save is still waiting, and we are not
            disk_ready.set()
            while not logs:
                autosaver.save_if_due()
        assert saved_value_becomes(0)
        counter.value, autosaver.unsaved = 1, True
        assert saved_value_becomes(1)


class Heir(MemBot):
    pass


def test_a_subclass_goes_on_from_its_bases_file_which_keeps_its_kind(memory):
    play_once(Heir, memory=memory)
    play_once(Heir, memory=memory, settings={"learning": False})
    assert (read_memory_file(memory).kind, trials_learned(memory)) == ("membot", 2)

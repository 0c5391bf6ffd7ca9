"""Staying up, and leaving well."""

import json
import random
import signal
import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest
from structlog.testing import capture_logs

import membot
from bot import BUILT_IN, AdvanceBot
from gamebots_client import RefusedError
from membot.cli.main import main
from membot.errors import FailureError
from membot.live.retrying import Backoff
from membot.live.signals import StopSignals
from memory import read_memory_file
from tests.support import document_lines as wire
from tests.support.live_servers import admit, fight, last_match, play_quickly
from tests.support.scripted_server import HOST, closed_port, scripted


def test_back_off_doubles_to_a_cap_with_jitter_and_starts_over():
    backoff = Backoff(random.Random(0))
    waits = [backoff.draw() for _ in range(8)]
    assert all(top / 2 <= wait <= top for wait, top in zip(waits, [0.5, 1, 2, 4, 5, 5, 5, 5], strict=True))
    assert len(set(waits)) == 8
    backoff.reset()
    assert backoff.draw() <= 0.5


def test_the_bot_comes_back_from_every_ending_and_its_recording_replays(tmp_path):
    def dropped(peer):
        admit(peer)
        fight(peer)

    def finished(peer):
        dropped(peer)
        peer.say("FIN")
        peer.say(wire.kil())
        peer.stay()

    def silent(peer):
        dropped(peer)
        peer.stay()

    def full(peer):
        peer.say("HELLO_BOT {ServerFull True}")

    stop, record = Event(), tmp_path / "match.rec"
    with capture_logs() as logs, scripted(dropped, full, finished, silent, last_match(stop)) as port:
        played = play_quickly(port, stop, record=record, silence_seconds=1)
    assert (played.matches, played.ticks, played.kills, played.deaths) == (4, 21, 1, 4)
    causes = [entry["cause"] for entry in logs if entry["event"] == "reconnecting"]
    assert all(word in cause for word, cause in zip(["closed", "full", "ended", "silent"], causes, strict=True))
    assert '# server "game"' in record.read_text()
    membot.assert_replays(record)


def test_a_paused_server_that_answers_ping_is_not_left():
    stop = Event()

    def paused(peer):
        admit(peer)
        peer.say("PAUSED")
        for _ in range(6):
            peer.expect("PING")
            peer.say("PONG {Time 1.00}")
        stop.set()
        peer.stay()

    with scripted(paused) as port:
        assert play_quickly(port, stop, silence_seconds=1).matches == 1
    assert stop.is_set()


def asking_for_a_password(peer):
    peer.say("HELLO_BOT", "PASSWORD {BlockedByIP }")
    peer.expect("PASSWORD")
    peer.say("PASSWDWRONG")


def test_a_wrong_password_ends_at_once_and_is_written_nowhere(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("MEMBOT_PASSWORD", "hunter2")
    with scripted(asking_for_a_password) as port, pytest.raises(SystemExit) as ended:
        main(["play", "--port", str(port), "--record", str(tmp_path / "r.rec"), "--seconds", "20"])
    message = capsys.readouterr().err
    assert ended.value.code == 2
    assert "rejected the password" in message
    assert "MEMBOT_PASSWORD" in message
    assert "hunter2" not in message
    assert not list(tmp_path.iterdir())


def test_a_call_from_python_sends_the_password_in_the_environment(monkeypatch):
    monkeypatch.setenv("MEMBOT_PASSWORD", "hunter2")
    with membot.host_arena(port=0, control_port=0, password="hunter2", speed=10) as server:
        assert membot.play("advancebot", port=server.port, seconds=1.5).matches == 1


def test_with_no_server_it_waits_says_so_once_and_leaves_no_files(tmp_path):
    with closed_port() as port, capture_logs() as logs, pytest.raises(FailureError, match="nothing listens"):
        play_quickly(port, None, seconds=0.3, memory=tmp_path / "m.memory", record=tmp_path / "r.rec")
    assert [entry["event"] for entry in logs].count("waiting_for_server") == 1
    assert not list(tmp_path.glob("[!.]*"))


def test_seconds_end_a_handshake_that_is_stuck():
    with scripted(lambda peer: peer.stay()) as port, pytest.raises(FailureError, match="did not get into a match"):
        membot.play(host=HOST, port=port, seconds=0.3)


def test_a_host_that_is_no_name_is_refused():
    with closed_port() as port, pytest.raises(RefusedError, match="not an address"):
        play_quickly(port, None, host="a..b")


def test_an_error_in_a_users_bot_is_not_taken_for_a_lost_connection(tmp_path):
    class Clumsy(BUILT_IN["rlbot"]):
        def decide(self, tick):
            raise ConnectionError("of its own")

    stop = Event()
    with scripted(last_match(stop)) as port, pytest.raises(ConnectionError, match="of its own"):
        play_quickly(port, stop, Clumsy, memory=tmp_path / "m.memory")
    assert read_memory_file(tmp_path / "m.memory").kind == "Clumsy"


def test_a_bot_that_calls_exit_fails_at_its_own_line(capsys):
    bot = f"{Path(wire.__file__).parent / 'faults' / 'faulty_bots.py'}:Exit"
    with scripted(last_match(Event())) as port, pytest.raises(SystemExit) as ended:
        main(["play", "--port", str(port), "--bot", bot, "--seconds", "20"])
    assert (ended.value.code, "    sys.exit()" in capsys.readouterr().err) == (1, True)


@pytest.mark.parametrize("times", [1, 2])
def test_a_built_in_bot_gets_over_one_fault_but_not_two_in_a_row(times):
    bot, stop, faults = AdvanceBot(), Event(), [0] * times
    bot.decide = lambda tick: 1 / faults.pop() if faults else AdvanceBot.decide(bot, tick)
    with scripted(last_match(stop), last_match(stop)) as port:
        if times == 1:
            assert play_quickly(port, stop, bot).faults == 1
        else:
            with pytest.raises(ZeroDivisionError):
                play_quickly(port, stop, bot)


def test_the_first_signal_asks_and_the_second_insists():
    before = signal.getsignal(signal.SIGINT)
    with StopSignals() as signals:
        signal.raise_signal(signal.SIGINT)
        assert signals.received == "SIGINT"
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    assert signal.getsignal(signal.SIGINT) is before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGTERM")
def test_sigterm_saves_and_leaves_and_nothing_heavy_was_loaded(tmp_path):
    playing, heard, memory = Event(), [], tmp_path / "m.memory"

    def script(peer):
        peer.heard = heard
        admit(peer, level="DM-\x1b[2J")
        fight(peer)
        playing.set()
        peer.stay()

    with scripted(script) as port:
        flags = ["--port", str(port), "--memory", str(memory), "--log-format", "json", "--seconds", "30"]
        command = [sys.executable, "-X", "importtime", "-m", "membot", "play", *flags]
        with (tmp_path / "log").open("w") as log, subprocess.Popen(command, stderr=log, stdout=log) as process:
            assert playing.wait(30)
            process.terminate()
    text = (tmp_path / "log").read_text()
    events = {
        event["event"]: event for event in map(json.loads, (line for line in text.split("\n") if line[:1] == "{"))
    }
    assert (process.returncode, heard[-1]) == (0, "QUIT")
    assert events["stopped"]["cause"] == "SIGTERM"
    assert events["joined"].items() >= {"bot": "membot", "match": 1, "map": "DM-\x1b[2J"}.items()
    assert "\x1b" not in text
    assert read_memory_file(memory, "membot").states
    imported = {line.rpartition("|")[2].strip() for line in text.split("\n") if line.startswith("import time")}
    assert "numpy" in imported
    assert imported.isdisjoint({"scipy", "matplotlib", "jinja2", "arena"})


def test_watch_port_serves_the_view_there():
    with closed_port() as watch_port:
        pass
    stop = Event()
    with capture_logs() as logs, scripted(last_match(stop)) as port:
        play_quickly(port, stop, watch_port=watch_port)
    assert [entry["url"] for entry in logs if entry["event"] == "watching"] == [f"http://{HOST}:{watch_port}/"]

import json
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from structlog.testing import capture_logs

import membot
from membot.cli.main import main

FAULTY = Path(__file__).parents[1] / "support" / "faults" / "faulty_bots.py"
ARENA = ["arena", "--port", "0", "--control-port", "0"]


@pytest.mark.skipif(sys.platform == "win32", reason="terminate() is no signal there")
def test_the_arena_prints_its_address_logs_kills_and_leaves_cleanly():
    command = "-m membot arena --opponent advancebot --opponent AdvanceBot --port 0 --control-port 0 --speed 50"
    arguments = [sys.executable, *command.split(), "--log-format", "json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as arena:
        try:
            port = re.search(r"127\.0\.0\.1:(\d+)", arena.stdout.readline())[1]
            with socket.create_connection(("127.0.0.1", int(port)), timeout=10) as client:
                assert client.recv(100).startswith(b"HELLO_BOT")
            kill = next(event for event in map(json.loads, arena.stderr) if event["event"] == "kill")
        finally:
            arena.terminate()
    assert {kill["killer"], kill["victim"]} == {"advancebot_1", "advancebot_2"}
    assert arena.returncode == 0


def test_an_opponent_that_exits_fails_with_the_users_line():
    command = [sys.executable, "-m", "membot", *ARENA, "--opponent", f"{FAULTY}:Exit"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 1
    assert re.search(r'faulty_bots.py", line \d+, in decide\s+sys.exit\(\)', done.stderr)


@pytest.mark.skipif(sys.platform == "win32", reason="these signals cannot be sent to one process there")
@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_an_opponent_that_hangs(stop_signal, tmp_path):
    (tmp_path / "hang.py").write_text(
        "import time, membot\n"
        "class Hang(membot.Bot):\n"
        "    def decide(self, tick):\n"
        "        print('hanging', flush=True)\n"
        "        time.sleep(1e6)\n"
    )
    command = [sys.executable, "-m", "membot", *ARENA, "--opponent", f"{tmp_path / 'hang.py'}:Hang"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as arena:
        try:
            assert "hanging\n" in arena.stdout
            arena.send_signal(stop_signal)
            assert arena.wait(30) == 0
        finally:
            arena.kill()


@pytest.mark.parametrize(
    ("flags", "words"), [(["--host", "0.0.0.0"], "set a password"), (["--password", "pässword"], "ASCII")]
)
def test_an_open_or_unusable_arena_is_refused_before_it_listens(flags, words, monkeypatch, capsys):
    monkeypatch.delenv("MEMBOT_PASSWORD", raising=False)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it listened"))
    with pytest.raises(SystemExit) as stop:
        main([*ARENA, *flags])
    assert stop.value.code == 2
    assert words in capsys.readouterr().err


@pytest.mark.parametrize("cheats", [False, True])
def test_a_cheat_is_obeyed_with_cheats_and_otherwise_logged_once(cheats):
    server = membot.host_arena(port=0, control_port=0, cheats=cheats)
    server.close()
    connection = server.arena.connect()
    with capture_logs() as logged:
        for line in "READY", "INIT", *["ADDINV {Type XWeapons.FlakCannonPickup}"] * 2:
            connection.receive(line)
    assert any(line.startswith("AIN") and "Flak" in line for line in connection.take()) == cheats
    assert [(event["command"], event["cure"]) for event in logged] == [("ADDINV", "give --cheats")] * (not cheats)

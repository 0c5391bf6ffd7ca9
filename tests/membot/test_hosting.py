import json
import re
import socket
import subprocess
import sys

import pytest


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

"""The examples in docs/client.md, run against the arena."""

import re
import time
from pathlib import Path
from threading import Thread

from gamebots_client import ControlClient
from tests.support.stress import HOST, running_arena

BOT, CONTROL = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/client.md").read_text(), re.DOTALL)


def test_the_bot_example_plays_until_the_map_changes():
    def change_map():
        with ControlClient(HOST, server.control_port) as remote:
            while "enemy" not in names and time.monotonic() < deadline:
                remote.refresh()
            remote.change_map(server.maps[0])

    names, deadline = {}, time.monotonic() + 20
    with running_arena(10, "advancebot") as server:
        Thread(target=change_map).start()
        assert "3000" in BOT
        exec(BOT.replace("3000", str(server.port)), names)
    assert names["enemy"].name == "advancebot"


def test_the_control_example(capsys):
    with running_arena(10) as server:
        assert "3001" in CONTROL
        exec(CONTROL.replace("3001", str(server.control_port)), {})
    assert f" 0 {server.maps}" in capsys.readouterr().out

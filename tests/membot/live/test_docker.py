"""The script that starts the game's server, with a stand-in for the game."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "docker" / "start-game.sh"


@pytest.mark.skipif(sys.platform == "win32", reason="the script runs in a Linux container")
@pytest.mark.parametrize("password", ["sesame-1", "", "a?b", "a b", "pässword"])
def test_the_game_starts_only_with_a_password_that_it_can_take(tmp_path, password):
    system = tmp_path / "game" / "System"
    system.mkdir(parents=True)
    for name in "ucc-bin-linux-amd64", "GameBots2004.u", "GameBots2004.ucl", "GameBots2004.ini":
        (system / name).write_text('#!/bin/sh\necho "$2"\n')
    environment = os.environ | {"MEMBOT_PASSWORD": password, "TMPDIR": str(tmp_path)}
    done = subprocess.run(["sh", SCRIPT, system.parent], env=environment, capture_output=True, text=True, check=False)
    if password == "sesame-1":
        assert done.stdout.endswith("?Password=sesame-1\n")
    else:
        assert (done.returncode, done.stdout, "MEMBOT_PASSWORD" in done.stderr) == (2, "", True)

"""The script that starts the game's server, with stand-ins for the game."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "docker" / "start-game.sh"
MOD = "GameBots2004.u", "GameBots2004.ucl", "GameBots2004.ini"
STAND_IN = '#!/bin/sh\necho saved >> GameBots2004.ini && cat ../Maps/list lib.so && echo "$0" "$@"\n'

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the script runs in a Linux container")


@pytest.fixture
def system(tmp_path):
    """The System folder of release 3369, with the mod."""
    folder = tmp_path / "the game"
    (system := folder / "System").mkdir(parents=True)
    (folder / "Maps").mkdir()
    (folder / "Maps" / "list").write_text("maps ")
    (system / "lib.so.1").write_text("library ")
    (system / "lib.so").symlink_to("lib.so.1")
    (system / "ucc-bin-linux-amd64").write_text(STAND_IN)
    for name in MOD:
        (system / name).touch()
    return system


def patch_to_3374(system):
    (system / "UCC").write_text(STAND_IN)
    (system / "libomp.so.5").symlink_to(system / "only-on-the-host" / "libomp.so")


def start(system, **variables):
    environment = {"PATH": os.environ["PATH"], "MEMBOT_PASSWORD": "sesame-1", "TMPDIR": str(system.parents[1])}
    command = ["sh", SCRIPT, system.parent]
    return subprocess.run(command, env=environment | variables, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("server", ["UCC", "ucc-bin-linux-amd64"])
@pytest.mark.parametrize(
    ("variables", "match"),
    [
        ({"UT2004_GAME": "", "UT2004_MAP": ""}, "DM-TrainingDay?game=GameBots2004.BotDeathMatch"),
        ({"UT2004_GAME": "team-deathmatch", "UT2004_MAP": "DM-Rankin"}, "DM-Rankin?game=GameBots2004.BotTeamGame"),
        ({"UT2004_GAME": "capture-the-flag"}, "CTF-1on1-Joust?game=GameBots2004.BotCTFGame"),
    ],
)
def test_both_releases_start_in_each_game_and_leave_their_folder_alone(system, server, variables, match):
    if server == "UCC":
        patch_to_3374(system)
    done = start(system, **variables)
    options = "GoalScore=0?TimeLimit=0?MinPlayers=32?MaxPlayers=32?Password=sesame-1"
    assert (done.stdout, done.stderr) == (f"maps library ./{server} server {match}?{options} -nohomedir\n", "")
    assert (system / "GameBots2004.ini").read_text() == ""


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        *(({"MEMBOT_PASSWORD": password}, "MEMBOT_PASSWORD") for password in ("", "a?b", "a b", "pässword")),
        ({"UT2004_GAME": "onslaught"}, "UT2004_GAME"),
        ({"UT2004_GAME": "capture-the-flag", "UT2004_MAP": "DM-TrainingDay"}, "CTF-"),
        ({"UT2004_MAP": "DM-My Map"}, "UT2004_MAP"),
    ],
)
def test_a_setting_that_the_game_cannot_take_is_named(system, variables, named):
    done = start(system, **variables)
    assert (done.returncode, done.stdout, named in done.stderr) == (2, "", True)


@pytest.mark.parametrize("missing", ["ucc-bin-linux-amd64", *MOD])
def test_a_missing_file_is_named(system, missing):
    (system / missing).unlink()
    done = start(system)
    assert (done.returncode, missing in done.stderr) == (2, True)

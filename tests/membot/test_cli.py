import json
import subprocess
import sys

import pytest
import structlog

import membot
from membot.cli.main import main
from membot.logs import configure_logging


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    structlog.reset_defaults()


def run(capsys, command):
    with pytest.raises(SystemExit) as stop:
        main(command.split())
    return stop.value.code, *capsys.readouterr()


def test_every_export_is_found_under_its_own_name():
    assert [getattr(membot, name).__name__ for name in membot.__all__] == membot.__all__
    assert not hasattr(membot, "nothing")


def test_the_list_of_commands_cuts_no_description_off(capsys):
    commands = run(capsys, "--help")[1].partition("Commands:")[2]
    assert "reconnections." in commands
    assert "..." not in commands


def test_version(capsys):
    assert run(capsys, "--version") == (0, f"membot {membot.__version__}\n", "")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("compare nobot", "Choose from"),
        ("compare membot MemBot", "named twice"),
        ("compare --runs 0", "--runs"),
        ("compare --map nowhere", "DM-Courtyard"),
        ("compare --preset best", "choose from default, paper"),
        ("compare --runs 2 --runs 4", "--runs is given 2 times"),
        ("play --bot membot --bot rlbot", "--bot is given 2 times"),
        ("bots membot,rate=1", "Its keys are"),
        ("compare --config absent.yaml", "absent.yaml"),
        ("compare --server nowhere", "HOST:PORT"),
        ("compare --round-robin membot", "two bots or more"),
        ("arena --opponent nobot", "Choose from"),
        ("arena --speed 0", "--speed"),
        ("replay ~old.rec", "~old.rec"),
        ("bots ~old.py:Mine", "~old.py"),
    ],
)
def test_a_mistake_gets_one_message_and_status_2(capsys, tmp_path, command, cause):
    status, out, err = run(capsys, command)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
    assert list(tmp_path.iterdir()) == []


def test_a_missing_extra_is_named(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = run(capsys, "compare --scheduler 127.0.0.1:1")
    assert status == 2
    assert "membot[dask]" in err


def test_an_exception_in_a_users_file_starts_at_their_line(capsys, tmp_path):
    (tmp_path / "mine.py").write_text("x = 1\nint('one')\n")
    status, _, err = run(capsys, "compare mine.py:MyBot")
    assert status == 1
    assert err.count('File "') == 1
    assert "mine.py\", line 2, in <module>\n    int('one')" in err


def test_logs_are_json_on_request_and_cannot_steer_a_terminal(capsys):
    configure_logging("json")
    structlog.get_logger().info("kill", victim="\x1b[2J")
    assert json.loads(capsys.readouterr().err)["victim"] == "\x1b[2J"
    configure_logging("console")
    structlog.get_logger().info("kill", victim="\x1b[2J")
    out, err = capsys.readouterr()
    assert not out
    assert "kill" in err
    assert "\x1b" not in err


def test_starting_a_command_loads_nothing_heavy():
    code = "import sys, membot.cli.main as m; m.build_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "scipy", "matplotlib", "jinja2", "distributed"} & set(loaded)

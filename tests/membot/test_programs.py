"""Programs as contestants."""

import re
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import membot
from gamebots_client import ControlClient
from membot import RunPlan, play_duel
from membot.errors import FailureError
from membot.matches.on_server import ServerAddress
from membot.matches.programs import link, player
from membot.matches.programs.real_time import unfairness

ROOT = Path(__file__).parents[2]
EXAMPLE = f'exec:"{sys.executable}" -S "{ROOT / "examples" / "socket_bot.py"}" {{host}} {{port}}'
PLAN = RunPlan("DM-Courtyard", trials=2, damage={1: {"assault_rifle": 10}})


class Idle(membot.Bot):
    def decide(self, tick):
        return []


def faulty(fault):
    return f'exec:"{sys.executable}" -S "{ROOT / "tests" / "support" / "faulty_program.py"}" {fault} {{host}} {{port}}'


def survivors(printed):
    """Those of the processes that the faulty program named which are still there after a while."""
    left = [int(each) for each in re.search(r"processes (\d+) (\d+)", printed).groups()]
    deadline = time.monotonic() + 10
    while (left := list(filter(is_running, left))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return left


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_example_plays_with_our_aim_and_is_recorded(tmp_path):
    run = play_duel(EXAMPLE, plan=PLAN, speed=50, record=tmp_path / "run.rec")
    assert (run.status, len(run.outcomes)) == ("finished", 2), run.detail
    assert run.conditions["bot"] | {"delay": 0.0} == run.conditions["opponent"]
    assert run.conditions["bot"]["delay"] is not None
    assert run.trial_details[0]["weapon"]
    assert run.output["bot"].startswith("I died" if run.outcomes[0] < 0 else "My opponent died")
    assert re.search(r"< EHS\n\S+ > INIT \{Name Sockets\}", (tmp_path / "run.rec").read_text())


def test_a_program_is_not_known_by_its_name_and_gets_the_shared_aim():
    run = play_duel(faulty("pings"), "advancebot", PLAN, speed=50)  # it calls itself advancebot too
    assert (run.status, run.outcomes) == ("finished", [-1, -1]), run.detail
    assert run.conditions["bot"] | {"delay": 0.0} == run.conditions["opponent"]
    assert not survivors(run.output["bot"])


def test_a_slow_answer_is_unfair():
    prompt = {"skill": 5, "accuracy": 1, "lead": True, "vision_time": 0.25, "delay": 0.0}
    assert unfairness(prompt | {"delay": 0.05}, prompt) == ""
    assert "delay in answering 0.1 s against 0 s" in unfairness(prompt | {"delay": 0.1}, prompt)


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        ("early", "crashed", "status 1 before it connected.*no class path"),
        ("crash", "crashed", "ended with status 1.*ValueError: out of ideas"),
        ("quit", "crashed", "left the match"),
        ("stubborn", "hung", "sent no command"),
        ("absent", "hung", "did not (connect|join)"),
        ("no_cr", "hung", "ended by CR"),
    ],
)
def test_a_program_that_fails_forfeits_and_leaves_no_process(fault, status, words, monkeypatch):
    if fault in ("absent", "no_cr"):
        monkeypatch.setattr(link, "JOIN_SECONDS", 3)
    run = play_duel(Idle, faulty(fault), PLAN, speed=2, hang_seconds=1 if fault == "stubborn" else 30)
    assert (run.status, run.forfeited_by) == (status, "opponent")
    assert re.search(words, run.detail, re.DOTALL), run.detail
    assert not survivors(run.output["opponent"])


def test_at_speed_silence_is_counted_in_game_time_and_the_right_program_is_blamed(monkeypatch):
    monkeypatch.setattr(player, "SILENT_GAME_SECONDS", 5)
    run = play_duel(faulty("hang"), faulty("pings"), PLAN, speed=50, hang_seconds=1000)
    assert (run.status, run.forfeited_by) == ("hung", "bot")
    assert "no answer against" in run.unfair
    assert not survivors(run.output["bot"]) + survivors(run.output["opponent"])


@pytest.mark.parametrize(
    ("bot", "options", "words"),
    [
        ("exec:", {}, "Give the command"),
        ("exec:jaav -jar bot.jar {port}", {}, "`jaav` was not found"),
        (f'exec:"{ROOT / "README.md"}" {{port}}', {}, "is not executable"),
        (EXAMPLE.replace("{port}", "3000"), {}, "cannot know where to join"),
        (EXAMPLE, {"speed": 0}, "speed must be"),
        (EXAMPLE, {"server": ServerAddress("127.0.0.1", 0, 0)}, "arena of its own"),
    ],
)
def test_a_users_mistake_is_no_forfeit(bot, options, words):
    with pytest.raises(membot.UsageError, match=words):
        play_duel(bot, **options)


def test_a_program_does_not_outlive_an_arena_that_is_killed():
    command = [sys.executable, "-m", "membot", "arena", "--port", "0", "--control-port", "0"]
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--opponent", faulty("stubborn")], **options) as arena:
        try:
            printed = next(line for line in arena.stderr if line.startswith("processes"))
        finally:
            arena.kill()
    assert not survivors(printed)


def test_the_arena_starts_its_program_again_on_each_map(capfd):
    def joined(server):
        deadline = time.monotonic() + 30
        while not server.arena.match.players and time.monotonic() < deadline:
            time.sleep(0.02)
        return [each.name for each in server.arena.match.players]

    with membot.host_arena(opponent=faulty("pings"), port=0, control_port=0, password="secret") as server:
        assert joined(server) == ["advancebot"]
        with ControlClient("127.0.0.1", server.control_port, "secret") as remote:
            remote.change_map("DM-Foundry")
        while server.arena.match.level.name != "DM-Foundry":
            time.sleep(0.02)
        assert joined(server) == ["advancebot"]
    first, second = re.findall("processes .*", capfd.readouterr().err)
    assert not survivors(first) + survivors(second)


def test_the_arena_stops_when_its_program_crashes():
    with pytest.raises(FailureError, match="ended with status 1"):
        membot.host_arena(opponent=faulty("crash"), port=0, control_port=0).run()

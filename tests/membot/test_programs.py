"""Programs as contestants."""

import re
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import membot
from gamebots_client import ControlClient
from membot import RunPlan, play_duel
from membot.bots.spec import bot_spec
from membot.errors import FailureError
from membot.matches.on_server import ServerAddress
from membot.matches.programs import link, player
from membot.matches.programs.clock import AwakeClock
from membot.matches.programs.delay import DelayMeter
from membot.matches.programs.excerpt import excerpt
from membot.matches.programs.real_time import unfairness

ROOT = Path(__file__).parents[2]
EXAMPLE = f'exec:"{sys.executable}" -S "{ROOT / "examples" / "socket_bot.py"}" {{host}} {{port}}'
PLAN = RunPlan("DM-Courtyard", trials=2, damage={1: {"assault_rifle": 10}})


class Idle(membot.Bot):
    def decide(self, tick):
        return []


def faulty(fault):
    return f'exec:"{sys.executable}" -S "{ROOT / "tests" / "support" / "faulty_program.py"}" {fault} {{host}} {{port}}'


def like_pogamut(habit, more=""):
    script = ROOT / "tests" / "support" / "pogamut_like.py"
    return f'exec:"{sys.executable}" -S "{script}" {habit} {{host}} {{port}} {more}'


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
    assert "took 0.1 s to answer a batch, and the other 0 s" in unfairness(prompt | {"delay": 0.1}, prompt)
    assert unfairness(prompt | {"delay": None}, prompt) == ""  # or a program could hang to escape a verdict


def test_a_navigators_moves_do_not_hide_a_late_shot():
    walker, shooter = DelayMeter(), DelayMeter()
    for step in range(20):
        if step % 5 == 0:
            walker.note_batch(step / 20)
            shooter.note_batch(step / 20)
        walker.note_commands(["MOVE"], step / 20)
        shooter.note_commands(["MOVE", "SHOOT"] if step % 5 >= 3 else ["MOVE"], step / 20)
    assert (walker.median, shooter.median) == (0, 0.15)


@pytest.mark.skipif(not hasattr(socket, "TCP_QUICKACK"), reason="the system cannot acknowledge at once")
def test_a_shot_does_not_wait_for_the_move_before_it_to_be_acknowledged():
    run = play_duel(like_pogamut("shoot"), Idle, replace(PLAN, stall_seconds=6), speed=3)
    assert run.conditions["bot"]["delay"] == 0


def test_a_guard_that_only_reads_stalls_and_has_no_password(monkeypatch):
    monkeypatch.setattr(player, "SILENT_GAME_SECONDS", 1)
    monkeypatch.setenv("MEMBOT_PASSWORD", "secret")
    run = play_duel(like_pogamut("guard", "{team}"), Idle, replace(PLAN, stall_seconds=20), speed=50, hang_seconds=0.1)
    assert (run.status, run.forfeited_by, run.unfair) == ("stalled", None, "")
    assert run.output["bot"].strip() == "password None arguments 255"


def test_a_program_starts_in_the_folder_in_which_it_was_named(monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT / "examples")
    program = bot_spec(f'exec:"{sys.executable}" -S socket_bot.py {{host}} {{port}}')
    monkeypatch.chdir(tmp_path)
    assert play_duel(program, Idle, replace(PLAN, stall_seconds=1), speed=50).status == "stalled"


def test_a_second_player_is_named_as_the_cause():
    run = play_duel(like_pogamut("pair"), plan=PLAN)
    assert (run.forfeited_by, "tried to join with a second player" in run.detail) == ("bot", True)


def test_each_program_has_its_team_and_a_control_port_that_reaches_only_its_side():
    program = like_pogamut("team", "{control_port} {team}")
    run = play_duel(
        program, program, replace(PLAN, game="team-deathmatch", team_size=2, side=1, stall_seconds=15), speed=10
    )
    assert run.status == "stalled", run.detail  # and so not paused
    for role, team in ("bot", 1), ("opponent", 0):
        heard = re.findall(r"CTRLMSG \{Type (\w+)\} \{PI1 (\d+)\}", run.output[role])
        assert [kind for kind, _ in set(heard)] == [f"team{team}"] * 2


def test_the_exception_is_shown_behind_the_noise_of_shutting_down():
    crash = ["java.lang.RuntimeException: logic failed", "\tat Bot.run(Bot.java:9)", "Caused by: a.OddError: why"]
    noise = [f"[WARNING] stopping module {number}" for number in range(30)]
    assert excerpt("\n".join([*noise, *crash, *noise, *crash, *noise])) == [*crash, "...", *noise[-10:]]
    assert excerpt("\n".join(crash)) == crash


def test_time_spent_suspended_does_not_count_against_a_program(monkeypatch):
    readings = iter(range(10**9))

    def wall():  # it leaps an hour between the first two readings, before the program can have joined
        return time.monotonic() + 3600 * bool(next(readings))

    monkeypatch.setattr(link, "AwakeClock", lambda: AwakeClock(wall))
    assert play_duel(faulty("pings"), Idle, replace(PLAN, stall_seconds=1), speed=50).status == "stalled"


@pytest.mark.skipif(sys.platform == "win32", reason="a #! line means nothing there")
def test_a_script_that_the_system_cannot_run_is_no_forfeit(tmp_path):
    (script := tmp_path / "bot.sh").write_bytes(b"#!/bin/sh\r\necho\r\n")
    script.chmod(0o755)
    with pytest.raises(membot.UsageError, match="check its #! line"):
        play_duel(f'exec:"{script}" {{port}}')


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        ("early", "crashed", "status 1 before it connected.*no class path"),
        ("crash", "crashed", "ended with status 1.*ValueError: out of ideas"),
        ("quit", "crashed", "left the match"),
        ("stubborn", "hung", "neither read a line nor sent a command"),
        ("absent", "hung", "did not (connect|join)"),
        ("no_cr", "hung", "ended by CR"),
    ],
)
def test_a_program_that_fails_forfeits_and_leaves_no_process(fault, status, words, monkeypatch):
    if fault in ("absent", "no_cr"):
        monkeypatch.setattr(link, "JOIN_SECONDS", 3)
    run = play_duel(Idle, faulty(fault), PLAN, speed=50, hang_seconds=0.2 if fault == "stubborn" else 30)
    assert (run.status, run.forfeited_by) == (status, "opponent")
    assert re.search(words, run.detail, re.DOTALL), run.detail
    assert not survivors(run.output["opponent"])


def test_at_speed_silence_is_counted_in_game_time_and_the_right_program_is_blamed(monkeypatch):
    monkeypatch.setattr(player, "SILENT_GAME_SECONDS", 5)
    run = play_duel(faulty("hang"), faulty("pings"), PLAN, speed=50, hang_seconds=1000)
    assert (run.status, run.forfeited_by) == ("hung", "bot")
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

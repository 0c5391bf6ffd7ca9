import runpy
import threading
from pathlib import Path

import pytest

import membot
from memory import states_of, to_bytes

EXAMPLES = Path(__file__).parents[2] / "examples"
FIRST, RANGE_FINDER, HOPPER = (
    f"{EXAMPLES / name}" for name in ("first_bot.py:FirstBot", "own_memory.py:RangeFinder", "own_body.py:Hopper")
)
PLAN = membot.RunPlan("DM-Courtyard", trials=3)


class Idle(membot.Bot):
    def decide(self, tick):
        return []


def test_the_first_bot_is_short():
    assert len((EXAMPLES / "first_bot.py").read_text(encoding="utf-8").splitlines()) <= 15


@pytest.mark.parametrize("bot", [FIRST, RANGE_FINDER, HOPPER], ids=["first", "memory", "body"])
def test_a_bot_finds_and_beats_an_idle_one_and_replays(bot, tmp_path):
    run = membot.play_duel(bot, Idle, PLAN, record=tmp_path / "duel.rec")
    assert run.status == "finished", run.detail
    assert run.score > 0
    membot.assert_replays(tmp_path / "duel.rec", bot)


@pytest.mark.parametrize(("name", "signs"), [("Hider", ["FTRACE", '"behaviour":"hide"']), ("Dodger", ["> DODGE"])])
def test_a_short_example_uses_its_sense_and_replays(name, signs, tmp_path):
    file, recording = EXAMPLES / f"{name.lower()}.py", tmp_path / "duel.rec"
    assert len(file.read_text(encoding="utf-8").splitlines()) < 40
    run = membot.play_duel(f"{file}:{name}", "advancebot", membot.RunPlan("DM-Courtyard", trials=6), record=recording)
    assert run.status == "finished", run.detail
    assert all(sign in recording.read_text(encoding="utf-8") for sign in signs)
    membot.assert_replays(recording, f"{file}:{name}")


def test_the_hiding_learner_tries_its_own_behaviour():
    run = membot.play_duel(f"{EXAMPLES / 'hiding_learner.py'}:HidingLearner", "advancebot", PLAN)
    assert run.status == "finished", run.detail
    assert "hide" in {rule["then"] for rule in run.knowledge["rules"]}


def test_the_range_finder_keeps_what_it_learns(tmp_path):
    bot = membot.make_bot(RANGE_FINDER)
    run = membot.play_duel(bot, "advancebot", PLAN)
    assert run.knowledge["facts"]
    (tmp_path / "a.memory").write_bytes(to_bytes("RangeFinder", states_of(bot.memories)))
    assert membot.open_memory(tmp_path / "a.memory", RANGE_FINDER).knowledge == run.knowledge


def test_the_bare_client_plays_until_a_death(capsys):
    server = membot.host_arena(opponent="advancebot", port=0, control_port=0, speed=30)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        runpy.run_path(str(EXAMPLES / "bare_client.py"))["main"](server.port)
    finally:
        server.stop()
        thread.join()
    printed = capsys.readouterr().out
    assert "navigation points" in printed
    assert " died" in printed

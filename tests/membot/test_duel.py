from dataclasses import replace
from pathlib import Path

import pytest

from arena import Arena
from bot import AdvanceBot, Bot
from mapdata import BUNDLED
from mapdata.catalogue import WEAPONS
from membot import RunPlan, UsageError, bot_spec, make_bot, open_memory, plan_runs, play_duel
from membot.matches.blame import who_was_running
from membot.matches.contest import Pace
from membot.matches.on_server import ServerAddress
from membot.matches.run import play_run
from membot.matches.stages import levels_for

PLAN = RunPlan(BUNDLED[0], trials=3)
FAULTY = Path(__file__).parents[1] / "support" / "faults" / "faulty_bots.py"


class Idle(Bot):
    def decide(self, tick):
        return []


def test_pairs_share_a_map_and_seeds_and_swap_sides():
    plans = plan_runs(7, ["a", "b"], seed=1)
    assert [plan.map for plan in plans] == list("aabbaab")
    for first, second in zip(plans[0:6:2], plans[1::2], strict=True):
        assert replace(first, side=1) == second != first
    seeds = [seed for plan in plans[::2] for seed in (plan.seed, plan.bot_seed, plan.opponent_seed)]
    assert len(set(seeds)) == len(seeds)
    assert plan_runs(3, ["a", "b"], seed=1) == plans[:3]
    assert not set(seeds) & {plan.seed for plan in plan_runs(7, ["a"], seed=2)}


def test_a_run_repeats_and_recording_does_not_change_it(tmp_path):
    run = play_duel("membot", plan=PLAN)
    assert (run.status, len(run.outcomes), run.trial_ends[-1]) == ("finished", 3, run.game_seconds)
    assert play_duel("membot", plan=PLAN, record=tmp_path / "run.rec") == run
    assert (tmp_path / "run.rec").read_text().startswith("# membot-recording 2 ")


def test_a_bot_against_itself_is_no_mirror():
    first, second = (play_duel("advancebot", plan=plan) for plan in plan_runs(2, BUNDLED, trials=3))
    assert first.trial_ends != second.trial_ends


def test_outcomes_are_the_bots_on_either_side():
    for side in (0, 1):
        assert play_duel(Idle, plan=replace(PLAN, side=side, trials=2)).outcomes == [-1, -1]


def test_a_bot_object_keeps_what_it_learned():
    bot = make_bot("rlbot")
    assert not bot.knowledge()["rules"]
    assert play_duel(bot, plan=PLAN).knowledge["rules"] == bot.knowledge()["rules"] != []


def test_a_run_with_no_deaths_stalls():
    run = play_duel(Idle, Idle, replace(PLAN, stall_seconds=10))
    assert (run.status, run.outcomes, round(run.game_seconds)) == ("stalled", [], 10)


@pytest.mark.parametrize("seconds", [0.5, 2.05, 2.15])
def test_a_stall_is_noticed_at_its_very_step_between_batches(seconds):
    assert play_duel(Idle, Idle, replace(PLAN, stall_seconds=seconds)).game_seconds == pytest.approx(seconds)


def test_a_crash_keeps_the_trials_so_far():
    class Fragile(AdvanceBot):
        def learn(self, event):
            if event.ends_trial:
                self.ended = getattr(self, "ended", 0) + 1
                assert self.ended < 3, "enough"

    run = play_duel(Fragile, plan=replace(PLAN, trials=9))
    assert run.status == "crashed"
    assert 2 <= len(run.outcomes) <= 3
    assert "AssertionError: enough" in run.detail


def test_damage_changes_as_its_trial_starts(monkeypatch):
    calls = []
    monkeypatch.setattr(Arena, "scale_damage", lambda arena, factors: calls.append((round(arena.time, 2), factors)))
    run = play_duel(Idle, plan=replace(PLAN, damage={1: {"minigun": 2}, 3: {}}))
    assert [factors for _, factors in calls] == [{"minigun": 2}, {}]
    assert round(calls[1][0] - calls[0][0], 2) == run.trial_ends[1]


class CannotBeMade(Bot):
    def __init__(self, seed, settings):
        raise OSError("no weights")


class CannotLearn(Idle):
    def learn(self, event):
        raise SystemExit


class AnswersNonsense(Bot):
    def decide(self, tick):
        return "engage!"


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("faulty", [f"{FAULTY}:Crash", f"{FAULTY}:Exit", CannotBeMade, CannotLearn, AnswersNonsense])
def test_the_side_that_fails_forfeits(faulty, side):
    plan = replace(PLAN, side=side)
    runs = play_duel(faulty, Idle, plan), play_duel(Idle, faulty, plan)
    assert [(run.status, run.forfeited_by) for run in runs] == [("crashed", "bot"), ("crashed", "opponent")]


def test_a_failure_outside_the_bots_is_nobodys_forfeit():
    run = play_duel(Idle, Idle, PLAN, progress=lambda run: run.game_seconds > 1 and 1 / 0)
    assert (run.status, run.forfeited_by) == ("crashed", None)


def test_the_blame_file_always_says_whose_code_is_running(tmp_path):
    file, seen = tmp_path / "blame", set()

    def watcher(role):
        class Watcher(Bot):
            def __init__(self, seed, settings):
                super().__init__(seed, settings)
                self.decide()

            def decide(self, tick=None):
                seen.add((role, who_was_running(file)))
                return []

            learn = knowledge = decide

        return Watcher

    def between(run):
        seen.add((None, who_was_running(file)))

    plan = replace(PLAN, side=1, stall_seconds=1)
    bots = [bot_spec(watcher("bot")), bot_spec(watcher("opponent"))]
    play_run(bots, plan, levels_for(plan), Pace(1, 30), blame_file=file, progress=between)
    assert seen == {("bot", 0), ("opponent", 1), (None, None)}


@pytest.mark.parametrize("knowledge", [lambda: {"changes": ["the map changed"]}, lambda: 3, lambda: 1 / 0])
def test_no_knowledge_spoils_a_finished_run(knowledge):
    bot = AdvanceBot()
    bot.knowledge = knowledge
    run = play_duel(bot, plan=replace(PLAN, trials=1))
    assert (run.status, run.detected) == ("finished", [])


@pytest.mark.parametrize("name", ["OddKnowledge", "NumPyReason"])
def test_odd_values_finish_a_recorded_run(name, tmp_path):
    run = play_duel(f"{FAULTY}:{name}", plan=replace(PLAN, trials=1), record=tmp_path / "run.rec")
    assert run.status == "finished", run.detail


def test_damage_is_refused_on_a_server():
    with pytest.raises(UsageError, match="or change of damage"):
        play_duel(Idle, plan=replace(PLAN, damage={2: {"minigun": 2}}), server=ServerAddress("127.0.0.1", 0, 0))


def test_each_trial_has_its_damage_weapon_and_sizes():
    run = play_duel(Idle, "rlbot++", replace(PLAN, trials=2))
    assert run.outcomes == [-1, -1]
    for detail in run.trial_details:
        assert (detail["dealt"], detail["memory_sizes"]) == (0, {})
        assert 100 <= detail["taken"] < 300
        assert detail["weapon"] in WEAPONS
        assert detail["opponent_memory_sizes"]["procedural"] > 0
    mirror = play_duel("rlbot++", Idle, replace(PLAN, trials=2, side=1, bot_seed=2, opponent_seed=1))
    assert [(each["dealt"], each["weapon"]) for each in mirror.trial_details] == [
        (each["taken"], each["weapon"]) for each in run.trial_details
    ]


def test_what_a_side_learned_comes_as_a_memory_file(tmp_path):
    run = play_duel("advancebot", "rlbot", PLAN, learned=lambda role, data: (tmp_path / role).write_bytes(data))
    assert [file.name for file in tmp_path.iterdir()] == ["opponent"]
    assert open_memory(tmp_path / "opponent").knowledge["rules"] == run.opponent_knowledge["rules"] != []

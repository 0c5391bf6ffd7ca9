from dataclasses import replace

from arena import Arena
from bot import AdvanceBot, Bot
from mapdata import BUNDLED
from membot import RunPlan, make_bot, plan_runs, play_duel

PLAN = RunPlan(BUNDLED[0], trials=3)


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
    assert (tmp_path / "run.rec").read_text().startswith("# membot-recording 1 ")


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

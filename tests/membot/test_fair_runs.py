"""A run's result is the same whatever a bot asks for, and however it stops."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from structlog.testing import capture_logs

from bot import AdvanceBot, Bot, MatchSettings
from gamebots_client import commands
from mapdata import load_map
from membot import RunPlan, UsageError, make_bot, play_duel
from membot.bots.spec import bot_spec
from membot.matches.contest import Pace
from membot.matches.fairness import is_unfair
from membot.matches.run import play_run
from tests.support.flag_matches import Idle, Runner
from tests.support.odd_bots import Sharp, SoreLoser, sending

PLAN = RunPlan("DM-Courtyard", trials=2)


def free_for_all(*bots, plan=PLAN):
    specs, levels = [bot_spec(bot) for bot in bots], {"": load_map(plan.map)}
    return play_run(specs, plan, levels, Pace(1, 30), free_for_all=True)


@pytest.mark.parametrize("settings", [None, {"skill": 2, "lead": False, "vision_time": 0.5}])
def test_a_bot_that_asks_for_better_aim_plays_as_one_that_does_not(settings):
    assert play_duel(Sharp, plan=PLAN, settings=settings) == play_duel(AdvanceBot, plan=PLAN, settings=settings)


def test_a_free_for_all_imposes_the_settings_too():
    assert free_for_all(AdvanceBot, Sharp, Idle) == free_for_all(AdvanceBot, AdvanceBot, Idle)


def test_a_bot_object_is_overruled_unless_both_sides_have_its_settings():
    def sharp(seed):
        return make_bot("advancebot", seed=seed, settings={"skill": 7})

    with capture_logs() as logged:
        assert play_duel(sharp(1), plan=PLAN) == play_duel("advancebot", plan=PLAN)
    assert [event["asked"] for event in logged] == ["skill 7 in place of 5"]
    both = play_duel(sharp(1), sharp(2), PLAN)
    assert both == play_duel("advancebot", plan=PLAN, settings={"skill": 7}) != play_duel("advancebot", plan=PLAN)
    with pytest.raises(UsageError, match="skill 5 in place of 7"):
        play_duel(sharp(1), AdvanceBot(2), PLAN)


@pytest.mark.parametrize(
    ("line", "unfair"),
    [
        ("CONF {VisionTime 0.25} {SpeedMultiplier 0.5} {Name x}", False),
        ("CONF {SpeedMultiplier 1.1}", True),
        ("CONF {RotationRate 3072,90000,0}", True),
        ("RESPAWN", False),
        ("TRACE {To 1,2,3}", False),
        ("TRACE {To 1,2,3} {TraceActors True}", True),
        ("CHANGETEAM {Team 1}", True),
    ],
)
def test_the_commands_that_a_live_server_must_not_get(line, unfair):
    assert is_unfair(line, MatchSettings()) == unfair


class Quitter(AdvanceBot):
    kills = 0

    def learn(self, event):
        self.kills += event.kills

    def decide(self, tick):
        return [commands.Quit()] if self.kills else super().decide(tick)


def test_a_bot_that_leaves_forfeits_and_keeps_its_kill():
    first, second = play_duel(Quitter, Idle, PLAN), play_duel(Idle, Quitter, PLAN)
    assert (first.status, first.forfeited_by, first.outcomes) == ("crashed", "bot", [1])
    assert (second.forfeited_by, second.outcomes, second.detail) == ("opponent", [-1], "The bot left the match.")
    runs = free_for_all(Idle, Idle, sending(commands.Quit()))
    assert [run.forfeited_by for run in runs] == [None, None, "bot"]


class SoreWinner(AdvanceBot):
    def learn(self, event):
        assert not event.kills


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("game", ["deathmatch", "team-deathmatch"])
@pytest.mark.parametrize(("winner", "loser"), [(AdvanceBot, SoreLoser), (SoreWinner, Idle)])
def test_a_death_counts_though_a_bot_raises_as_it_hears_of_it(winner, loser, game, side):
    plan = replace(PLAN, game=game, side=side, damage={1: {"assault_rifle": 10}})
    sound = play_duel(AdvanceBot, Idle, replace(plan, trials=1))
    run = play_duel(winner, loser, plan)
    assert (run.status, run.outcomes, run.trial_ends) == ("crashed", [1], sound.trial_ends)
    assert run.trial_details[0]["weapon"] == sound.trial_details[0]["weapon"]
    assert play_duel(loser, winner, plan).outcomes == [-1]


def test_a_frag_counts_though_its_victim_raises():
    runs = free_for_all(SoreLoser, AdvanceBot, SoreLoser)
    assert [run.outcomes for run in runs] == [[0], [1], [0]]


def test_a_capture_counts_though_a_bot_raises_before_the_scores_tell_of_it():
    class Robbed(Bot):
        taken = False

        def decide(self, tick):
            assert not (self.taken and tick.flags.ours.state == "home")
            self.taken = tick.flags.ours.state == "held"
            return []

    plan = RunPlan("CTF-Crossing", game="capture-the-flag", trials=2)
    runs = play_duel(Robbed, Runner, plan), play_duel(Runner, Robbed, plan)
    assert [(run.forfeited_by, run.outcomes) for run in runs] == [("bot", [-1]), ("opponent", [1])]


def test_one_object_cannot_play_both_sides_and_is_free_afterwards():
    bot = AdvanceBot()
    for both in bot, lambda seed, settings: bot:
        with pytest.raises(UsageError, match="already playing"):
            play_duel(both, both, PLAN)
    assert play_duel(bot, plan=replace(PLAN, trials=1)).status == "finished"


def test_an_object_that_plays_in_one_thread_is_refused_in_another():
    bot, plan, errors = Idle(), replace(PLAN, stall_seconds=0.05), []
    with ThreadPoolExecutor(1) as pool:

        def play_meanwhile(run):
            errors.append(pool.submit(play_duel, bot, Idle, plan).exception())

        play_duel(bot, Idle, plan, progress=play_meanwhile)
    assert "already playing" in str(errors[-1])

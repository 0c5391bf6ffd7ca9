"""Series on a live server, which here is the arena over TCP."""

from dataclasses import replace

import msgspec
import pytest

import membot
from arena.ports import export
from bot import AdvanceBot, Bot
from gamebots_client import ControlClient, commands
from mapdata import BUNDLED
from membot.errors import FailureError, UsageError
from membot.matches import on_server as series
from membot.matches.on_server import ServerAddress, check_server
from membot.matches.plan import RunPlan
from tests.support.odd_bots import Sharp, SoreLoser, sending
from tests.support.scripted_server import HOST, closed_port
from tests.support.stress import running_arena


@pytest.fixture
def arena():
    with running_arena(40) as arena:
        yield arena


@pytest.fixture
def server(arena):
    return ServerAddress(HOST, arena.port, arena.control_port)


def test_compare_finishes_a_series_on_the_map_asked_for(server):
    address, name = f"{HOST}:{server.port}", BUNDLED[1]
    options = {"control_port": server.control_port, "runs": 2, "trials": 1, "map": name.lower(), "save": False}
    comparison = membot.compare("randombot", server=address, **options)
    runs = comparison["randombot"].runs
    assert comparison.server == "arena"
    assert [(run.status, run.map, run.side, len(run.outcomes)) for run in runs] == [
        ("finished", name, side, 1) for side in (0, 1)
    ]


def test_a_run_goes_on_after_the_server_changes_map_under_it(server):
    class Watcher(AdvanceBot):
        def learn(self, event):
            self.map = event.before.map

    bot, upset = Watcher(1), []

    def change_map(run):
        if run.outcomes and not upset:
            upset.append(list(run.outcomes))
            with ControlClient(HOST, server.control_port) as remote:
                remote.change_map(BUNDLED[2])

    run = membot.play_duel(bot, plan=RunPlan("", trials=3), server=server, progress=change_map)
    assert (run.status, run.map, run.server) == ("finished", BUNDLED[0], "arena")
    assert len(run.outcomes) == len(run.trial_details) == 3 <= bot.trials_ended
    assert run.outcomes[: len(upset[0])] == upset[0]
    assert bot.map == BUNDLED[0]
    assert 0 < run.trial_ends[0] <= run.trial_ends[1] <= run.trial_ends[2] <= run.game_seconds


def test_bots_that_do_nothing_stall(server):
    class Idle(Bot):
        def decide(self, tick):
            return []

    run = membot.play_duel(Idle, Idle, RunPlan("", stall_seconds=5), server=server)
    assert (run.status, run.outcomes) == ("stalled", [])  # the restart's deaths are no trials


def test_the_side_that_crashes_on_a_server_forfeits(server):
    class Crash(Bot):
        def decide(self, tick):
            return 1 / 0

    run = membot.play_duel("advancebot", Crash, RunPlan("", side=1), server=server)
    assert (run.status, run.forfeited_by) == ("crashed", "opponent")


def test_a_bot_that_asks_a_server_for_better_aim_is_refused(server):
    with pytest.raises(UsageError, match="Sharp asks for skill 7 in place of 5"):
        membot.play_duel("advancebot", Sharp, RunPlan(""), server=server)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (commands.Quit(), "left the match"),
        (commands.Configure(vision_time=0.1), "VisionTime 0.10}` is not allowed"),
        (commands.Respawn(start_location=(0, 0, 100)), "is not allowed"),
    ],
)
def test_a_bot_that_leaves_a_server_or_takes_an_advantage_forfeits(server, command, words):
    run = membot.play_duel("advancebot", sending(command), RunPlan(""), server=server)
    assert (run.status, run.forfeited_by, run.outcomes) == ("crashed", "opponent", [])
    assert words in run.detail


@pytest.mark.parametrize("side", [0, 1])
def test_a_trial_on_a_server_counts_though_its_loser_raises(server, side):
    run = membot.play_duel("advancebot", SoreLoser, RunPlan("", side=side), server=server)
    assert (run.forfeited_by, run.outcomes) == ("opponent", [1])


def test_a_server_with_too_few_seats_is_refused_at_once(arena, server, monkeypatch):
    monkeypatch.setattr(series, "_LEAVING_SECONDS", 0.1)
    arena.arena.match.rules = replace(arena.arena.match.rules, max_players=1)
    with pytest.raises(UsageError, match="MaxPlayers cannot seat 2 bots"):
        membot.play_duel("advancebot", plan=RunPlan(""), server=server)


def test_a_flag_server_on_a_map_without_bases_is_refused(server, monkeypatch):
    game_info = export.game_info
    flags = {"gametype": "BotCTFGame", "max_teams": 2}
    monkeypatch.setattr(export, "game_info", lambda match: msgspec.structs.replace(game_info(match), **flags))
    with pytest.raises(UsageError, match="no flag bases"):
        check_server(server)
    assert check_server(server, [BUNDLED[1]]).game == "capture-the-flag"  # that map has yet to be seen
    with pytest.raises(UsageError, match=f"{BUNDLED[1]}', which has no flag bases"):
        membot.play_duel("veteran", plan=RunPlan(BUNDLED[1], game="capture-the-flag"), server=server)


def test_a_server_that_is_lost_raises(arena, server, monkeypatch):
    def stop_in_play(run):
        if run.game_seconds > 1:
            monkeypatch.setattr(series, "PATIENCE_SECONDS", 0.1)
            arena.stop()

    with pytest.raises(FailureError, match="was lost"):
        membot.play_duel("advancebot", plan=RunPlan(""), server=server, progress=stop_in_play)


def test_a_server_that_is_not_there_is_found_out_beforehand():
    with closed_port() as port, pytest.raises(FailureError, match="nothing listens"):
        check_server(ServerAddress(HOST, port, port))


def test_a_server_that_cannot_hold_a_series_is_refused_beforehand(server, monkeypatch):
    assert check_server(server, BUNDLED[:3]) == ("arena", "deathmatch")
    with pytest.raises(UsageError, match=f"no map named DM-Nowhere.*{BUNDLED[0]}"):
        check_server(server, ["DM-Nowhere"])
    with pytest.raises(UsageError, match="control port"):
        check_server(replace(server, port=server.control_port))
    monkeypatch.setattr(series, "_LEAVING_SECONDS", 0.1)
    with ControlClient(HOST, server.control_port) as remote:
        remote.add_bot("Intruder")
    with pytest.raises(UsageError, match="'Intruder' is playing"):
        check_server(server)


def test_compare_plays_the_team_game_that_the_server_runs():
    with membot.host_arena(game="team-deathmatch", port=0, control_port=0, speed=20) as arena:
        options = {"server": f"{HOST}:{arena.port}", "control_port": arena.control_port, "save": False}
        with pytest.raises(UsageError, match="plays team-deathmatch, not capture-the-flag"):
            membot.compare("randombot", game="capture-the-flag", **options)
        comparison = membot.compare("randombot", runs=1, trials=2, team_size=2, **options)
    (run,) = comparison["randombot"].runs
    assert (comparison.game, run.status, len(run.outcomes)) == ("team-deathmatch", "finished", 2)

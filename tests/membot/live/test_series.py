"""Series on a live server, which here is the arena over TCP."""

from dataclasses import replace

import pytest

import membot
from bot import AdvanceBot, Bot, Player
from gamebots_client import ControlClient
from mapdata import BUNDLED
from membot.errors import FailureError, UsageError
from membot.matches import on_server as series
from membot.matches.on_server import ServerAddress, check_server, play_run
from membot.matches.plan import RunPlan
from tests.support.scripted_server import HOST, closed_port
from tests.support.stress import running_arena


@pytest.fixture
def arena():
    with running_arena(40) as arena:
        yield arena


@pytest.fixture
def server(arena):
    return ServerAddress(HOST, arena.port, arena.control_port)


def players():
    return Player(AdvanceBot(1), "one"), Player(AdvanceBot(2), "two")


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
    player, opponent, upset = *players(), []

    def change_map(run):
        if run.outcomes and not upset:
            upset.append(list(run.outcomes))
            with ControlClient(HOST, server.control_port) as remote:
                remote.change_map(BUNDLED[2])

    run = play_run(server, RunPlan("", trials=3), player, opponent, change_map)
    assert (run.status, run.map, run.server) == ("finished", BUNDLED[0], "arena")
    assert run.outcomes == player.outcomes[:3]
    assert run.outcomes[: len(upset[0])] == upset[0]
    assert player.working_memory.map == BUNDLED[0]
    assert 0 < run.trial_ends[0] <= run.trial_ends[1] <= run.trial_ends[2] <= run.game_seconds


def test_bots_that_do_nothing_stall(server):
    class Idle(Bot):
        def decide(self, tick):
            return []

    run = play_run(server, RunPlan("", stall_seconds=5), Player(Idle()), Player(Idle()), lambda run: None)
    assert (run.status, run.outcomes) == ("stalled", [])  # the restart's deaths are no trials


def test_a_server_lost_for_good_is_a_crashed_run(monkeypatch):
    monkeypatch.setattr(series, "PATIENCE_SECONDS", 0.1)
    reports = []
    with closed_port() as port:
        run = play_run(ServerAddress(HOST, port, port), RunPlan(""), *players(), reports.append)
        with pytest.raises(FailureError, match="nothing listens"):
            check_server(ServerAddress(HOST, port, port))
    assert run.status == "crashed"
    assert "nothing listens" in run.detail
    assert reports


def test_a_server_that_cannot_hold_a_series_is_refused_beforehand(server, monkeypatch):
    assert check_server(server, BUNDLED) == "arena"
    with pytest.raises(UsageError, match=f"no map named DM-Nowhere.*{BUNDLED[0]}"):
        check_server(server, ["DM-Nowhere"])
    with pytest.raises(UsageError, match="control port"):
        check_server(replace(server, port=server.control_port))
    monkeypatch.setattr(series, "_LEAVING_SECONDS", 0.1)
    with ControlClient(HOST, server.control_port) as remote:
        remote.add_bot("Intruder")
    with pytest.raises(UsageError, match="'Intruder' is playing"):
        check_server(server)

"""Plays runs on a live server with nobody in attendance, by holding its control port."""

import random
import select
import time
from collections.abc import Container, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

import structlog

from bot import Player
from gamebots_client import ControlClient, ProtocolError, RefusedError, control, read_export
from gamebots_client import messages as m
from gamebots_client.link import POLL_SECONDS, Idle
from membot.errors import FailureError, UsageError
from membot.live.backoff import Backoff, wait
from membot.live.connection import Connection
from membot.matches.plan import Progress, Run, RunPlan, ServerKind

PATIENCE_SECONDS = 180.0  # the game takes 34 s to leave a finished match, and then has to load a map
MOST_INTERRUPTIONS = 20  # in one run
_LEAVING_SECONDS = 2.0  # for the last run's bots to be gone

log = structlog.get_logger()


@dataclass(frozen=True)
class ServerAddress:
    host: str
    port: int
    control_port: int
    password: str | None = field(default=None, repr=False)


def check_server(server: ServerAddress, maps: Sequence[str] = ()) -> ServerKind:
    """Whether the server is the arena or the game. Raises if a series could not be played there; changes nothing."""
    try:
        with ControlClient(server.host, server.control_port, server.password) as remote:
            for name in maps:
                remote.find_map(name)
            if others := _others_that_stay(remote):
                raise UsageError(f"A series needs the server to itself, and {others} there. Remove them first.")
        export = read_export(server.host, server.port, server.password)
    except RefusedError as error:
        raise UsageError(f"Cannot use {server.host}:{server.port}: {error}.") from None
    except ProtocolError as error:
        raise FailureError(
            f"Cannot use {server.host}:{server.port} with control port {server.control_port}: {error}. "
            "Check --server and --control-port, or run `membot doctor`."
        ) from None
    game = export.game
    if game.level and remote.export.game.level not in ("", game.level):
        raise UsageError(f"Port {server.control_port} controls another server. Give the right one as --control-port.")
    if game.game_paused or game.bots_paused:
        raise UsageError("The server's game is paused. Resume it first.")
    if game.max_teams:
        raise UsageError("The server is running a team game. Start it with game=GameBots2004.BotDeathMatch.")
    if game.frag_limit or game.time_limit:
        log.warning("server_has_limits", cure="start it with ?GoalScore=0?TimeLimit=0, or it will interrupt long runs")
    return "arena" if export.synthetic else "game"


def _others(remote: ControlClient, ours: Container[str] = ()) -> list[m.Player]:
    return [player for player in remote.players.values() if not player.spectator and player.id not in ours]


def _others_that_stay(remote: ControlClient) -> str:
    end = time.monotonic() + _LEAVING_SECONDS
    while _others(remote) and time.monotonic() < end:
        remote.refresh()
    return _are_playing(_others(remote))


def _are_playing(players: Sequence[m.Player]) -> str:
    names = ", ".join(ascii(player.name) for player in players)
    return names and f"{names} {'is' if len(players) == 1 else 'are'} playing"


def play_run(server: ServerAddress, plan: RunPlan, player: Player, opponent: Player, progress: Progress) -> Run:
    """Plays one run. After an interruption both bots rejoin with what they have learned, and the trial starts over."""
    return _LiveRun(server, plan, player, opponent, progress).play()


class _LiveRun:
    def __init__(
        self, server: ServerAddress, plan: RunPlan, player: Player, opponent: Player, progress: Progress
    ) -> None:
        self._server, self._plan, self._player = server, plan, player
        self._joiners = (opponent, player) if plan.side else (player, opponent)
        self._run = run = Run(plan.seed, plan.map, plan.side, "game")
        self._idle: Idle = lambda: progress(run)
        self._ours: dict[str, str] = {}  # our bots' names by id, on the latest connections
        self._map_asked_for = False
        self._rounds = 0
        self._last_played = time.monotonic()

    def play(self) -> Run:
        run, backoff = self._run, Backoff(random.Random())
        while len(run.outcomes) < self._plan.trials and run.status == "finished":
            rounds = self._rounds
            try:
                self._try_once()
            except ProtocolError as error:
                if self._rounds > rounds:
                    log.warning("run_interrupted", cause=str(error), trials=len(run.outcomes))
                    backoff.reset()
                if self._rounds > MOST_INTERRUPTIONS or time.monotonic() - self._last_played > PATIENCE_SECONDS:
                    run.status, run.detail = "crashed", f"The server was lost for good: {error}."
                else:
                    wait(backoff.draw(), self._idle)
        run.game_seconds = round(run.game_seconds, 2)
        return run

    def _try_once(self) -> None:
        server = self._server
        with ExitStack() as stack:
            remote = stack.enter_context(
                ControlClient(server.host, server.control_port, server.password, idle=self._idle)
            )
            self._prepare(remote)
            links: list[Connection] = []
            for joiner in self._joiners:
                links.append(stack.enter_context(Connection(server.host, server.port, joiner, idle=self._idle)))
                while not links[-1].joined:
                    self._exchange(remote, links)
            self._run.server = "arena" if self._player.session.handshake.export.synthetic else "game"
            self._check_same_server(remote)
            remote.restart()
            self._rounds += 1
            self._play_round(remote, links)

    def _prepare(self, remote: ControlClient) -> None:
        """Gets the right map loaded, with nobody on it."""
        run, loaded = self._run, remote.export.game.level
        wrong = run.map.lower().removesuffix(".ut2") != loaded.lower() if loaded else not self._map_asked_for
        if run.map and wrong:
            self._map_asked_for = True
            remote.change_map(run.map)
            raise ProtocolError(f"the server has not loaded {run.map}")
        run.map = loaded or run.map
        for player in remote.players.values():
            if self._ours.get(player.id) == player.name:  # the server has not noticed that its connection is gone
                remote.send(control.Kick(player.id))
        if others := _others_that_stay(remote):
            raise ProtocolError(f"{others} on it")

    def _check_same_server(self, remote: ControlClient) -> None:
        """Two servers on one machine take neighbouring ports, and the wrong one must not be restarted."""
        ids, end = {joiner.session.bot_id for joiner in self._joiners}, time.monotonic() + _LEAVING_SECONDS
        while not ids <= remote.players.keys():
            if time.monotonic() > end:
                raise ProtocolError("the control port does not list our bots; is it another server's?")
            remote.refresh()
        self._ours = {each: remote.players[each].name for each in ids}

    def _play_round(self, remote: ControlClient, links: list[Connection]) -> None:
        run, plan = self._run, self._plan
        start = remote.time - run.game_seconds
        while len(run.outcomes) < plan.trials:
            try:
                self._exchange(remote, links)
            finally:  # the kill that ends a match comes with the end of its connections
                self._last_played = time.monotonic()
                run.game_seconds = max(remote.time - start, run.game_seconds)
                for outcome in self._player.outcomes[len(run.outcomes) : plan.trials]:
                    run.outcomes.append(outcome)
                    run.trial_ends.append(round(run.game_seconds, 2))
            if others := _are_playing(_others(remote, self._ours)):
                raise ProtocolError(f"{others} on the server")
            if run.game_seconds - max(run.trial_ends, default=0.0) >= plan.stall_seconds:
                run.status, run.detail = "stalled", f"Nobody died for {plan.stall_seconds:g} game seconds."
                return

    def _exchange(self, remote: ControlClient, links: list[Connection]) -> None:
        select.select([remote.fileno(), *(link.fileno() for link in links)], [], [], POLL_SECONDS)
        for link in links:
            link.exchange(0)
        remote.poll()
        self._idle()

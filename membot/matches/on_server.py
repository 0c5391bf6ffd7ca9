"""This module plays runs on a live server without a person's help, by means of the server's control port."""

import select
import time
from collections.abc import Container, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import structlog

from arena import WorldFigures
from bot import MatchSettings, Player
from gamebots_client import ControlClient, PasswordError, ProtocolError, RefusedError, ServerKind, control, read_export
from gamebots_client import messages as m
from gamebots_client.errors import ServerFullError
from gamebots_client.link import POLL_SECONDS, Idle
from mapdata.games import Game
from membot.errors import FailureError, UsageError
from membot.live.connection import Connection
from membot.live.retrying import keep_trying
from membot.matches.blame import Blame
from membot.matches.plan import Run, RunPlan
from membot.matches.referee import Referee

PATIENCE_SECONDS = 180.0  # the game takes 34 s to leave a finished match, and then has to load a map
MOST_INTERRUPTIONS = 20  # the most that one run may have
_LEAVING_SECONDS = 2.0  # how long the last run's bots may take to leave
_DEATH_REPORT_SECONDS = 0.2  # the game time within which every player is told of a death
_BATCHES_PER_SCORES = 5  # a capture shows only in the scores
# The keys are the game types as the server's NFO line names them.
_TEAM_GAMES: dict[str, Game] = {"BotTeamGame": "team-deathmatch", "BotCTFGame": "capture-the-flag"}

log = structlog.get_logger()


@dataclass(frozen=True)
class ServerAddress:
    """A `ServerAddress` says how to reach a live server.

    Attributes:
        host: The server's host name or IP address.
        port: The port at which bots join, which is usually 3000.
        control_port: The port through which the map is changed and the match restarted, which is usually 3001.
        password: The server's password, if it has one.
    """

    host: str
    port: int
    control_port: int
    password: str | None = field(default=None, repr=False)


class ServerFacts(NamedTuple):
    """A `ServerFacts` says whether a server is the arena or the real game, and which game type it plays."""

    kind: ServerKind
    game: Game


def check_server(server: ServerAddress, maps: Sequence[str] = ()) -> ServerFacts:
    """Find out what a server is and what it plays, without changing anything on it.

    Raise `UsageError` or `FailureError` if a series of runs on those `maps` could not be played there.
    """
    try:
        with ControlClient(server.host, server.control_port, server.password) as remote:
            for name in maps:
                remote.find_map(name)
            if others := _others_that_stay(remote):
                raise UsageError(f"A series needs the server to itself, and {others} there. Remove them first.")
        export = read_export(server.host, server.port, server.password)
    except RefusedError as error:
        cure = " Give the password as --password or MEMBOT_PASSWORD." if isinstance(error, PasswordError) else ""
        raise UsageError(f"Cannot use {server.host}:{server.port}: {error}.{cure}") from None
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
    if game.max_teams and game.gametype not in _TEAM_GAMES:
        raise UsageError(
            f"The server plays {game.gametype!a}. Start it with game=GameBots2004.BotDeathMatch, "
            "BotTeamGame or BotCTFGame."
        )
    if not maps:
        _check_bases(game)
    if game.frag_limit or game.goal_team_score or game.time_limit:
        log.warning("server_has_limits", cure="start it with ?GoalScore=0?TimeLimit=0, or it will interrupt long runs")
    return ServerFacts(export.server, _TEAM_GAMES.get(game.gametype, "deathmatch"))


def _check_bases(game: m.GameInfo) -> None:
    """Refuse capture the flag on a map with no flag bases, which the game itself would start all the same."""
    has_bases = game.red_base_location and game.blue_base_location
    if _TEAM_GAMES.get(game.gametype) == "capture-the-flag" and not has_bases:
        raise UsageError(
            f"The server plays capture the flag on {game.level!a}, which has no flag bases. "
            "Start it with a CTF map, such as CTF-1on1-Joust, or give one as --map."
        )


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


class ControlledServer:
    """A `ControlledServer` is a live server as a `Venue`.

    After an interruption the players join again, and the trial starts over. If the server does not come back, it raises
    `FailureError`. It notes in `run` which map and which kind of server it found.
    """

    def __init__(
        self,
        server: ServerAddress,
        plan: RunPlan,
        players: Sequence[Player],
        shared: MatchSettings,
        run: Run,
        idle: Idle,
        blame: Blame,
    ) -> None:
        if plan.needs_arena:
            raise UsageError(
                "A live server takes no world, schedule or change of damage. Give a plan without them, or no `server`."
            )
        self.time = 0.0
        self._server, self._run, self._idle, self._blame = server, run, idle, blame
        self._game, self._vision_time = plan.game, shared.vision_time
        self._referees = [Referee(player, shared) for player in players]
        self._joiners = plan.in_join_order(enumerate(players))
        self._remote: ControlClient | None = None
        self._links: list[tuple[int, Connection]] = []
        self._ours: dict[str, str] = {}  # our bots' names by id, on the latest connections
        self._map_asked_for = False
        self._interruptions = 0
        self._clock_offset = 0.0

    def advance(self, until: float) -> None:
        """Exchange lines with the server once, joining it first if need be. Raise the failure of any bot."""
        remote = self._remote or self._join_patiently()
        try:
            self._exchange(remote)
            if others := _are_playing(_others(remote, self._ours)):
                raise ProtocolError(f"{others} on the server")
        except ProtocolError as error:
            log.warning("run_interrupted", cause=str(error), trials=len(self._run.outcomes))
            self.close()
            self._interruptions += 1
            if self._interruptions > MOST_INTERRUPTIONS:
                raise self._lost(error) from None
        self.time = max(remote.time - self._clock_offset, self.time)
        for seat, referee in enumerate(self._referees):
            if referee.failure:
                self._await_trial_ends(remote)
                with self._blame.on(seat):
                    raise referee.failure

    def _await_trial_ends(self, remote: ControlClient) -> None:
        """Keep reading until the players have been told of any trial that ended before one of them failed."""
        seconds = _DEATH_REPORT_SECONDS
        if self._game == "capture-the-flag":
            seconds += (_BATCHES_PER_SCORES + 1) * self._vision_time
        end = remote.time + seconds
        with suppress(ProtocolError):
            while self._links and remote.time < end:
                self._exchange(remote)
                self._idle()

    def set_figures(self, world: WorldFigures, damage: Mapping[str, float]) -> None:
        """Do nothing, since a plan that needs other figures than the server's has been refused."""

    def close(self) -> None:
        """Close the players' connections and the control connection."""
        remote, links, self._remote, self._links = self._remote, self._links, None, []
        with ExitStack() as stack:
            if remote:
                stack.enter_context(remote)
            for seat, link in links:
                stack.callback(self._leave, seat, link)

    def _leave(self, seat: int, link: Connection) -> None:
        with self._blame.on(seat):  # the bot learns from its last event
            link.close()

    def _join_patiently(self) -> ControlClient:
        began = time.monotonic()

        def try_again(error: ProtocolError) -> bool:
            waited = time.monotonic() - began
            # Once the run has begun, the server is known to have room. It is then only full of our lost connections.
            if isinstance(error, ServerFullError) and not self.time and waited > _LEAVING_SECONDS:
                raise UsageError(
                    f"The server's MaxPlayers cannot seat {len(self._joiners)} bots. Start it with ?MaxPlayers=32."
                )
            return waited < PATIENCE_SECONDS

        try:
            return keep_trying(self._join, try_again, self._idle)
        except (ProtocolError, RefusedError) as error:
            raise self._lost(error) from None

    def _lost(self, error: Exception) -> FailureError:
        address = f"{self._server.host}:{self._server.port}"
        return FailureError(f"The server at {address} was lost: {error}. Start it again, and repeat the command.")

    def _join(self) -> ControlClient:
        server = self._server
        remote = self._remote = ControlClient(server.host, server.control_port, server.password, idle=self._idle)
        try:
            self._prepare(remote)
            for seat, player in self._joiners:
                link = Connection(server.host, server.port, player, idle=self._idle)
                self._links.append((seat, link))
                while not link.joined:
                    self._exchange(remote)
                    self._idle()
                self._run.server = player.session.handshake.export.server
            self._check_same_server(remote)
            remote.restart()
        except (ProtocolError, UsageError):
            self.close()
            raise
        self._clock_offset = remote.time - self.time
        return remote

    def _prepare(self, remote: ControlClient) -> None:
        """Make sure that the server has the right game and map, with nobody playing on it."""
        run, loaded = self._run, remote.export.game.level
        if (found := _TEAM_GAMES.get(remote.export.game.gametype, "deathmatch")) != self._game:
            raise UsageError(f"The server plays {found}, not {self._game}. Start it with the game of the runs.")
        wrong = run.map.lower().removesuffix(".ut2") != loaded.lower() if loaded else not self._map_asked_for
        if run.map and wrong:
            self._map_asked_for = True
            remote.change_map(run.map)
            raise ProtocolError(f"the server has not loaded {run.map}")
        _check_bases(remote.export.game)
        run.map = loaded or run.map
        for player in remote.players.values():
            if self._ours.get(player.id) == player.name:  # the server has not noticed that its connection is gone
                remote.send(control.Kick(player.id))
        if others := _others_that_stay(remote):
            raise ProtocolError(f"{others} on it")

    def _check_same_server(self, remote: ControlClient) -> None:
        """Make sure that the control port belongs to the server that our bots have joined.

        Two servers on one machine take neighbouring ports, and the wrong one must not be restarted.
        """
        ids, end = {player.session.bot_id for _, player in self._joiners}, time.monotonic() + _LEAVING_SECONDS
        while not ids <= remote.players.keys():
            if time.monotonic() > end:
                raise ProtocolError("the control port does not list our bots; is it another server's?")
            remote.refresh()
        self._ours = {each: remote.players[each].name for each in ids}

    def _exchange(self, remote: ControlClient) -> None:
        select.select([remote.fileno(), *(link.fileno() for _, link in self._links)], [], [], POLL_SECONDS)
        for seat, link in self._links:
            with self._blame.on(seat):
                link.exchange(0)
        remote.poll()

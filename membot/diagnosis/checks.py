"""This module has the checks of `membot doctor`, in the order in which a bot needs them to pass."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from bot import Player
from bot.navigation.gravity import exported_gravity
from gamebots_client import (
    ControlClient,
    PasswordError,
    ProtocolError,
    Recorder,
    RefusedError,
    ServerFullError,
    UnreachableError,
)
from gamebots_client.link import POLL_SECONDS
from gamebots_client.watchdog import SILENCE_SECONDS
from mapdata.body import GRAVITY
from mapdata.level import TEAMS
from membot.config.schema import password_of
from membot.config.sections import DoctorConfig
from membot.diagnosis import observer_check
from membot.diagnosis.export_checks import gravity_finding, ini_cure, review
from membot.diagnosis.findings import Finding
from membot.diagnosis.probe_bot import ProbeBot, Task
from membot.live.connection import Connection, MatchEndedError
from membot.text import printable

NAME = "MemBotDoctor"
_BATCHES = 5
_FAR_ENOUGH = 250.0
_START_IT = (
    "Start the server with ?game=GameBots2004.BotDeathMatch, or `membot arena`. A busy port becomes the next free "
    "one, so read the line `BotServerPort:... ControlServerPort:...` in its log. Open the port in any firewall."
)
_RESUME = "Resume the game: send PAUSE {PauseAll False} {PauseBots False} to the control port."
_REPORT = "Try without mutators on a stock map such as DM-TrainingDay. If it still fails, report it with the recording."

Check = Callable[[], Iterator[Finding]]


class ServerChecks:
    """`ServerChecks` tests a server with the same connection, working memory and navigation as `membot play`."""

    def __init__(self, options: DoctorConfig, recorder: Recorder) -> None:
        self._options = options
        self._silence = min(SILENCE_SECONDS, options.step_seconds)
        self._probe = ProbeBot()
        self._player = Player(self._probe, NAME, password_of(options), recorder)
        self._connection: Connection | None = None  # None once it is lost
        self._stack = ExitStack()
        self._words: Counter[str] = Counter()

    def findings(self) -> Iterator[Finding]:
        """Run the checks, and yield each finding as it is made. Checks that can no longer run are skipped."""
        checks: dict[str, Check] = {
            "connection": self._connect,
            "handshake": self._handshake,
            "batches": self._batches,
            "moving": self._moving,
            "pickup": self._pickup,
            "weapon change": self._weapon_change,
            "firing": self._firing,
        }
        with self._stack:
            stopped_at = ""
            for name, check in checks.items():
                if stopped_at:
                    yield Finding(name, "skipped")
                    continue
                try:
                    yield from check()
                except (ProtocolError, RefusedError) as error:
                    self._connection = None
                    yield Finding(name, "FAILED", str(error), _cure(error, name))
                if self._connection is None or (name == "batches" and not self._player.ticks):
                    stopped_at = name
            if stopped_at in ("connection", "handshake"):  # nothing shows that the next port is a game server's
                yield Finding("control port", "skipped")
                yield Finding(observer_check.CHECK, "skipped")
            else:
                self._probe.task = self._probe.cease_fire
                yield self._control_port()
                yield self._observer_port()
                yield self._messages()

    def _until(self, done: Callable[[], object], task: Task | None = None) -> bool:
        """Let the bot do `task` until `done` is true or the check's time is up, and return whether it is done."""
        assert self._connection is not None
        self._probe.task = task or self._probe.stand
        end = time.monotonic() + self._options.step_seconds
        while not done() and time.monotonic() < end:
            for line in self._connection.exchange(POLL_SECONDS):
                word = line.partition(" ")[0]
                if word in ("SPW", "UPD", "PAUSED", "RESUMED"):
                    self._words[word] += 1
        return bool(done())

    def _failed(self, name: str, what: str, cure: str) -> Finding:
        """Return the finding for a check whose time ran out. If the game is paused, the cure is to resume it."""
        game = self._player.session.handshake.export.game
        paused = (game.game_paused or game.bots_paused) + self._words["PAUSED"] > self._words["RESUMED"]
        detail = f"{what} in {self._options.step_seconds:g} s" + ("; the game is paused" if paused else "")
        return Finding(name, "FAILED", detail, _RESUME if paused else cure)

    def _connect(self) -> Iterator[Finding]:
        host, port = self._options.host, self._options.port
        self._connection = self._stack.enter_context(Connection(host, port, self._player, self._silence))
        yield Finding("connection", "ok", f"{host}:{port}")

    def _handshake(self) -> Iterator[Finding]:
        session = self._player.session
        if not self._until(lambda: session.handshake.done):
            raise ProtocolError(f"the server went no further {session.stage}")
        yield from review(session.handshake.export)

    def _batches(self) -> Iterator[Finding]:
        player, probe = self._player, self._probe
        if self._until(lambda: player.ticks >= _BATCHES) and probe.latest:
            yield Finding("batches", "ok", f"{player.ticks} arrived, as {player.session.bot_id}")
            if team := probe.latest.team:
                yield self._team(team.number)
            if not self._words["UPD"]:
                cure = "Install a current GameBots2004, whose ini file has locUpdateMultiplier."
                yield Finding(
                    "batches",
                    "warning",
                    "the server sends no position updates (UPD), so the bot can steer only once a batch",
                    cure,
                )
        elif not player.session.bot_id:
            yield self._failed("batches", "no answer to INIT", "Look for `Cant spawn RemoteBot` in the server's log.")
        elif not self._words["SPW"]:
            cure = f"{ini_cure('bAutoSpawn=True', 'RemoteBot')} MaxLives in that file must be 0."
            yield self._failed("batches", "the bot got no body", cure)
        else:
            cure = ini_cure("bSynchronousMessagesOff=False and bIterative=False")
            yield self._failed("batches", f"only {player.ticks} usable batches", cure)

    def _team(self, number: int) -> Finding:
        side = self._player.working_memory.side
        if side.for_flags and side.flags is None:
            return self._failed("batches", "no flag's state (FLG) came", _REPORT)
        if not self._until(lambda: side.team and side.team.score is not None):
            return self._failed("batches", "no team's score (TES) came", _REPORT)
        told = "the teams' scores and the flags" if side.flags else "the teams' scores"
        return Finding("batches", "ok", f"on the {TEAMS[number]} team, and told {told}")

    def _moving(self) -> Iterator[Finding]:
        probe = self._probe
        if self._until(lambda: probe.distance >= _FAR_ENOUGH, probe.run):
            yield Finding("moving", "ok", f"ran {probe.distance:.0f} units")
        else:
            cure = f"Older builds do not read MOVE's FirstLocation: install a current GameBots2004. {_REPORT}"
            yield self._failed("moving", f"ran only {probe.distance:.0f} units", cure)
        gravity = self._player.working_memory.navigator.gravity
        if gravity not in (GRAVITY, exported_gravity(self._player.session.handshake.export)):
            yield gravity_finding("moving", gravity)

    def _pickup(self) -> Iterator[Finding]:
        probe = self._probe
        if not (probe.latest and probe.latest.items.known):
            yield Finding("pickup", "warning", "no items are known", "Remove any mutator that takes them away.")
        elif self._until(lambda: probe.picked_up, probe.collect):
            yield Finding("pickup", "ok", f"took {_label(probe.picked_up[0].pickup.key)}")
        else:
            cure = f"{ini_cure('bDisableAutoPickup=False', 'RemoteBot')} {_REPORT}"
            yield self._failed("pickup", "took nothing", cure)

    def _weapon_change(self) -> Iterator[Finding]:
        probe = self._probe
        if self._until(lambda: probe.changed_to, probe.change_weapon):
            yield Finding("weapon change", "ok", f"now holds {_label(probe.changed_to)}")
        elif probe.latest and len(probe.latest.inventory.ids) < 2:
            cure = "Remove any mutator that takes weapons away, such as InstaGib or GBNoWeaponMutator."
            yield Finding("weapon change", "warning", "the bot has no second weapon", cure)
        else:
            yield self._failed("weapon change", "the weapon in hand did not change", _REPORT)

    def _firing(self) -> Iterator[Finding]:
        probe = self._probe
        if self._until(lambda: probe.fired, probe.fire):
            yield Finding("firing", "ok", f"fired {_label(probe.fired)}")
        else:
            yield self._failed("firing", "no shot was fired", _REPORT)

    def _keep_playing(self) -> None:
        """Answer the bot port while another port is checked, so that the bot stays in the match."""
        if self._connection:
            try:
                self._connection.exchange(0)
            except ProtocolError:
                self._connection = None

    def _control_port(self) -> Finding:
        options, name = self._options, "control port"
        port = options.control_port or options.port + 1
        try:
            with ControlClient(
                options.host, port, password_of(options), timeout=self._silence, idle=self._keep_playing
            ) as remote:
                maps = remote.maps()
                remote.refresh()
        except (ProtocolError, RefusedError) as error:
            game = self._player.session.handshake.export.game.gametype  # each has its own section
            cure = (
                f"{ini_cure('bAllowControlServer=True', printable(game) or 'BotDeathMatch')} Or give the "
                "log's ControlServerPort as --control-port. Only `compare --server` needs this port."
            )
            return Finding(name, "FAILED", str(error), cure)
        bot_id = self._player.session.bot_id
        if self._connection and bot_id and bot_id not in remote.players:
            cure = "It may be another server's. Give the log's ControlServerPort as --control-port."
            return Finding(name, "FAILED", f"port {port} does not list our bot", cure)
        return Finding(name, "ok", f"port {port}; players: {len(remote.players)}, maps: {len(maps)}")

    def _observer_port(self) -> Finding:
        session = self._player.session
        if not (self._connection and self._player.ticks):
            return Finding(observer_check.CHECK, "skipped")
        return observer_check.check_observer_port(
            self._options, session.handshake.export, session.bot_id, self._silence, self._keep_playing
        )

    def _messages(self) -> Finding:
        decoder = self._player.session.decoder
        unknown = [name for name, _ in (decoder.unknown_words + decoder.unknown_keys).most_common(8)]
        if not unknown and not decoder.broken_lines:
            return Finding("messages", "ok", "every line was understood")
        detail = f"broken lines: {decoder.broken_lines}; unknown words and keys: {', '.join(unknown) or 'none'}"
        return Finding("messages", "warning", detail, "MemBot ignores them. If a check failed, report them too.")


def _label(key: str) -> str:
    return key.replace("_", " ")


def _cure(error: Exception, check: str) -> str:
    """Return the advice for an error that ended the connection during a check."""
    match error:
        case UnreachableError():
            return _START_IT
        case ServerFullError():
            return "Start the server with a larger ?MaxPlayers=, such as 32."
        case MatchEndedError():
            return "Start the server with ?GoalScore=0?TimeLimit=0, and try again."
        case PasswordError():
            return "Give the one in the server's ?Password= option, with --password or MEMBOT_PASSWORD; case counts."
        case RefusedError():
            return "Give the log's BotServerPort as --port, and the server's address as --host."
    if check == "handshake":
        return "Check that --port is the BotServerPort in the server's log, and that the map has finished loading."
    return "Look at the end of the server's log, and try again."

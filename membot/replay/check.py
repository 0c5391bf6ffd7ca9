"""This module reruns a bot on its recording, and finds the first command that it would not give again."""

import os
from collections import deque
from contextlib import chdir
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

import membot
from bot import BUILT_IN, Player, Settings
from bot.senses.team import TEAM_NUMBERS
from gamebots_client import RecordingError
from gamebots_client.recordings import notes
from gamebots_client.recordings.reader import RECEIVED, SENT, Recording
from gamebots_client.recordings.writer import FORMAT_VERSION, hide_password
from membot.bots.spec import BotLike, spec_of_header
from membot.errors import UsageError
from membot.matches.claims import claim
from membot.replay.generators import GeneratorReader, keeping_generators
from membot.replay.hashing import VARIABLE, call_with_seed, hash_seed
from membot.replay.playback import ANY_PASSWORD, Playback
from membot.replay.starting_state import restore_generator, restore_memories
from membot.replay.users_player import make_player
from membot.text import printable

_FROM_THE_LINK = ("PING", "QUIT")  # the connection sends these on a timer or a signal; the bot does not decide them


@dataclass(frozen=True)
class Difference:
    """A `Difference` is the first point at which a rerun bot does not give the recorded command.

    Attributes:
        tick: The number of the tick, counted from 1. It is 0 during the handshake.
        game_time: The server's clock at that tick, in game seconds, or None before the first tick.
        line: The number of the line in the recording's file.
        recorded: The recorded command, or None if the recorded bot gave no more commands at this point.
        rerun: The command that the bot gives now, or None if it gives no more at this point.
    """

    tick: int
    game_time: float | None
    line: int
    recorded: str | None
    rerun: str | None


@dataclass(frozen=True)
class Check:
    """A `Check` is the result of rerunning a bot on a recording. Printing it gives the verdict.

    Attributes:
        file: The recording's path.
        ticks: The number of ticks that were rerun, up to the difference if there is one.
        commands: The number of commands that matched.
        cut_short: Whether the file ends early, so that only its beginning was checked.
        recorded_version: The version of MemBot that made the recording, or None if its header does not say.
        difference: The first difference, or None if the bot gave the same commands throughout.
        likely_cause: A likely reason for the difference, or an empty string if the recording shows none.
    """

    file: str
    ticks: int
    commands: int
    cut_short: bool
    recorded_version: str | None
    difference: Difference | None
    likely_cause: str = ""

    def __str__(self) -> str:
        found = self.difference
        if found is None:
            scope = " up to where the file is cut short" if self.cut_short else ""
            return f"{self.file}: the bot decides the same{scope}: {self.commands:,} commands in {self.ticks:,} ticks."
        when = "" if found.game_time is None else f"game time {found.game_time:.2f}, "
        lines = [
            f"{self.file}: the bot decides differently at tick {found.tick} ({when}line {found.line}).",
            f"  recorded: {found.recorded or '(no command)'}",
            f"  now:      {found.rerun or '(no command)'}",
        ]
        if self.likely_cause:
            lines.append(f"The likely cause: {self.likely_cause}")
        return "\n".join(map(printable, lines))


class _Header(msgspec.Struct):
    bot: str = ""
    seed: int = 0
    name: str = "MemBot"
    settings: Settings = Settings()
    keywords: dict[str, object] = {}
    version: str | None = None


def check_recording(path: str | os.PathLike[str], bot: BotLike | None = None) -> Check:
    """Rerun a bot on a recording, and find the first command that it would not give again.

    The bot gets the seed, settings and starting memories that the recording holds, and then the server's recorded
    lines. PING and QUIT depend on real time, and are not compared. If the bot had played before the recording began,
    only its memories and its `rng` are restored. `membot replay --check --json` gives the `Difference`, or null, under
    "difference".

    If a user's bot differs and was recorded under another hash seed, it is rerun in a new process that has that seed.

    Args:
        path: The recording.
        bot: The bot to rerun, in any form that `bot_spec` takes. By default it is the built-in bot that was recorded. A
            bot of your own must be given, since a recording is never trusted to name code to run.

    Returns:
        The result, whose `difference` is None if the bot decides the same.

    Raises:
        UsageError: The recording is of your own bot and `bot` is not given, or it holds no decisions to check.
        RecordingError: The file cannot be read, has no header, or ends before the first tick.
    """
    folder = Path.cwd()
    with chdir(folder):  # this restores the working folder, which the bot may change
        check, recorded_seed = _check_here(path, bot)
    if check.difference is None or recorded_seed is None or recorded_seed == hash_seed():
        return check
    if again := call_with_seed(recorded_seed, folder, _check_here, path, bot):
        return again[0]
    cause = f"it was recorded with {VARIABLE}={recorded_seed}, and this bot cannot be sent to a process that has that."
    return replace(check, likely_cause=f"{cause} Set the variable before Python starts.")


def _check_here(path: str | os.PathLike[str], bot: BotLike | None) -> tuple[Check, int | None]:
    """Rerun the bot in this process. Return the result, and the recording's hash seed if it has one."""
    recording = Recording(path)
    header = _read_header(recording)
    if notes.OBSERVED in recording.header:
        raise UsageError(f"{path} is of an observed player, so it holds no decisions to check. Leave out --check.")
    if bot is None and header.bot == "doctor":
        raise UsageError(f"{path} was made by `membot doctor`, not by a bot, so there are no decisions to check.")
    if bot is None and header.bot == "program":
        raise UsageError(f"{path} was played by an exec: program, which cannot be rerun. Leave out --check.")
    if bot is None and header.bot.lower() not in BUILT_IN:
        raise UsageError(
            f"{path} was played by {header.bot!r}, which is not built in, and a recording is never trusted to name "
            "code to run. Name the bot yourself, with --bot file.py:Class."
        )
    spec, team = spec_of_header(recording.header, bot), _team_asked_for(recording)
    generators = None if spec.is_built_in else GeneratorReader(recording)
    with keeping_generators():
        player = make_player(spec, header.seed, header.name, ANY_PASSWORD, team=team, rerun=generators)
        rerun = _Rerun(recording, player)
        with claim(player.bot):
            difference = rerun.first_difference()
    if difference is None and not player.ticks:
        raise RecordingError(f"{path} ends before the bot's first tick, so there is nothing to check")
    cause = _likely_cause(recording, header, rerun) if difference else ""
    check = Check(str(path), player.ticks, rerun.commands, recording.cut_short, header.version, difference, cause)
    return check, rerun.hash_seed


def _team_asked_for(recording: Recording) -> int | None:
    init = next((entry.value for entry in recording if entry.kind == SENT and entry.value.startswith("INIT ")), "")
    return next((team for team in TEAM_NUMBERS if f"{{Team {team}}}" in init), None)


def _likely_cause(recording: Recording, header: _Header, rerun: "_Rerun") -> str:
    if recording.version != FORMAT_VERSION or header.version not in (None, membot.__version__):
        return (
            f"it was recorded by another release of membot ({header.version or 'unnamed'}), and the built-in bots "
            "or the body that all bots share have changed since. It can still be summarised, watched and learned from."
        )
    if rerun.played_before:
        return "the bot had played before, and a recording holds only its memories and its generator's state."
    if header.bot == "darwinbot":
        return "if it was recorded on another kind of processor, darwinbot's networks may round differently here."
    if rerun.hashed_by_chance:
        return (
            "unless the bot has changed, it depends on the order of a set, which differs from one Python process to "
            f"the next. Sort the set, or record again from a Python that was started with {VARIABLE}=0."
        )
    return ""


def assert_replays(path: str | os.PathLike[str], bot: BotLike | None = None) -> None:
    """Assert in a test that a bot still gives the commands in its recording, as `check_recording` checks them.

    Args:
        path: The recording.
        bot: The bot to rerun. By default it is the built-in bot that was recorded.

    Raises:
        AssertionError: The bot decides differently. The message has the first recorded and new commands that differ.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    check = check_recording(path, bot)
    if check.difference:
        raise AssertionError(str(check))


def _read_header(recording: Recording) -> _Header:
    if not recording.header:
        raise RecordingError(
            f"{recording.path} has no header with a bot's seed and settings, so it cannot be checked; "
            "record a match with `membot play --record FILE`"
        )
    try:
        return msgspec.convert(recording.header, _Header)
    except msgspec.ValidationError as error:
        raise RecordingError(f"the header of {recording.path} cannot be used for a rerun: {error}") from None


class _Rerun(Playback):
    """A `_Rerun` plays a recording's lines to a player, and compares the player's commands with the recorded ones."""

    def __init__(self, recording: Recording, player: Player) -> None:
        super().__init__()
        self.observer = self._player = player
        self.commands = 0
        self.played_before = self.hashed_by_chance = False
        self.hash_seed: int | None = None
        self._recording = recording
        self._memory_parts: list[str] = []
        self._unmatched: deque[str] = deque()  # the rerun's answers to the latest line

    def first_difference(self) -> Difference | None:
        unmatched = self._unmatched
        for entry in self._recording:
            if entry.kind == SENT and entry.value not in _FROM_THE_LINK:
                if not unmatched or unmatched[0] != entry.value:
                    return self._difference(entry.value)
                unmatched.popleft()
                self.commands += 1
            elif entry.kind == RECEIVED and unmatched:
                return self._difference(None)
            self.take(entry)
        return self._difference(None) if unmatched and not self._recording.cut_short else None

    def receive(self, line: str, late: bool) -> None:
        replies = self._player.receive_line(line, late)
        self._unmatched.extend(hide_password(reply) for reply in replies if reply not in _FROM_THE_LINK)

    def note(self, kind: str, value: object) -> None:
        if kind in (notes.MEMORY_PART, notes.MEMORY):
            self._memory_parts.append(str(value))
            if kind == notes.MEMORY:
                parts, self._memory_parts = self._memory_parts, []
                restore_memories(self._player.bot, "".join(parts), self._recording.path)
        elif kind == notes.PLAYED:
            restore_generator(self._player.bot, value, self._recording.path)
            self.played_before = self._player.bot.trials_ended > 0  # a new bot may also have drawn from its generator
        elif kind == notes.HASH_SEED:
            self.hash_seed = value if type(value) is int and 0 <= value < 2**32 else None
            self.hashed_by_chance = self.hash_seed is None

    def _difference(self, recorded: str | None) -> Difference:
        tick = self._player.tick
        rerun = self._unmatched[0] if self._unmatched else None
        return Difference(self._player.ticks, tick.time if tick else None, self._recording.line_number, recorded, rerun)

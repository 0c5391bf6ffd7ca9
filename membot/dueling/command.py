"""This module provides `membot duel` as a Python call."""

import os
import sys
import webbrowser
from bdb import BdbQuit
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import structlog

from bot import Player
from gamebots_client import Recorder, RecordingExistsError
from gamebots_client.recordings.writer import check_recordable
from membot.bots.sources import HUMAN, refuse_on_import
from membot.bots.spec import BotLike, BotSpec, SettingsLike, bot_spec
from membot.config.schema import Config, load_config
from membot.dueling.result import DuelResult
from membot.errors import FailureError, UsageError, describe, is_from_users_bot
from membot.live.autosaver import Autosaver
from membot.live.signals import StopSignals
from membot.logs import ensure_logging
from membot.maps.opening import open_map
from membot.matches.blame import Blame
from membot.matches.contest import Contest, MakeRecorder, Pace
from membot.matches.fairness import shared_settings
from membot.matches.plan import Run, plan_runs
from membot.matches.run import seats_for
from membot.replay.generators import seed_global_generators
from membot.replay.memory_file import load_memories, refuse_shipped

if TYPE_CHECKING:
    from membot.dueling.game.server import GameServer
    from membot.viewer.live import LiveViewer
    from membot.viewer.pacing import Pacer

_PACE = Pace(speed=1.0, hang_seconds=30.0)  # a run with a person or a program is played in real time

log = structlog.get_logger()


def duel(
    bot: BotLike | None = None,
    against: BotLike | None = None,
    *,
    config: str | Path | None = None,
    settings: SettingsLike = None,
    overwrite: bool | None = None,
    **options: Any,
) -> DuelResult:
    """Play one run in this process, as `membot duel` does: `duel(MyBot, "veteran", trials=5, watch=True)`.

    It is the first run that `compare` plays with the same seed. A bot's `memory` file is saved as it plays. Ctrl-C ends
    the run early.

    Args:
        bot: The bot, or "human" for a person in the browser. By default it is the configuration's `duel.bot`.
        against: Its opponent, which may be "human" instead. By default it is the configuration's `duel.against`.
        config: The path of a configuration file.
        settings: Keys of the configuration's `settings` section, which win over the file.
        overwrite: Whether an existing recording may be replaced.
        **options: Keys of the configuration's `duel` section, such as `trials` and `watch`, which win over the file.

    Returns:
        The run with its score.

    Raises:
        UsageError: A bot, an option or a file cannot be used.
        FailureError: The run did not finish, as when a side crashed.
    """
    refuse_on_import("duel")
    loaded = load_config(config, overwrite=overwrite, settings=settings, duel=options)
    ensure_logging(loaded.log_format, loaded.log_level)
    return run_duel(loaded, bot, against)


def run_duel(config: Config, bot: BotLike | None = None, against: BotLike | None = None) -> DuelResult:
    """Play a duel as `duel` does, from a configuration that is loaded already."""
    if (bot := config.duel.bot if bot is None else bot) is None:
        raise UsageError("Name a bot, as in `membot duel mybot.py:MyBot`, or play yourself with `membot duel human`.")
    with ExitStack() as stack:
        result = _Duel(config, [bot, config.duel.against if against is None else against], stack).play()
    if result.run.status != "finished":
        raise FailureError(str(result))
    return result


class _Duel:
    """A `_Duel` is one run with its servers and files, which stay open until `stack` closes."""

    def __init__(self, config: Config, sides: list[BotLike], stack: ExitStack) -> None:
        self._config, self._options, self._stack = config, config.duel, stack
        options = self._options
        self._record = options.record and options.record.absolute()  # a bot may change the working folder
        self._plan = plan_runs(1, [options.map], options.seed, trials=options.trials, world=options.world)[0]
        self._level = open_map(options.map, self._plan.seed)
        self._game: GameServer | None = None
        self._pacer: Pacer | None = None
        self._viewer: LiveViewer | None = None
        self._signals = StopSignals()
        self._players: dict[int, Player] = {}  # by seat
        self._savers: list[Autosaver] = []
        self._specs = [self._spec(side) for side in sides]
        if options.game_port and not self._game:
            raise UsageError("--game-port is for a duel in which `human` plays. For the viewer, give --watch-port.")
        self._check_files()

    def play(self) -> DuelResult:
        # The memories are loaded under their files' locks, as each bot is made.
        """Play the run to its end, or until the user stops it."""
        ours, theirs = (replace(spec, memory=None, start=None) if spec.memory else spec for spec in self._specs)
        seats, shared = seats_for(ours, theirs, 1), shared_settings(self._specs, self._config.settings)
        contest = Contest({"": seats}, self._plan, shared, {"": self._level}, self._before_step, Blame())
        contest.on_bot_made = self._keep_memories
        records = self._recorders([seat.name for seat in seats], shared.vision_time)
        for note in self._level.notes:
            log.info("map", note=note)
        self._open_game()
        seed_global_generators(self._plan.bot_seed)
        stopped = False
        try:
            with self._signals:
                contest.play(records, _PACE)
        except KeyboardInterrupt as interruption:
            stopped = True
            if is_from_users_bot(interruption):
                print(f"Your bot was stopped here:\n{describe(interruption)}", file=sys.stderr)
            for player in self._players.values():
                player.flush()
        finally:
            self._note_learning()
        return self._result(contest, stopped)

    def _spec(self, side: BotLike) -> BotSpec:
        """Return the specification of one side. For a person, this starts the game's web server."""
        if not (isinstance(side, str) and side.strip().lower() == HUMAN):
            if (spec := bot_spec(side, self._config.settings)).label == HUMAN or spec.name == HUMAN:
                raise UsageError(f"`{HUMAN}` names a person, so give the bot another name and label.")
            return spec
        if self._game:
            raise UsageError("Only one side can be `human`. Name a bot for the other.")
        from membot.dueling.game.player import Human
        from membot.dueling.game.server import GameServer

        self._game = self._stack.enter_context(GameServer(self._options.game_port or 0))
        return BotSpec(Human(self._game), HUMAN, HUMAN, self._config.settings)

    def _check_files(self) -> None:
        """Refuse, before play begins, files that would overwrite one another or earlier work."""
        paths = [path.resolve() for path in (self._record, *(spec.memory for spec in self._specs)) if path]
        if twice := next((path for path in paths if paths.count(path) > 1), None):
            raise UsageError(f"{twice} is named twice. Give each memory and the recording a file of its own.")
        refuse_shipped(self._record)
        try:
            if self._record:
                check_recordable(self._record, overwrite=self._config.overwrite)
        except RecordingExistsError as error:
            raise UsageError(f"{error}, or give --overwrite.") from None

    def _recorders(self, names: list[str], tick_seconds: float) -> dict[int, MakeRecorder]:
        """Return, by seat, a function that makes its recorder: for the file, for the viewer, or for both."""
        listeners: dict[int, Callable[[str], None] | None] = {0: None} if self._record else {}
        if self._options.watch or self._options.watch_port:
            from membot.viewer.live import LiveViewer
            from membot.viewer.pacing import Pacer

            self._pacer = Pacer(tick_seconds)
            viewer = LiveViewer(self._options.watch_port or 0, level=self._level, players=names, pacer=self._pacer)
            self._viewer = self._stack.enter_context(viewer)
            log.info("watching", url=viewer.url)
            listeners = {seat: partial(viewer.feed, player=seat) for seat in range(len(names))}
        return {
            seat: partial(Recorder, None if seat else self._record, overwrite=self._config.overwrite, listener=listener)
            for seat, listener in listeners.items()
        }

    def _open_game(self) -> None:
        """If a person plays, log the game's address, and open it if there is a desktop browser."""
        if self._game:
            opponent = next(spec for spec in self._specs if spec.label != HUMAN)
            self._game.send("duel", {"opponent": opponent.name, "trials": self._plan.trials})
            log.info("open the game in your browser", url=self._game.url)
            has_screen = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
            if has_screen and sys.stderr.isatty():  # or else a text browser might take over the terminal
                webbrowser.open(self._game.url)

    def _keep_memories(self, seat: int, player: Player) -> None:
        """Load a newly made bot's memory file, if it has one, and start saving that file."""
        spec, bot = self._specs[seat], player.bot
        self._players[seat] = player
        if spec.memory:
            file, loaded = load_memories(self._stack, bot, spec, spec.memory, spec.trained)
            if loaded:
                log.info("loaded", file=str(loaded))
            if file:
                self._savers.append(self._stack.enter_context(Autosaver(file, bot.memories)))

    def _before_step(self, run: Run) -> None:
        self._between_steps()
        if self._pacer:
            self._pacer.wait(run.game_seconds, self._between_steps)

    def _between_steps(self) -> None:
        """Stop if a signal has come, tell the viewer that play goes on, and save the memories when that is due."""
        if self._signals.received:
            raise KeyboardInterrupt
        if self._viewer:
            self._viewer.report()
        self._note_learning()
        for saver in self._savers:
            saver.save_if_due()

    def _note_learning(self) -> None:
        for saver in self._savers:
            saver.unsaved = True

    def _result(self, contest: Contest, stopped: bool) -> DuelResult:
        run = contest.run
        if isinstance(contest.error, BdbQuit):  # the user has left the debugger
            run.status, run.detail, contest.culprit, stopped = "finished", "", None, True
        (run,) = contest.results()
        bot, against = (spec.name if self._game else spec.label for spec in self._specs)
        result = DuelResult(run, bot, against, stopped)
        if self._game:
            self._game.send("end", {"title": result.score, "subtitle": result.circumstances, "learned": result.learned})
        return result

"""This module provides `membot play` as one Python call."""

import math
import time
from contextlib import ExitStack
from pathlib import Path
from threading import Event
from typing import Any

import structlog

from mapdata.level import TEAMS
from membot.bots.sources import refuse_on_import
from membot.bots.spec import BotLike, SettingsLike, bot_spec
from membot.config.schema import Config, load_config, password_of
from membot.config.sections import PlayConfig
from membot.errors import FailureError, UsageError
from membot.live.autosaver import Autosaver
from membot.live.recorder import LiveRecorder
from membot.live.retrying import Backoff
from membot.live.service import PlaySummary, Service
from membot.live.signals import StopSignals
from membot.live.watching import start_viewer, watched_map
from membot.logs import ensure_logging
from membot.matches.claims import claim
from membot.replay.memory_file import load_memories, memory_path, refuse_shipped
from membot.replay.starting_state import record_starting_state
from membot.replay.users_player import make_player

log = structlog.get_logger()


def play(
    bot: BotLike | None = None,
    *,
    config: str | Path | None = None,
    settings: SettingsLike = None,
    overwrite: bool | None = None,
    stop: Event | None = None,
    **options: Any,
) -> PlaySummary:
    """Play a bot on a live server, as `membot play` does.

    An example is `play("membot", port=3000, memory="my.memory", seconds=600)`. Play ends after `seconds`, on Ctrl-C, or
    when `stop` is set. Ctrl-Break, SIGTERM and SIGHUP act as Ctrl-C does.

    If the connection ends, the bot reconnects after waits that grow from 0.5 to 5 s. A wrong password ends play at
    once. If a built-in bot raises an exception, that is logged and the bot reconnects, but a second one within a minute
    ends play.

    Each event in the log carries `bot`, and during play also `match` and `tick`. These are the events:

    - `loaded`, `watching`, `connecting`, `joined`, `team`, `stopped` and `saved` mark the steps of starting and
      leaving.
    - `kill`, `death` and `capture` give the score as it changes, and `status` gives it once a minute.
    - `waiting_for_server` and `reconnecting` give the `cause` for which the bot is not in a match.
    - `no_graph` warns that the server sends no navigation graph, and `no_batches` that a minute passed with no tick.
    - `wrong_map` warns that the server is on another map than the one that `watch_map` names.
    - `nothing_to_save` warns that a memory file was named for a bot that has no memories.
    - `save_failed`, `recording_stopped` and `fault` report errors after which play goes on.

    Args:
        bot: The bot, in any form that `bot_spec` takes but a program. A `Bot` object keeps what it learns. By default
            it is the configuration's bot, or else `membot`.
        config: A YAML configuration file. The other arguments override it.
        settings: The bot's settings, as a `Settings` or a dictionary of its fields.
        overwrite: Whether the file that the option `record` names may be replaced.
        stop: A `threading.Event` that another thread can set to end play.
        **options: Keys of the configuration's `play` section, such as `host`, `port`, `memory`, `record` and `seconds`.

    Returns:
        The counts of kills, deaths, ticks and matches.

    Raises:
        UsageError: A key, a value or the bot is wrong.
        PasswordError: The server needs a password, or refused this one.
        FailureError: The bot never got into a match, or its memories or its recording could not be saved.
    """
    refuse_on_import("play")
    loaded = load_config(config, overwrite=overwrite, settings=settings, play=options)
    ensure_logging(loaded.log_format, loaded.log_level)
    return run_play(loaded, bot, stop)


def run_play(
    config: Config, source: BotLike | None = None, stop: Event | None = None, backoff: Backoff | None = None
) -> PlaySummary:
    """Do what `play` does, with a configuration that has been loaded already."""
    options, level = _with_absolute_paths(config.play), watched_map(config.play.watch_map)
    spec = bot_spec(options.bot if source is None else source, config.settings)
    memory, watch = memory_path(spec, options.memory), options.watch or options.watch_port or options.watch_map
    name, team = options.name or spec.name, TEAMS.index(options.team) if options.team else None
    player = make_player(spec, options.seed, name, password_of(options), team=team, empty=True)
    bot = player.bot
    refuse_shipped(options.record)
    if memory and options.record and memory.resolve() == options.record.resolve():
        raise UsageError(f"--memory and --record both name {memory}. Give each a file of its own.")
    with StopSignals() as signals, structlog.contextvars.bound_contextvars(bot=name), ExitStack() as stack:
        stack.enter_context(claim(bot))
        file, loaded = load_memories(stack, bot, spec, memory, options.trained or spec.trained)
        if loaded:
            log.info("loaded", file=str(loaded))
        if file and not bot.memories:
            log.warning("nothing_to_save", cause=f"{spec.name} has no memories", cure="name a learner with --bot")
        autosaver = stack.enter_context(Autosaver(file, bot.memories)) if file else None
        recorder, viewer = None, start_viewer(stack, options.watch_port, level) if watch else None
        if options.record or watch:
            header = spec.header(bot, name)
            listener = viewer.feed if viewer else None
            recorder = LiveRecorder(options.record, header, overwrite=config.overwrite, listener=listener)
            player.recorder = stack.enter_context(recorder)
            record_starting_state(recorder, bot, spec.name)
        end = time.monotonic() + (options.seconds or math.inf)

        def asked_to_stop() -> bool:
            return bool(signals.received or (stop and stop.is_set()))

        def should_stop() -> bool:
            return asked_to_stop() or time.monotonic() >= end

        service = Service(player, options, should_stop, backoff or Backoff(), autosaver, recorder)
        service.on_pass = viewer.report if viewer else None
        log.info("connecting", host=options.host, port=options.port)
        played = service.run()
        log.info("stopped", cause=signals.received or ("asked" if asked_to_stop() else "time is up"))
    if not played.matches and not asked_to_stop():
        cause = service.problem or "the server had not let it in yet"
        raise FailureError(
            f"The bot did not get into a match in {options.seconds:g} s: {cause}. "
            "Start the server or `membot arena`, check --host and --port, or run `membot doctor`."
        )
    if recorder and recorder.problem:
        raise FailureError(f"{played} The recording is not whole: {recorder.problem}.")
    return played


def _with_absolute_paths(options: PlayConfig) -> PlayConfig:
    """Return the options with absolute paths, which stay right if the user's bot changes the working folder."""
    paths = {name: value.absolute() for name, value in options if isinstance(value, Path)}
    return options.model_copy(update=paths)

"""`membot play` as one call."""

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
    """Play on a live server, as `membot play` does: `play("membot", port=3000, memory="my.memory", seconds=600)`.

    A bot is a name, a Bot class, or a Bot object, which holds what it learned afterwards. `options` are the keys of
    the configuration's `play` section and `settings` those of its `settings` section; both win over the file
    `config`. Play ends after `seconds`, on Ctrl-C, or when another thread sets `stop`.
    Ctrl-Break, SIGTERM and SIGHUP act as Ctrl-C does.

    It reconnects after waits that grow from 0.5 to 5 s; a wrong password ends it at once. An exception in a built-in
    bot is logged and it reconnects, but a second within a minute ends play. The log's events carry `bot`, and in play
    `match` and `tick`:

    - loaded, watching, connecting, joined, team, stopped, saved: starting and leaving;
    - kill, death, capture, status: the score as it changes, and once a minute;
    - waiting_for_server, reconnecting: with the `cause`;
    - wrong_map: the server is on another map than the one that `watch_map` names;
    - no_graph, no_batches: the server exports no paths; a minute has passed with no batch;
    - save_failed, recording_stopped, fault: errors that play outlives.
    """
    refuse_on_import("play")
    loaded = load_config(config, overwrite=overwrite, settings=settings, play=options)
    ensure_logging(loaded.log_format, loaded.log_level)
    return run_play(loaded, bot, stop)


def run_play(
    config: Config, source: BotLike | None = None, stop: Event | None = None, backoff: Backoff | None = None
) -> PlaySummary:
    """`play`, from a configuration that is loaded already."""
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
    """The options, with files that stay where they are if the user's bot changes the working folder."""
    paths = {name: value.absolute() for name, value in options if isinstance(value, Path)}
    return options.model_copy(update=paths)

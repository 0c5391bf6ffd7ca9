"""`membot observe` as one call."""

import math
import time
from contextlib import ExitStack
from pathlib import Path
from threading import Event
from typing import Any

import structlog

from bot.follower import Follower
from gamebots_client import UnknownPlayerError
from membot.config.schema import Config, load_config, password_of
from membot.errors import FailureError, UsageError
from membot.live.recorder import LiveRecorder
from membot.live.signals import StopSignals
from membot.live.watching import start_viewer, watched_map
from membot.logs import ensure_logging
from membot.observing.in_arena import header
from membot.observing.service import SERVER_CURE, ObservingService, ObservingSummary
from membot.replay.memory_file import refuse_shipped

log = structlog.get_logger()


def observe(
    player: str | None = None,
    *,
    config: str | Path | None = None,
    overwrite: bool | None = None,
    stop: Event | None = None,
    **options: Any,
) -> ObservingSummary:
    """Follow a person or a bot, as `membot observe` does: `observe("Ann", record="ann.rec.gz", seconds=600)`.

    `options` are the keys of the configuration's `observe` section, and win over the file `config`. It ends after
    `seconds`, on Ctrl-C, or when another thread sets `stop`.

    It raises UsageError if the player is not in the match within `patience_seconds`, and FailureError if the server
    does not answer in that time. Once it has followed the player, it waits for as long as either is away.
    """
    loaded = load_config(config, overwrite=overwrite, observe={"player": player, **options})
    ensure_logging(loaded.log_format, loaded.log_level)
    return run_observe(loaded, stop)


def run_observe(config: Config, stop: Event | None = None) -> ObservingSummary:
    """`observe`, from a configuration that is loaded already."""
    options = config.observe
    if options.player is None:
        raise UsageError("Name the player to follow, as in `membot observe --player Ann`.")
    refuse_shipped(options.record)
    level, follower = watched_map(options.watch_map), Follower(options.player, password_of(options))
    with StopSignals() as signals, ExitStack() as stack:
        watch = options.watch or options.watch_port or level
        viewer = start_viewer(stack, options.watch_port, level) if watch else None
        listener = viewer.feed if viewer else None
        recorder = LiveRecorder(options.record, header(options.player), overwrite=config.overwrite, listener=listener)
        follower.recorder = stack.enter_context(recorder)
        end = time.monotonic() + (options.seconds or math.inf)

        def asked_to_stop() -> bool:
            return bool(signals.received or (stop and stop.is_set()))

        service = ObservingService(follower, options, recorder, lambda: asked_to_stop() or time.monotonic() >= end)
        service.on_pass = viewer.report if viewer else None
        log.info("connecting", host=options.host, port=options.observer_port)
        observed = service.run()
    if not observed.connections and not asked_to_stop():
        if isinstance(service.problem, UnknownPlayerError):
            raise UsageError(f"Nobody was observed: {service.problem}. Check --player, or let the player join first.")
        raise FailureError(f"Nobody was observed: {service.problem or 'the time was up'}; {SERVER_CURE}.")
    if recorder.problem:
        raise FailureError(f"{observed} The recording is not whole: {recorder.problem}.")
    return observed

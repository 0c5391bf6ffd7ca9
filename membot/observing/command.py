"""This module provides `membot observe` as one Python call."""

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
    """Follow a person or a bot through a server's observer port, as `membot observe` does.

    An example is `observe("Ann", record="ann.rec.gz", seconds=600)`. It ends after `seconds`, on Ctrl-C, or when `stop`
    is set. Once it has found the player, it waits for as long as the player or the server is away.

    Args:
        player: The name or id of the player to follow.
        config: A YAML configuration file. The other arguments override it.
        overwrite: Whether the file that the option `record` names may be replaced.
        stop: A `threading.Event` that another thread can set to end the observation.
        **options: Keys of the configuration's `observe` section, such as `host`, `record`, `seconds` and `watch`.

    Returns:
        The counts of what was observed.

    Raises:
        UsageError: A key is wrong, or the player is not in the match within the option `patience_seconds`.
        FailureError: The server does not answer within that time, or the recording could not be written whole.
    """
    loaded = load_config(config, overwrite=overwrite, observe={"player": player, **options})
    ensure_logging(loaded.log_format, loaded.log_level)
    return run_observe(loaded, stop)


def run_observe(config: Config, stop: Event | None = None) -> ObservingSummary:
    """Do what `observe` does, with a configuration that has been loaded already."""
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

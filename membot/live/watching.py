"""Starts the live viewer for a command that has --watch."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import structlog

from mapdata.level import Level

if TYPE_CHECKING:
    from membot.viewer.live import LiveViewer

log = structlog.get_logger()


def watched_map(name: str | None) -> Level | None:
    """Opens the map that --watch-map names, if it names one."""
    if not name:
        return None
    from membot.maps.opening import open_map

    return open_map(name)


def start_viewer(stack: ExitStack, port: int | None, level: Level | None) -> "LiveViewer":
    """Serves the page until `stack` closes, and returns the viewer, whose `feed` is a recorder's listener."""
    from membot.viewer.live import LiveViewer

    viewer = stack.enter_context(LiveViewer(port or 0, level=level))
    log.info("watching", url=viewer.url)
    return viewer

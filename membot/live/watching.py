"""This module starts the live viewer for a command that has --watch."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import structlog

from mapdata.level import Level

if TYPE_CHECKING:
    from membot.viewer.live import LiveViewer

log = structlog.get_logger()


def watched_map(name: str | None) -> Level | None:
    """Open the map that --watch-map names, or return None if it names none."""
    if not name:
        return None
    from membot.maps.opening import open_map

    return open_map(name)


def start_viewer(stack: ExitStack, port: int | None, level: Level | None) -> "LiveViewer":
    """Serve the viewer's page until `stack` closes, and return the viewer, whose `feed` is a recorder's listener."""
    from membot.viewer.live import LiveViewer

    viewer = stack.enter_context(LiveViewer(port or 0, level=level))
    log.info("watching", url=viewer.url)
    return viewer

"""This module shows a survey's progress on standard error, as a bar on a terminal and otherwise in the log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

_LOG_SECONDS = 5.0


@contextmanager
def show_progress(log_format: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function to call with the numbers of rays and of columns so far. The total is never known ahead."""
    if sys.stderr.isatty() and log_format == "console":
        parts = "Surveying", BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
        with Progress(*parts, console=Console(stderr=True), refresh_per_second=4, redirect_stdout=False) as bar:
            task = bar.add_task("", total=None)
            yield lambda rays, columns: bar.update(task, description=f"{rays:,} rays, {columns:,} columns")
        return
    due = 0.0

    def log(rays: int, columns: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _LOG_SECONDS
            structlog.get_logger().info("progress", rays=rays, columns=columns)

    yield log

"""This module shows progress on standard error: a bar on a terminal, or else a log line for each tenth of the runs."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from membot.config.schema import Config


@contextmanager
def show_progress(done: int, total: int, config: Config) -> Iterator[Callable[[], None]]:
    """Show progress during the block, which is given a function to call as each run ends."""
    if sys.stderr.isatty() and config.log_format == "console":
        columns = "Runs", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "left", TimeRemainingColumn()
        console = Console(stderr=True, soft_wrap=True)
        with Progress(*columns, console=console, refresh_per_second=2, redirect_stdout=False) as bar:
            task = bar.add_task("", total=total, completed=done)
            yield lambda: bar.advance(task)
        return

    def advance() -> None:
        nonlocal done
        done += 1
        if 10 * done // total > 10 * (done - 1) // total:
            structlog.get_logger().info("progress", runs=done, of=total)

    yield advance

"""A worker process: pickled jobs come on standard input, and reports leave on standard output as JSON lines.

If a run stops making progress, faulthandler writes where it stands to the same pipe and ends the process. It does so
from a thread of its own in C, which works even when the bot never lets go of the interpreter.
"""

import faulthandler
import json
import os
import pickle
import random
import signal
import sys
import time
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import structlog

from mapdata import Level, load_map
from membot.comparison.running.jobs import PAGE_FILE, RECORDING_FILE, Job, MapSource
from membot.errors import describe
from membot.logs import configure_logging
from membot.matches.duel import play_duel
from membot.matches.plan import Run


class Reporter:
    """Tells the parent of each trial as it ends, and feeds the watchdog."""

    def __init__(self, pipe: BinaryIO, hang_seconds: float) -> None:
        self._pipe = pipe
        self._hang_seconds = hang_seconds
        self._interval = min(1.0, hang_seconds / 10)
        self._reported_trials = 0
        self._due = 0.0

    def progress(self, run: Run) -> None:
        known = self._reported_trials
        if len(run.outcomes) == known and time.monotonic() < self._due:
            return
        faulthandler.dump_traceback_later(self._hang_seconds + self._interval, exit=True, file=self._pipe)
        self._reported_trials, self._due = len(run.outcomes), time.monotonic() + self._interval
        news = {"outcomes": run.outcomes[known:], "trial_ends": run.trial_ends[known:]}
        self.send(news | {"map": run.map, "game_seconds": round(run.game_seconds, 2)})

    def send(self, report: dict[str, Any]) -> None:
        try:
            self._pipe.write(json.dumps(report, default=_plain, skipkeys=True).encode() + b"\n")
            self._pipe.flush()
        except OSError:
            os._exit(1)  # the parent is gone


def _plain(value: object) -> object:
    """A user's `knowledge()` may hold anything."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def _load(source: MapSource, seed: int, scratch: Path) -> Level:
    if not source.filename:
        return load_map(source.name, seed)
    (scratch / source.filename).write_bytes(source.content)
    return load_map(scratch / source.filename, seed)


def _play(job: Job, scratch: Path, reporter: Reporter) -> Run:
    plan = job.plan
    run = Run(plan.seed, plan.map, plan.side, job.server_kind)
    try:
        level = None if job.server else _load(job.map, plan.seed, scratch)
        # A bot that draws on the global generators then plays the same whichever worker it lands in.
        random.seed(plan.bot_seed)
        np.random.seed(plan.bot_seed)
        reporter.progress(run)
        run = play_duel(
            pickle.loads(job.bot.factory),
            pickle.loads(job.opponent.factory),
            plan,
            settings=job.settings,
            record=scratch / RECORDING_FILE if job.record else None,
            level=level,
            server=job.server,
            progress=reporter.progress,
        )
    except Exception as error:
        run.status, run.detail = "crashed", describe(error)
    faulthandler.cancel_dump_traceback_later()
    run.server = job.server_kind
    if job.make_page and run.status in ("finished", "stalled"):
        _make_page(scratch)
    return run


def _make_page(scratch: Path) -> None:
    try:
        from membot.viewer.page import write_viewer

        write_viewer(scratch / RECORDING_FILE, scratch / PAGE_FILE)
    except Exception:  # the run itself is sound, and must not be lost
        structlog.get_logger().exception("could not make a page from the recording")


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent ends this process
    # The pipes move aside, so that a bot's print() goes to standard error and its input() finds nothing.
    jobs, reports = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    configure_logging(level="warning")
    faulthandler.enable(reports)
    while jobs.peek(1):
        job, scratch = pickle.load(jobs)
        reporter = Reporter(reports, job.hang_seconds)
        reporter.send({"run": vars(_play(job, scratch, reporter))})


if __name__ == "__main__":
    main()

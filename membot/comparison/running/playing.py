"""Plays one job in a worker process, and makes a run of whatever becomes of that process."""

import json
import random
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import structlog

from membot.bots.spec import BotSpec
from membot.comparison.running.jobs import MEMORY_FILES, FileKind, Job, JobResult, Unloadable
from membot.comparison.running.process import Worker, WorkerLostError
from membot.comparison.running.worker import Parent
from membot.matches.blame import who_was_running
from membot.matches.plan import Role, Run

_BLAME_FILE = "blame"
_SCRATCH_FILES: dict[FileKind, str] = {
    "recording": "run.rec.gz",
    "viewer": "run.html",
    "bot memory": "bot.memory",
    "opponent memory": "opponent.memory",
}
_ENDING_A_PROGRAM_SECONDS = 10  # in which a run reports no progress
_BY_TRIAL = ("outcomes", "trial_ends", "trial_details")


def play_job(worker: Worker, job: Job) -> JobResult:
    if unloadable := {role: side for role, side in job.sides.items() if isinstance(side, Unloadable)}:
        run = job.empty_run()
        run.status, run.detail = "crashed", "\n".join(side.cause for side in unloadable.values())
        run.forfeited_by = next(iter(unloadable)) if len(unloadable) == 1 else None
        return JobResult(job.name, run)
    with tempfile.TemporaryDirectory(prefix="membot-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        run = _follow(worker, job, scratch)
        paths = {kind: scratch / _SCRATCH_FILES[kind] for kind in job.files}
        if "viewer" in paths and paths["recording"].exists():
            with suppress(WorkerLostError):
                worker.call(_make_viewer, job, scratch, run.status == "finished")
        return JobResult(job.name, run, {kind: path.read_bytes() for kind, path in paths.items() if path.exists()})


def _follow(worker: Worker, job: Job, scratch: Path) -> Run:
    """If the worker is lost, the run keeps the trials reported so far, and whoever was running forfeits."""
    run = job.empty_run()

    def heard(news: dict[str, Any]) -> None:
        for name in _BY_TRIAL:
            getattr(run, name).extend(news[name])
        run.map, run.game_seconds = news["map"], news["game_seconds"]

    try:
        return Run(**worker.call(_play, job, scratch, heard=heard))
    except WorkerLostError as lost:
        if lost.hung:
            run.status, run.detail = "hung", f"No progress for {job.hang_seconds:g} s of wall time.{lost.place}"
        else:
            run.status = "crashed"
            run.detail = f"The process that played the run ended with status {lost.status}.{lost.place}"
        run.forfeited_by = who_was_running(scratch / _BLAME_FILE)
        return run


class _Reporter:
    """Tells the parent of each trial as it ends, and feeds the watchdog."""

    def __init__(self, parent: Parent, hang_seconds: float) -> None:
        self._parent = parent
        self._hang_seconds = hang_seconds
        self._interval = min(1.0, hang_seconds / 10)
        self._reported_trials = 0
        self._due = 0.0

    def progress(self, run: Run) -> None:
        known = self._reported_trials
        if len(run.outcomes) == known and time.monotonic() < self._due:
            return
        self._parent.expect_within(self._hang_seconds + self._interval)
        self._reported_trials, self._due = len(run.outcomes), time.monotonic() + self._interval
        news = {name: getattr(run, name)[known:] for name in _BY_TRIAL}
        self._parent.send(**news, map=run.map, game_seconds=round(run.game_seconds, 2))


def _play(parent: Parent, job: Job, scratch: Path) -> dict[str, Any]:
    from membot.matches.duel import play_duel

    def save_memory(role: Role, content: bytes) -> None:
        (scratch / _SCRATCH_FILES[MEMORY_FILES[role]]).write_bytes(content)

    plan, bot, opponent = job.plan, job.sides["bot"], job.sides["opponent"]
    assert isinstance(bot, BotSpec) and isinstance(opponent, BotSpec)
    level = None if job.server else job.map.load(plan.seed, scratch)
    # A bot that draws on the global generators then plays the same whichever worker it lands in.
    random.seed(plan.bot_seed)
    np.random.seed(plan.bot_seed)
    reporter = _Reporter(parent, job.hang_seconds + _ENDING_A_PROGRAM_SECONDS * job.has_program)
    reporter.progress(job.empty_run())
    run = play_duel(
        bot,
        opponent,
        plan,
        record=scratch / _SCRATCH_FILES["recording"] if "recording" in job.files else None,
        level=level,
        server=job.server,
        progress=reporter.progress,
        learned=save_memory if "bot memory" in job.files else None,
        speed=job.speed,
        hang_seconds=job.hang_seconds,
        blame_file=scratch / _BLAME_FILE,
    )
    run.server = job.server_kind
    run.knowledge, run.opponent_knowledge = _as_data(run.knowledge), _as_data(run.opponent_knowledge)
    return vars(run)


def _as_data(knowledge: dict[str, Any]) -> Any:
    """A user's `knowledge()` may hold anything."""

    def plain(value: object) -> object:
        return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)

    try:
        return json.loads(json.dumps(knowledge, default=plain, skipkeys=True), parse_constant=lambda _: None)
    except (ValueError, RecursionError):  # it contains itself
        return {}


def _make_viewer(parent: Parent, job: Job, scratch: Path, finished: bool) -> None:
    from membot.viewer.page import write_viewer

    try:
        level = job.map.load(job.plan.seed, scratch) if job.map.filename else None
        write_viewer(scratch / _SCRATCH_FILES["recording"], scratch / _SCRATCH_FILES["viewer"], level=level)
    except Exception:  # the run must not be lost for this, and one that failed at once has nothing to show
        if finished:
            structlog.get_logger().exception("could not make a page from the recording")

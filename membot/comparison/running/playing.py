"""This module plays one job in a worker process, and returns its runs even if that process hangs or dies."""

import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import structlog

from membot.bots.spec import BotSpec
from membot.comparison.running.footprint import Footprint, Watcher
from membot.comparison.running.inputs import Inputs
from membot.comparison.running.jobs import FileKind, Job, MapSource, PlayedRun, Unloadable
from membot.comparison.running.process import Worker, WorkerLostError
from membot.comparison.running.tampering import code_state
from membot.comparison.running.worker import Isolation, Parent
from membot.matches.blame import outcomes_noted, who_was_running
from membot.matches.plan import Role, Run, RunPlan, TrialDetail, role_of
from membot.matches.snapshots import SNAPSHOT_FILE, Snapshots
from membot.replay.generators import seed_global_generators
from memory.files import write_atomically, writing

_BLAME_FILE = "blame"
_SCRATCH_FILES: dict[FileKind, str] = {
    "recording": "run.rec.gz",
    "viewer": "run.html",
    "bot memory": "final.memory",
    "opponent memory": "final.memory",
}
_ENDING_A_PROGRAM_SECONDS = 10  # a run reports no progress for this long while it ends a program
_BY_TRIAL = ("outcomes", "trial_ends", "trial_details")
_WARM_UP_SECONDS = 30
_warm_maps: set[MapSource] = set()


def play_job(worker: Worker, job: Job) -> list[PlayedRun]:
    """Play a job, and return a run for each of its names.

    A bot that fails in a free-for-all forfeits the whole run, which then starts over without that bot. So its failure
    costs the others nothing.
    """
    if not job.free_for_all:
        return _attempt(worker, job)
    forfeited: list[PlayedRun] = []
    while len(job.seats) > 1:
        results = _attempt(worker, job)
        if not (failed := [each for each in results if each.run.forfeited_by]):
            return forfeited + results
        forfeited += [replace(each, run=_without_trials(each.run)) for each in failed]
        job = job.without([each.name for each in failed])
    alone = replace(job.empty_run(), status="stalled", detail="No other bot was left to play.")
    return forfeited + [PlayedRun(name, alone) for name in job.names]


def _attempt(worker: Worker, job: Job) -> list[PlayedRun]:
    """Play a job once. The run gets a process of its own if any of its code is a user's."""
    if unloadable := _unloadable_runs(job):
        return unloadable
    isolation = None
    if job.has_user_code:
        isolation = Isolation(job.libraries, None if job.server else partial(_warm_up, job.map, job.plan.seed))
    with _scratch_folder() as scratch:
        reported = job.empty_run()
        try:
            data, touched = worker.call(
                _play_watched, job, scratch, on_report=partial(_note_progress, reported), isolation=isolation
            )
            runs, footprint = [Run(**run) for run in data], msgspec.convert(touched, Footprint)
        except WorkerLostError as lost:
            runs, footprint = _runs_after_loss(reported, lost, job, scratch), Footprint()
        return [_with_files(worker, job, run, scratch, seat, footprint) for seat, run in enumerate(runs)]


def _unloadable_runs(job: Job) -> list[PlayedRun]:
    """Return the runs that cannot start because a bot's file does not load. If neither side loads, neither forfeits."""
    causes = {seat: bot.cause for seat, bot in enumerate(job.seats) if isinstance(bot, Unloadable)}

    def crashed(name: str, detail: str, role: Role | None) -> PlayedRun:
        return PlayedRun(name, replace(job.empty_run(), status="crashed", detail=detail, forfeited_by=role))

    if job.free_for_all or not causes:
        return [crashed(job.names[seat], cause, "bot") for seat, cause in causes.items()]
    return [crashed(job.names[0], "\n".join(causes.values()), role_of(*causes) if len(causes) == 1 else None)]


def _without_trials(run: Run) -> Run:
    """Return a free-for-all's run with its trials taken out, and their number noted."""
    played = run.trials_before_failure or len(run.outcomes)
    return replace(run, outcomes=[], trial_ends=[], trial_details=[], trials_before_failure=played)


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="membot-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _scratch_file(scratch: Path, kind: FileKind, seat: int) -> Path:
    return scratch / f"{seat}-{_SCRATCH_FILES[kind]}"


def _snapshot_folder(scratch: Path, seat: int) -> Path:
    return scratch / f"{seat}-snapshots"


def _with_files(worker: Worker, job: Job, run: Run, scratch: Path, seat: int, footprint: Footprint) -> PlayedRun:
    """Return the run of the bot in `seat`, with the files that were written for it."""
    seats: dict[FileKind, int] = {kind: 1 if kind == "opponent memory" else seat for kind in job.files}
    paths = {kind: _scratch_file(scratch, kind, seats[kind]) for kind in seats}
    if "viewer" in paths and paths["recording"].exists():
        with suppress(WorkerLostError):
            worker.call(_make_viewer, job, scratch, seat, run.status == "finished")
    views = {other: _scratch_file(scratch, "recording", other) for other in job.recorded_seats[len(job.names) :]}
    return PlayedRun(
        job.names[seat],
        run,
        files={kind: path.read_bytes() for kind, path in paths.items() if path.exists()},
        views={other: path.read_bytes() for other, path in views.items() if path.exists()},
        inputs=Inputs.of(footprint),
        libraries=tuple(footprint.libraries),
        snapshots={
            (kind, file.name): file.read_bytes()
            for kind in job.files & {"bot memory", "opponent memory"}
            for file in _snapshot_folder(scratch, seats[kind]).glob("*.memory")
        },
    )


def _note_progress(run: Run, report: dict[str, Any]) -> None:
    """Add to the parent's copy of a run what the worker has reported since the last time."""
    for name in _BY_TRIAL:
        getattr(run, name).extend(report[name])
    run.map, run.game_seconds, run.last_opponent = report["map"], report["game_seconds"], report["last_opponent"]


def _runs_after_loss(run: Run, lost: WorkerLostError, job: Job, scratch: Path) -> list[Run]:
    """Return the runs of a job whose process hung or died, given the `run` that it had reported so far.

    The bot whose code was running forfeits. Of a trial that had only just ended, nothing but the outcome is known.
    """
    if lost.hung:
        run.status, run.detail = (
            "hung",
            f"The run made no progress for {job.hang_seconds:g} s by the clock.{lost.place}",
        )
    else:
        run.status = "crashed"
        run.detail = f"The process that played the run ended with status {lost.status}.{lost.place}"
    for outcome in outcomes_noted(scratch / _BLAME_FILE)[len(run.outcomes) : job.plan.trials]:
        run.outcomes.append(outcome)
        run.trial_ends.append(run.game_seconds)
        run.trial_details.append(TrialDetail(dealt=0, taken=0, weapon="", memory_sizes={}, opponent_memory_sizes={}))
    culprit = who_was_running(scratch / _BLAME_FILE)
    if job.free_for_all:  # the outcomes that were reported are only those of seat 0
        seats = range(len(job.seats))
        return [replace(_without_trials(run), forfeited_by="bot" if seat == culprit else None) for seat in seats]
    return [replace(run, forfeited_by=None if culprit is None else role_of(culprit))]


class _Reporter:
    """This tells the parent process of each trial as it ends, and shows it regularly that the run has not hung."""

    def __init__(self, parent: Parent, hang_seconds: float) -> None:
        self._parent = parent
        self._hang_seconds = hang_seconds
        self._interval = min(1.0, hang_seconds / 10)
        self._reported_trials = 0
        self._due = 0.0
        self._opponent = ""

    def progress(self, run: Run) -> None:
        known = self._reported_trials
        if len(run.outcomes) == known and run.last_opponent == self._opponent and time.monotonic() < self._due:
            return
        self._opponent = run.last_opponent
        self._reported_trials, self._due = len(run.outcomes), time.monotonic() + self._interval
        report = {name: getattr(run, name)[known:] for name in _BY_TRIAL}
        report |= {"map": run.map, "last_opponent": self._opponent, "game_seconds": round(run.game_seconds, 2)}
        self._parent.expect_within(self._hang_seconds + self._interval, **report)


def _warm_up(source: MapSource, seed: int) -> None:
    """Play briefly on a map that is new to this worker, so that its forks find the map's caches filled."""
    from membot.matches.duel import play_duel

    if source not in _warm_maps:
        _warm_maps.add(source)
        with _scratch_folder() as scratch:
            plan = RunPlan(source.name, seed, trials=1, stall_seconds=_WARM_UP_SECONDS)
            play_duel("advancebot", plan=plan, level=source.load(seed, scratch))
        code_state()


def _play_watched(parent: Parent, job: Job, scratch: Path) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Play a job in the worker, and return its runs and the footprint of users' code as JSON data."""
    if not job.has_user_code:
        return [_for_parent(run, job) for run in _play(parent, job, scratch)], {}
    before, watcher = code_state(), Watcher(scratch)
    runs = _play(parent, job, scratch)
    if changed := before.first_change():
        for run in runs:
            run.unfair = run.unfair or f"A bot changed {changed}, which the other side and the arena use too."
    return [_for_parent(run, job) for run in runs], vars(watcher.footprint())


def _play(parent: Parent, job: Job, scratch: Path) -> list[Run]:
    from membot.matches.contest import Pace
    from membot.matches.run import play_run

    def save_memory(seat: int, content: bytes) -> None:
        with writing(file := _scratch_file(scratch, "bot memory", seat)):
            file.write_bytes(content)

    def save_snapshot(seat: int, trial: int, content: bytes) -> None:
        with writing(file := _snapshot_folder(scratch, seat) / SNAPSHOT_FILE.format(trial)):
            file.parent.mkdir(exist_ok=True)
            write_atomically(file, content)  # the run may be ended at any moment

    where = job.server or job.levels(scratch)
    seed_global_generators(job.plan.bot_seed)  # so that a bot that draws on them plays the same in any worker
    reporter = _Reporter(parent, job.hang_seconds + _ENDING_A_PROGRAM_SECONDS * job.guests)
    reporter.progress(job.empty_run())
    return play_run(
        [bot for bot in job.seats if isinstance(bot, BotSpec)],
        job.plan,
        where,
        Pace(job.speed, job.hang_seconds),
        free_for_all=job.free_for_all,
        later_opponents=job.later_opponents,
        records={seat: _scratch_file(scratch, "recording", seat) for seat in job.recorded_seats},
        progress=reporter.progress,
        learned=save_memory if job.memory_seats else None,
        blame_file=scratch / _BLAME_FILE,
        snapshots=Snapshots(job.snapshots_every, job.memory_seats, save_snapshot) if job.snapshots_every else None,
    )


def _for_parent(run: Run, job: Job) -> dict[str, Any]:
    run.server = job.server_kind
    for stage in run.stages:
        stage["learned"] = {role: _as_data(learned) for role, learned in stage["learned"].items()}
    run.knowledge, run.opponent_knowledge = _as_data(run.knowledge), _as_data(run.opponent_knowledge)
    return vars(run)


def _as_data(knowledge: dict[str, Any]) -> Any:
    """Return a bot's knowledge as JSON data. A user's `knowledge()` may hold objects of any type."""

    def plain(value: object) -> object:
        return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)

    try:
        return json.loads(json.dumps(knowledge, default=plain, skipkeys=True), parse_constant=lambda _: None)
    except (ValueError, RecursionError):  # it contains itself
        return {}


def _make_viewer(parent: Parent, job: Job, scratch: Path, seat: int, finished: bool) -> None:
    from membot.viewer.page import write_viewer

    try:
        own = [source for source in (job.map, *job.later_maps) if source.filename]
        level = own[0].load(job.plan.seed, scratch) if own else None
        write_viewer(_scratch_file(scratch, "recording", seat), _scratch_file(scratch, "viewer", seat), level=level)
    except Exception:  # the run is kept without its page; one that failed at once may have nothing to show
        if finished:
            structlog.get_logger().exception("could not make a page from the recording")

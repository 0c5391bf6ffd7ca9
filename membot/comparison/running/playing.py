"""Plays one job in a worker process, and makes a run of whatever becomes of that process."""

import json
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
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
from membot.comparison.running.jobs import MEMORY_FILES, FileKind, Job, JobResult, MapSource, Unloadable, is_program
from membot.comparison.running.process import Worker, WorkerLostError
from membot.comparison.running.tampering import snapshot
from membot.comparison.running.worker import Isolation, Parent
from membot.matches.blame import outcomes_noted, who_was_running
from membot.matches.plan import Progress, Role, Run, RunPlan, TrialDetail, role_of
from membot.matches.snapshots import SNAPSHOT_FILE, Snapshots
from membot.replay.generators import seed_global_generators
from memory.files import write_atomically, writing

_BLAME_FILE = "blame"
_SCRATCH_FILES: dict[FileKind, str] = {
    "recording": "run.rec.gz",
    "viewer": "run.html",
    "bot memory": "bot.memory",
    "opponent memory": "opponent.memory",
}
_ENDING_A_PROGRAM_SECONDS = 10  # in which a run reports no progress
_BY_TRIAL = ("outcomes", "trial_ends", "trial_details")
_WARM_UP_SECONDS = 30
_warm_maps: set[MapSource] = set()

Play = Callable[[Parent, list[Job], Path], list[Run]]


def play_job(worker: Worker, job: Job) -> JobResult:
    if job.rivals:
        first, *rivals = _play_free_for_all(worker, [job, *job.rivals])
        return replace(first, rivals=tuple(rivals))
    if run := _unloadable(job):
        return JobResult(job.name, run)
    with _scratch_folder() as scratch:
        run, footprint = job.empty_run(), Footprint()
        try:
            (run,), footprint = _call(worker, _play, [job], scratch, partial(_note_progress, run))
        except WorkerLostError as lost:  # the run keeps the trials reported so far, and whoever was running forfeits
            culprit = _note_loss(run, lost, job, scratch)
            run.forfeited_by = None if culprit is None else role_of(culprit)
            _add_unreported(run, outcomes_noted(scratch / _BLAME_FILE)[: job.plan.trials])
        views = {seat: _scratch_file(scratch, "recording", seat) for seat in job.recorded_seats[1:]}
        result = _with_files(worker, job, run, scratch, 0, footprint)
        return replace(result, views={seat: path.read_bytes() for seat, path in views.items() if path.exists()})


def _play_free_for_all(worker: Worker, jobs: list[Job]) -> list[JobResult]:
    """A bot that fails forfeits the whole run, which starts over without it, so that it costs the others nothing."""
    results = [JobResult(job.name, run) for job in jobs if (run := _unloadable(job))]
    playing = [job for job in jobs if not _unloadable(job)]
    while len(playing) > 1:
        with _scratch_folder() as scratch:
            try:
                runs, footprint = _call(worker, _play_all, playing, scratch, lambda _: None)
            except WorkerLostError as lost:
                runs, footprint = [job.empty_run() for job in playing], Footprint()
                for seat, run in enumerate(runs):
                    run.forfeited_by = "bot" if _note_loss(run, lost, playing[0], scratch) == seat else None
            culprit = next((seat for seat, run in enumerate(runs) if run.forfeited_by), None)
            if culprit is None:
                return results + [
                    _with_files(worker, playing[n], run, scratch, n, footprint) for n, run in enumerate(runs)
                ]
            lost_run = replace(runs[culprit], outcomes=[], trial_ends=[], trial_details=[])
            lost_run.trials_before_failure = len(runs[culprit].outcomes or outcomes_noted(scratch / _BLAME_FILE))
            results.append(_with_files(worker, playing.pop(culprit), lost_run, scratch, culprit, footprint))
    alone = "No other bot was left to play."
    return results + [JobResult(job.name, replace(job.empty_run(), status="stalled", detail=alone)) for job in playing]


def _call(
    worker: Worker, play: Play, jobs: list[Job], scratch: Path, heard: Callable[[Any], None]
) -> tuple[list[Run], Footprint]:
    """Plays in the worker, and in a process of the run's own if any of the code is a user's."""
    isolation = None
    if any(job.has_user_code for job in jobs):
        libraries = tuple(dict.fromkeys(name for job in jobs for name in job.libraries))
        isolation = Isolation(libraries, None if jobs[0].server else partial(_warm_up, jobs[0].map, jobs[0].plan.seed))
    runs, footprint = worker.call(_watched, play, jobs, scratch, heard=heard, isolation=isolation)
    return [Run(**run) for run in runs], msgspec.convert(footprint, Footprint)


def _unloadable(job: Job) -> Run | None:
    """The run of a job that cannot start."""
    if not (unloadable := {role: side for role, side in job.sides.items() if isinstance(side, Unloadable)}):
        return None
    run = job.empty_run()
    run.status, run.detail = "crashed", "\n".join(side.cause for side in unloadable.values())
    run.forfeited_by = next(iter(unloadable)) if len(unloadable) == 1 else None
    return run


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="membot-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _scratch_file(scratch: Path, kind: FileKind, seat: int = 0) -> Path:
    return scratch / f"{seat}-{_SCRATCH_FILES[kind]}"


def _with_files(worker: Worker, job: Job, run: Run, scratch: Path, seat: int, footprint: Footprint) -> JobResult:
    paths = {kind: _scratch_file(scratch, kind, seat) for kind in job.files}
    if "viewer" in paths and paths["recording"].exists():
        with suppress(WorkerLostError):
            worker.call(_make_viewer, job, scratch, seat, run.status == "finished")
    files = {kind: path.read_bytes() for kind, path in paths.items() if path.exists()}
    snapshots = {
        (kind, file.name): file.read_bytes()
        for kind in job.files
        for file in _snapshot_folder(scratch, kind, seat).glob("*.memory")
    }
    inputs, libraries = Inputs.of(footprint), tuple(footprint.libraries)
    return JobResult(job.name, run, files, inputs=inputs, libraries=libraries, snapshots=snapshots)


def _snapshot_folder(scratch: Path, kind: FileKind, seat: int = 0) -> Path:
    return scratch / f"{seat}-{kind} snapshots"


def _snapshots(job: Job, folders: Mapping[int, Path]) -> Snapshots | None:
    """Asks for the memories of each of these seats, which go to its folder."""

    def save(seat: int, trial: int, content: bytes) -> None:
        with writing(file := folders[seat] / SNAPSHOT_FILE.format(trial)):
            file.parent.mkdir(exist_ok=True)
            write_atomically(file, content)  # the run may be ended at any moment

    return Snapshots(job.snapshots_every, list(folders), save) if job.snapshots_every else None


def _note_progress(run: Run, news: dict[str, Any]) -> None:
    for name in _BY_TRIAL:
        getattr(run, name).extend(news[name])
    run.map, run.game_seconds, run.last_opponent = news["map"], news["game_seconds"], news["last_opponent"]


def _add_unreported(run: Run, outcomes: list[int]) -> None:
    """Adds the trials that had ended just as a process was lost, of which nothing but the outcomes is known."""
    for outcome in outcomes[len(run.outcomes) :]:
        run.outcomes.append(outcome)
        run.trial_ends.append(run.game_seconds)
        run.trial_details.append(TrialDetail(dealt=0, taken=0, weapon="", memory_sizes={}, opponent_memory_sizes={}))


def _note_loss(run: Run, lost: WorkerLostError, job: Job, scratch: Path) -> int | None:
    """Returns the seat whose code was running."""
    if lost.hung:
        run.status, run.detail = "hung", f"No progress for {job.hang_seconds:g} s of wall time.{lost.place}"
    else:
        run.status = "crashed"
        run.detail = f"The process that played the run ended with status {lost.status}.{lost.place}"
    return who_was_running(scratch / _BLAME_FILE)


class _Reporter:
    """Tells the parent of each trial as it ends, and feeds the watchdog."""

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
        news = {name: getattr(run, name)[known:] for name in _BY_TRIAL}
        news |= {"map": run.map, "last_opponent": self._opponent, "game_seconds": round(run.game_seconds, 2)}
        self._parent.expect_within(self._hang_seconds + self._interval, **news)


def _warm_up(source: MapSource, seed: int) -> None:
    """Plays a few seconds on a map that is new to this worker, so that its forks find the map's caches filled."""
    from membot.matches.duel import play_duel

    if source not in _warm_maps:
        _warm_maps.add(source)
        with _scratch_folder() as scratch:
            plan = RunPlan(source.name, seed, trials=1, stall_seconds=_WARM_UP_SECONDS)
            play_duel("advancebot", plan=plan, level=source.load(seed, scratch))
        snapshot()


def _watched(parent: Parent, play: Play, jobs: list[Job], scratch: Path) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Returns the runs and the footprint of users' code, as JSON data."""
    if not any(job.has_user_code for job in jobs):
        return [_for_parent(run, jobs[0]) for run in play(parent, jobs, scratch)], {}
    before, watcher = snapshot(), Watcher(scratch)
    runs = play(parent, jobs, scratch)
    if changed := before.first_change():
        for run in runs:
            run.unfair = run.unfair or f"A bot changed {changed}, which the other side and the arena use too."
    return [_for_parent(run, jobs[0]) for run in runs], vars(watcher.footprint())


def _play(parent: Parent, jobs: list[Job], scratch: Path) -> list[Run]:
    from membot.matches.duel import play_duel

    def save_memory(role: Role, content: bytes) -> None:
        _save_scratch(_scratch_file(scratch, MEMORY_FILES[role]), content)

    (job,) = jobs
    bot, opponent = job.sides["bot"], job.sides["opponent"]
    assert isinstance(bot, BotSpec) and isinstance(opponent, BotSpec)
    folders = {n: _snapshot_folder(scratch, kind) for n, kind in enumerate(MEMORY_FILES.values()) if kind in job.files}
    run = play_duel(
        bot,
        opponent,
        job.plan,
        record={seat: _scratch_file(scratch, "recording", seat) for seat in job.recorded_seats},
        levels=job.levels(scratch),
        opponents=job.later_opponents,
        server=job.server,
        progress=_begin(parent, [job]),
        learned=save_memory if "bot memory" in job.files else None,
        speed=job.speed,
        hang_seconds=job.hang_seconds,
        blame_file=scratch / _BLAME_FILE,
        snapshots=_snapshots(job, folders),
    )
    return [run]


def _play_all(parent: Parent, jobs: list[Job], scratch: Path) -> list[Run]:
    from membot.matches.contest import Pace
    from membot.matches.free_for_all import play_free_for_all

    def save_memory(seat: int, content: bytes) -> None:
        _save_scratch(_scratch_file(scratch, "bot memory", seat), content)

    job, specs = jobs[0], [spec for each in jobs if isinstance(spec := each.sides["bot"], BotSpec)]
    return play_free_for_all(
        specs,
        job.plan,
        job.server or job.levels(scratch),
        Pace(job.speed, job.hang_seconds),
        records={n: _scratch_file(scratch, "recording", n) for n in range(len(jobs)) if "recording" in job.files},
        progress=_begin(parent, jobs),
        learned=save_memory if "bot memory" in job.files else None,
        blame_file=scratch / _BLAME_FILE,
        snapshots=_snapshots(job, {n: _snapshot_folder(scratch, "bot memory", n) for n in range(len(jobs))}),
    )


def _save_scratch(path: Path, content: bytes) -> None:
    with writing(path):
        path.write_bytes(content)


def _begin(parent: Parent, jobs: list[Job]) -> Progress:
    """Seeds the global generators, so that a bot that draws on them plays the same in any worker."""
    job = jobs[0]
    seed_global_generators(job.plan.bot_seed)
    programs = job.plan.team_size * sum(is_program(side) for each in jobs for side in each.players)
    reporter = _Reporter(parent, job.hang_seconds + _ENDING_A_PROGRAM_SECONDS * programs)
    reporter.progress(job.empty_run())
    return reporter.progress


def _for_parent(run: Run, job: Job) -> dict[str, Any]:
    run.server = job.server_kind
    for stage in run.stages:
        stage["learned"] = {role: _as_data(learned) for role, learned in stage["learned"].items()}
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


def _make_viewer(parent: Parent, job: Job, scratch: Path, seat: int, finished: bool) -> None:
    from membot.viewer.page import write_viewer

    try:
        own = [source for source in (job.map, *job.later_maps) if source.filename]
        level = own[0].load(job.plan.seed, scratch) if own else None
        write_viewer(_scratch_file(scratch, "recording", seat), _scratch_file(scratch, "viewer", seat), level=level)
    except Exception:  # the run must not be lost for this, and one that failed at once has nothing to show
        if finished:
            structlog.get_logger().exception("could not make a page from the recording")

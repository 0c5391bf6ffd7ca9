"""This module has `compare`, which plays the runs that are not saved yet and writes the results."""

import re
import signal
import sys
import threading
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import structlog

from bot import MatchSettings
from membot.bots.sources import refuse_on_import
from membot.bots.spec import SettingsLike
from membot.comparison import outputs
from membot.comparison.analysis.pairing import Pairing
from membot.comparison.analysis.results import Comparison
from membot.comparison.running.cluster import play_on_cluster, require_dask
from membot.comparison.running.experiment import Experiment, prepare
from membot.comparison.running.folder import Folder, fresh_folder
from membot.comparison.running.jobs import Job, PlayedRun, run_name
from membot.comparison.running.lineup import Bots, Given
from membot.comparison.running.pool import play_locally
from membot.comparison.running.process import Worker
from membot.comparison.running.progress import show_progress
from membot.comparison.running.schedule import Schedule
from membot.config.compare import CompareConfig
from membot.config.schema import Config, load_config
from membot.errors import UsageError
from membot.logs import ensure_logging

log = structlog.get_logger()


def compare(
    *bots: Given | Bots,
    against: Given | Bots | None = None,
    config: str | Path | None = None,
    settings: SettingsLike = None,
    preset: str | None = None,
    overwrite: bool | None = None,
    save: bool = True,
    **options: Any,
) -> Comparison:
    """Play many runs of each bot and say which is better, as `membot compare` does.

    For example: `compare("rlbot", MyBot, runs=8, map="DM-Foundry", out="results")`. The runs are played in worker
    processes, and each is saved as it ends. A second call with the same `out` plays only those that are missing.

    Args:
        *bots: The bots to compare. Each is a text as on the command line, a folder of bots, a `Bot` class, or a
            function of `seed` and `settings` that makes a bot. One list may stand for them all, or one dictionary whose
            keys are their labels.
        against: The opponent or the opponents, given in the same ways. By default it is `advancebot`, or in capture the
            flag `veteran`.
        config: A configuration file. The other arguments override it.
        settings: The keys of the configuration's `settings` section, such as `{"skill": 3}`, or a `Settings`.
        preset: The built-in bots' preset, such as "paper". This is short for `settings={"preset": ...}`.
        overwrite: Whether to discard the results that are in the folder `out`, and start again.
        save: Whether to write a results folder. If this is false, no file is written.
        **options: The keys of the configuration's `compare` section, such as `runs`, `trials`, `map` and `out`.

    Returns:
        The results, which print as a table. A bot that crashes or hangs forfeits its run, and raises nothing here.

    Raises:
        UsageError: If a bot or an option is wrong, or the folder holds results from other settings.
        FailureError: If a file cannot be written, or a live server or a cluster is lost.
    """
    refuse_on_import("compare")
    chosen = asdict(settings) if isinstance(settings, MatchSettings) else dict(settings or {})
    chosen |= {"preset": preset} if preset else {}
    loaded = load_config(config, overwrite=overwrite, settings=chosen, compare=options)
    ensure_logging(loaded.log_format, loaded.log_level)
    return run_comparison(loaded, _listed(bots), _listed(() if against is None else (against,)), save=save)


def _listed(given: tuple[Any, ...]) -> Bots | None:
    return given[0] if len(given) == 1 and isinstance(given[0], Mapping | list | tuple) else given or None


def run_comparison(
    config: Config, bots: Bots | None = None, against: Bots | None = None, *, save: bool = True
) -> Comparison:
    """Do what `compare` does, with a configuration that is loaded already."""
    if config.compare.scheduler:
        require_dask()
    if config.compare.keeps_memories and not save:
        raise UsageError("save_memories needs a folder to write to. Leave out save=False.")
    with ExitStack() as stack:
        stack.enter_context(_termination_as_exit())
        worker = stack.enter_context(closing(Worker()))
        experiment, folder = prepare(config, bots, against, worker), None
        for note in experiment.notes:
            log.warning(note)
        if save:
            path = config.compare.out or fresh_folder()
            names = [match for fixture in experiment.fixtures for match in fixture.matches]
            folder = Folder(path, experiment.setup, names, experiment.inputs, config.compare.until_decided)
            stack.enter_context(folder.opened(config.overwrite, experiment.input_files))
        comparison = Comparison(
            _collect(experiment, config, folder, worker),
            experiment.server_kind,
            experiment.settings,
            experiment.versions,
            folder.path if folder else None,
            experiment.sweep,
            experiment.lineup.from_python,
            experiment.notes,
            experiment.changes.schedule,
        )
        if comparison.metric:
            _require_metric(comparison, comparison.metric)
        if folder:
            outputs.write_outputs(comparison, folder)
            if config.compare.keeps_memories and not any(folder.path.glob("memories/*.memory")):
                log.warning("no memories were saved, since no bot that has any finished a run")
    return comparison


def _require_metric(comparison: Comparison, metric: str) -> None:
    try:
        comparison.by(metric)
    except UsageError as error:
        folder = comparison.folder
        kept = f" The runs are saved: give another --metric with --out {folder}." if folder else ""
        failed = [f"\nA run {run.status}: {run.detail}" for _, _, run in comparison.unfinished[:1]]
        raise UsageError("".join([str(error), kept, *failed])) from None


@contextmanager
def _termination_as_exit() -> Iterator[None]:
    """Make SIGTERM and SIGHUP unwind the stack as Ctrl-C does, so that no process or temporary folder is left."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [number for number in numbers if in_main_thread and signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _collect(experiment: Experiment, config: Config, folder: Folder | None, worker: Worker) -> list[Pairing]:
    """Return each match with its runs. Those that the folder lacks are played and saved first."""
    planned = {
        run_name(match, index): (fixture, match)
        for fixture in experiment.fixtures
        for match in fixture.matches
        for index in range(len(experiment.plans))
    }
    saved = folder.saved_runs(planned, experiment.options.trials) if folder else {}
    if saved and experiment.programs and not config.compare.same_programs:
        raise UsageError(
            f"{folder and folder.path} holds runs of {experiment.programs[0]}, and MemBot cannot tell whether a "
            "program has changed since. If it has not, give --same-programs to keep them. "
            "Otherwise give another --out, or --overwrite to discard them."
        )
    schedule = Schedule(experiment, saved, folder.until_decided if folder else experiment.options.until_decided)
    inputs, new = folder.inputs if folder else experiment.inputs, set()
    if folder:
        size = {"most_runs" if experiment.options.until_decided else "runs": len(planned)}
        log.info("resuming" if saved else "comparing", out=str(folder.path), **size, saved=len(saved))
    if schedule.done:
        return schedule.matches()
    results = _play(schedule.jobs(), experiment.options, worker)
    try:
        with closing(results), show_progress(len(saved), len(planned), config) as advance:
            while not schedule.done:
                played = next(results)
                (fixture, match), carried = planned[played.name], inputs.add_run(played.inputs)
                played.run.unfair = played.run.unfair or carried
                known = experiment.libraries.get(fixture, ())
                experiment.libraries[fixture] = tuple(dict.fromkeys(known + played.libraries))
                if folder:
                    folder.save(played)
                new.add(played.name)
                schedule.add(played.name, played.run)
                _log_trouble(played, *fixture.matches[match])
                advance()
    except BaseException:
        if folder:
            way_on = f"the comparison has stopped; to go on, give the same command with --out {folder.path}"
            log.warning(way_on, saved=len(saved) + len(new), of=len(planned))
        raise
    if folder:
        for name in new - schedule.counted_names():  # these were started before their match was decided
            folder.forget(name)
    return schedule.matches()


def _play(jobs: Iterator[Job], options: CompareConfig, worker: Worker) -> Generator[PlayedRun]:
    if options.scheduler:
        return play_on_cluster(jobs, options.scheduler)
    return play_locally(jobs, 1 if options.server else options.jobs, worker)


def _log_trouble(played: PlayedRun, bot: str, opponent: str) -> None:
    run = played.run
    if run.unfair:
        log.warning("run unfair", run=played.name, cause=run.unfair)
    if run.status != "finished":
        whose = {"forfeited_by": run.culprit(bot, opponent)} if run.forfeited_by else {}
        lines = run.detail.strip().split("\n")
        cause = lines[-1] if lines[0].startswith("Traceback") else re.sub(r" It [\w ]+:$", "", lines[0])
        log.warning(
            f"run {run.status}",
            run=played.name,
            **whose,
            trials=run.trials_before_failure or len(run.outcomes),
            cause=cause,
        )

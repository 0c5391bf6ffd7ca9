"""`compare`: plays what is not saved yet, and writes the results."""

import re
import sys
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, nullcontext, redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Any

import structlog

from bot import MatchSettings
from membot.bots.sources import refuse_on_import
from membot.bots.spec import SettingsLike
from membot.comparison.analysis.pairing import Pairing
from membot.comparison.analysis.results import Comparison
from membot.comparison.running.cluster import play_on_cluster, require_dask
from membot.comparison.running.experiment import Experiment, prepare
from membot.comparison.running.folder import Folder, fresh_folder
from membot.comparison.running.jobs import Job, JobResult, run_name
from membot.comparison.running.lineup import Bots, Fixture, Given
from membot.comparison.running.pool import play_locally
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
    """Compare bots, as `membot compare` does: `compare("rlbot", MyBot, runs=8, map="DM-Foundry", out="results")`.

    A bot is its text, a folder of bots, a Bot class, or a function of `seed` and `settings` that makes one. One list
    may stand for several, and a dictionary gives them labels; so too for `against`. `options` are the keys of the
    configuration's `compare` section and `settings` those of its `settings` section; both win over the file `config`.
    `save=False` writes no file.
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
    """`compare`, from a configuration that is loaded already."""
    if config.compare.scheduler:
        require_dask()
    if config.compare.save_memories and not save:
        raise UsageError("save_memories needs a folder to write to. Leave out save=False.")
    with redirect_stdout(sys.stderr):  # a bot's file may print as it is loaded
        experiment = prepare(config, bots, against)
    for note in experiment.notes:
        log.warning(note)
    folder = None
    if save:
        names = [fixture.name for fixture in experiment.fixtures]
        folder = Folder(config.compare.out or fresh_folder(), experiment.setup, names)
    with folder.opened(config.overwrite) if folder else nullcontext():
        comparison = Comparison(
            _collect(experiment, config, folder),
            experiment.server_kind,
            experiment.settings,
            experiment.versions,
            folder.path if folder else None,
            experiment.sweep,
            experiment.lineup.from_python,
            experiment.notes,
        )
        if folder:
            from membot.comparison.outputs import write_outputs

            write_outputs(comparison, folder)
            if config.compare.save_memories and not any(folder.path.glob("memories/*.memory")):
                log.warning("no memories were saved, since no bot that has any finished a run")
    return comparison


def _collect(experiment: Experiment, config: Config, folder: Folder | None) -> list[Pairing]:
    indices = range(len(experiment.plans))
    fixtures = {run_name(fixture.name, index): fixture for fixture in experiment.fixtures for index in indices}
    saved = folder.saved_runs(fixtures, experiment.options.trials) if folder else {}
    schedule, new = Schedule(experiment, saved), set()
    if folder:
        size = {"most_runs" if experiment.options.until_decided else "runs": len(fixtures)}
        log.info("resuming" if saved else "comparing", out=str(folder.path), **size, saved=len(saved))
    if schedule.done:
        return schedule.matches()
    results = _play(schedule.jobs(), experiment.options)
    try:
        with closing(results), show_progress(len(saved), len(fixtures), config) as advance:
            while not schedule.done:
                result = next(results)
                for played in (result, *result.rivals):
                    if folder:
                        folder.save(played)
                    new.add(played.name)
                    schedule.add(played.name, played.run)
                    _log_if_unfinished(played, fixtures[played.name])
                    advance()
    except BaseException:
        if folder:
            way_on = f"stopped; to go on, give the same command with --out {folder.path}"
            log.warning(way_on, saved=len(saved) + len(new), of=len(fixtures))
        raise
    if folder:
        for name in new - schedule.counted_names():  # started before the verdict was in
            folder.forget(name)
    return schedule.matches()


def _play(jobs: Iterator[Job], options: CompareConfig) -> Generator[JobResult]:
    if options.scheduler:
        return play_on_cluster(jobs, options.scheduler)
    return play_locally(jobs, 1 if options.server else options.jobs)


def _log_if_unfinished(played: JobResult, fixture: Fixture) -> None:
    run = played.run
    if run.status != "finished":
        whose = {"forfeited_by": getattr(fixture, run.forfeited_by).label} if run.forfeited_by else {}
        lines = run.detail.strip().split("\n")
        cause = lines[-1] if lines[0].startswith("Traceback") else re.sub(r" It [\w ]+:$", "", lines[0])
        log.warning(f"run {run.status}", run=played.name, **whose, trials=len(run.outcomes), cause=cause)

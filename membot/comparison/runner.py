"""`compare`: plays what is not saved yet, and writes the results."""

import json
from collections.abc import Generator, Mapping
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

import structlog

from membot.bots.naming import BotFactory
from membot.comparison.analysis.results import Comparison, Pairing
from membot.comparison.report.summary import trials_csv
from membot.comparison.running.cluster import play_on_cluster, require_dask
from membot.comparison.running.experiment import Bots, Experiment, prepare
from membot.comparison.running.folder import OUTPUTS, REPORT, RESULTS, TRIALS, Folder, fresh_folder
from membot.comparison.running.jobs import Job
from membot.comparison.running.pool import JobResult, play_locally, usable_cores
from membot.comparison.running.progress import show_progress
from membot.config.schema import CompareConfig, Config, load_config
from membot.logs import ensure_logging
from membot.matches.plan import Run

log = structlog.get_logger()


def compare(
    *bots: str | BotFactory | Bots,
    against: str | BotFactory | None = None,
    config: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    preset: str | None = None,
    overwrite: bool | None = None,
    save: bool = True,
    **options: Any,
) -> Comparison:
    """Compare bots, as `membot compare` does: `compare("rlbot", MyBot, runs=8, map="DM-Foundry", out="results")`.

    A bot is a name, a Bot class, or a function of `seed` and `settings` that makes one. One list may stand for
    several, and a dictionary gives them labels. `options` are the keys of the configuration's `compare` section and
    `settings` those of its `settings` section; both win over the file `config`. `save=False` writes no file.
    """
    chosen = {"preset": preset} | dict(settings or {})
    loaded = load_config(config, overwrite=overwrite, settings=chosen, compare=options)
    ensure_logging(loaded.log_format, loaded.log_level)
    entrants: Any = bots[0] if len(bots) == 1 and isinstance(bots[0], Mapping | list | tuple) else bots or None
    return run_comparison(loaded, entrants, against, save=save)


def run_comparison(
    config: Config, bots: Bots | None = None, against: str | BotFactory | None = None, *, save: bool = True
) -> Comparison:
    """`compare`, from a configuration that is loaded already."""
    options = config.compare
    if options.scheduler:
        require_dask()
    experiment = prepare(config, bots, against)
    folder = None
    if save:
        folder = Folder(options.out or fresh_folder(), experiment.setup, [job.name for job in experiment.jobs])
    with folder.opened(config.overwrite) if folder else nullcontext():
        runs = _collect(experiment, config, folder)
        matches = [
            Pairing(jobs[0].bot.label, jobs[0].opponent.label, options.trials, [runs[job.name] for job in jobs])
            for jobs in experiment.matches
        ]
        path = folder.path if folder else None
        comparison = Comparison(matches, experiment.server, experiment.settings, experiment.versions, path)
        if folder:
            _write_outputs(comparison, folder)
    return comparison


def _collect(experiment: Experiment, config: Config, folder: Folder | None) -> dict[str, Run]:
    runs = folder.saved_runs() if folder else {}
    jobs = [job for job in experiment.jobs if job.name not in runs]
    total = len(runs) + len(jobs)
    if folder:
        log.info("resuming" if runs else "comparing", out=str(folder.path), runs=total, saved=len(runs))
    if not jobs:
        return runs
    try:
        with closing(_play(jobs, config.compare)) as results, show_progress(len(runs), total, config) as advance:
            for played in results:
                if folder:
                    folder.save(played)
                run = runs[played.name] = played.run
                if run.status != "finished":
                    cause = run.detail.splitlines()[-1].strip()
                    log.warning(f"run {run.status}", run=played.name, trials=len(run.outcomes), cause=cause)
                advance()
    except BaseException:
        if folder:
            log.warning(f"stopped; to go on, give the same command with --out {folder.path}", saved=len(runs), of=total)
        raise
    return runs


def _play(jobs: list[Job], options: CompareConfig) -> Generator[JobResult]:
    if options.scheduler:
        return play_on_cluster(jobs, options.scheduler)
    return play_locally(jobs, 1 if options.server else options.jobs or usable_cores())


def _write_outputs(comparison: Comparison, folder: Folder) -> None:
    """Saving a run removes the outputs, so any that are here are current, and may hold a user's own edits."""
    from membot.comparison.report.page import render_report

    makers = {
        RESULTS: lambda: json.dumps(comparison.to_json(), indent=1).encode(),
        TRIALS: lambda: trials_csv(comparison).encode(),
        REPORT: lambda: render_report(comparison).encode(),
    }
    for name in OUTPUTS:
        if not (folder.path / name).exists():
            folder.write(name, makers[name]())

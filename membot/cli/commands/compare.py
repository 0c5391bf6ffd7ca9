from pathlib import Path
from typing import Annotated

import typer

from membot.cli import options
from membot.cli.options import option
from membot.errors import FailureError


def compare(
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="BOT", help="Built-in names, or file.py:Class.", show_default="membot"),
    ] = None,
    against: Annotated[str | None, option("BOT", "The opponent of every bot.", default="advancebot")] = None,
    round_robin: Annotated[bool | None, option(None, "Play every bot against every other.", "--round-robin")] = None,
    runs: Annotated[int | None, option("N", "Runs for each bot, in pairs with sides swapped.", default=24)] = None,
    trials: Annotated[int | None, option("N", "Deaths in each run.", default=25)] = None,
    seed: options.SeedOption = None,
    maps: Annotated[
        list[str] | None,
        option("MAP", "A bundled name, a YAML or a .navmesh file; may be repeated.", "--map", default="all bundled"),
    ] = None,
    preset: options.PresetOption = None,
    scale_damage: options.ScaleDamageOption = None,
    server: Annotated[str | None, option("HOST:PORT", "Play on this live server, not in the arena.")] = None,
    control_port: options.ControlPortOption = None,
    password: options.PasswordOption = None,
    jobs: Annotated[int | None, option("N", "Runs to play at once.", default="one for each core")] = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Play on the Dask cluster with this scheduler.")] = None,
    out: Annotated[Path | None, option("DIR", "The folder to save in or resume from.", default="a new one")] = None,
    record: Annotated[bool | None, option(None, "Keep a recording of every run.", "--record")] = None,
    overwrite: options.OverwriteOption = None,
    log_format: options.LogFormatOption = None,
    config: options.ConfigOption = None,
) -> None:
    """Play bots against an opponent and report which is better."""
    loaded = options.start(
        config,
        log_format=log_format,
        overwrite=overwrite,
        settings={"preset": preset},
        compare={
            "bots": bots or None,
            "against": against,
            "round_robin": round_robin,
            "runs": runs,
            "trials": trials,
            "seed": seed,
            "map": maps or None,
            "scale_damage": scale_damage or None,
            "server": server,
            "control_port": control_port,
            "password": password,
            "jobs": jobs,
            "scheduler": scheduler,
            "out": out,
            "record": record,
        },
    )
    from membot.comparison.runner import run_comparison
    from membot.comparison.running.folder import REPORT

    comparison = run_comparison(loaded)
    print(comparison)
    print(f"\nReport: {Path(comparison.folder or '', REPORT)}")
    for match, number, run in comparison.unfinished:
        if run.status != "stalled":
            raise FailureError(f"run {number} of {match.bot} against {match.opponent} {run.status}.\n{run.detail}")

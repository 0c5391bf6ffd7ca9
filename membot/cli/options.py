"""Options that several commands take. Each defaults to None, "not given", so that the configuration file can speak."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from membot.config.schema import Config


def option(metavar: str | None, text: str, *names: str, default: object = None) -> Any:
    """An option whose real default lives in the schema; `default` is only shown in the help."""
    return typer.Option(*names, metavar=metavar, help=text, show_default=False if default is None else str(default))


ConfigOption = Annotated[Path | None, option("FILE", "A YAML file of settings; flags win over it.", "--config")]
LogFormatOption = Annotated[str | None, option("console|json", "The form of the logs.", default="console")]
OverwriteOption = Annotated[bool | None, option(None, "Replace output that exists already.", "--overwrite")]
SeedOption = Annotated[int | None, option("S", "The source of all chance.", default=0)]
PresetOption = Annotated[str | None, option("default|paper", "`paper` takes the paper's equations and parameters.")]
HostOption = Annotated[str | None, option("ADDRESS", "The server's address.", default="127.0.0.1")]
PortOption = Annotated[int | None, option("N", "The server's bot port.", default=3000)]
ControlPortOption = Annotated[int | None, option("N", "The server's control port.", default="the bot port + 1")]
ScaleDamageOption = Annotated[
    list[str] | None, option("WEAPON=FACTOR", "Multiply a weapon's damage in the arena; may be repeated.")
]
PasswordOption = Annotated[
    str | None, typer.Option(metavar="P", envvar="MEMBOT_PASSWORD", help="The server's password.", show_default=False)
]


def start(path: Path | None, **flags: Any) -> "Config":
    """Begin a command: `load_config` with the same arguments, then set up the logs."""
    from membot.config.schema import load_config
    from membot.logs import configure_logging

    config = load_config(path, **flags)
    configure_logging(config.log_format, config.log_level)
    return config

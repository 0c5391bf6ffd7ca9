"""This module runs the `membot` command. Its exit status is 0 on success, 1 on failure and 2 for wrong input."""

import atexit
import gc
import io
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Annotated, NoReturn

import typer

import membot
from membot.cli import commands
from membot.cli.flags import with_flags
from membot.errors import FailureError, describe, describe_failed_write, is_from_users_bot, is_mistake


def _print_version(asked: bool) -> None:
    if asked:
        print(f"membot {membot.__version__}")
        raise typer.Exit


def _top_level(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """MemBot runs bots that play Unreal Tournament 2004 over GameBots2004, and learn as they play."""


def build_app() -> typer.Typer:
    """Return the typer application, with a command for each module in `membot.cli.commands`."""
    app = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    app.callback()(_top_level)
    for module in pkgutil.iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{module.name}")
        shared, needs_seed = getattr(command, "SHARED_FLAGS", ()), getattr(command, "needs_fixed_hash_seed", None)
        run = with_flags(getattr(command, module.name), shared, needs_seed)
        app.command(module.name, short_help=run.__doc__)(run)  # by default, the list of commands cuts it off
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and raise `SystemExit` with its status. Only a bug in MemBot shows a whole traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may lie outside the output's code page
    _collect_garbage_less()
    try:
        _run(arguments)
    except (Exception, SystemExit) as error:
        if is_from_users_bot(error):  # a bot's own exit must not pass for ours
            _fail(f"your bot raised an exception.\n{describe(error)}", 1)
        if isinstance(error, SystemExit):
            raise
        if text := describe_failed_write(error):
            _fail(text, 2 if error.__cause__ and is_mistake(error.__cause__) else 1)
        if isinstance(error, OSError) and error.filename:
            _fail(f"{error.filename}: {error.strerror}. Check the path.", 2 if is_mistake(error) else 1)
        if is_mistake(error):
            _fail(str(error), 2)
        if isinstance(error, FailureError | OSError):
            _fail(str(error), 1)
        raise


def _run(arguments: Sequence[str] | None) -> None:
    """Run the command and flush its output, because a write that failed as Python exits could not be explained."""
    try:
        build_app()(arguments, prog_name="membot")
    finally:
        try:
            print(end="", flush=True)
        except OSError as error:
            with suppress(OSError):
                sys.stdout.close()
            if not isinstance(error, BrokenPipeError):  # the reader, such as `head`, has closed the pipe
                raise


def _collect_garbage_less() -> None:
    """Run the garbage collector less often. Its passes at import and at exit take much of a short command's time."""
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)


def _fail(message: str, status: int) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    raise SystemExit(status)

"""This module sets up the log: structlog events on standard error, as readable text or as one JSON object a line."""

import contextlib
import logging
import sys
from typing import Literal

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

LogFormat = Literal["console", "json"]
LogLevel = Literal["debug", "info", "warning", "error"]


class _StandardError:
    """This logger writes to standard error, and ignores a full disk or a closed pipe, which must not end a match."""

    def msg(self, line: str) -> None:
        with contextlib.suppress(OSError, ValueError):
            sys.stderr.write(line + "\n")
            sys.stderr.flush()

    debug = info = warning = error = critical = exception = msg


def configure_logging(log_format: LogFormat = "console", level: LogLevel = "info") -> None:
    """Send every `structlog.get_logger()` event to standard error."""
    rendering: list[Processor]
    if log_format == "json":
        rendering = [
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ]
    else:
        # The plain formatter prints no local variables, among which a password could be.
        console = structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty() and sys.platform != "win32",
            sort_keys=False,
            exception_formatter=structlog.dev.plain_traceback,
        )
        rendering = [structlog.processors.TimeStamper(fmt="%H:%M:%S", utc=False), _escape_controls, console]
    structlog.configure(
        processors=[structlog.contextvars.merge_contextvars, structlog.processors.add_log_level, *rendering],
        wrapper_class=structlog.make_filtering_bound_logger(logging.getLevelNamesMapping()[level.upper()]),
        logger_factory=lambda *_: _StandardError(),
    )


def ensure_logging(log_format: LogFormat, level: LogLevel) -> None:
    """Set up the log for a call from Python, unless the caller has configured structlog already."""
    if not structlog.is_configured():
        configure_logging(log_format, level)


def _escape_controls(logger: WrappedLogger, method: str, event: EventDict) -> EventDict:
    """Escape control characters, so that a player's name or chat cannot send commands to the terminal."""
    return {
        key: repr(value) if isinstance(value, str) and not value.isprintable() else value
        for key, value in event.items()
    }

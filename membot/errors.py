"""This module defines the errors that reach a user as one message, and tells them from bugs."""

import errno
import traceback
from pathlib import Path

from membot.imports import PACKAGES, ROOT

# Each module that is loaded for a user's bot has a global of this name.
USER_CODE_MARK = "__membot_user_code__"


class UsageError(ValueError):
    """A `UsageError` reports a mistake in what the user gave, and its message names the cause and the cure.

    It is a `ValueError`. The `membot` command prints the message and exits with status 2.
    """


class FailureError(RuntimeError):
    """A `FailureError` reports that a valid request could not be carried out, and its message says why.

    It is a `RuntimeError`. The `membot` command prints the message and exits with status 1.
    """


def is_mistake(error: BaseException) -> bool:
    """Return whether an error is the user's mistake: a wrong path, or a `ValueError` of one of our own classes."""
    declared = isinstance(error, ValueError) and type(error).__module__.partition(".")[0] in PACKAGES
    wrong_path = FileNotFoundError | FileExistsError | IsADirectoryError | NotADirectoryError | PermissionError
    return declared or isinstance(error, wrong_path)


def describe_failed_write(error: BaseException) -> str | None:
    """Return a message with the file, the cause and the cure if the error is a failed write, and otherwise None."""
    from memory.files import WriteError, explain  # its package imports NumPy, which `membot --help` can do without

    if isinstance(error, WriteError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"cannot write {error.filename or 'the output'}: {explain(error)}"
    return None


def is_from_users_bot(error: BaseException) -> bool:
    """Return whether the error was raised in, or passed through, a file that was loaded as `file.py:Class`."""
    return any(USER_CODE_MARK in frame.f_globals for frame, _ in traceback.walk_tb(error.__traceback__))


def is_our_file(filename: str) -> bool:
    """Return whether a file that a traceback names belongs to one of MemBot's packages."""
    return any(Path(filename).is_relative_to(ROOT / package) for package in PACKAGES)


def describe(error: BaseException) -> str:
    """Return the error's traceback as text, starting at the user's own code if any of that was running."""
    report = traceback.TracebackException.from_exception(error)
    frames = traceback.walk_tb(error.__traceback__)
    for index, (frame, _) in enumerate(frames):
        if USER_CODE_MARK in frame.f_globals:
            del report.stack[:index]
            break
    return "".join(report.format()).rstrip()

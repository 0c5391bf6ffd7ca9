"""The errors that reach a user as one message, and the exit status of each."""

import errno
import traceback
from pathlib import Path

from membot.imports import PACKAGES, ROOT

USER_CODE_MARK = "__membot_user_code__"  # a global of each module that is loaded for a user's bot


class UsageError(ValueError):
    """A user's mistake; the text names the cause and the cure. Exit status 2."""


class FailureError(RuntimeError):
    """A job that was rightly asked for and could not be done; the text says why. Exit status 1."""


def is_mistake(error: BaseException) -> bool:
    """Whether the error is a user's mistake: one of the ValueErrors that our packages declare, or a wrong path."""
    declared = isinstance(error, ValueError) and type(error).__module__.partition(".")[0] in PACKAGES
    wrong_path = FileNotFoundError | FileExistsError | IsADirectoryError | NotADirectoryError | PermissionError
    return declared or isinstance(error, wrong_path)


def describe_failed_write(error: BaseException) -> str | None:
    """The file, the cause and the cure, if the error is that of a write which failed."""
    from memory.files import WriteError, explain  # its package imports NumPy, which `membot --help` can do without

    if isinstance(error, WriteError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"cannot write {error.filename or 'the output'}: {explain(error)}"
    return None


def is_from_users_bot(error: BaseException) -> bool:
    """Whether the error was raised in, or passed through, a file loaded as `file.py:Class`."""
    return any(USER_CODE_MARK in frame.f_globals for frame, _ in traceback.walk_tb(error.__traceback__))


def is_our_file(filename: str) -> bool:
    """Whether a file named in a traceback belongs to one of our packages."""
    return any(Path(filename).is_relative_to(ROOT / package) for package in PACKAGES)


def describe(error: BaseException) -> str:
    """The error under the lines that led to it, starting at the user's own code if it had a part."""
    report = traceback.TracebackException.from_exception(error)
    frames = traceback.walk_tb(error.__traceback__)
    for index, (frame, _) in enumerate(frames):
        if USER_CODE_MARK in frame.f_globals:
            del report.stack[:index]
            break
    return "".join(report.format()).rstrip()

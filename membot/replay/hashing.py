"""This module controls Python's hash seed, which decides the order of a set of strings, and so can affect a bot.

The seed is fixed as an interpreter starts, by the environment variable PYTHONHASHSEED or else at random.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

VARIABLE = "PYTHONHASHSEED"
Result = TypeVar("Result")


def hash_seed() -> int | None:
    """Return this process's hash seed, or None if it was drawn at random and so cannot be repeated."""
    if not sys.flags.hash_randomization:
        return 0
    given = "" if sys.flags.ignore_environment else os.environ.get(VARIABLE, "")
    return int(given) or None if given.isdecimal() else None  # a 0 was set too late to count


def restart_with_fixed_seed() -> None:
    """Replace this process with the same command under hash seed 0. If the user has set the variable, do nothing."""
    if os.environ.get(VARIABLE):
        return
    command, environment = [sys.executable, *sys.orig_argv[1:]], os.environ | {VARIABLE: "0"}
    if sys.platform != "win32":
        os.execve(sys.executable, command, environment)
    else:  # there, `execve` would give the console back to the shell
        child = subprocess.Popen(command, env=environment)
        for number in signal.SIGINT, signal.SIGBREAK:  # the child gets these too, and stops in good order
            signal.signal(number, signal.SIG_IGN)
        raise SystemExit(child.wait())


def call_with_seed(seed: int, folder: Path, function: Callable[..., Result], *arguments: object) -> Result | None:
    """Call a function in a new interpreter that has this hash seed and starts in `folder`.

    Return its result, or None if the call cannot be sent there or fails.
    """
    import cloudpickle

    try:
        call = cloudpickle.dumps((function, arguments))
    except (pickle.PicklingError, TypeError):
        return None
    environment = os.environ | {VARIABLE: str(seed), "PYTHONPATH": os.pathsep.join(sys.path)}
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch, "call")).write_bytes(call)
        ended = subprocess.run([sys.executable, "-P", "-m", __name__, file], cwd=folder, env=environment, check=False)
        return None if ended.returncode else pickle.loads(file.read_bytes())


def _answer(file: Path) -> None:
    """Make the call that is pickled in a file, and write the result to the same file."""
    function, arguments = pickle.loads(file.read_bytes())
    file.write_bytes(pickle.dumps(function(*arguments)))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))

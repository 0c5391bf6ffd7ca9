"""This is the main module of a worker process. It reads pickled tasks, and writes its reports as lines of JSON.

A task that runs a user's code is isolated: it gets a process that has run no such code, and that ends with the task. On
Linux that is a fork of the worker, which saves importing everything again. Elsewhere the worker itself ends after the
task.
"""

import faulthandler
import gc
import io
import json
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple

import psutil

from membot.errors import FailureError, describe, is_from_users_bot, is_mistake
from membot.logs import configure_logging
from membot.processes import end_descendants, end_group

_HOW_TO_DEBUG = (
    "a debugger cannot stop inside `compare`, which plays in worker processes with no terminal. "
    "Play one run with `membot duel file.py:Class` instead"
)


class Isolation(NamedTuple):
    """An `Isolation` says what a worker loads before an isolated task, so that later ones need not load it again.

    Attributes:
        libraries: The modules that the user's code is known to import.
        warm_up: A function of ours that fills our caches.
    """

    libraries: tuple[str, ...] = ()
    warm_up: Callable[[], object] | None = None


class Parent:
    """A `Parent` lets a task send reports to the process that asked for the task."""

    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe

    def expect_within(self, seconds: float, **report: Any) -> None:
        """Tell the parent to end this process unless the task returns, or calls this again, within `seconds`.

        When the time is up, faulthandler writes where the task is. It does so from a C thread of its own, which works
        even if the bot never releases the interpreter's lock.
        """
        faulthandler.dump_traceback_later(seconds, file=self._pipe)
        self.send(within=seconds, **report)

    def send(self, **report: Any) -> None:
        """Send a report, which must be JSON data. If the parent has gone, end this process."""
        try:
            self._pipe.write(json.dumps(report, ensure_ascii=False).encode(errors="replace") + b"\n")
            self._pipe.flush()
        except OSError:  # the parent is gone
            _exit()


def main() -> None:
    """Perform the tasks that come on standard input, until it is closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent ends this process
    # The pipes move aside, so that a bot's print() goes to standard error and its input() finds nothing.
    tasks, reports = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    gc.set_threshold(20_000)  # play makes many short-lived objects, and hardly any cycles
    configure_logging(level="warning")
    faulthandler.enable(reports)
    parent = Parent(reports)
    while tasks.peek(1):
        task, arguments, isolation = pickle.load(tasks)
        if isolation is None:
            parent.send(**_perform(parent, task, arguments))
            continue
        _load(isolation)
        can_fork = sys.platform == "linux" and psutil.Process().num_threads() == 1
        if can_fork and (child := os.fork()):
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            end_group(child)
            parent.send(ended=status)
        else:
            try:
                _perform_and_clean_up(parent, task, arguments, tasks.fileno())
            except BaseException as error:  # a fork must not go back to the worker's loop
                print(describe(error))
                _exit()
            _exit(0)


def _perform(parent: Parent, task: Callable[..., Any], arguments: bytes) -> dict[str, Any]:
    try:
        return {"result": task(parent, *pickle.loads(arguments))}
    except Exception as error:
        if is_from_users_bot(error):
            return {"error": f"your bot raised an exception.\n{describe(error)}", "mistake": False}
        if is_mistake(error) or isinstance(error, FailureError | OSError):
            return {"error": str(error), "mistake": is_mistake(error)}
        raise
    finally:
        faulthandler.cancel_dump_traceback_later()


def _load(isolation: Isolation) -> None:
    for name in isolation.libraries:
        with suppress(Exception):  # the bot will meet the error itself
            import_module(name)
    if isolation.warm_up:
        isolation.warm_up()
    gc.freeze()  # or the garbage collector would make a fork copy all these pages


def _perform_and_clean_up(parent: Parent, task: Callable[..., Any], arguments: bytes, tasks: int) -> None:
    if sys.platform != "win32":
        os.setpgid(0, 0)  # so that even its orphans can be ended with it
        threading.Thread(target=_exit_with_parent, args=(tasks,), daemon=True).start()
    parent.send(started=os.getpid())
    sys.addaudithook(_refuse_debugger)
    report = _perform(parent, task, arguments)
    for file in gc.get_objects():  # a bot may leave a log open
        if issubclass(type(file), io.TextIOWrapper | io.BufferedWriter):
            with suppress(OSError, ValueError):
                file.flush()
    parent.send(**report)


def _refuse_debugger(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("builtins.breakpoint", "pdb.Pdb"):
        raise RuntimeError(_HOW_TO_DEBUG)


def _exit_with_parent(tasks: int) -> None:
    """End this task's processes once the parent has gone. It sends nothing during a task, so the read waits."""
    os.read(tasks, 1)
    end_descendants(os.getpid())
    end_group(os.getpid())


def _exit(status: int = 1) -> None:
    end_descendants(os.getpid())
    os._exit(status)


if __name__ == "__main__":
    main()

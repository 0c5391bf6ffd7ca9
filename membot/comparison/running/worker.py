"""Inside a worker process: pickled tasks come on standard input, and reports leave on standard output as JSON lines.

If a task stops making progress, faulthandler writes where it stands to the same pipe and ends the process. It does so
from a thread of its own in C, which works even when the bot never lets go of the interpreter.
"""

import faulthandler
import json
import os
import pickle
import signal
import sys
from typing import Any, BinaryIO

from membot.errors import FailureError, is_mistake
from membot.logs import configure_logging


class Parent:
    """A task's way to the process that asked for it."""

    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe

    def expect_within(self, seconds: float) -> None:
        """Ends this process unless the task returns, or calls this again, in that time."""
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._pipe)

    def send(self, **report: Any) -> None:
        try:
            self._pipe.write(json.dumps(report, ensure_ascii=False).encode(errors="replace") + b"\n")
            self._pipe.flush()
        except OSError:
            os._exit(1)  # the parent is gone


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent ends this process
    # The pipes move aside, so that a bot's print() goes to standard error and its input() finds nothing.
    tasks, reports = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    configure_logging(level="warning")
    faulthandler.enable(reports)
    parent = Parent(reports)
    while tasks.peek(1):
        task, arguments = pickle.load(tasks)
        try:
            report = {"result": task(parent, *arguments)}
        except Exception as error:
            if not (is_mistake(error) or isinstance(error, FailureError | OSError)):
                raise
            report = {"error": str(error), "mistake": is_mistake(error)}
        faulthandler.cancel_dump_traceback_later()
        parent.send(**report)


if __name__ == "__main__":
    main()

"""A worker process seen from outside, so that a bot that hangs or kills its process costs one task and no more.

Workers are fresh interpreters that never import the caller's main module: a script needs no `__main__` guard.
"""

import contextlib
import json
import os
import pickle
import re
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from membot.errors import FailureError, UsageError, is_our_file

# The same hash order in every worker, and one thread each, since there is a worker for every core.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class WorkerLostError(Exception):
    """The process ended, or was ended for hanging, before its task did. `place` says where it was, if that is known."""

    def __init__(self, hung: bool, status: int, place: str) -> None:
        self.hung, self.status, self.place = hung, status, place


class Worker:
    """One process of worker.py, replaced when it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._stopped = False

    def call(self, task: Callable[..., Any], *arguments: Any, heard: Callable[[Any], None] = lambda news: None) -> Any:
        """The result of `task(parent, *arguments)`, which must be JSON data. `heard` gets what it sends meanwhile."""
        process = self._start()
        assert process.stdin and process.stdout
        with contextlib.suppress(OSError):  # a dead worker is found out below
            process.stdin.write(pickle.dumps((task, arguments)))
            process.stdin.flush()
        dump = ""
        for line in process.stdout:
            if not (line.startswith(b"{") and line.endswith(b"\n")):
                dump += line.decode(errors="replace")
                continue
            report = json.loads(line)
            if "result" in report:
                return report["result"]
            if "error" in report:
                raise (UsageError if report["mistake"] else FailureError)(report["error"])
            heard(report)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(timeout=5)
        raise WorkerLostError(dump.startswith("Timeout"), self.close(), _place(dump))

    def stop(self) -> None:
        """End the process for good. Any thread may call this."""
        with self._lock:
            self._stopped = True
            if self._process:
                self._process.kill()

    def close(self) -> int:
        """End the process, release its pipes and return its exit status."""
        with self._lock:
            process, self._process = self._process, None
        if process is None:
            return 0
        process.kill()
        with contextlib.suppress(OSError):
            process.communicate()
        return process.wait()

    def _start(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._stopped:
                raise InterruptedError
            if self._process is None:
                path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "membot.comparison.running.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | _ENVIRONMENT | {"PYTHONPATH": path},
                )
            return self._process


def _place(dump: str) -> str:
    """The lines of a faulthandler dump from the innermost out to the bot's own, in the order of a traceback."""
    frames = re.findall(r'^  File "(.*)", (line \S+ in .*?)\s*$', dump.rpartition("hread 0x")[2], re.MULTILINE)
    foreign = [frame for frame in frames if not is_our_file(frame[0]) and not frame[0].startswith("<frozen")]
    lines = [f'\n  File "{file}", {place}' for file, place in reversed(foreign or frames[:5])]
    return " It was at:" + "".join(lines) if lines else ""

"""This module starts and controls worker processes, so that a bot that hangs or kills one costs only its own task.

Workers are fresh interpreters that never import the caller's main module, so a script needs no `__main__` guard.
"""

import json
import os
import pickle
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from membot.comparison.running.worker import Isolation
from membot.errors import FailureError, UsageError, is_our_file
from membot.processes import end_descendants, end_group

# Every worker gets the same hash order, and only one thread, since there is a worker for every core.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_MOST_PROCESSES = 4  # the most that one worker keeps
_POLL_SECONDS = 0.1
_DUMP_SECONDS = 0.3  # the time that a task that has hung is given to say where it is


class WorkerLostError(Exception):
    """A `WorkerLostError` means that a worker's process died, or was ended for hanging, before its task was done.

    Attributes:
        hung: Whether the process was ended for hanging.
        status: Its exit status, if it died.
        place: A text that says where in the code it was, if that is known.
    """

    def __init__(self, hung: bool, status: int, place: str) -> None:
        self.hung, self.status, self.place = hung, status, place


class Worker:
    """A `Worker` performs one task at a time in a process that runs worker.py. A process that dies is replaced.

    It keeps a process for each set of installed packages that isolated tasks need. So a package is imported only once,
    and never into a run that would not have imported it.
    """

    def __init__(self) -> None:
        self._processes: dict[frozenset[str], _Process] = {}
        self._stopped = threading.Event()

    def call(
        self,
        task: Callable[..., Any],
        *arguments: Any,
        on_report: Callable[[Any], None] = lambda news: None,
        isolation: Isolation | None = None,
    ) -> Any:
        """Call `task(parent, *arguments)` in the worker's process, and return its result, which must be JSON data.

        `on_report` is called with each progress report that the task sends. A task that runs a user's code needs an
        `isolation`.
        """
        packages = frozenset(name.partition(".")[0] for name in (isolation.libraries if isolation else ()))
        packages -= sys.stdlib_module_names
        content = pickle.dumps((task, pickle.dumps(arguments), isolation))
        process = self._processes.pop(packages, None) or _Process()
        self._processes[packages] = process
        if len(self._processes) > _MOST_PROCESSES:
            self._processes.pop(next(iter(self._processes))).close()
        try:
            report = process.perform(content, on_report, self._stopped)
        finally:
            if not process.ready:
                self._processes.pop(packages).close()
        if "error" in report:
            raise (UsageError if report["mistake"] else FailureError)(report["error"])
        return report["result"]

    def stop(self) -> None:
        """Make the present call, and any later one, raise `InterruptedError`. Any thread may call this."""
        self._stopped.set()

    def close(self) -> None:
        """End the worker's processes, and all that they have started."""
        while self._processes:
            self._processes.popitem()[1].close()


class _Process:
    """This is one process that runs worker.py. It is `ready` if it has ended its last task and can take another."""

    def __init__(self) -> None:
        path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "membot.comparison.running.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={name: value for name, value in os.environ.items() if name != "MEMBOT_PASSWORD"}
            | _ENVIRONMENT
            | {"PYTHONPATH": path},
        )
        self.ready = True
        self._isolated: int | None = None  # the id of the process that performs an isolated task
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def perform(self, task: bytes, on_report: Callable[[Any], None], stopped: threading.Event) -> dict[str, Any]:
        """Send a task to the process, and return the task's last report.

        Silence is counted in polls and not by the clock, so that time spent suspended or asleep does not count.
        """
        assert self._process.stdin
        self.ready = False
        with suppress(OSError):  # a dead worker is found out below
            self._process.stdin.write(task)
            self._process.stdin.flush()
        last: dict[str, Any] | None = None
        dump, limit, silence, status = "", None, 0.0, None
        for line in self._lines_or_silence(stopped):
            if line is None:
                silence += _POLL_SECONDS
                if limit is not None and silence > limit + _DUMP_SECONDS:
                    raise WorkerLostError(True, 0, _place(dump))
            elif not (line.startswith(b"{") and line.endswith(b"\n")):
                dump += line.decode(errors="replace")
            elif "within" in (report := json.loads(line)):
                limit, silence, dump = report["within"], 0.0, ""
                on_report(report)
            elif "started" in report:
                self._isolated = report["started"]
            elif "ended" in report:
                self.ready, self._isolated, status = True, None, report["ended"]
                break
            else:
                last, limit = report, None
                if self._isolated is None:
                    self.ready = True
                    break
        if last is None:
            raise WorkerLostError(False, self._process.wait() if status is None else status, _place(dump))
        return last

    def close(self) -> None:
        assert self._process.stdin
        if not self.ready:
            end_descendants(self._process.pid)
        if self._isolated:
            end_group(self._isolated)
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for line in pipe:
                self._lines.put(line)
        self._lines.put(b"")

    def _lines_or_silence(self, stopped: threading.Event) -> Iterator[bytes | None]:
        """Yield each line, and None for each poll that brings none, until the process has ended."""
        while not stopped.is_set():
            gone = self._process.poll() is not None  # a child that it leaves behind may hold the pipe open
            try:
                line: bytes | None = self._lines.get(timeout=_POLL_SECONDS)
            except Empty:
                line = b"" if gone else None
            if line == b"":
                return
            yield line
        raise InterruptedError


def _place(dump: str) -> str:
    """Say where a task was, from a dump by faulthandler. The frames of the user's code are preferred to ours."""
    frames = re.findall(r'^  File "(.*)", (line \S+ in .*?)\s*$', dump.rpartition("hread 0x")[2], re.MULTILINE)
    foreign = [frame for frame in frames if not is_our_file(frame[0]) and not frame[0].startswith("<frozen")]
    lines = [f'\n  File "{file}", {place}' for file, place in reversed(foreign or frames[:5])]
    return " It was at:" + "".join(lines) if lines else ""

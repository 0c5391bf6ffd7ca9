"""Plays jobs in worker processes, so that a bot that hangs or kills its process costs one run and no more.

The workers are fresh interpreters that never import the caller's main module: a script needs no `__main__` guard.
"""

import contextlib
import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue

from membot.comparison.running.jobs import PAGE_FILE, RECORDING_FILE, Job
from membot.errors import is_our_file
from membot.matches.plan import Run

# The same hash order in every worker, and one thread each, since there is a worker for every core.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


@dataclass(frozen=True)
class JobResult:
    """A job's result. Files travel as bytes, since the job may have run on another machine."""

    name: str
    run: Run
    recording: bytes | None
    page: bytes | None


class Worker:
    """One process of worker.py, replaced when it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._stopped = False

    def play(self, job: Job) -> JobResult:
        with tempfile.TemporaryDirectory(prefix="membot-", ignore_cleanup_errors=True) as scratch:
            run = self._follow(job, Path(scratch))
            files = Path(scratch, RECORDING_FILE), Path(scratch, PAGE_FILE)
            return JobResult(job.name, run, *(file.read_bytes() if file.exists() else None for file in files))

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

    def _follow(self, job: Job, scratch: Path) -> Run:
        """Read the worker's reports. If they end early, the run keeps the trials reported so far."""
        process = self._start()
        assert process.stdin and process.stdout
        run = Run(job.plan.seed, job.plan.map, job.plan.side, job.server_kind)
        with contextlib.suppress(OSError):  # a dead worker is found out below
            pickle.dump((job, scratch), process.stdin)
            process.stdin.flush()
        dump = ""
        for line in process.stdout:
            if not (line.startswith(b"{") and line.endswith(b"\n")):
                dump += line.decode(errors="replace")
                continue
            report = json.loads(line)
            if "run" in report:
                return Run(**report["run"])
            run.outcomes += report["outcomes"]
            run.trial_ends += report["trial_ends"]
            run.map, run.game_seconds = report["map"], report["game_seconds"]
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(timeout=5)
        status = self.close()
        if dump.startswith("Timeout"):
            run.status = "hung"
            run.detail = f"No progress for {job.hang_seconds:g} s of wall time.{_place(dump)}"
        else:
            run.status = "crashed"
            run.detail = f"The process that played the run ended with status {status}.{_place(dump)}"
        return run


def _place(dump: str) -> str:
    """The lines of a faulthandler dump from the innermost out to the bot's own, in the order of a traceback."""
    frames = re.findall(r'^  File "(.*)", (line \S+ in .*?)\s*$', dump.rpartition("hread 0x")[2], re.MULTILINE)
    foreign = [frame for frame in frames if not is_our_file(frame[0]) and not frame[0].startswith("<frozen")]
    lines = [f'\n  File "{file}", {place}' for file, place in reversed(foreign or frames[:5])]
    return " It was at:" + "".join(lines) if lines else ""


def play_locally(jobs: Sequence[Job], processes: int) -> Generator[JobResult]:
    """Yield each job's result as it ends. Closing the generator ends the workers."""
    waiting: SimpleQueue[Job] = SimpleQueue()
    ended: SimpleQueue[JobResult | Exception] = SimpleQueue()
    for job in jobs:
        waiting.put(job)

    def serve(worker: Worker) -> None:
        try:
            while True:
                ended.put(worker.play(waiting.get_nowait()))
        except (Empty, InterruptedError):
            pass
        except Exception as error:
            ended.put(error)
        finally:
            worker.close()

    workers = [Worker() for _ in range(min(processes, len(jobs)))]
    threads = [threading.Thread(target=serve, args=[worker], daemon=True) for worker in workers]
    for thread in threads:
        thread.start()
    try:
        for _ in jobs:
            yield _next_result(ended)
    finally:
        for worker in workers:
            worker.stop()
        for thread in threads:
            thread.join(timeout=5)


def _next_result(ended: SimpleQueue[JobResult | Exception]) -> JobResult:
    while True:
        with contextlib.suppress(Empty):
            result = ended.get(timeout=0.2)  # on Windows, Ctrl-C cannot interrupt a wait without a limit
            if isinstance(result, Exception):
                raise result
            return result


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # a cluster's or container's share, where the system tells it
    return len(affinity(0)) if affinity else os.cpu_count() or 1

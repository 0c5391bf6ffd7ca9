"""Plays jobs on a Dask cluster. Each task starts the same worker process as a local comparison does."""

import time
from collections.abc import Generator, Sequence
from importlib import import_module
from importlib.util import find_spec
from queue import Empty, SimpleQueue
from typing import Any

import structlog

from membot.comparison.running.jobs import Job, code_digest
from membot.comparison.running.pool import JobResult, Worker
from membot.errors import FailureError, UsageError

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 600  # long enough for a batch queue to replace its workers


def require_dask() -> None:
    if find_spec("distributed") is None:
        raise UsageError('--scheduler needs Dask, which is not installed. Add it with: pip install "membot[dask]"')


def play_on_cluster(jobs: Sequence[Job], address: str) -> Generator[JobResult]:
    """Yield each job's result as it ends. Dask gives a lost worker's jobs to the others."""
    distributed: Any = import_module("distributed")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FailureError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that `dask scheduler` prints."
        ) from None
    with client:
        ended: SimpleQueue[Any] = SimpleQueue()
        futures = set(client.map(_play, jobs, digest=code_digest(), pure=False, key="membot-run"))
        for future in futures:
            future.add_done_callback(ended.put)
        while futures:
            try:
                future = _next_ended(client, ended)
                played = future.result()
            except Exception as error:
                raise FailureError(f"The Dask cluster at {address} could not play a run: {error}") from None
            futures.remove(future)
            future.release()
            yield played


def _next_ended(client: Any, ended: SimpleQueue[Any]) -> Any:
    idle_since = None
    while True:
        try:
            return ended.get(timeout=2)
        except Empty:
            if client.nthreads():
                idle_since = None
            elif idle_since is None:
                idle_since = time.monotonic()
                structlog.get_logger().warning("waiting for a Dask worker", at_most_seconds=NO_WORKER_SECONDS)
            elif time.monotonic() - idle_since > NO_WORKER_SECONDS:
                raise FailureError("it has no workers. Start some with `dask worker`.") from None


def _play(job: Job, digest: str) -> JobResult:
    if digest != code_digest():
        raise FailureError("a worker has another version of MemBot. Install the same one on every machine.")
    worker = Worker()
    try:
        return worker.play(job)
    finally:
        worker.close()

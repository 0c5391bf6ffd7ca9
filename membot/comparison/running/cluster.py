"""This module plays jobs on a Dask cluster. Each task starts the same worker process as a local comparison does."""

import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

import structlog

from membot.comparison.running.code_digest import code_digest
from membot.comparison.running.jobs import Job, PlayedRun
from membot.comparison.running.playing import play_job
from membot.comparison.running.process import Worker
from membot.errors import FailureError, UsageError

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 600  # this is long enough for a batch queue to replace its workers


def require_dask() -> None:
    """Raise `UsageError` if Dask is not installed."""
    if find_spec("distributed") is None:
        raise UsageError('--scheduler needs Dask, which is not installed. Add it with: pip install "membot[dask]"')


def play_on_cluster(jobs: Iterator[Job], address: str) -> Generator[PlayedRun]:
    """Play the jobs on the cluster at `address`, and yield each run as it ends. Dask replays a lost worker's jobs."""
    distributed: Any = import_module("distributed")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FailureError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that `dask scheduler` prints."
        ) from None
    with client:
        try:
            yield from _results(client, jobs)
        except UsageError:
            raise
        except Exception as error:
            raise FailureError(f"The Dask cluster at {address} could not play a run: {error}") from None


def _results(client: Any, jobs: Iterator[Job]) -> Iterator[PlayedRun]:
    """Yield the jobs' runs. More are kept submitted than the cluster has threads, so that an adaptive one grows."""
    ended: SimpleQueue[Any] = SimpleQueue()
    futures: set[Any] = set()
    last_worked, warned = time.monotonic(), False
    while True:
        threads = sum(client.nthreads().values())
        for job in islice(jobs, max(0, 2 * max(threads, 1) - len(futures))):
            futures.add(future := client.submit(_play, job, code_digest(), key=f"membot-run-{uuid4().hex}"))
            future.add_done_callback(ended.put)
        if not futures:
            return
        if threads:
            last_worked, warned = time.monotonic(), False
        elif time.monotonic() - last_worked > NO_WORKER_SECONDS:
            raise FailureError("it has no workers. Start some with `dask worker`.")
        elif not warned:
            warned = True
            structlog.get_logger().warning("waiting for a Dask worker", at_most_seconds=NO_WORKER_SECONDS)
        with suppress(Empty):
            futures.remove(future := ended.get(timeout=2))
            yield from future.result()
            future.release()


def _play(job: Job, digest: str) -> list[PlayedRun]:
    if digest != code_digest():
        raise FailureError("a worker has another version of MemBot. Install the same one on every machine.")
    worker = Worker()
    try:
        return play_job(worker, job)
    finally:
        worker.close()

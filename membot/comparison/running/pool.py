"""This module plays jobs on this machine, in as many worker processes as its cores can carry."""

import os
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from membot.comparison.running.jobs import Job, PlayedRun
from membot.comparison.running.playing import play_job
from membot.comparison.running.process import Worker

# A run with a program keeps to the clock, so it mostly waits. It is counted as speed / 20 of a core,
# but as at least a sixth and at most a whole one.
_LEAST_LOAD, _SPEED_OF_A_CORE = 1 / 6, 20


def play_locally(jobs: Iterator[Job], at_once: int | None, first: Worker) -> Generator[PlayedRun]:
    """Play the jobs, and yield each run as it ends. Closing the generator ends the workers.

    A job is taken from `jobs` only when it can start. `at_once` is the number that are played at a time; by default it
    follows from the cores. `first` is a worker that may have been started already.
    """
    room = at_once or usable_cores()
    workers = [first]
    busy: dict[Future[list[PlayedRun]], tuple[Worker, float]] = {}
    with ThreadPoolExecutor(round(room / _LEAST_LOAD) + 1) as threads:
        try:
            while True:
                while round(sum(load for _, load in busy.values()), 6) < room and (job := next(jobs, None)):
                    if len(busy) == len(workers):
                        workers.append(Worker())
                    taken = {worker for worker, _ in busy.values()}
                    worker = next(worker for worker in workers if worker not in taken)
                    busy[threads.submit(play_job, worker, job)] = worker, 1 if at_once else _load(job)
                if not busy:
                    return
                # On Windows, Ctrl-C cannot interrupt a wait without a limit.
                for ended in wait(busy, timeout=0.2, return_when=FIRST_COMPLETED).done:
                    del busy[ended]
                    yield from ended.result()
        finally:
            for worker in workers:
                worker.stop()
            wait(busy)
            for worker in workers:
                worker.close()


def _load(job: Job) -> float:
    """Return the share of a core that a job is expected to need."""
    return min(1, max(_LEAST_LOAD, job.speed / _SPEED_OF_A_CORE)) if job.guests else 1


def usable_cores() -> int:
    """Return the number of cores that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)  # a cluster's or container's share, where the system tells it
    return len(affinity(0)) if affinity else os.cpu_count() or 1

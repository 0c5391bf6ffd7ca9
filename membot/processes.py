"""Ends processes that we started, with all that they started."""

import os
import signal
import sys
import time
from collections.abc import Collection
from contextlib import suppress

import psutil

_GRACE_SECONDS = 1.0  # between asking processes to end and killing them


def end_descendants(pid: int) -> None:
    """Ends the children of a process, and theirs."""
    with suppress(psutil.Error):
        end_all(psutil.Process(pid).children(recursive=True))


def end_all(processes: Collection[psutil.Process]) -> None:
    """Asks the processes to end, and kills those that have not done so in a second."""
    for end in psutil.Process.terminate, psutil.Process.kill:
        for process in processes:
            with suppress(psutil.Error):
                end(process)
        deadline = time.monotonic() + _GRACE_SECONDS
        while any(map(is_alive, processes)) and time.monotonic() < deadline:
            time.sleep(0.01)


def end_group(leader: int) -> None:
    """Kills the process group of that leader, which has its orphans too. Windows has no such groups."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def is_alive(process: psutil.Process) -> bool:
    """Whether a process still runs. Unlike `psutil.wait_procs`, this does not wait for one that ended to be reaped."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False

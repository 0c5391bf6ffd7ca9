"""This module ends the processes that MemBot started, together with all that they started."""

import os
import signal
import sys
import time
from collections.abc import Collection
from contextlib import suppress

import psutil

_GRACE_SECONDS = 1.0  # between asking processes to end and killing them


def end_descendants(pid: int) -> None:
    """End the children of a process, and all their descendants."""
    with suppress(psutil.Error):
        end_all(psutil.Process(pid).children(recursive=True))


def end_all(processes: Collection[psutil.Process]) -> None:
    """Ask the processes to end, and kill those that have not done so within a second."""
    for end in psutil.Process.terminate, psutil.Process.kill:
        for process in processes:
            with suppress(psutil.Error):
                end(process)
        deadline = time.monotonic() + _GRACE_SECONDS
        while any(map(is_alive, processes)) and time.monotonic() < deadline:
            time.sleep(0.01)


def end_group(leader: int) -> None:
    """Kill the process group of `leader`, which includes its orphans. On Windows, which has no groups, do nothing."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def is_alive(process: psutil.Process) -> bool:
    """Return whether a process still runs. Unlike in `psutil.wait_procs`, an unreaped zombie counts as ended."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False

"""A script that runs a command, and ends it with all its children when it exits, or when input comes or ends.

The pipe to its input closes however the starting process ends, even if it is killed. The exit status is the command's.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

_LOOK_SECONDS = 0.2
_GRACE_SECONDS = 1.0  # between asking processes to end and killing them
CANNOT_START = 127


def main(words: list[str]) -> int:
    try:
        program = subprocess.Popen(words, stdin=subprocess.DEVNULL, start_new_session=True)
    except OSError as error:
        print(f"Cannot start {words[0]}: {error.strerror}.")
        return CANNOT_START
    released = threading.Event()

    def await_release() -> None:
        os.read(0, 1)
        released.set()

    threading.Thread(target=await_release, daemon=True).start()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: released.set())
    family: set[psutil.Process] = set()  # gathered as it goes, since an orphan is no longer anybody's child
    while True:
        over = released.wait(_LOOK_SECONDS) or program.poll() is not None
        family = {*filter(_is_alive, family), *psutil.Process().children(recursive=True)}
        if over:
            break
    _end(family)
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(program.pid, signal.SIGKILL)  # a child that was orphaned between two looks
    status = program.wait()
    return status if status >= 0 else 128 - status  # as shells give a signal


def _end(family: set[psutil.Process]) -> None:
    for end in psutil.Process.terminate, psutil.Process.kill:
        for process in family:
            with suppress(psutil.Error):
                end(process)
        deadline = time.monotonic() + _GRACE_SECONDS
        while any(map(_is_alive, family)) and time.monotonic() < deadline:
            time.sleep(0.01)


def _is_alive(process: psutil.Process) -> bool:
    """Unlike `psutil.wait_procs`, this does not wait for a process that has ended to be reaped."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

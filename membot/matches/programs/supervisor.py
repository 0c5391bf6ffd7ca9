"""This is a process that runs a command, and makes sure that the command's children end with it.

It ends them all when the command exits, or when its own standard input brings a byte or is closed. That input is a
pipe, which closes however the starting process ends, even if it is killed.
"""

import os
import signal
import subprocess
import threading

import psutil

from membot.processes import end_all, end_group, is_alive

_LOOK_SECONDS = 0.2
CANNOT_START = 127


def main(words: list[str]) -> int:
    """Run the command that `words` give, and return its exit status."""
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
    family: set[psutil.Process] = set()  # this is kept up to date, since an orphan cannot be found afterwards
    while True:
        over = released.wait(_LOOK_SECONDS) or program.poll() is not None
        family = {*filter(is_alive, family), *psutil.Process().children(recursive=True)}
        if over:
            break
    end_all(family)
    end_group(program.pid)  # this catches a child that was orphaned between two looks
    status = program.wait()
    return status if status >= 0 else 128 - status  # shells report a signal in this way

"""This module turns Ctrl-C and requests to terminate into a flag, so that a bot can stop between two ticks."""

import signal
import threading
from contextlib import ExitStack
from typing import Self

_NAMES = ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP")  # only Windows has SIGBREAK, and it lacks SIGHUP


class StopSignals(ExitStack):
    """A `StopSignals` context catches the signals that ask the process to stop.

    The first signal sets `received` to its name. A second raises `KeyboardInterrupt`, for a bot that is stuck. Outside
    the main thread it does nothing, since only that thread gets signals.
    """

    received = ""

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
                before = signal.getsignal(number)
                under_nohup = number.name == "SIGHUP" and before is signal.SIG_IGN
                if before is not None and not under_nohup:
                    signal.signal(number, self._handle)
                    self.callback(signal.signal, number, before)
        return self

    def _handle(self, number: int, frame: object) -> None:
        if self.received:
            raise KeyboardInterrupt
        self.received = signal.Signals(number).name

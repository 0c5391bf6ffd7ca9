"""This module describes the copies of bots' memories that are taken during a run."""

from collections.abc import Callable, Collection
from typing import NamedTuple

SNAPSHOT_FILE = "trial-{:04}.memory"
SNAPSHOT_PATTERN = r"trial-(\d{1,9})\.memory"


class Snapshots(NamedTuple):
    """A `Snapshots` asks for copies of bots' memories at regular points of a run.

    Attributes:
        every: The number of trials between two copies.
        seats: The seats of the bots whose memories are wanted.
        save: A function that is called with a seat, the number of trials that have ended, and a memory file's content.
    """

    every: int
    seats: Collection[int]
    save: Callable[[int, int, bytes], None]  # takes a seat, the trials that have ended, and a memory file's contents

"""Copies of bots' memories that are taken in the course of a run."""

from collections.abc import Callable, Collection
from typing import NamedTuple

SNAPSHOT_FILE = "trial-{:04}.memory"
SNAPSHOT_PATTERN = r"trial-(\d{1,9})\.memory"


class Snapshots(NamedTuple):
    """Asks for the memories of the bots in `seats`, after each `every` trials."""

    every: int
    seats: Collection[int]
    save: Callable[[int, int, bytes], None]  # takes a seat, the trials that have ended, and a memory file's contents

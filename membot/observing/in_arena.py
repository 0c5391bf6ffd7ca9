"""This module observes a player of an arena in this process, with no socket."""

from collections.abc import Iterator
from contextlib import contextmanager

import membot
from arena import Arena
from bot.follower import Follower
from gamebots_client import Recorder
from gamebots_client.observer_session import BATCH_SECONDS
from gamebots_client.recordings import notes


def header(player: str) -> dict[str, object]:
    """Return the header to give a `Recorder` that records an observed player.

    Args:
        player: The player's name or id.
    """
    return {"version": membot.__version__, notes.OBSERVED: player}


@contextmanager
def observing(
    arena: Arena, player: str, recorder: Recorder | None = None, interval: float = BATCH_SECONDS
) -> Iterator[Follower]:
    """Follow a player of an arena for as long as the `with` block lasts. This changes nothing in the match.

    Args:
        arena: The arena, which the caller steps inside the block.
        player: The name or id of a player who has joined already.
        recorder: A recorder that gets the lines of the observer connection as the arena advances.
        interval: The game seconds between two batches.

    Yields:
        The `Follower`, which turns those lines into ticks and events.
    """
    follower = Follower(player, arena.match.rules.password, recorder, interval)
    connection = arena.observe(follower.receive)
    try:
        yield follower
        connection.step()
        follower.receive(connection.take())
    finally:
        connection.close()
        follower.flush()
        if recorder:
            recorder.note(notes.CLOSED)

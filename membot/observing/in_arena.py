"""Observes a player of an arena in this process, with no socket."""

from collections.abc import Iterator
from contextlib import contextmanager

import membot
from arena import Arena
from bot.follower import Follower
from gamebots_client import Recorder
from gamebots_client.observer_session import BATCH_SECONDS
from gamebots_client.recordings import notes


def header(player: str) -> dict[str, object]:
    """Returns the header for a recording of an observed player."""
    return {"version": membot.__version__, notes.OBSERVED: player}


@contextmanager
def observing(
    arena: Arena, player: str, recorder: Recorder | None = None, interval: float = BATCH_SECONDS
) -> Iterator[Follower]:
    """Follows the player with this name or id for as long as the block lasts. It must have joined already.

    The `recorder` gets the lines of an observer connection as the arena advances, and the match goes as without it.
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

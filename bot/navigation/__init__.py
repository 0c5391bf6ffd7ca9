"""This package moves the body over the navigation graph that the server exports. docs/bots.md shows how to call it.

A lift ride or a flight from a jump pad is finished even if the goal changes. Jumps are timed by the UPD lines between
batches; on a server that sends none, the body halts before each jump.

A body that stops making progress tries a double jump. If it is still stuck, falls short or takes too long, the link is
avoided for a time, and the next try jumps from the link's start. A link on which the map kills the bot is dropped for
that connection, unless it is the only way out of a corner. No link is counted as failed when the bot was pushed.

If the only way is a lift that rests elsewhere and cannot be called, the body stays where it is. Sidestepping along an
obstacle can lead it over a ledge. With no graph, it runs straight at its goals.
"""

from bot.navigation.exported_graph import exported_graph
from bot.navigation.navigator import Face, Navigator

__all__ = ["Face", "Navigator", "exported_graph"]

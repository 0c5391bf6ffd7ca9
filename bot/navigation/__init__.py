"""Moving the body over the exported graph. docs/bots.md says how a bot calls it.

A ride or a flight is finished even if the goal changes. Jumps are timed by the UPD lines between batches; on a server
that sends none, the body halts before each. A body that stands still double-jumps. If it is still stuck, falls short
or takes too long, the link is avoided for a time, and then jumped from its start. A link on which the map kills is
dropped for that connection, unless it is the only way out of a corner. A push blames no link.

If the only way is a lift that rests elsewhere and cannot be called, the body stays where it is. Feeling its way along
an obstacle can lead it over a ledge. With no graph, it runs straight at its goals.
"""

from bot.navigation.exported_graph import exported_graph
from bot.navigation.navigator import Face, Navigator

__all__ = ["Face", "Navigator", "exported_graph"]

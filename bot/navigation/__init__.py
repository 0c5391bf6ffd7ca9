"""Moving the body over the exported graph. docs/navigation.md describes how."""

from bot.navigation.exported_graph import exported_graph
from bot.navigation.navigator import Face, Navigator

__all__ = ["Face", "Navigator", "exported_graph"]

"""The game types. Each meets `arena.world.match.GameType`."""

"""This module carries out the commands that need `Rules.allow_cheats`, and PAUSE, which needs it on the bot port."""

from arena.play import pickups
from arena.ports import export
from arena.ports.command import Command
from arena.world.contestant import Pawn
from arena.world.items import Item
from arena.world.match import Match
from gamebots_client import encode
from gamebots_client import messages as m
from mapdata.catalogue import Pickup, pickup_by_class

MOST_LOOSE_ITEMS = 256


def allowed(match: Match, what: str) -> bool:
    """Return whether cheats are allowed. If they are not, report that the command `what` was ignored."""
    if not match.rules.allow_cheats:
        match.ignore(what, "it is a cheat, and cheats are off")
    return match.rules.allow_cheats


def add_inventory(match: Match, pawn: Pawn, command: Command) -> None:
    """Carry out ADDINV, which gives a pawn the contents of a pickup."""
    if allowed(match, command.word) and (pickup := _pickup(match, command)):
        if all(item.pickup is not pickup for item in match.items.placed):  # so the export did not describe it
            pawn.player.out.append(encode(export.item_class(pickup)))
        pickups.give(match, pawn, Item(match.new_item_id(pickup.pickup_class), pickup, pawn.body.location))


def change_attributes(match: Match, pawn: Pawn, command: Command) -> None:
    """Carry out CHATTR, which sets a pawn's health and adrenaline."""
    if allowed(match, command.word):
        if 0 < (health := int(command.number("health"))) <= 199:
            pawn.health = health
        if command.text("adrenaline"):
            pawn.player.adrenaline = max(0, min(100, int(command.number("adrenaline"))))


def spawn_actor(match: Match, command: Command) -> None:
    """Carry out SPAWNACTOR, which places a pickup that then respawns as the map's own do."""
    location, loose = command.vector("location"), match.items.loose
    fits = len(loose) < MOST_LOOSE_ITEMS and match.level.space.cell_at(location)
    if allowed(match, command.word) and (pickup := _pickup(match, command)) and fits:
        loose.append(Item(match.new_item_id(pickup.pickup_class), pickup, location))


def pause(match: Match, command: Command) -> None:
    """Carry out PAUSE, and tell everyone if a pause has begun or ended."""
    state = match.pause
    was_paused = state.everything or state.bots
    if command.text("pausebots"):
        state.bots = command.flag("pausebots")
    if command.text("pauseall"):
        state.everything = command.flag("pauseall")
    if was_paused != (state.everything or state.bots):
        match.tell_all(m.Resumed() if was_paused else m.Paused())
        match.tell_all(export.game_info(match))


def _pickup(match: Match, command: Command) -> Pickup | None:
    if (pickup := pickup_by_class(command.text("type"))) is None:
        match.ignore(f"{command.word} {command.text('type')}", "the arena has no such pickup")
    return pickup

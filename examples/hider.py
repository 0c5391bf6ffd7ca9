"""This bot has a behaviour of its own, which finds cover by asking the server for lines of sight.

    membot compare examples/hider.py:Hider

While it is wounded or has found no weapon, it hides from an enemy that it has just seen.
"""

from bot.navigation import Face
from gamebots_client import Command
from membot import Behaviour, Bot, OwnBehaviour, Tick


def hide(tick: Tick, face: Face) -> list[Command] | None:
    """Return the commands that run to cover. Until cover is found, return None, which makes the body run around."""
    cover = tick.last_enemy and tick.sight.cover(tick.last_enemy.location)
    return tick.navigator.go_to(cover, face) if cover else None


HIDE = OwnBehaviour("hide", hide)


class Hider(Bot):
    def decide(self, tick: Tick) -> Behaviour | OwnBehaviour:
        if tick.unseen_for < 1 and (tick.health < 60 or not tick.armed):
            return HIDE
        return Behaviour.ENGAGE if tick.enemy else Behaviour.COLLECT_ITEMS

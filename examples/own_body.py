"""This bot sends its own commands for moving and shooting, in place of a behaviour.

    membot compare examples/own_body.py:Hopper

It asks the navigator for the moves that take it to a place or round an enemy, and adds jumps and shots to them.
"""

from gamebots_client import Command, Vec, commands
from membot import Bot, Tick


class Hopper(Bot):
    goal: Vec | None = None

    def decide(self, tick: Tick) -> list[Command]:
        if enemy := tick.enemy:
            clockwise = tick.time % 4 < 2
            orders = tick.navigator.strafe(enemy.location, 500, clockwise, face=enemy.id)
            if self.rng.random() < 0.1:
                orders.append(commands.Jump())
            return [*orders, commands.Shoot(target=enemy.id)]  # after the move, which would undo its aim
        return [commands.StopShoot(), *tick.navigator.go_to(self.destination(tick))]

    def destination(self, tick: Tick) -> Vec:
        """Return the place of the nearest useful item, or else a random point that changes now and then."""
        if tick.item:
            return tick.item.location
        if self.goal is None or tick.navigator.failed or self.rng.random() < 0.05:
            self.goal = self.rng.choice(list(tick.navigator.graph.points.values())).location
        return self.goal

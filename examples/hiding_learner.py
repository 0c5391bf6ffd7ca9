"""This learner has one more behaviour than the built-in ones, and one more feature in its state.

    membot compare examples/hiding_learner.py:HidingLearner

It learns by reinforcement when to hide, and whether having armour makes a difference to that.
"""

from bot.body.gun_choice import TableChoice
from bot.builtin.composed import ComposedBot
from bot.builtin.paper import DEFAULT
from bot.decision import AnyBehaviour
from bot.learning.procedural import Procedural
from bot.learning.state import StateCoding, flag
from bot.learning.tactics import LearnedTactics
from bot.navigation import Face
from gamebots_client import Command
from membot import OwnBehaviour, Settings, Tick


def hide(tick: Tick, face: Face) -> list[Command] | None:
    cover = tick.last_enemy and tick.sight.cover(tick.last_enemy.location)
    return tick.navigator.go_to(cover, face) if cover else None


HIDE = OwnBehaviour("hide", hide)
ARMOURED = flag("armoured", "has no armour", "has armour", lambda tick: tick.armour > 0)


class HidingCoding(StateCoding):
    watched = (*StateCoding.watched, ARMOURED)
    behaviours = (*StateCoding.behaviours, HIDE)

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        usual = super().allowed(tick)
        return (*usual, HIDE) if tick.threatened else usual


class HidingLearner(ComposedBot):
    def __init__(self, seed: int, settings: Settings) -> None:
        super().__init__(seed, settings)
        procedural = Procedural(HidingCoding(), DEFAULT.procedural, DEFAULT.reward)
        self.tactics = LearnedTactics(procedural, self.rng)  # chooses the behaviour
        self.gun_choice = TableChoice()
        self.learners = [procedural]  # these get every event, and are saved

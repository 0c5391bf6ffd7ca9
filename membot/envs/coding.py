"""This module defines an agent's default state and behaviours in each game. They also decide when a step ends."""

from collections.abc import Sequence

from bot import Behaviour, FlagBehaviour, OwnBehaviour, Tick
from bot.decision import AnyBehaviour
from bot.learning.procedural import roles
from bot.learning.state import StateCoding
from mapdata.games import Game

BEHAVIOURS = (Behaviour.RUN_AROUND, Behaviour.COLLECT_ITEMS, Behaviour.ESCAPE, Behaviour.ENGAGE)
"""These are the default actions. They stay the same when the body gains behaviours, so trained agents keep working."""


def default_behaviours(game: Game) -> tuple[AnyBehaviour, ...]:
    """Return an agent's default actions in a game: `BEHAVIOURS`, and in capture the flag those for the flags."""
    return (*BEHAVIOURS, *FlagBehaviour) if game == "capture-the-flag" else BEHAVIOURS


class AgentCoding(StateCoding):
    """An `AgentCoding` gives an agent's default state, and says which of its behaviours are allowed.

    The state is health, contact with the enemy and whether the agent is armed. Capture the flag adds the two flags.
    """

    def __init__(self, game: Game, behaviours: Sequence[AnyBehaviour], step_seconds: float) -> None:
        self.behaviours, self.step_seconds = tuple(behaviours), step_seconds
        self._for_flags = game == "capture-the-flag"
        self._own = tuple(each for each in behaviours if isinstance(each, OwnBehaviour))
        if self._for_flags:
            self.watched = (*self.watched, roles.THEIR_FLAG, roles.OUR_FLAG)

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        """Return the agent's behaviours that make sense on this tick. A user's own behaviours always do.

        If none of them does, all are allowed, since a learner cannot choose from an empty mask.
        """
        sensible = super().allowed(tick) + self._own
        if self._for_flags:
            sensible += tuple(role for role in roles.CODING.allowed(tick) if role is not roles.FIGHT)
        return tuple([each for each in sensible if each in self.behaviours]) or self.behaviours

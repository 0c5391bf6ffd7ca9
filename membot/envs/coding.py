"""The default state and behaviours of an agent in each game, which also decide when a step ends."""

from collections.abc import Sequence

from bot import Behaviour, FlagBehaviour, OwnBehaviour, Tick
from bot.decision import AnyBehaviour
from bot.learning.procedural import roles
from bot.learning.state import StateCoding
from mapdata.games import Game

BEHAVIOURS = (Behaviour.RUN_AROUND, Behaviour.COLLECT_ITEMS, Behaviour.ESCAPE, Behaviour.ENGAGE)
"""The default actions. They stay these four whatever behaviours the body gains, so that trained agents keep working."""


def default_behaviours(game: Game) -> tuple[AnyBehaviour, ...]:
    """Returns all the built-in behaviours that can be used in a game."""
    return (*BEHAVIOURS, *FlagBehaviour) if game == "capture-the-flag" else BEHAVIOURS


class AgentCoding(StateCoding):
    """The state of the paper, with the two flags in capture the flag, and a list of behaviours to choose among."""

    def __init__(self, game: Game, behaviours: Sequence[AnyBehaviour], step_seconds: float) -> None:
        self.behaviours, self.step_seconds = tuple(behaviours), step_seconds
        self._for_flags = game == "capture-the-flag"
        self._own = tuple(each for each in behaviours if isinstance(each, OwnBehaviour))
        if self._for_flags:
            self.watched = (*self.watched, roles.THEIR_FLAG, roles.OUR_FLAG)

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        """Returns the behaviours that make sense now, of which a user's own always do.

        If none of the list does, all of it is allowed, since a learner cannot choose from an empty mask.
        """
        sensible = super().allowed(tick) + self._own
        if self._for_flags:
            sensible += tuple(role for role in roles.CODING.allowed(tick) if role is not roles.FIGHT)
        return tuple([each for each in sensible if each in self.behaviours]) or self.behaviours

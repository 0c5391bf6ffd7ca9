"""The state and the behaviours that an agent has in each game."""

from bot import Behaviour, FlagBehaviour, Tick
from bot.decision import AnyBehaviour
from bot.learning.procedural import roles
from bot.learning.state import StateCoding
from mapdata.games import Game

BEHAVIOURS = (Behaviour.RUN_AROUND, Behaviour.COLLECT_ITEMS, Behaviour.ESCAPE, Behaviour.ENGAGE)
"""The actions. They stay these four whatever behaviours the body gains, so that trained agents keep working."""


class FightCoding(StateCoding):
    behaviours: tuple[AnyBehaviour, ...] = BEHAVIOURS


class FlagCoding(FightCoding):
    """Adds where the two flags are, and the flag behaviours."""

    watched = (*FightCoding.watched, roles.THEIR_FLAG, roles.OUR_FLAG)
    behaviours = (*BEHAVIOURS, *FlagBehaviour)

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        return *super().allowed(tick), *(role for role in roles.CODING.allowed(tick) if role is not roles.FIGHT)


def coding_for(game: Game) -> StateCoding:
    return FlagCoding() if game == "capture-the-flag" else FightCoding()

"""The trials of a duel, as one side's lines tell them."""

from collections.abc import Sized

from bot import Bot, Observer
from mapdata.catalogue import mode_by_damage_type
from membot.matches.plan import TrialDetail


class Scorecard:
    """A trial ends at each death that counts for `observer`, and `outcomes` grows by one."""

    def __init__(self, observer: Observer, opponent: Observer | None = None) -> None:
        self.outcomes = observer.outcomes
        self._observer, self._opponent = observer, opponent or Observer()
        self._dealt = self._taken = 0  # in earlier trials

    def close_trial(self, index: int) -> TrialDetail:
        """The details of a trial that has just ended. Of two that end in one step, the first has the step's damage."""
        observer = self._observer
        dealt, taken = observer.dealt - self._dealt, observer.taken - self._taken
        self._dealt, self._taken = observer.dealt, observer.taken
        # KIL names no cause for a death out of sight, but the victim is always told.
        cause = observer.causes[index] or "".join(self._opponent.causes[index : index + 1])
        return TrialDetail(
            dealt=dealt,
            taken=taken,
            weapon=weapon_of(cause),
            memory_sizes=_sizes(observer.bot),
            opponent_memory_sizes=_sizes(self._opponent.bot),
        )


def weapon_of(damage_type: str) -> str:
    """The key of the weapon that deals this type of damage, or else the type's own name."""
    source = mode_by_damage_type(damage_type)
    return source[0].key if source else damage_type.rpartition(".")[2].removeprefix("DamType")


def _sizes(bot: Bot) -> dict[str, int]:
    return {name: len(memory) for name, memory in bot.memories.items() if isinstance(memory, Sized)}

"""This module defines darwinbot, whose behaviour and gun are chosen by evolved neural networks."""

from dataclasses import replace

from bot.builtin.composed import ComposedBot, memory_keys
from bot.keys import Key
from bot.learning.evolved import EvolvedGunnery, EvolvedTactics
from bot.learning.state import StateCoding
from bot.settings import Settings
from memory import darwin

# A fight is far noisier than the brain's defaults allow for, and it takes many samples to average the noise out.
# Short-term memory is first in, first out, because favouring hard or surprising samples would keep the luckiest ones.
GUNNERY = darwin.Settings(
    population=16, generations=2, short_term=400, label=darwin.FIRST_IN_FIRST_OUT, long_term=4, tolerance=0.3
)
TACTICS = replace(GUNNERY, tolerance=0.4)


class DarwinBot(ComposedBot):
    """This learner chooses its behaviour and gun with the Multilevel Darwinist Brain.

    That method, by Bellas, Becerra and Duro, evolves small neural networks that predict the result of each choice, and
    takes the choice with the best prediction. The class takes the same `seed` and `settings` as `Bot`.
    """

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        tactics = EvolvedTactics(StateCoding(), self.settings.tuned("brain", TACTICS), self.rng)
        gunnery = EvolvedGunnery(self.settings.tuned("weapons", GUNNERY), self.rng)
        self.tactics, self.gun_choice, self.learners = tactics, gunnery, [tactics, gunnery]

    @classmethod
    def setting_keys(cls, settings: Settings) -> list[Key]:
        return [*memory_keys("brain", TACTICS), *memory_keys("weapons", GUNNERY)]

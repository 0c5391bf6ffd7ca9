"""This module defines the three learners of Wang et al. (2012), and randombot, which is their baseline."""

from functools import partial
from typing import NamedTuple

from bot.body.gun_choice import RandomChoice, TableChoice
from bot.builtin.composed import ComposedBot, memory_keys, own_key
from bot.keys import Key
from bot.learning.episodic.episodes import Episodes
from bot.learning.episodic.numbering import GUN_SLOTS, Vocabulary
from bot.learning.guns import learned
from bot.learning.guns.fire import own_guns_fire
from bot.learning.guns.paper import PaperChoice
from bot.learning.procedural import Procedural, Reward, died, gains_but_outcome, kills
from bot.learning.procedural.roles import RoleTactics, by_chance
from bot.learning.saving.world import WorldKnowledge
from bot.learning.state import PaperCoding, RawCoding, StateCoding
from bot.learning.tactics import LearnedTactics, RandomTactics
from bot.settings import Settings
from memory import (
    EffectivenessSettings,
    EpisodicSettings,
    FalconSettings,
    GreatestCue,
    GreatestCueSettings,
    ReplaySettings,
)


class Preset(NamedTuple):
    """A `Preset` holds everything that the key `preset` changes in the paper's three learners.

    Attributes:
        coding: The state that procedural memory sees, and the behaviours that are open in it.
        levels: A coding whose features all have a few levels, with no raw numbers. randombot uses it, and so does a
            memory from an older file.
        procedural: The settings of procedural memory. Their type decides which kind of memory is made.
        reward: The reward from which procedural memory learns.
        episodic: The settings of episodic memory.
        weapons: The settings of the semantic memory of guns. Their type decides which kind of memory is made.
    """

    coding: type[StateCoding]
    levels: type[StateCoding]
    procedural: FalconSettings | ReplaySettings
    reward: Reward
    episodic: EpisodicSettings
    weapons: EffectivenessSettings | GreatestCueSettings


DEFAULT = Preset(
    RawCoding,
    StateCoding,
    ReplaySettings(discount=0.83, exploration=0.14),
    Reward(gains_but_outcome, final=died),
    EpisodicSettings(playback_length=4),  # play back after each second, so that a gun is judged within the fight
    learned.SETTINGS,
)
PAPER = Preset(
    PaperCoding,
    PaperCoding,
    FalconSettings.paper(),
    Reward(kills, by_the_second=False),
    EpisodicSettings.paper(),
    GreatestCueSettings(),
)
PRESETS = {"default": DEFAULT, "paper": PAPER}


def _procedural(settings: Settings) -> Procedural:
    preset = PRESETS[settings.preset]
    return Procedural(preset.coding(), settings.tuned("procedural", preset.procedural), preset.reward, preset.levels())


def _procedural_keys(settings: Settings) -> list[Key]:
    defaults = PRESETS[settings.preset].procedural
    return [own_key("preset"), *memory_keys("procedural", defaults, settings.tuned("procedural", defaults).unused)]


class RandomBot(ComposedBot):
    """This baseline chooses its behaviour and its gun at random, and learns nothing.

    It has the same options as the paper's learners, so it shows what they gain by learning. The class takes the same
    `seed` and `settings` as `Bot`.
    """

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        self.tactics = RoleTactics(
            RandomTactics(PRESETS[self.settings.preset].levels(), self.rng), partial(by_chance, self.rng)
        )
        self.gun_choice = RandomChoice(self.rng)

    @classmethod
    def setting_keys(cls, settings: Settings) -> list[Key]:
        return [own_key("preset")]


class RLBot(ComposedBot):
    """This learner chooses its behaviour by procedural memory, and its gun at random.

    It is the RLBot of Wang et al. (2012), section IV-A, which learns by reinforcement alone. The class takes the same
    `seed` and `settings` as `Bot`.
    """

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        procedural = _procedural(self.settings)
        self.tactics, self.gun_choice = LearnedTactics(procedural, self.rng), RandomChoice(self.rng)
        self.learners = [procedural]

    @classmethod
    def setting_keys(cls, settings: Settings) -> list[Key]:
        return _procedural_keys(settings)


class RLBotPlusPlus(ComposedBot):
    """This learner chooses its behaviour by procedural memory, and its gun from a fixed table.

    It is the RLBot++ of Wang et al. (2012), section IV-A. The table gives each gun's measured damage by distance, and
    is the one that AdvanceBot uses. The class takes the same `seed` and `settings` as `Bot`.
    """

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        procedural = _procedural(self.settings)
        self.tactics, self.gun_choice = LearnedTactics(procedural, self.rng), TableChoice()
        self.learners = [procedural]

    @classmethod
    def setting_keys(cls, settings: Settings) -> list[Key]:
        return _procedural_keys(settings)


class MemBot(ComposedBot):
    """This learner chooses its behaviour by procedural memory, and its gun by semantic memory.

    It is the MemBot of Wang et al. (2012), section IV-A. It stores what happens in episodic memory, and the episodes
    are played back to semantic memory, which learns from them how much damage each gun does at each distance. The class
    takes the same `seed` and `settings` as `Bot`.

    Attributes:
        episodes: The bot's episodic memory.
        guns: The learner that holds the semantic memory of guns, and chooses the gun.
    """

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        preset, tuned, names = PRESETS[self.settings.preset], self.settings.tuned, Vocabulary()
        procedural, world = _procedural(self.settings), WorldKnowledge(names)
        weapons = tuned("weapons", preset.weapons)
        self.guns = (
            learned.LearnedGuns(learned.gun_memory(weapons), names.guns, self.rng, aims=["lock"])
            if isinstance(weapons, EffectivenessSettings)
            else PaperChoice(GreatestCue(GUN_SLOTS, own_guns_fire, weapons), names.guns, self.rng)
        )
        self.episodes = Episodes(names, tuned("episodic", preset.episodic), [self.guns])
        self.tactics, self.gun_choice = LearnedTactics(procedural, self.rng), self.guns
        self.learners = [procedural, self.guns, world, self.episodes, names]

    @classmethod
    def setting_keys(cls, settings: Settings) -> list[Key]:
        preset = PRESETS[settings.preset]
        episodic = memory_keys("episodic", preset.episodic, ["retrieval", "vigilance"])  # it never retrieves an episode
        return [*_procedural_keys(settings), *episodic, *memory_keys("weapons", preset.weapons)]

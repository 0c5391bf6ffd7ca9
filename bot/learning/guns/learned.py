"""This module chooses a gun and an aim by a semantic memory of the damage per second of each, at each distance."""

import random
from collections.abc import Mapping, Sequence

import numpy as np

from bot.base import Bot
from bot.body.gun_choice import USUAL_DISTANCE, RandomChoice, Selection, select_best
from bot.decision import AimName
from bot.gun import Gun
from bot.knowledge import Change, Entries
from bot.learning.distance import FARTHEST, scaled, weighted_quantiles
from bot.learning.episodic.numbering import GUN_SLOTS, GunNumbering
from bot.learning.guns.fire import AIMS, TRAITS, all_fire, hit_sizes, own_fire, weapon_rules
from bot.learning.parts import Expectation, Learner
from bot.tick import FULL_HEALTH, Event, Tick
from memory import Change as ContextChange
from memory import ContextSettings, ContextualEffectiveness, Effectiveness, EffectivenessSettings, Layer, Memory
from memory import Event as StoredEvent
from memory.checks import Floats

SETTINGS = EffectivenessSettings(borrow=20.0, bonus=0.3)
CONTEXTS = ContextSettings(alarm=3.8)
# The enemy's armour and amplifier cannot be seen, so a hit may be about half or double the usual for a while.
_UNSEEN_FACTORS = {0.47: 0.2, 2.1: 0.15, 0.22: 0.05, 4.5: 0.03}
_AIM, _WEAPON, _MODE = range(len(TRAITS))
_DISTANCE = (0,)
_IN_A_FIGHT = 1.0  # seconds since an enemy was in sight
_KEEP = 1.1  # what is in use counts as this much better, so that the bot is seldom caught changing
_SAME_DISTANCE = 100.0  # the memory is asked again when the distance has changed by this much
_USUAL_SHARES = (0.1, 0.3, 0.5, 0.7, 0.9)  # the quantiles of all fire's distances that stand for the usual ones


def _layers(settings: EffectivenessSettings) -> list[Layer]:
    """Return the coarse layers, through which one sample also says something of related guns and other distances."""
    coarse = settings.coarse_vigilance
    return [
        Layer((), (_AIM,), borrow=3),
        Layer((), (_MODE,), borrow=6),
        Layer((), (_WEAPON,), borrow=4),
        Layer((), (_WEAPON, _MODE), borrow=6),
        Layer((), (_AIM, _WEAPON, _MODE), borrow=8),
        Layer(_DISTANCE, (), settings.vigilance, borrow=2),
        Layer(_DISTANCE, (_WEAPON, _MODE), coarse, borrow=6),
    ]


def gun_memory(settings: EffectivenessSettings) -> Effectiveness:
    """Return an empty memory of both sides' fire, with no contexts."""
    return Effectiveness(TRAITS, all_fire, settings, layers=_layers(settings), proportional=True)


class LearnedGuns(Learner):
    """`LearnedGuns` takes the gun and aim with the most expected damage per second, plus an exploration bonus.

    While the enemy is hidden, it goes by the expected distances, or else by those at which guns have been fired.
    """

    def __init__(
        self, memory: Effectiveness, names: GunNumbering, rng: random.Random, aims: Sequence[AimName] = AIMS
    ) -> None:
        self.memory, self._names, self._aims = memory, names, aims
        self._tie_breaks = np.array([1 + 1e-9 * rng.random() for _ in range(memory.options)])
        self._by_chance, self._first_aim = RandomChoice(rng), rng.choice(aims)  # used while nothing is known
        self._last_seen = USUAL_DISTANCE
        self._situation: object = None
        self._chosen: tuple[Selection, AimName] | None = None
        self._usual: Floats | None = None  # these two hold until the memory learns
        self._powers: dict[bool, Floats] = {}

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"weapons": self.memory}

    def observe(self, event: StoredEvent) -> None:
        changes = self.memory.network.art.changes
        self.memory.observe(event)
        if self.memory.network.art.changes != changes:
            self._situation, self._powers = None, {}

    def end_episode(self) -> None:
        self.memory.end_episode()
        self.refresh()

    def refresh(self) -> None:
        self._situation, self._usual, self._powers = None, None, {}

    def select(self, tick: Tick) -> Selection:
        """Return the gun alone, for a bot that does not choose its aim or expect its enemy."""
        return self.choose_gun(tick, None)[0]

    def choose_gun(self, tick: Tick, expected: Expectation | None) -> tuple[Selection, AimName]:
        if not len(self.memory):
            return self._by_chance.select(tick), self._first_aim
        fighting = tick.unseen_for < _IN_A_FIGHT
        if tick.distance is not None and abs(tick.distance - self._last_seen) >= _SAME_DISTANCE:
            self._last_seen = tick.distance
        situation = fighting and self._last_seen, expected and expected.place, tick.guns, tick.weapon
        if self._chosen is None or situation != self._situation:
            self._situation, self._chosen = situation, self._choose_anew(tick, expected, fighting)
        return self._chosen

    def _choose_anew(self, tick: Tick, expected: Expectation | None, fighting: bool) -> tuple[Selection, AimName]:
        pairs = [(gun, aim) for gun in tick.guns for aim in self._aims]
        options = [AIMS.index(aim) * GUN_SLOTS + self._names.gun_number(gun) for gun, aim in pairs]
        if expected:
            scores = self._scores(np.minimum(np.divide(expected.distances, FARTHEST), 1), options, self.exploring)
            scores = np.average(scores, axis=0, weights=expected.weights)
        else:
            distances = np.array([scaled(self._last_seen)]) if fighting else self._usual_distances()
            scores = self._scores(distances, options, self.exploring).mean(axis=0)
        by_pair = dict(zip(pairs, (scores * self._tie_breaks[options]).tolist(), strict=True))
        by_gun = {gun: max(by_pair[gun, aim] for aim in self._aims) for gun in tick.guns}
        selection = select_best(by_gun, tick, "recall" if expected else "memory")
        gun = selection.gun
        aim = max(self._aims, key=lambda aim: by_pair[gun, aim])
        if self._chosen and not expected:
            last = self._chosen[0].gun, self._chosen[1]
            if last[0].weapon == tick.weapon and by_pair.get(last, 0.0) < by_pair[gun, aim] < _KEEP * by_pair.get(
                last, 0.0
            ):
                return selection._replace(gun=last[0], reason="kept in hand"), last[1]
        return selection, aim

    def _scores(self, distances: Floats, options: Sequence[int], explore: bool) -> Floats:
        """Return the damage a second by distance and option."""
        return FULL_HEALTH * self.memory.scores(self.memory.read(distances, options), explore)

    def _usual_distances(self) -> Floats:
        if self._usual is None:
            network, self._usual = self.memory.network, np.array([scaled(USUAL_DISTANCE)])
            if network.evidence.any():
                low, rest = network.art.weights("situation").T
                self._usual = weighted_quantiles((low + 1 - rest) / 2, network.evidence, _USUAL_SHARES)
        return self._usual

    def firepower(self, guns: Sequence[Gun], optimistic: bool) -> float:
        numbers = [self._names.gun_number(gun) for gun in guns]
        if optimistic not in self._powers or max(numbers) >= self._powers[optimistic].shape[1]:
            options = [AIMS.index(aim) * GUN_SLOTS + number for aim in self._aims for number in self._names.numbers()]
            scores = self._scores(self._usual_distances(), options, optimistic)
            self._powers[optimistic] = scores.reshape(len(scores), len(self._aims), -1).max(axis=1)
        by_distance = self._powers[optimistic][:, numbers].max(axis=1)
        return float(by_distance.sum()) / len(by_distance)

    def knowledge(self) -> Entries:
        rules, names = self.memory.rules(), self._names
        return {"weapons": weapon_rules(rules, names), "enemy_weapons": weapon_rules(rules, names, theirs=True)}


class GunsInContext(LearnedGuns):
    """`GunsInContext` is a `LearnedGuns` that notices when the weapons' damage changes, and recalls an earlier world.

    A change is dated by the trials that had ended. One from before a memory file was loaded is dated by its episode.
    """

    memory: ContextualEffectiveness

    def __init__(self, bot: Bot, names: GunNumbering) -> None:
        settings, without = bot.settings.tuned("weapons", SETTINGS), bot.settings.without
        memory = ContextualEffectiveness(
            TRAITS,
            own_fire if "enemy_fire" in without else all_fire,
            settings,
            bot.settings.tuned("contexts", CONTEXTS),
            watch="contexts" not in without,
            layers=_layers(settings),
            varying=[Layer((), (_WEAPON,), borrow=3)],
            proportional=True,
            kinds=GUN_SLOTS,
            confounds=_UNSEEN_FACTORS,
        )
        super().__init__(memory, names, bot.rng)
        self._bot, self._dated = bot, memory.changes
        self._trials: dict[int, int] = {}  # those ended at each change, by its episode

    @property
    def latest_change(self) -> ContextChange | None:
        """This is the change by which the present context began, if there has been one."""
        return self.memory.changes[-1] if self.memory.changes else None

    def learn(self, event: Event) -> None:
        for gun, size in hit_sizes(event):
            self.memory.notice(self._names.gun_number(gun), size / FULL_HEALTH)

    def end_episode(self) -> None:
        super().end_episode()
        dated = self._trials | {self.memory.episodes: self._bot.trials_ended}
        self._trials = {each.episode: dated.get(each.episode, each.episode) for each in self.memory.changes}

    def refresh(self) -> None:
        super().refresh()
        if self.memory.changes is not self._dated:  # it has been restored
            self._trials, self._dated = {}, self.memory.changes

    def knowledge(self) -> Entries:
        changes = [Change(self._trials.get(each.episode, each.episode), each.summary) for each in self.memory.changes]
        return {**super().knowledge(), "changes": changes}

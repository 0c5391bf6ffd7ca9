"""Choosing an item by semantic memory: what each kind has added to the bot's strength, for the time that it costs."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Annotated

from bot.gun import Gun
from bot.knowledge import Entries
from bot.learning.episodes import NONE, Trace
from bot.learning.numbering import ITEM_SLOTS, Numbering
from bot.learning.parts import Learner
from bot.learning.weapons import LearnedChoice
from bot.senses.items import KnownItem
from bot.tick import FULL_HEALTH, Tick
from mapdata.body import RUN_SPEED
from mapdata.catalogue import WEAPONS, Pickup, PickupKind
from memory import Effectiveness, EffectivenessSettings, Event, Memory, Use
from memory.checks import number

_USUAL_DISTANCES = (300.0, 700.0, 1200.0)
_PICKUP_SECONDS = 1.0  # added to every trip, so that a trifle underfoot does not outbid a prize nearby
_KEEP_ITEM = 1.2  # the item already made for counts as this much better, so that the bot does not dither
_REVIEW_SECONDS = 0.75
_SPARE = 0.02  # the worth of a weapon that is no better than the best in hand, or of ammunition that runs short


@dataclass(frozen=True)
class ItemSettings:
    """How much benefit of the doubt items get, and how much one counts in a fight."""

    curiosity: Annotated[float, "The share of full health that an untried kind of item is taken to add."] = 0.25
    amplifier_bonus: Annotated[float, "The bonus for little-tried fire, with the amplifier or without."] = 0.1
    prospect_seconds: Annotated[float, "So many seconds of an item's worth are set against a fight's value."] = 6.0

    def __post_init__(self) -> None:
        for name in "curiosity", "amplifier_bonus", "prospect_seconds":
            number(name, getattr(self, name), 0)


def item_gain(event: Sequence[float]) -> Use | None:
    """Each pickup counts as one second of evidence, so that the memory's rate is the mean gain."""
    trace = Trace._make(event)
    return None if trace.item == NONE else Use(trace.item, 0.0, 1.0, trace.gain / FULL_HEALTH)


def amplified_fire(event: Sequence[float]) -> Use | None:
    """Option 1 is fire with the amplifier, option 0 fire without."""
    trace = Trace._make(event)
    if trace.gun == NONE:
        return None
    return Use(trace.amplified, 0.0, trace.seconds * trace.firing, trace.gun_damage / FULL_HEALTH)


class ItemKnowledge(Learner):
    """Strength is damage a second times health and armour. An item's worth is the log of the factor that it adds.

    Between fights, what is little tried gets the benefit of the doubt. In a fight only what was learned counts, so
    an empty memory never draws the bot out of one.
    """

    def __init__(self, names: Numbering, guns: LearnedChoice, settings: ItemSettings) -> None:
        self.gains = Effectiveness(ITEM_SLOTS, item_gain)
        self.amplifier = Effectiveness(2, amplified_fire, EffectivenessSettings(bonus=settings.amplifier_bonus))
        self._names = names
        self._settings = settings
        self._guns = guns
        self._recalled: dict[tuple[str, bool], float] = {}  # since the last consolidation
        self._choice: tuple[KnownItem | None, float] = None, 0.0
        self._chosen_at = -math.inf
        self._situation: object = None

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"item gains": self.gains, "amplifier": self.amplifier}

    def observe(self, event: Event) -> None:
        self.gains.observe(event)
        self.amplifier.observe(event)

    def end_episode(self) -> None:
        self.gains.end_episode()
        self.amplifier.end_episode()
        self.refresh()

    def refresh(self) -> None:
        self._recalled.clear()
        self._situation = None

    def choose(self, tick: Tick) -> tuple[KnownItem | None, float]:
        """The item that adds the most strength a second of running, and its prospect: that rate for some seconds."""
        items, now, kept = tick.items, tick.time, self._choice[0]
        if kept:
            items.visit(kept, tick.location, now)
        situation = tick.guns, tick.threatened
        gone = kept is not None and not items.may_be_there(kept, now)
        if gone or situation != self._situation or not 0 <= now - self._chosen_at < _REVIEW_SECONDS:
            power = max(self._recall(gun.weapon, self._power, not tick.threatened) for gun in tick.guns)
            item, rate = items.best(partial(self._rate, tick, power), now, kept, _KEEP_ITEM)
            self._chosen_at, self._situation = now, situation
            self._choice = item, self._settings.prospect_seconds * rate
        return self._choice

    def _rate(self, tick: Tick, power: float, item: KnownItem, length: float) -> float:
        return self._worth(item.pickup, tick, power, not tick.threatened) / (length / RUN_SPEED + _PICKUP_SECONDS)

    def _worth(self, pickup: Pickup, tick: Tick, power: float, curious: bool) -> float:
        kind, me, spare = pickup.kind, tick.batch.me, _SPARE * curious
        if kind is PickupKind.WEAPON and pickup.weapon and Gun(pickup.weapon) not in tick.guns:
            return max(math.log(self._recall(pickup.weapon, self._power, curious) / power), spare)
        if kind is PickupKind.AMPLIFIER:
            return max(math.log(self._recall(pickup.key, self._amplification, curious)), spare)
        if kind is PickupKind.HEALTH:
            room = pickup.cap - tick.health
        elif kind is PickupKind.ARMOUR and me:
            room = pickup.amount - me.small_armor if pickup.key == "shield" else pickup.cap - tick.armour
        else:
            return spare if tick.item and tick.item.pickup is pickup else 0.0
        gain = min(self._recall(pickup.key, self._gain, curious), max(room, 0))
        return math.log1p(gain / max(tick.health + tick.armour, 1))

    def _recall(self, key: str, look_up: Callable[[str, bool], float], curious: bool) -> float:
        if (key, curious) not in self._recalled:
            self._recalled[key, curious] = look_up(key, curious)
        return self._recalled[key, curious]

    def _power(self, weapon: str, curious: bool) -> float:
        """Damage a second in the better fire mode; never 0, since it is divided by."""
        two_modes = weapon in WEAPONS and WEAPONS[weapon].modes[1].damage_type
        modes = [Gun(weapon), Gun(weapon, alt=True)] if two_modes else [Gun(weapon)]
        estimates = [[self._guns.estimate(gun, distance) for gun in modes] for distance in _USUAL_DISTANCES]
        return 1 + FULL_HEALTH * fmean(max(each.score if curious else each.value for each in row) for row in estimates)

    def _gain(self, key: str, curious: bool) -> float:
        (known,) = self.gains.rank(0.0, [self._names.number(key)])
        return (
            FULL_HEALTH
            * (known.value * known.seconds + self._settings.curiosity * curious)
            / (known.seconds + curious or 1)
        )

    def _amplification(self, _: str, curious: bool) -> float:
        plain, amplified = sorted(self.amplifier.rank(0.0, explore=curious))
        return max(amplified.score / plain.score, 1.0) if plain.score else 1.0

    def knowledge(self) -> Entries:
        facts = [
            f"{self._names.name(rule.option).replace('_', ' ')} adds {rule.value * FULL_HEALTH:.0f} points"
            f" ({rule.seconds:.0f} taken)"
            for rule in self.gains.rules()
            if rule.value * FULL_HEALTH >= 1
        ]
        if (factor := self._amplification("udamage", curious=False)) > 1:
            facts.append(f"the amplifier multiplies its damage by {factor:.1f}")
        return {"facts": facts}

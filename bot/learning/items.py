"""Choosing an item by semantic memory: what each kind has added to the bot's strength, for the time that it costs."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean

from bot.gun import Gun
from bot.learning.episodes import ITEMS, NONE, Episodes, Trace
from bot.learning.weapons import LearnedChoice
from bot.navigation.legs import RUN_SPEED
from bot.senses.items import KnownItem
from bot.tick import FULL_HEALTH, Tick
from mapdata.catalogue import WEAPONS, Pickup, PickupKind
from memory import Effectiveness, EffectivenessSettings, Use

_USUAL_DISTANCES = (300.0, 700.0, 1200.0)
_PICKUP_SECONDS = 1.0  # added to every trip, so that a trifle underfoot does not outbid a prize nearby
_KEEP_ITEM = 1.2  # the item already made for counts as this much better, so that the bot does not dither
_REVIEW_SECONDS = 0.75
_CURIOSITY = 0.25  # an untried kind is taken to add this much, until it has been picked up
_SPARE = 0.02  # the worth of a weapon that is no better than the best in hand, or of ammunition that runs short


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


class ItemKnowledge:
    """Strength is damage a second times health and armour. An item's worth is the log of the factor that it adds.

    Between fights, what is little tried gets the benefit of the doubt. In a fight only what was learned counts, so
    an empty memory never draws the bot out of one.
    """

    def __init__(self, episodes: Episodes, guns: LearnedChoice) -> None:
        self.gains = Effectiveness(ITEMS, item_gain)
        self.amplifier = Effectiveness(2, amplified_fire, EffectivenessSettings(bonus=0.1))
        episodes.feed(self.gains)
        episodes.feed(self.amplifier)
        episodes.after_consolidation(self._forget_choice)
        self._episodes = episodes
        self._guns = guns
        self._recalled: dict[tuple[str, bool], float] = {}  # since the last consolidation
        self._choice: tuple[KnownItem | None, float] = None, 0.0
        self._chosen_at = -math.inf
        self._situation: object = None

    def _forget_choice(self) -> None:
        self._recalled.clear()
        self._situation = None

    def choose(self, tick: Tick) -> tuple[KnownItem | None, float]:
        """The item that adds the most strength a second of running, and that rate."""
        items, now, kept = tick.items, tick.time, self._choice[0]
        if kept:
            items.visit(kept, tick.location, now)
        situation = tick.guns, tick.threatened
        gone = kept is not None and not items.may_be_there(kept, now)
        if gone or situation != self._situation or not 0 <= now - self._chosen_at < _REVIEW_SECONDS:
            self._chosen_at, self._situation, self._choice = now, situation, (None, 0.0)
            curious = not tick.threatened
            power = max(self._recall(gun.weapon, self._power, curious) for gun in tick.guns)
            for item, length in items.trips():
                if items.may_be_there(item, now) and (worth := self._worth(item.pickup, tick, power, curious)) > 0:
                    rate = worth / (length / RUN_SPEED + _PICKUP_SECONDS) * (_KEEP_ITEM if item is kept else 1)
                    if rate > self._choice[1]:
                        self._choice = item, rate
        return self._choice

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
        (known,) = self.gains.rank(0.0, [self._episodes.items.number(key)])
        return FULL_HEALTH * (known.value * known.seconds + _CURIOSITY * curious) / (known.seconds + curious or 1)

    def _amplification(self, _: str, curious: bool) -> float:
        plain, amplified = sorted(self.amplifier.rank(0.0, explore=curious))
        return max(amplified.score / plain.score, 1.0) if plain.score else 1.0

    def facts(self) -> list[str]:
        facts = [
            f"{self._episodes.items.name(rule.option).replace('_', ' ')} adds {rule.value * FULL_HEALTH:.0f} points"
            f" ({rule.seconds:.0f} taken)"
            for rule in self.gains.rules()
            if rule.value * FULL_HEALTH >= 1
        ]
        if (factor := self._amplification("udamage", curious=False)) > 1:
            facts.append(f"the amplifier multiplies its damage by {factor:.1f}")
        return facts

"""Choosing an item by semantic memory: what each kind has added to the bot's strength, for the time that it costs."""

import math
from collections.abc import Sequence

from bot.episodes import ITEMS, NONE, Episodes, Trace
from bot.gun import Gun
from bot.items import KnownItem
from bot.navigation.legs import RUN_SPEED
from bot.tick import FULL_HEALTH, Tick
from bot.weapon_knowledge import LearnedChoice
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
    trace = Trace(*event)
    return None if trace.item == NONE else Use(trace.item, 0.0, 1.0, trace.gain / FULL_HEALTH)


def amplified_fire(event: Sequence[float]) -> Use | None:
    """Option 1 is fire with the amplifier, option 0 fire without."""
    trace = Trace(*event)
    if trace.gun == NONE:
        return None
    return Use(trace.amplified, 0.0, trace.seconds * trace.firing, trace.gun_damage / FULL_HEALTH)


class ItemKnowledge:
    """Strength is damage a second times health and armour. An item's worth is the log of the factor that it adds."""

    def __init__(self, episodes: Episodes, guns: LearnedChoice) -> None:
        self.gains = Effectiveness(ITEMS, item_gain)
        self.amplifier = Effectiveness(2, amplified_fire, EffectivenessSettings(bonus=0.1))
        episodes.feed(self.gains)
        episodes.feed(self.amplifier)
        self._episodes = episodes
        self._guns = guns
        self._facts: dict[object, float] = {}  # recalled since the last consolidation
        self._choice: tuple[KnownItem | None, float] = None, 0.0
        self._chosen_at = -math.inf
        self._carried: tuple[Gun, ...] = ()

    def forget_choice(self) -> None:
        """Call it when the memories have changed."""
        self._facts.clear()
        self._chosen_at = -math.inf

    def choose(self, tick: Tick) -> tuple[KnownItem | None, float]:
        """The item that adds the most strength a second of running, and that rate."""
        items, now, kept = tick.items, tick.time, self._choice[0]
        if kept:
            items.visit(kept, tick.location, now)
        gone = kept is not None and not items.may_be_there(kept, now)
        if gone or tick.guns != self._carried or not 0 <= now - self._chosen_at < _REVIEW_SECONDS:
            self._chosen_at, self._carried, self._choice = now, tick.guns, (None, 0.0)
            power = max(self._power(gun.weapon) for gun in tick.guns)
            for item, length in items.trips():
                if items.may_be_there(item, now) and (worth := self._worth(item.pickup, tick, power)):
                    rate = worth / (length / RUN_SPEED + _PICKUP_SECONDS) * (_KEEP_ITEM if item is kept else 1)
                    if rate > self._choice[1]:
                        self._choice = item, rate
        return self._choice

    def _worth(self, pickup: Pickup, tick: Tick, power: float) -> float:
        kind, me = pickup.kind, tick.batch.me
        if kind is PickupKind.WEAPON and pickup.weapon:
            if any(gun.weapon == pickup.weapon for gun in tick.guns):
                return 0.0
            return max(math.log(self._power(pickup.weapon) / power), _SPARE)
        if kind is PickupKind.AMPLIFIER:
            return self._amplifier_worth()
        if kind is PickupKind.HEALTH:
            room = pickup.cap - tick.health
        elif kind is PickupKind.ARMOUR and me:
            room = pickup.amount - me.small_armor if pickup.key == "shield" else pickup.cap - tick.armour
        else:
            return _SPARE if tick.item and tick.item.pickup is pickup else 0.0
        gain = min(self._gain(pickup.key), max(room, 0))
        return math.log1p(gain / max(tick.health + tick.armour, 1))

    def _power(self, weapon: str) -> float:
        """A weapon's damage a second in its better mode, with the benefit of the doubt if it is little tried."""
        if (power := self._facts.get(("power", weapon))) is None:
            two_modes = weapon in WEAPONS and WEAPONS[weapon].modes[1].damage_type
            modes = [Gun(weapon), Gun(weapon, alt=True)] if two_modes else [Gun(weapon)]
            best = [max(self._guns.estimate(gun, far).score for gun in modes) for far in _USUAL_DISTANCES]
            power = self._facts["power", weapon] = 1 + FULL_HEALTH * sum(best) / len(best)
        return power

    def _gain(self, key: str) -> float:
        if (gain := self._facts.get(key)) is None:
            (known,) = self.gains.rank(0.0, [self._episodes.items.number(key)])
            mean = (known.value * known.seconds + _CURIOSITY) / (known.seconds + 1)
            gain = self._facts[key] = FULL_HEALTH * mean
        return gain

    def _amplifier_worth(self) -> float:
        if (worth := self._facts.get("amplifier")) is None:
            plain, amplified = sorted(self.amplifier.rank(0.0, explore=True))
            worth = self._facts["amplifier"] = max(math.log(amplified.score / plain.score), _SPARE)
        return worth

    def facts(self) -> list[str]:
        name = self._episodes.items.name
        facts = [
            f"{name(rule.option).replace('_', ' ')} adds {rule.value * FULL_HEALTH:.0f} points ({rule.seconds:.0f} taken)"
            for rule in self.gains.rules()
            if rule.value * FULL_HEALTH >= 1
        ]
        plain, amplified = sorted(self.amplifier.rank(0.0))
        if plain.value and amplified.seconds:
            factor = amplified.value / plain.value
            facts.append(
                f"with the amplifier it does {factor:.1f} times the damage ({amplified.seconds:.0f} s of fire)"
            )
        return facts

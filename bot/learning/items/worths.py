"""What items are worth to the item planner, by semantic memories of what each kind gives and when it returns."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from bot.gun import Gun
from bot.knowledge import Entries, Finding, ItemFact
from bot.learning.distance import scaled
from bot.learning.episodic.episodes import NONE, trace_reader
from bot.learning.episodic.numbering import ITEM_SLOTS, Numbering
from bot.learning.items.returns import ReturnTimes
from bot.learning.parts import Guns, Learner
from bot.senses.items import KnownItem
from bot.tick import FULL_HEALTH, Event, Tick
from mapdata.catalogue import PICKUPS, WEAPONS, Pickup, PickupKind
from memory import Effectiveness, EffectivenessSettings, Layer, Memory, Use
from memory import Event as StoredEvent
from memory.checks import number
from memory.contexts.shelf import Shelf

_PICKUP = trace_reader("item", "gain", "health", "armour")
_FIRE = trace_reader("gun", "gun_distance", "amplified", "seconds", "firing", "gun_damage")
FULLEST = 200.0  # points of health or of armour
_SECONDS_A_SAMPLE = 10  # of fire, that count as one observation of the amplifier
_GAINS = EffectivenessSettings(vigilance=0.85, borrow=0.2, rate=0.3, sample_seconds=0)
_KEPT_IN_A_NEW_WORLD = 0.05  # the share of its evidence that old knowledge has, as a first guess
_BY_KIND = [Layer((), (0,), borrow=0.001)]


@dataclass(frozen=True)
class ItemSettings:
    """How the worth of an item follows from what is known of it."""

    curiosity: Annotated[float, "The share of full health that an untried kind of item is taken to add."] = 0.25
    amplifier_bonus: Annotated[float, "The amplifier's factor is raised by this many standard errors."] = 0.5
    denial: Annotated[float, "How much it counts that the enemy goes without armour or the amplifier."] = 1.0
    weapon_weight: Annotated[float, "How much more a weapon counts than health, since it lasts for a life."] = 1.6
    spare: Annotated[float, "The worth of a weapon that is no better than those in hand."] = 0.003
    ammunition: Annotated[float, "The worth of ammunition for the best weapon, when that runs short."] = 0.08
    prospect_seconds: Annotated[float, "The weight of the best item's worth a second, added to Q(collect)."] = 6.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            number(name, value, 0)


def _gain_from(names: Numbering, event: Sequence[float]) -> Use | None:
    """Returns what a pickup added, as one second of evidence. Its condition is how full the body was."""
    item, gain, health, armour = _PICKUP(event)
    pickup = PICKUPS.get(names.name(item)) if item != NONE and gain > 0 else None
    if pickup is None or pickup.kind not in (PickupKind.HEALTH, PickupKind.ARMOUR):
        return None
    return Use(item, _fullness(pickup, health, armour), 1.0, gain / FULL_HEALTH)


def _fullness(pickup: Pickup, health: float, armour: float) -> float:
    return min(max((health if pickup.kind is PickupKind.HEALTH else armour) / FULLEST, 0), 1)


def _amplified_fire(event: Sequence[float]) -> Use | None:
    """Returns what an event says about fire with the amplifier (option 1) or without it (option 0)."""
    gun, distance, amplified, seconds, firing, damage = _FIRE(event)
    return None if gun == NONE else Use(amplified, scaled(distance), seconds * firing, damage / FULL_HEALTH)


def _guns_of(weapon: str) -> tuple[Gun, ...]:
    two_modes = weapon in WEAPONS and WEAPONS[weapon].modes[1].damage_type
    return (Gun(weapon), Gun(weapon, True)) if two_modes else (Gun(weapon),)


class LearnedItems(Learner):
    """Tells the item planner what it has learned of items. Little-tried ones get a bonus.

    Strength is firepower times health and armour, and an item's worth is the log of the factor by which it raises that.
    If `guns` has a `latest_change` of context, what is known of items is kept apart for each context.
    """

    def __init__(self, names: Numbering, guns: Guns, settings: ItemSettings) -> None:
        self.gains = Effectiveness(ITEM_SLOTS, partial(_gain_from, names), _GAINS, layers=_BY_KIND)
        fire = EffectivenessSettings(vigilance=0.8, borrow=1e6, bonus=settings.amplifier_bonus, sample_seconds=4)
        layers = [Layer((), (0,), borrow=0.01), Layer((0,), (), 0.8, borrow=2)]
        self.amplifier = Effectiveness(2, _amplified_fire, fire, layers=layers, proportional=True)
        self.returns, self.settings = ReturnTimes(names), settings
        self._names, self._guns = names, guns
        self._shelf = Shelf({"item gains": self.gains, **self.returns.memories})
        self._recalled: dict[object, float] = {}  # since the last consolidation
        self._known_points: dict[object, float] = {}  # since an episode with a gain
        self._took = False  # whether the open episode has had one

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {
            "item gains": self.gains,
            "amplifier": self.amplifier,
            **self.returns.memories,
            "item contexts": self._shelf,
        }

    def observe(self, event: StoredEvent) -> None:
        self.gains.observe(event)
        self._took |= _PICKUP(event)[1] > 0
        self.amplifier.observe(event)

    def end_episode(self) -> None:
        self.gains.end_episode()
        self.amplifier.end_episode()
        context = self._shelf.context
        if self._shelf.follow(getattr(self._guns, "latest_change", None)):
            self.gains.network.weaken(_KEPT_IN_A_NEW_WORLD)
            self.returns.weaken(_KEPT_IN_A_NEW_WORLD)
        if self._shelf.context != context:
            self.refresh()
        if self._took:
            self._known_points.clear()
        self._recalled, self._took = {}, False

    def learn(self, event: Event) -> None:
        self.returns.learn(event)

    def refresh(self) -> None:
        self._recalled, self._known_points = {}, {}
        self.returns.refresh()

    def back_at(self, item: KnownItem, tick: Tick) -> float:
        return self.returns.back_at(item)

    def worths(self, tick: Tick) -> Callable[[Pickup], float]:
        return partial(self._worth, tick, self.exploring or not tick.threatened)

    def _worth(self, tick: Tick, curious: bool, pickup: Pickup) -> float:
        kind, me, settings = pickup.kind, tick.batch.me, self.settings
        if pickup.weapon:
            return self._weapon_worth(pickup.weapon, kind is PickupKind.WEAPON, tick, curious)
        if kind is PickupKind.AMPLIFIER:
            return max((1 + settings.denial) * math.log(self._amplification(curious)), settings.spare * curious)
        life = max(tick.health + tick.armour, 1)
        if kind is PickupKind.HEALTH and (room := pickup.cap - tick.health) > 0:
            return math.log1p(min(self._points(pickup, tick.health, curious), room) / life)
        if kind is PickupKind.ARMOUR and me:
            gain = self._points(pickup, 0, curious)
            own = min(gain - me.small_armor * (pickup.key == "shield"), pickup.cap - tick.armour)  # it refills its part
            return math.log1p(max(own, 0) / life) + settings.denial * math.log1p(gain / FULL_HEALTH)
        return 0.0

    def _weapon_worth(self, weapon: str, whole: bool, tick: Tick, curious: bool) -> float:
        """Returns the worth of a `whole` weapon, or else of its ammunition."""
        settings, loaded = self.settings, Gun(weapon) in tick.guns
        if not (whole or weapon in tick.inventory.weapons) or (loaded and not tick.inventory.short_of(weapon)):
            return 0.0
        ours = self._firepower(tick.guns, curious)
        if loaded:
            return settings.ammunition * (curious and self._firepower(_guns_of(weapon), curious) >= 0.85 * ours)
        gain = math.log(self._firepower(tick.guns + _guns_of(weapon), curious) / ours)
        return max(settings.weapon_weight * gain, settings.spare * curious)

    def _firepower(self, guns: tuple[Gun, ...], curious: bool) -> float:
        """Returns the guns' damage a second, plus 1, since it is divided by."""
        if (key := (guns, curious)) not in self._recalled:
            self._recalled[key] = 1 + self._guns.firepower(guns, curious)
        return self._recalled[key]

    def _points(self, pickup: Pickup, level: int, curious: bool) -> float:
        """Returns the points that an item should add to health or armour that is at this level."""
        level = round(level, -1)  # as episodes hold it
        if (key := (pickup.key, level, curious)) not in self._known_points:
            kind = self._names.number(pickup.key)
            taken = self._taken(kind)
            points = max(self.gains.rank(_fullness(pickup, level, level), [kind])[0].value, 0) if taken else 0.0
            hope = (points * taken + self.settings.curiosity * curious) / (taken + 1)
            self._known_points[key] = FULL_HEALTH * max(points, hope)
        return self._known_points[key]

    def _taken(self, kind: int) -> int:
        network = self.gains.network
        return sum(map(network.art.visits, (network.rule_options == kind).nonzero()[0].tolist()))

    def _amplification(self, curious: bool) -> float:
        if (key := ("amplifier", curious)) not in self._recalled:
            plain, amplified = sorted(self.amplifier.rank(0.25, explore=curious))
            self._recalled[key] = max(amplified.score / plain.value, 1.0) if plain.value else 1.0
        return self._recalled[key]

    def describe(self, item: KnownItem, tick: Tick) -> str:
        """Returns what is known of an item, in words that follow its name."""
        pickup = item.pickup
        if pickup.weapon:
            power = self._firepower(_guns_of(pickup.weapon), curious=False) - 1
            fact = f"should do {power:.0f} damage a second" if power > 1.5 else "has done no damage yet"
            fact = fact if pickup.kind is PickupKind.WEAPON else f"is for a weapon that {fact}"
        elif pickup.kind is PickupKind.AMPLIFIER:
            factor = self._amplification(curious=False)
            fact = f"multiplies damage by {factor:.1f}" if factor > 1.05 else "is little tried"
        else:
            points = self._points(pickup, tick.health if pickup.kind is PickupKind.HEALTH else 0, curious=False)
            fact = f"adds {points:.0f} points" if points else "is untried"
        if self.returns.back_at(item) > tick.time:
            fact += f" and comes back after {self.returns.wait(pickup.key):.0f} s"
        return fact

    def knowledge(self) -> Entries:
        """For each kind of item, it gives the rule for the emptiest body, since a fuller one takes only a part."""
        facts, findings, amounts, rules = [], [], {}, self.gains.rules()
        for kind in sorted(dict.fromkeys(rule.option for rule in rules), key=lambda kind: -self._taken(kind)):
            emptiest = min((rule for rule in rules if rule.option == kind), key=lambda rule: rule.low)
            if (points := FULL_HEALTH * emptiest.value) >= 1:
                amounts[self._names.name(kind)] = round(points, 1)
                text = f"{self._names.name(kind).replace('_', ' ')} adds {points:.0f} points"
                facts.append(f"{text} ({self._taken(kind)} taken)")
                findings.append(Finding("items", text, self._taken(kind)))
        seconds = [sum(rule.seconds for rule in self.amplifier.rules() if rule.option == option) for option in (0, 1)]
        if min(seconds) and (factor := self._amplification(curious=False)) > 1:
            facts.append(f"the amplifier multiplies its damage by {factor:.1f}")
            findings.append(Finding("items", facts[-1], round(min(seconds) / _SECONDS_A_SAMPLE)))
        waits = self.returns.seen_waits()
        items = [ItemFact(key, amounts.get(key), waits.get(key)) for key in amounts | waits]
        return {"facts": facts, "findings": [*findings, *self.returns.knowledge()["findings"]], "items": items}

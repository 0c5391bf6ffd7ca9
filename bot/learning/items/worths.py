"""This module tells the item planner what items are worth, by semantic memories of what each kind gives."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Annotated

from bot.gun import Gun
from bot.knowledge import Entries, Finding, ItemFact
from bot.learning.distance import scaled
from bot.learning.episodic.episodes import NONE, trace_reader
from bot.learning.episodic.numbering import GUN_SLOTS, ITEM_SLOTS, Numbering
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
_FIRE = trace_reader("gun", "gun_distance", "amplified", "gun_damage", "gun_stopped")
FULLEST = 200.0  # points of health or of armour
_SECONDS_A_SAMPLE = 10  # this much evidence counts as one observation of the amplifier
_GAINS = EffectivenessSettings(vigilance=0.85, borrow=0.2, rate=0.3, sample_seconds=0)
_KEPT_IN_A_NEW_WORLD = 0.05  # the share of its evidence that old knowledge has, as a first guess
_NEARLY_THE_BEST = 0.85  # a weapon with this share of the bot's firepower is one that it will use
_BY_KIND = [Layer((), (0,), borrow=0.001)]


@dataclass(frozen=True)
class ItemSettings:
    """`ItemSettings` say how the worth of an item follows from what is known of it."""

    curiosity: Annotated[float, "An untried kind of item is assumed to add this share of full health."] = 0.25
    amplifier_bonus: Annotated[float, "In exploring, the amplifier's factor is raised by so many standard errors."] = (
        0.5
    )
    denial: Annotated[float, "The enemy's loss of armour or the amplifier counts by this weight."] = 0.2
    weapon_denial: Annotated[float, "Keeping the best known weapon from the enemy is worth this much."] = 0.35
    weapon_weight: Annotated[float, "Firepower counts by this weight, since a weapon lasts for a whole life."] = 2.5
    spare: Annotated[float, "A weapon that is no better than those in hand is worth this much."] = 0.003
    ammunition: Annotated[float, "Ammunition for a good weapon that runs short is worth this much."] = 0.08
    prospect_seconds: Annotated[float, "The best item's worth per second, times this, is added to Q(collect)."] = 6.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            number(name, value, 0)


def _gain_from(names: Numbering, event: Sequence[float]) -> Use | None:
    """Return what a pickup added, as one second of evidence. Its condition is how full the body was."""
    item, gain, health, armour = _PICKUP(event)
    pickup = PICKUPS.get(names.name(item)) if item != NONE and gain > 0 else None
    if pickup is None or pickup.kind not in (PickupKind.HEALTH, PickupKind.ARMOUR):
        return None
    return Use(item, _fullness(pickup, health, armour), 1.0, gain / FULL_HEALTH)


def _fullness(pickup: Pickup, health: float, armour: float) -> float:
    return min(max((health if pickup.kind is PickupKind.HEALTH else armour) / FULLEST, 0), 1)


def _amplified_hit(event: Sequence[float]) -> Use | None:
    """Return the damage of an event in which the bot hit, as one second of evidence.

    The option's traits are the gun's number plus 1, and whether the bot had the amplifier. Versions 1 and 2 of the
    memory file did not tell guns apart, and their rules have the first trait 0.
    """
    gun, distance, amplified, damage, stopped = _FIRE(event)
    damage += max(stopped, 0)
    return (
        Use(2 * (gun + 1) + amplified, scaled(distance), 1.0, damage / FULL_HEALTH) if gun != NONE and damage else None
    )


@cache
def _guns_of(weapon: str) -> tuple[Gun, ...]:
    two_modes = weapon in WEAPONS and WEAPONS[weapon].modes[1].damage_type
    return (Gun(weapon), Gun(weapon, True)) if two_modes else (Gun(weapon),)


_ALL_GUNS = tuple(gun for weapon in WEAPONS for gun in _guns_of(weapon))


class LearnedItems(Learner):
    """`LearnedItems` tells the item planner what the bot has learned of items, with a bonus for those little tried.

    Strength is firepower times health and armour, and an item's worth is the log of the factor by which it raises that.
    Taking an item also keeps it from the enemy, which adds to its worth: for a weapon, by the square of its firepower.
    If `guns` has a `latest_change` of context, what is known of items is kept apart for each context.
    """

    def __init__(self, names: Numbering, guns: Guns, settings: ItemSettings) -> None:
        self.gains = Effectiveness(ITEM_SLOTS, partial(_gain_from, names), _GAINS, layers=_BY_KIND)
        fire = EffectivenessSettings(vigilance=0.8, borrow=1e6, bonus=settings.amplifier_bonus, sample_seconds=4)
        layers = [Layer((), (0,), borrow=0.1), Layer((), (1,), borrow=0.01), Layer((0,), (), 0.8, borrow=2)]
        self.amplifier = Effectiveness((GUN_SLOTS + 1, 2), _amplified_hit, fire, layers=layers, proportional=True)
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
        """Return the worth of a `whole` weapon, or else of its ammunition."""
        if not (whole or weapon in tick.inventory.weapons):
            return 0.0
        settings, guns = self.settings, _guns_of(weapon)
        denial = (
            whole * settings.weapon_denial * (self._firepower(guns, False) / self._firepower(_ALL_GUNS, False)) ** 2
        )
        if guns[0] not in tick.guns:
            gain = math.log(self._firepower(tick.guns + guns, curious) / self._firepower(tick.guns, curious))
            return max(settings.weapon_weight * gain, settings.spare * curious) + denial
        if curious and tick.inventory.short_of(weapon):
            in_use = self._firepower(guns, curious) >= _NEARLY_THE_BEST * self._firepower(tick.guns, curious)
            return settings.ammunition * in_use + denial
        return denial

    def _firepower(self, guns: tuple[Gun, ...], curious: bool) -> float:
        """Return the guns' damage a second, plus 1, since it is divided by."""
        if (key := (guns, curious)) not in self._recalled:
            self._recalled[key] = 1 + self._guns.firepower(guns, curious)
        return self._recalled[key]

    def _points(self, pickup: Pickup, level: int, curious: bool) -> float:
        """Return the points that an item should add to health or armour that is at this level."""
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
            network = self.amplifier.network
            usual = network.rule_options.item(network.evidence.argmax()) // 2 * 2 if len(network) else 0
            plain, amplified = sorted(self.amplifier.rank(0.25, [usual, usual + 1], explore=curious))
            self._recalled[key] = max(amplified.score / plain.value, 1.0) if plain.value else 1.0
        return self._recalled[key]

    def describe(self, item: KnownItem, tick: Tick) -> str:
        """Return what is known of an item, in words that follow its name."""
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
        """Return what each kind of item adds, by its rule for the emptiest body, since a fuller one takes only part."""
        facts, findings, amounts, rules = [], [], {}, self.gains.rules()
        for kind in sorted(dict.fromkeys(rule.option for rule in rules), key=lambda kind: -self._taken(kind)):
            emptiest = min((rule for rule in rules if rule.option == kind), key=lambda rule: rule.low)
            if (points := FULL_HEALTH * emptiest.value) >= 1:
                amounts[self._names.name(kind)] = round(points, 1)
                text = f"{self._names.name(kind).replace('_', ' ')} adds {points:.0f} points"
                facts.append(f"{text} ({self._taken(kind)} taken)")
                findings.append(Finding("items", text, self._taken(kind)))
        seconds = [sum(rule.seconds for rule in self.amplifier.rules() if rule.option % 2 == each) for each in (0, 1)]
        if min(seconds) and (factor := self._amplification(curious=False)) > 1:
            facts.append(f"the amplifier multiplies its damage by {factor:.1f}")
            findings.append(Finding("items", facts[-1], round(min(seconds) / _SECONDS_A_SAMPLE)))
        waits = self.returns.seen_waits()
        items = [ItemFact(key, amounts.get(key), waits.get(key)) for key in amounts | waits]
        return {"facts": facts, "findings": [*findings, *self.returns.knowledge()["findings"]], "items": items}

"""What items are worth, by semantic memory: what each kind has added to the bot's strength."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from bot.gun import Gun
from bot.knowledge import Entries, Finding
from bot.learning.episodic.episodes import NONE, Trace
from bot.learning.episodic.numbering import ITEM_SLOTS, Numbering
from bot.learning.parts import Learner
from bot.learning.shared_guns import SharedChoice
from bot.learning.weapons import trace_reader
from bot.tick import FULL_HEALTH, Tick
from mapdata.catalogue import WEAPONS, Pickup, PickupKind
from memory import Effectiveness, EffectivenessSettings, Event, Memory, Use
from memory.checks import number

_ITEM, _GAIN, _GUN = map(Trace._fields.index, ("item", "gain", "gun"))
_FIRE = trace_reader("amplified", "seconds", "firing", "gun_damage")
_STALE_EVENTS = 4  # after a consolidation, figures are kept for so many, which keeps the tick of a kill short
_SPARE = 0.003  # the worth of a weapon that is no better than the best in hand
_AMMUNITION = 0.13  # of more for the best weapon, when it runs short
_SECONDS_A_SAMPLE = 10  # of fire, that count as one observation
_UPPER_SHARE = 0.25  # many pickups find the body nearly full, so a kind's gain is read from the best of them


@dataclass(frozen=True)
class ItemSettings:
    """How much benefit of the doubt items get, and how much one counts in a fight."""

    curiosity: Annotated[float, "The share of full health that an untried kind of item is taken to add."] = 0.25
    amplifier_bonus: Annotated[float, "The bonus for little-tried fire, with the amplifier or without."] = 0.1
    denial: Annotated[float, "How much it counts that the enemy goes without armour or the amplifier."] = 1.0
    prospect_seconds: Annotated[float, "So many seconds of an item's worth are set against a fight's value."] = 6.0

    def __post_init__(self) -> None:
        for name in "curiosity", "amplifier_bonus", "denial", "prospect_seconds":
            number(name, getattr(self, name), 0)


def item_gain(event: Sequence[float]) -> Use | None:
    """Each pickup counts as one second of evidence. The gain is the condition too, so that unlike gains stay apart."""
    item, gain = event[_ITEM], event[_GAIN] / FULL_HEALTH
    return None if item == NONE or not gain else Use(item, min(max(gain, 0.0), 1.0), 1.0, gain)


def amplified_fire(event: Sequence[float]) -> Use | None:
    """Option 1 is fire with the amplifier, option 0 fire without."""
    if event[_GUN] == NONE:
        return None
    amplified, seconds, firing, damage = _FIRE(event)
    return Use(amplified, 0.0, seconds * firing, damage / FULL_HEALTH)


class ItemKnowledge(Learner):
    """Strength is damage a second times health and armour. An item's worth is the log of the factor that it adds."""

    def __init__(self, names: Numbering, guns: SharedChoice, settings: ItemSettings) -> None:
        self.gains = Effectiveness(ITEM_SLOTS, item_gain, spread=True)
        doubt = EffectivenessSettings(bonus=settings.amplifier_bonus)
        self.amplifier = Effectiveness(2, amplified_fire, doubt, spread=True)
        self.settings = settings
        self._names = names
        self._guns = guns
        self._recalled: dict[tuple[str, bool], float] = {}  # since the last consolidation
        self._powers: dict[bool, list[list[float]]] = {}
        self._stale_in = 0  # events

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"item gains": self.gains, "amplifier": self.amplifier}

    def observe(self, event: Event) -> None:
        self.gains.observe(event)
        self.amplifier.observe(event)

    def end_episode(self) -> None:
        self.gains.end_episode()
        self.amplifier.end_episode()
        self._stale_in = _STALE_EVENTS

    def learn(self, event: object) -> None:
        self._stale_in -= 1
        if not self._stale_in:
            self.refresh()

    def refresh(self) -> None:
        self._recalled.clear()
        self._powers.clear()
        self._stale_in = 0

    def power(self, weapon: str, curious: bool) -> float:
        """Damage a second; never 0, since it is divided by. To be `curious` is to hope for much from the untried."""
        if (weapon, curious) not in self._recalled:
            if curious not in self._powers:
                self._powers[curious] = self._guns.powers(curious)
            two_modes = weapon in WEAPONS and bool(WEAPONS[weapon].modes[1].damage_type)
            self._recalled[weapon, curious] = 1 + self._powers[curious][self._guns.weapon_number(weapon)][two_modes]
        return self._recalled[weapon, curious]

    def worth(self, pickup: Pickup, tick: Tick, power: float, curious: bool) -> float:
        """`power` is that of the best weapon that the bot has loaded."""
        kind, me, denial = pickup.kind, tick.batch.me, self.settings.denial
        if weapon := pickup.weapon:
            if kind is PickupKind.AMMO and weapon not in tick.inventory.weapons:
                return 0.0
            gain = math.log(self.power(weapon, curious) / power)
            if Gun(weapon) not in tick.guns:
                return max(gain, _SPARE * curious)
            return _AMMUNITION * (curious and gain >= 0 and tick.inventory.short_of(weapon))
        if kind is PickupKind.AMPLIFIER:
            return max((1 + denial) * math.log(self._figure(pickup, curious)), _SPARE * curious)
        life = max(tick.health + tick.armour, 1)
        if kind is PickupKind.HEALTH:
            return math.log1p(min(self._figure(pickup, curious), max(pickup.cap - tick.health, 0)) / life)
        if kind is PickupKind.ARMOUR and me:
            gain, room = self._figure(pickup, curious), pickup.cap - tick.armour
            own = min(gain - me.small_armor * (pickup.key == "shield"), room)  # the small one refills its own part
            return math.log1p(max(own, 0) / life) + denial * math.log1p(gain / FULL_HEALTH)
        return 0.0

    def fact(self, pickup: Pickup) -> str:
        """What is known of a kind of item, in words that follow its name."""
        if pickup.weapon:
            known = self._guns.tried(pickup.weapon)
            fact = f"does {self.power(pickup.weapon, False) - 1:.0f} damage a second" if known else "is untried"
            return fact if pickup.kind is PickupKind.WEAPON else f"is for a weapon that {fact}"
        if pickup.kind is PickupKind.AMPLIFIER:
            factor = self._figure(pickup, False)
            return f"multiplies damage by {factor:.1f}" if factor > 1 else "is little tried"
        gain = self._figure(pickup, False)
        return f"adds {gain:.0f} points" if gain else "is untried"

    def _figure(self, pickup: Pickup, curious: bool) -> float:
        """The amplifier's factor, or the points that another item adds."""
        if (key := (pickup.key, curious)) not in self._recalled:
            if pickup.kind is PickupKind.AMPLIFIER:
                self._recalled[key] = self._amplification(curious)
            else:
                points, taken = self._gain(self._names.number(pickup.key))
                hope = FULL_HEALTH * self.settings.curiosity * curious
                self._recalled[key] = max(points, (points * taken + hope) / (taken + 1))
        return self._recalled[key]

    def _gain(self, kind: int) -> tuple[float, float]:
        """The points that a kind adds, and the number taken."""
        memory, value, evidence = self.gains, self.gains.settings.value, self.gains.evidence
        rules = memory.art.weights("option")[:, kind].nonzero()[0].tolist()
        gains = sorted([(value(memory, rule), evidence[rule]) for rule in rules])
        taken = below = sum(times for _, times in gains)
        for gain, times in reversed(gains):
            below -= times
            if below <= (1 - _UPPER_SHARE) * taken:
                return FULL_HEALTH * gain, taken
        return 0.0, 0.0

    def _amplification(self, curious: bool) -> float:
        plain, amplified = sorted(self.amplifier.rank(0.0, explore=curious))
        return max(amplified.score / plain.score, 1.0) if plain.score else 1.0

    def knowledge(self) -> Entries:
        facts, findings = [], []
        for kind in dict.fromkeys(rule.option for rule in self.gains.rules()):
            points, taken = self._gain(kind)
            if points >= 1:
                text = f"{self._names.name(kind).replace('_', ' ')} adds {points:.0f} points"
                facts.append(f"{text} ({taken:.0f} taken)")
                findings.append(Finding("items", text, round(taken)))
        if (factor := self._amplification(curious=False)) > 1:
            facts.append(f"the amplifier multiplies its damage by {factor:.1f}")
            seconds = min(estimate.seconds for estimate in self.amplifier.rank(0.0))
            findings.append(Finding("items", facts[-1], round(seconds / _SECONDS_A_SAMPLE)))
        return {"facts": facts, "findings": findings}

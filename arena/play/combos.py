"""This module models adrenaline combos. Full adrenaline buys an effect, which lasts until the adrenaline runs out."""

from typing import NamedTuple

from arena.rules import INSTANT
from arena.world.contestant import Combo, Pawn

_FULL = 100
_HEALING_SECONDS, _HEALING, _MOST_HEALTH = 0.9, 5, 199


class _Effect(NamedTuple):
    name: str
    seconds: float = 30.0
    speed: float = 1.0
    fire_interval: float = 1.0
    heals: bool = False


_EFFECTS = {
    f"xgame.{effect.name.lower()}": effect
    for effect in (
        _Effect("ComboSpeed", 16.0, speed=1.4),
        _Effect("ComboBerserk", fire_interval=0.75),
        _Effect("ComboDefensive", heals=True),
        _Effect("ComboInvis"),
    )
}


def start(pawn: Pawn, combo_class: str, map_name: str, now: float) -> None:
    """Start the combo of this class, if the player has full adrenaline and no combo is active."""
    effect = _EFFECTS.get(combo_class.lower())
    if effect and pawn.combo is None and pawn.player.adrenaline == _FULL:
        interval = effect.seconds / _FULL
        pawn.combo = Combo(f"{map_name}.{effect.name}", interval, now + interval, now if effect.heals else None)
        pawn.speed *= effect.speed
        pawn.gun.interval_factor = effect.fire_interval


def advance(pawn: Pawn, combo: Combo, now: float) -> None:
    """Advance a pawn's combo by one step: heal if it heals, drain adrenaline, and end it when none is left."""
    if combo.heals_at is not None and combo.heals_at <= now + INSTANT:
        combo.heals_at += _HEALING_SECONDS
        pawn.health = min(_MOST_HEALTH, pawn.health + _HEALING)
        if pawn.health == _MOST_HEALTH:
            pawn.armour.add(_HEALING)
    if combo.drains_at <= now + INSTANT:
        combo.drains_at += combo.drain_interval
        pawn.player.adrenaline = max(0, pawn.player.adrenaline - 1)
        if not pawn.player.adrenaline:
            pawn.combo, pawn.speed, pawn.gun.interval_factor = None, pawn.player.run_speed, 1.0

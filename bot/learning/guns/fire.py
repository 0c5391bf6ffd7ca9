"""This module reads, from an episode's events, the damage that each side's guns did."""

from collections.abc import Sequence

from bot.decision import AimName
from bot.gun import Gun
from bot.knowledge import WeaponRule
from bot.learning.distance import FARTHEST, scaled
from bot.learning.episodic.episodes import NONE, trace_reader
from bot.learning.episodic.numbering import GUN_SLOTS, WEAPON_SLOTS, GunNumbering
from bot.tick import FULL_HEALTH, Event
from gamebots_client import messages as m
from mapdata.catalogue import mode_by_damage_type
from memory import EffectRule, Use

AIMS: tuple[AimName, ...] = ("lock", "lead")
BY_THE_ENEMY = len(AIMS)  # the enemy's aim is unknown, so its fire counts as a third way of aiming
TRAITS = (len(AIMS) + 1, WEAPON_SLOTS, 2)
"""An option of the gun memory is an aim, a weapon and a fire mode. Its number is aim * GUN_SLOTS + the gun's number."""

_OWN = trace_reader("gun", "gun_distance", "seconds", "firing", "gun_damage", "gun_stopped", "amplified", "led")
_THEIRS = trace_reader("enemy_gun", "enemy_gun_distance", "seconds", "enemy_firing", "enemy_gun_damage", "distance")


def own_fire(event: Sequence[float]) -> Use | None:
    """Return what an event says about the bot's gun and aim.

    Misses count, and so does the damage that armour stopped. The amplifier's share does not.
    """
    gun, distance, seconds, firing, damage, stopped, amplified, led = _OWN(event)
    if gun == NONE:
        return None
    damage += max(stopped, 0)
    return Use((led > 0) * GUN_SLOTS + gun, scaled(distance), seconds * firing, damage / FULL_HEALTH / (1 + amplified))


def own_guns_fire(event: Sequence[float]) -> Use | None:
    """Return what an event says about the bot's gun, however it was aimed."""
    return (use := own_fire(event)) and use._replace(option=use.option % GUN_SLOTS)


def all_fire(event: Sequence[float]) -> list[Use]:
    """Return what an event says about the bot's gun and the enemy's."""
    uses = [use] if (use := own_fire(event)) else []
    gun, distance, seconds, firing, damage, in_sight_at = _THEIRS(event)
    if gun != NONE:
        distance = in_sight_at if distance == NONE else distance  # as in version 1
        uses.append(Use(BY_THE_ENEMY * GUN_SLOTS + gun, scaled(distance), seconds * bool(firing), damage / FULL_HEALTH))
    return uses


def hit_sizes(event: Event) -> list[tuple[Gun, float]]:
    """Return the gun and the damage of each of an event's hits, by either side, without the bot's amplifier or armour.

    These show a change of world far sooner than any damage a second does.
    """
    if event.after is None or not (event.dealt or event.taken):
        return []
    me, sizes = event.after.batch.me, []
    for message in event.after.messages:
        if isinstance(message, m.Hit | m.Damaged) and message.damage > 0:
            if (source := mode_by_damage_type(message.damage_type)) is None:
                continue
            if isinstance(message, m.Damaged):
                sizes.append(
                    (Gun(source[0].key, source[1]), message.damage * (1 + event.absorbed / max(event.taken, 1)))
                )
            elif not (me and message.id == me.bot_id):
                sizes.append((Gun(source[0].key, source[1]), message.damage / (1 + event.before.amplified)))
    return sizes


def weapon_rules(rules: Sequence[EffectRule], guns: GunNumbering, *, theirs: bool = False) -> list[WeaponRule]:
    """Return the rules about the bot's own fire, or else the enemy's, in the form of the paper's Table II."""
    return [
        WeaponRule(
            guns.gun(rule.option % GUN_SLOTS).label + ", led" * (rule.option // GUN_SLOTS == AIMS.index("lead")),
            round(rule.low * FARTHEST),
            round(rule.high * FARTHEST),
            round(rule.value * FULL_HEALTH, 1),
            round(rule.seconds, 1),
        )
        for rule in rules
        if (rule.option // GUN_SLOTS == BY_THE_ENEMY) == theirs
    ]

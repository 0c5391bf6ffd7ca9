"""This module builds the export, which is the handshake's description of the game and the map."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from typing import Any

from arena.equipment.weapons import WEAPONS, Delivery, Weapon
from arena.ports import batches
from arena.world.contestant import NO_TEAM, Contestant
from arena.world.geometry import ZERO, along
from arena.world.items import Item, nominal_amount
from arena.world.match import Match
from gamebots_client import Message
from gamebots_client import messages as m
from mapdata.catalogue import PICKUPS, STARTING_WEAPONS, Pickup, PickupKind, Trigger, pickup_by_class
from mapdata.graph import Kind, Link, Point
from mapdata.level import TEAMS, WILDCARD_KEYS, Level

MUTATOR = "MemBotArena"  # by this mutator a client can tell the arena from the real game

_MAX_TEAM_SIZE = 16  # reported, and never enforced
_CATEGORIES = {PickupKind.HEALTH: "Health", PickupKind.ARMOUR: "Shield", PickupKind.ADRENALINE: "Adrenaline"}
_KIND_KEYS: dict[Kind, dict[str, Any]] = {
    Kind.START: {"player_start": True},
    Kind.ITEM: {"inv_spot": True},
    Kind.LIFT_CENTRE: {"lift_center": True},
    Kind.LIFT_EXIT: {"lift_exit": True, "no_double_jump": False},
    Kind.JUMP_PAD: {"jump_pad": True},
    Kind.JUMP_SPOT: {"jump_spot": True},
    Kind.TELEPORTER: {"teleporter": True},
    Kind.DOOR: {"door": True},
}


def _absent_weapon(name: str, pickup: str, ammo: str, most: int) -> m.ItemClass:
    """Describe a weapon of the real game that the arena does not model."""
    name, pickup, ammo = (f"XWeapons.{each}" for each in (name, pickup, ammo))
    amounts: dict[str, Any] = {"pri_max_amount": most, "sec_max_amount": most}
    return m.ItemClass(name, pickup, "Weapon", False, False, False, pri_ammo_type=ammo, sec_ammo_type=ammo, **amounts)


_TRANSLOCATOR = _absent_weapon("TransLauncher", "Transpickup", "TransAmmo", 6)
_ABSENT = {
    "xweapons.transpickup": _TRANSLOCATOR,
    "xweapons.redeemerpickup": _absent_weapon("Redeemer", "RedeemerPickup", "RedeemerAmmo", 1),
    "xweapons.painterpickup": _absent_weapon("Painter", "PainterPickup", "BallAmmo", 1),
}


def handshake(match: Match, *, for_control: bool) -> Iterator[Message]:
    """Yield the whole export. The control port's has no navigation points, and says where the players are."""
    yield from (m.HandshakeStart(), game_info(match))
    yield from (m.MutatorsStart(), m.Mutator(f"{match.level.name}.{MUTATOR}", MUTATOR), m.MutatorsEnd())
    yield from item_classes(match)
    if not for_control:
        yield from nav_points(match)
    yield m.MoversStart()
    yield from (batches.mover_message(state, in_batch=False) for state in match.physics.movers)
    yield m.MoversEnd()
    yield from items(match)
    yield from players(match, placed=for_control)
    yield m.HandshakeEnd()


def item_classes(match: Match) -> list[Message]:
    """Return the list of ITC messages, for the starting weapons and for each class of item on the map."""
    placed = (key for item in match.level.items for key in (WILDCARD_KEYS if item.wildcard else [item.key]))
    classes = [item_class(PICKUPS[key]) for key in dict.fromkeys([*reversed(STARTING_WEAPONS), *placed])]
    return [m.ItemClassesStart(), *classes[:2], _TRANSLOCATOR, *classes[2:], m.ItemClassesEnd()]


def game_info(match: Match) -> m.GameInfo:
    """Return the NFO message, which describes the match."""
    rules, pause = match.rules, match.pause
    common = match.game.name, bool(rules.weapon_stay), pause.everything, pause.bots, match.level.name
    if not match.team_scores:
        return m.GameInfo(*common, rules.goal_score, rules.time_limit)
    seconds_left = max(0, ceil(60 * rules.time_limit - match.wall_seconds))
    red, blue = (flag.base for flag in match.flags) if match.flags else (None, None)
    return m.GameInfo(*common, None, seconds_left, rules.goal_score, len(TEAMS), _MAX_TEAM_SIZE, red, blue)


def nav_points(match: Match) -> Iterator[Message]:
    """Yield the list of NAV messages, each followed by its links."""
    graph = match.level.graph
    item_at = {item.point: item for item in match.items.placed}
    yield m.NavPointsStart()
    lifts = {state.mover.point: state for state in match.physics.movers if state.mover.is_lift}
    for point in graph.points.values():
        if lift := lifts.get(point.id):  # a lift's centre moves with it
            point = replace(point, location=along(lift.location, point.lift_offset or ZERO, 1.0))
        yield from (_nav_point(match.level, point, item_at.get(point.id), match.time), m.LinksStart())
        yield from (_link(link, graph.points[link.target]) for link in graph.links_from(point.id))
        yield m.LinksEnd()
    yield m.NavPointsEnd()


def items(match: Match) -> list[Message]:
    """Return the list of INV messages for every pickup, whether or not it is there now."""
    listed = [item.message(in_batch=False) for item in match.items.placed + match.items.loose]
    return [m.ItemsStart(), *listed, m.ItemsEnd()]


def players(match: Match, *, placed: bool) -> list[Message]:
    """Return the list of PLR messages for every player. With `placed`, they say where the players are."""
    listed = [placed_player(p) if placed else m.Player(p.id, name=p.name, team=p.team) for p in match.players]
    return [m.PlayersStart(), *listed, m.PlayersEnd()]


def placed_player(player: Contestant) -> m.Player:
    """Return a PLR message as the control port sends it, with the player's place. A dead player has no weapon."""
    if (pawn := player.pawn) is None:
        return m.Player(player.id, False, (0, 0, 0), ZERO, ZERO, player.name, player.team)
    body, weapon = pawn.body, pawn.gun.weapon.facts.weapon_class
    motion = batches.rotation(pawn), body.location, body.velocity
    return m.Player(player.id, False, *motion, player.name, player.team, weapon=weapon)


def described_class(pickup_class: str) -> m.ItemClass | None:
    """Return the answer to GETITC for a pickup class, or None if the class is unknown."""
    pickup = pickup_by_class(pickup_class)
    return item_class(pickup) if pickup else _ABSENT.get(pickup_class.lower())


def item_class(pickup: Pickup) -> m.ItemClass:
    """Return the ITC message that describes a pickup. It has the game's own figures, whatever the world."""
    if pickup.weapon is None:
        if pickup.kind not in _CATEGORIES:
            return m.ItemClass("", pickup.pickup_class, "Other")
        super_heal = pickup.cap > 100 if pickup.kind is PickupKind.HEALTH else None
        return m.ItemClass(
            "", pickup.pickup_class, _CATEGORIES[pickup.kind], amount=pickup.amount, super_heal=super_heal
        )
    weapon = WEAPONS[pickup.weapon]
    facts = weapon.facts
    if pickup.kind is PickupKind.AMMO:
        ammo = facts.secondary_ammo or facts.ammo
        return m.ItemClass(
            ammo.ammo_class,
            pickup.pickup_class,
            "Ammo",
            pri_initial_amount=ammo.initial,
            pri_max_amount=ammo.max,
            amount=nominal_amount(pickup),
        )
    keys = {f"{side}_{k}": v for side, alt in (("pri", False), ("sec", True)) for k, v in _mode(weapon, alt).items()}
    sniping = weapon.modes[1].delivery is Delivery.ZOOM
    two_pools = facts.secondary_ammo is not None
    return m.ItemClass(facts.weapon_class, facts.pickup_class, "Weapon", facts.melee, sniping, two_pools, **keys)


def _mode(weapon: Weapon, alt: bool) -> dict[str, Any]:
    facts, mode = weapon.facts.modes[alt], weapon.modes[alt]
    ammo = (alt and weapon.facts.secondary_ammo) or weapon.facts.ammo
    keys: dict[str, Any] = {
        "instant_hit": mode.flight is None,
        "fire_on_release": facts.trigger is Trigger.RELEASE,
        "fire_rate": mode.interval,
        "ammo_per_fire": facts.ammo_per_shot,
        "aim_error": mode.aim_error,
        "spread": mode.spread,
        "ammo_type": ammo.ammo_class,
        "initial_amount": ammo.initial,
        "max_amount": ammo.max,
        "damage_type": facts.damage_type,
    }
    if flight := mode.flight:
        return keys | {
            "splash_damage": flight.splash_radius > 0,
            "recom_splash_damage": flight.aims_at_feet,
            "tossed": flight.falls,
            "lead_target": True,
            "proj_type": facts.projectile_class,
            "damage": mode.damage,
            "speed": flight.speed,
            "max_speed": flight.max_speed or flight.speed,
            "life_span": flight.lifetime,
            "damage_radius": flight.splash_radius,
            "toss_z": flight.toss_z,
        }
    if mode.delivery is Delivery.BULLET:
        return keys | {"damage_min": mode.damage, "damage_max": mode.damage_max or mode.damage, "max_range": mode.range}
    return keys


def _nav_point(level: Level, point: Point, item: Item | None, now: float) -> m.NavPoint:
    keys = dict(_KIND_KEYS.get(point.kind, {}))
    if point.kind in (Kind.DOOR, Kind.LIFT_CENTRE, Kind.LIFT_EXIT):
        keys["mover"] = point.mover or ""
    if point.kind is Kind.START:
        teams = (team for team, base in enumerate(level.bases) if point.id in base.starts)
        keys["team_number"] = next(teams, NO_TEAM if level.bases else 0)
    elif point.kind is Kind.LIFT_CENTRE:
        keys["lift_offset"] = point.lift_offset or ZERO
    elif point.kind is Kind.LIFT_EXIT:
        keys["lift_jump_exit"] = point.lift_jump_exit
    elif item and point.kind is Kind.ITEM:
        keys |= {"item": item.id, "item_class": item.pickup.pickup_class, "item_spawned": item.appears_at <= now}
    return m.NavPoint(point.id, point.location, False, **keys)


def _link(link: Link, target: Point) -> m.NavLink:
    keys: dict[str, Any] = {}
    if link.needed_jump:
        keys |= {"calculated_gravity_z": -link.gravity, "needed_jump": link.needed_jump}
    if link.needed_jump or target.kind is Kind.JUMP_SPOT:
        keys["force_double_jump"] = link.force_double_jump
    if target.kind is Kind.JUMP_SPOT:
        keys |= {"never_impact_jump": False, "no_low_grav": False, "only_translocator": link.only_translocator}
        keys |= {"transloc_target_tag": "None", "transloc_z_offset": 0.0}
    return m.NavLink(link.target, link.flags, int(link.radius), int(link.half_height), **keys)

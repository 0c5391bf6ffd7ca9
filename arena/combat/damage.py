"""This module applies hits and deaths.

Hits are queued during a step and applied together at its end, so two players can kill each other.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from arena.rules import MASS
from arena.world import perception
from arena.world.contestant import PAWN_CLASS, Contestant, Pawn
from arena.world.geometry import ZERO, between, dot, scaled, unit
from arena.world.match import Match
from arena.world.shots import Hit, Source
from gamebots_client import Vec, encode
from gamebots_client import messages as m
from mapdata.catalogue import mode_by_damage_type

SAFE_FALL_SPEED, HUMAN_SAFE_FALL_SPEED = 1320.0, 1200.0
FELL = "Engine.fell"
REMOVED = "Engine.DamageType"  # the damage type of a death by RESPAWN, KILL or KICK
_BULLETS = ("AssaultBullet", "MinigunBullet", "FlakChunk", "ClassicSniper")
_SHIELD_COSINE = 0.37
_OWN_MOMENTUM, _MATE_MOMENTUM = 0.6, 0.3


class _Traits(NamedTuple):
    death_string: str
    flaming: bool
    caused_by_world: bool
    direct_damage: bool
    bullet_hit: bool


@cache
def _traits(damage_type: str) -> _Traits:
    if found := mode_by_damage_type(damage_type):
        death_string = f"%o fell to %k's {found[0].label}."
        return _Traits(death_string, damage_type.endswith("Rocket"), False, True, damage_type.endswith(_BULLETS))
    return _Traits("%o died.", False, damage_type == FELL, False, False)


def deal(match: Match, victim: Pawn, source: Source, amount: float, momentum: Vec, origin: Vec) -> None:
    """Queue a hit for the end of the step. Its `origin` is the point from which it comes."""
    whole = int(amount)
    if (factor := match.damage_factors.get(source.weapon)) is not None:
        whole = int(whole * factor + match.rng.random())  # rounded at random, so that small hits scale too
    match.hits.append(Hit(victim, source, whole, momentum, origin, source.attacker.pawn if source.attacker else None))


def land(match: Match, pawn: Pawn, speed: float) -> None:
    """Queue the damage of a landing at this downward `speed`, if it is too fast to be safe."""
    safe = HUMAN_SAFE_FALL_SPEED if pawn.player.human else SAFE_FALL_SPEED
    if speed > safe:
        x, y, z = pawn.body.location
        deal(match, pawn, Source(None, "", FELL), 100 * (speed / safe - 1), ZERO, (x, y, z - 1))
    else:
        pawn.last_hit_by = None


def kill_the_fallen(match: Match) -> None:
    """Kill each body that is in a kill zone, with no DAM. The frag goes to whoever hit it since it last landed."""
    for pawn in [pawn for pawn in match.pawns if match.physics.deadly(pawn.body.location)]:
        kill(match, pawn, pawn.last_hit_by, FELL)


def apply_hits(match: Match) -> None:
    """Apply the hits that were queued in this step, in random order."""
    hits, match.hits = match.hits, []
    if len(hits) > 1:
        match.rng.shuffle(hits)  # nobody gains from the order of joining
    for hit in hits:
        if hit.victim.alive and not match.over:
            _take(match, hit)


def _take(match: Match, hit: Hit) -> None:
    """Apply one hit. The raised shield, the attacker's amplifier, spawn protection and armour act in that order."""
    victim, amount, attacker_pawn = hit.victim, hit.amount, hit.attacker_pawn
    attacker, damage_type = hit.source.attacker, hit.source.damage_type
    player, body = victim.player, victim.body
    push = (_OWN_MOMENTUM if attacker is player else 1.0) / MASS
    if attacker and attacker.is_mate_of(player):  # friendly fire is off
        if damage_type.endswith("LinkShaft"):
            return
        amount, push = 0, _MATE_MOMENTUM / MASS
    if victim.gun.shielding and dot(unit(between(body.location, hit.origin)), victim.view) >= _SHIELD_COSINE:
        amount = victim.gun.absorb(amount, 20 if damage_type == FELL else 100)
    if attacker_pawn and attacker_pawn.amplified_until > match.time:
        amount *= 2
    if player.invulnerable or (victim.protected_until > match.time and attacker not in (None, player)):
        amount = 0
    if victim.armour.total:
        amount = victim.armour.absorb(amount)
    victim.health -= amount
    fatal = victim.health <= 0

    seen = attacker_pawn and perception.in_cone(victim, attacker_pawn.body.location)
    player.out.append(_damaged(amount, damage_type, attacker.id if attacker and seen else None))
    if attacker and not (fatal and player.built_in):
        attacker.out.append(_hit(player.id, amount, damage_type))
    if fatal:
        kill(match, victim, attacker or victim.last_hit_by, damage_type)
        return
    body.push(scaled(hit.momentum, push))
    if amount:
        victim.hurt_at = match.time
        perception.sound(match, "pain", player.id, PAWN_CLASS, body.location)
    if attacker is not player:
        victim.last_hit_by = attacker


@lru_cache(maxsize=1024)
def _damaged(amount: int, damage_type: str, instigator: str | None) -> str:
    _, flaming, by_world, direct, bullet = _traits(damage_type)
    return encode(m.Damaged(amount, damage_type, flaming, by_world, direct, bullet, False, instigator))


@lru_cache(maxsize=1024)
def _hit(victim: str, amount: int, damage_type: str) -> str:
    _, flaming, _, direct, bullet = _traits(damage_type)
    return encode(m.Hit(victim, amount, damage_type, "", flaming, direct, bullet, False))


def kill(match: Match, victim: Pawn, killer: Contestant | None, damage_type: str, *, drops: bool = True) -> None:
    """Kill a pawn, score its death and tell every player. With `drops`, it fires what it had loaded and drops its
    weapon.
    """
    player, traits = victim.player, _traits(damage_type)
    killer_id = killer.id if killer else ""
    _count_death(match, player, killer)
    match.game.score_death(player, killer)
    if match.on_kill:
        match.on_kill(player, killer, damage_type)
    match.end_if_won()  # FIN comes before the news of the winning frag
    player.out.append(encode(m.Died(killer_id, damage_type, *traits)))
    body_name = f"{match.level.name}.GBxPawn"
    for other in match.players:
        if other is not player:
            details = (
                (damage_type, *traits, False)
                if other.pawn and perception.can_see(match, other.pawn, other.pawn.view, victim)
                else ()
            )
            other.out.append(encode(m.Killed(player.id, body_name, killer_id, *details)))
    if drops:
        if shot := victim.gun.last_shot(match.time):
            match.last_shots.append((victim, shot, victim.target))
        _drop_weapon(match, victim)
    match.remove_pawn(victim)


def _drop_weapon(match: Match, pawn: Pawn) -> None:
    """Leave a dying player's weapon on the floor below, unless it is empty or would lie in a kill zone."""
    facts, rounds = pawn.gun.weapon.facts, pawn.gun.rounds()
    if any(rounds) and not facts.melee and (floor := match.physics.landing(pawn.body.location)):
        match.items.drop(match.new_item_id(facts.pickup_class), facts.key, floor, rounds, match.time)


def _count_death(match: Match, victim: Contestant, killer: Contestant | None) -> None:
    """Update the count of deaths, the killing sprees and the adrenaline after a death."""
    victim.deaths += 1
    if killer is victim:
        victim.adrenaline = max(0, victim.adrenaline - 2)
    elif killer and killer.is_mate_of(victim):
        killer.adrenaline = max(0, killer.adrenaline - 5)
    elif killer:
        killer.spree += 1
        feats = (not match.blood_drawn) + (killer.spree % 5 == 0) + (victim.spree >= 5)
        killer.adrenaline = min(100, killer.adrenaline + match.game.adrenaline_per_kill + 10 * feats)
        match.blood_drawn = True
    victim.spree = 0

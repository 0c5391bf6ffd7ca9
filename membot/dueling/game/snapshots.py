"""This module describes the match to the game's page: the level once, and a snapshot after each step.

A shot is fired in the step after its click. To bring the picture closer to that moment, a snapshot gives each moving
thing's place one step ahead, and the page moves it there while it waits for that step.
"""

from copy import copy
from typing import Any

from arena.combat.firing import first_body
from arena.equipment.weapons import WEAPONS, Delivery, Mode
from arena.play.person import SOONEST_RESPAWN, Person
from arena.play.person_weapons import usable
from arena.rules import GAME_SECONDS_PER_SECOND, STEP
from arena.world.contestant import Pawn
from arena.world.geometry import UP, along, dot, scaled
from arena.world.match import Match
from arena.world.movers import MoverState
from arena.world.shots import Projectile
from gamebots_client import Vec
from mapdata.angles import heading
from mapdata.body import EYE_HEIGHT
from mapdata.catalogue import PICKUPS
from membot.dueling.game.surfaces import surfaces_of

Data = dict[str, Any]

_EYE_CLEARANCE = 8.0  # on a navmesh a body's centre can touch a wall, through which the page would then see
_AROUND = [heading(0, yaw) for yaw in range(0, 65536, 8192)]


def describe_level(match: Match) -> Data:
    """Return everything that stays the same during a match."""
    level = match.level
    return {
        "name": level.name,
        "stepSeconds": STEP / GAME_SECONDS_PER_SECOND,
        "respawnSeconds": SOONEST_RESPAWN / GAME_SECONDS_PER_SECOND,
        "surfaces": surfaces_of(level),
        "movers": level.movers,
        "pads": [pad.location for pad in level.pads],
        "teleporters": [teleporter.location for teleporter in level.teleporters],
        "killZones": level.kill_zones,
        "spots": [(item.location, match.physics.floor_under(item.location)) for item in level.items],
        "pickups": {key: {"kind": pickup.kind.value, "weapon": pickup.weapon} for key, pickup in PICKUPS.items()},
        "weapons": [
            {"key": key, "label": weapon.facts.label, "zooms": weapon.modes[1].delivery is Delivery.ZOOM}
            for key, weapon in WEAPONS.items()
        ],
    }


class Snapshots:
    """A `Snapshots` makes the snapshots of one person's match. Each has the `events` that happened since the last."""

    def __init__(self, match: Match, person: Person) -> None:
        self.events: list[Data] = []
        self._match, self._person = match, person
        self._projectiles: list[Projectile] = []
        match.on_ray = self._note_ray

    def take(self) -> Data:
        """Return a snapshot of the match, and begin a new list of events."""
        match, own = self._match, self._person.player.pawn
        self._note_launches_and_bursts()
        events, self.events = self.events, []
        return {
            "step": match.steps,
            "me": own and self._own(own),
            "bodies": [self._body(pawn) for pawn in match.pawns if pawn is not own],
            "tops": [_next_top(state) for state in match.physics.movers],
            "items": [item.pickup.key if item.appears_at <= match.time else "" for item in match.items.placed],
            "dropped": [(item.pickup.key, item.location) for item in match.items.loose],
            "projectiles": [_projectile(each) for each in match.projectiles],
            "events": events,
        }

    def _body(self, pawn: Pawn) -> Data:
        physics, body = self._match.physics, copy(pawn.body)
        rise = physics.floor_speed(body) * STEP
        physics.move(body, *pawn.wish, STEP, pawn.speed)
        return {
            "id": f"{pawn.player.id} {pawn.player.deaths}",
            "at": along(body.location, UP, rise),
            "floor": physics.floor_under(body.location),
            "pitch": pawn.pitch,
            "yaw": pawn.yaw,
            "crouch": body.crouch,
            "onGround": pawn.body.on_ground,
            "weapon": pawn.gun.weapon.facts.key,
            "shielding": pawn.gun.shielding,
            "amplified": pawn.amplified_until > self._match.time,
        }

    def _own(self, pawn: Pawn) -> Data:
        gun, now, body = pawn.gun, self._match.time, self._body(pawn)
        return body | {
            "at": self._clear_of_walls(along(body["at"], UP, EYE_HEIGHT)),
            "health": pawn.health,
            "armour": int(pawn.armour.total),
            "ammo": gun.rounds()[: len(set(gun.weapon.pools))],
            "carried": {key: gun.ammo[key] for key in gun.carried},
            "usable": usable(gun),
            "chosen": gun.next_weapon.facts.key,
            "lowering": gun.next_weapon is not gun.weapon,
            "loading": gun.loading,
            "protected": pawn.protected_until > now,
        }

    def _clear_of_walls(self, eye: Vec) -> Vec:
        """Return the eye's position, moved away from any wall that is nearer than `_EYE_CLEARANCE`."""
        for direction in _AROUND:
            if (hit := self._match.physics.trace(eye, along(eye, direction, _EYE_CLEARANCE))) and not hit[1][2]:
                share, normal = hit
                eye = along(eye, normal, (share - 1) * _EYE_CLEARANCE * dot(direction, normal))
        return eye

    def _note_ray(self, pawn: Pawn, mode: Mode, direction: Vec) -> None:
        """Add an event for an instant shot, with the place where it ends."""
        match, eye, ray = self._match, pawn.eye, scaled(direction, mode.range)
        hit = first_body(match, pawn, eye, ray) or match.physics.trace(eye, along(eye, ray, 1))
        self._note_shot(pawn, end=along(eye, ray, hit[0] if hit else 1), hit=hit is not None)

    def _note_launches_and_bursts(self) -> None:
        """Add events for the projectiles that have appeared or gone since the last snapshot."""
        before, self._projectiles = self._projectiles, list(self._match.projectiles)
        launched = [each for each in self._projectiles if each not in before and each.location == each.shooter.eye]
        for shooter in dict.fromkeys(each.shooter for each in launched):
            self._note_shot(shooter)
        for each in before:
            if each not in self._projectiles:
                self.events.append({"type": "burst", **_projectile(each), "radius": each.splash_radius})

    def _note_shot(self, pawn: Pawn, **ray: object) -> None:
        own, weapon = pawn.player is self._person.player, pawn.gun.weapon.facts.key
        self.events.append({"type": "shot", "own": own, "weapon": weapon, "start": pawn.eye, **ray})


def _projectile(projectile: Projectile) -> Data:
    seconds = min(STEP, projectile.leg_left) if projectile.wall else STEP
    return {
        "id": projectile.id,
        "kind": projectile.projectile_class.rpartition(".")[2],
        "start": projectile.location,
        "at": along(projectile.location, projectile.velocity, seconds),
        "load": projectile.load,
    }


def _next_top(state: MoverState) -> float:
    """Return the height that the top of a lift or a door will have after the next step."""
    low, high = sorted((state.mover.location[2], state.mover.location[2] + state.mover.travel))
    return min(max(state.top + state.velocity[2] * STEP, low), high)

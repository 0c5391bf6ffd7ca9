"""This module carries out the commands that need a living body."""

from collections.abc import Callable

from arena.play import combos, pickups, steering
from arena.ports import cheats
from arena.ports.command import Command
from arena.rules import INSTANT, STEP
from arena.world import perception
from arena.world.contestant import PAWN_CLASS, Pawn
from arena.world.geometry import along, between, unit
from arena.world.match import Match
from arena.world.physics import CROUCH
from gamebots_client import Vec, encode
from gamebots_client import messages as m
from mapdata.angles import angles
from mapdata.body import JUMP_SPEED, RADIUS

_SECOND_JUMP_SPEED, _SECOND_JUMP_DELAY = 415.0, 0.5
_DODGE_COOLDOWN, _SECOND_DODGE_DELAY, _WALL_DODGE_REACH = 1.0, 0.4, 32.0
_LONGEST_PATH = 16


def _find(match: Match, name: str) -> Pawn | Vec | None:
    """Return the pawn of the player with this id, or the place of the navigation point or item that has it."""
    if player := match.find(name):
        return player.pawn
    if point := match.level.graph.points.get(name):
        return point.location
    return next((item.location for item in match.items.placed if item.id == name), None)


def _is_hidden(match: Match, pawn: Pawn, other: Pawn) -> bool:
    """Return whether a fair match forbids naming `other`. The real game would reveal a player who is out of view."""
    return match.rules.fair_play is not None and other not in pawn.in_sight


def _can_target(match: Match, pawn: Pawn, other: Pawn) -> bool:
    return other is not pawn and not _is_hidden(match, pawn, other) and perception.has_line(match, pawn, other)


def _find_in_sight(match: Match, pawn: Pawn, name: str) -> Pawn | Vec | None:
    found = _find(match, name)
    if isinstance(found, Pawn):
        return found if _can_target(match, pawn, found) else None
    return found if found and match.physics.clear(pawn.eye, found) else None


def _move(match: Match, pawn: Pawn, command: Command) -> None:
    first = command.given_vector("firstlocation")
    if first is None:
        return
    second = command.given_vector("secondlocation")
    if name := command.text("focustarget"):
        if focus := _find_in_sight(match, pawn, name):
            pawn.look_at(focus, keep=True)
            if isinstance(focus, Pawn):
                pawn.target = focus
    elif focus := command.given_vector("focuslocation"):
        pawn.look_at(focus, keep=True)
    else:
        start, end = (first, second) if second else (pawn.body.location, first)
        pawn.focus, pawn.look_point = None, along(end, unit(between(start, end)) if start != end else (1, 0, 0), 500)
    steering.set_route(pawn, [first, second] if second else [first])


def _move_ahead(match: Match, pawn: Pawn, command: Command) -> None:
    pawn.look_along(0, pawn.yaw)
    steering.run_ahead(pawn)


def _stop(match: Match, pawn: Pawn, command: Command) -> None:
    steering.stop(pawn)


def _turn_to(match: Match, pawn: Pawn, command: Command) -> None:
    if name := command.text("target"):
        if focus := _find_in_sight(match, pawn, name):
            pawn.look_at(focus, keep=True)
    elif any(rotation := command.rotator("rotation")):
        pawn.look_along(rotation[0], rotation[1])
    else:
        pawn.look_at(command.vector("location"), keep=False)
    if pawn.running_ahead:
        steering.run_ahead(pawn)


def _rotate(match: Match, pawn: Pawn, command: Command) -> None:
    amount = int(command.number("amount"))
    if command.text("axis") == "Vertical":
        pawn.look_along(pawn.pitch + amount, pawn.yaw)
    else:
        pawn.look_along(pawn.pitch, pawn.yaw + amount)
    if pawn.running_ahead:
        steering.run_ahead(pawn)


def _jump(match: Match, pawn: Pawn, command: Command) -> None:
    if not pawn.body.on_ground:
        return
    double = command.flag("doublejump")
    force = command.number("force") or JUMP_SPEED + double * _SECOND_JUMP_SPEED
    pawn.body.jump(max(0.0, min(force, JUMP_SPEED)))
    if double and force >= JUMP_SPEED:
        when = match.time + (command.number("delay") or _SECOND_JUMP_DELAY) + STEP
        pawn.second_leap = when, min(force - JUMP_SPEED, _SECOND_JUMP_SPEED)
    perception.sound(match, "jump", pawn.player.id, PAWN_CLASS, pawn.body.location)


def _dodge(match: Match, pawn: Pawn, command: Command) -> None:
    relative = command.given_vector("direction")
    if relative is None or match.time - pawn.dodged_at < _DODGE_COOLDOWN - INSTANT:
        return
    pawn.dodged_at = match.time
    body, direction = pawn.body, steering.facing(pawn, angles(relative)[1])
    if command.flag("wall"):
        if match.physics.clear(body.location, along(body.location, (*direction, 0.0), -RADIUS - _WALL_DODGE_REACH)):
            return
    elif command.flag("double"):
        pawn.second_leap = match.time + _SECOND_DODGE_DELAY + STEP, direction
    body.dodge(*direction)
    ahead = along(body.location, (*steering.facing(pawn, 0), 0.0), 1200)
    focus = command.vector("focuspoint")  # Pogamut's "no location" is so large that it reads as zero
    pawn.focal_point = pawn.look_point = focus if any(focus) else ahead
    perception.sound(match, "dodge", pawn.player.id, PAWN_CLASS, body.location)


def _set_walk(match: Match, pawn: Pawn, command: Command) -> None:
    pawn.body.walking = command.flag("walk")


def _set_crouch(match: Match, pawn: Pawn, command: Command) -> None:
    pawn.body.crouch = CROUCH * command.flag("crouch")


def _shoot(match: Match, pawn: Pawn, command: Command) -> None:
    player = match.find(command.text("target"))
    if player and player.pawn and _can_target(match, pawn, player.pawn):
        pawn.target = pawn.enemy = player.pawn
        pawn.look_at(player.pawn, keep=True)
    elif location := command.given_vector("location"):
        pawn.target, pawn.enemy = location, None
        pawn.look_at(location, keep=True)
    elif not isinstance(pawn.target, Pawn):
        pawn.target = None
    pawn.gun.pull(command.flag("alt"), match.time)


def _stop_shoot(match: Match, pawn: Pawn, command: Command) -> None:
    pawn.gun.release(match.time)


def _change_weapon(match: Match, pawn: Pawn, command: Command) -> None:
    if command.text("id").lower() == "best":
        pawn.gun.change_to_best(match.rng, match.time)
    else:
        pawn.gun.change(command.text("id"), match.time)


def _get_path(match: Match, pawn: Pawn, command: Command) -> None:
    graph, out = match.level.graph, pawn.player.out
    start, goal = graph.nearest(pawn.body.location), graph.points.get(command.text("target"))
    if not command.text("target") and (location := command.given_vector("location")):
        goal = graph.nearest(location)
    out.append(encode(m.PathStart(command.text("id"))))
    if start and goal and (path := graph.path(start.id, goal.id)) is not None:
        names = [start.id, *(link.target for link in path)][:_LONGEST_PATH]
        out += (encode(m.PathStep(name, graph.points[name].location)) for name in names)
    out.append(encode(m.PathEnd()))


def _check_reach(match: Match, pawn: Pawn, command: Command) -> None:
    name = command.text("target")
    found = _find(match, name) if name else command.vector("location")
    if isinstance(found, Pawn) and _is_hidden(match, pawn, found):
        return
    if found:
        goal = found.body.location if isinstance(found, Pawn) else found
        reachable = match.physics.reachable(pawn.body, goal)
        reply = m.Reachability(command.text("id"), reachable, pawn.body.location, goal if name else None)
        pawn.player.out.append(encode(reply))


def _pick(match: Match, pawn: Pawn, command: Command) -> None:
    for item in match.items.placed + match.items.loose:
        if item.id == command.text("id") and item.appears_at <= match.time and item.touches(pawn.body.location):
            pickups.take(match, pawn, item)


def _throw(match: Match, pawn: Pawn, command: Command) -> None:
    pickups.throw(match, pawn)


def _combo(match: Match, pawn: Pawn, command: Command) -> None:
    combos.start(pawn, command.text("type"), match.level.name, match.time)


BODY_COMMANDS: dict[str, Callable[[Match, Pawn, Command], None]] = {
    "MOVE": _move,
    "CMOVE": _move_ahead,
    "STOP": _stop,
    "TURNTO": _turn_to,
    "ROTATE": _rotate,
    "JUMP": _jump,
    "DODGE": _dodge,
    "SETWALK": _set_walk,
    "SETCROUCH": _set_crouch,
    "SHOOT": _shoot,
    "STOPSHOOT": _stop_shoot,
    "CHANGEWEAPON": _change_weapon,
    "GETPATH": _get_path,
    "CHECKREACH": _check_reach,
    "PICK": _pick,
    "THROW": _throw,
    "COMBO": _combo,
    "ADDINV": cheats.add_inventory,
    "CHATTR": cheats.change_attributes,
}

"""What real maps have and tidy ones lack: kill zones, odd lifts, links that mislead, and wildcard bases."""

import itertools
import math
from dataclasses import replace

import pytest

from arena import Arena, Rules
from mapdata import load_map
from mapdata.level import Teleporter
from tests.arena.harness import Puppet, fields, hall, run, vector, words
from tests.support.sketches import sketch

WEST_LIFT, EAST_LIFT = "DM-Chasm.Mover0", "DM-Chasm.Mover1"


@pytest.fixture
def arena():
    return Arena(load_map("DM-Chasm"), 0, Rules(allow_cheats=True))


def export(arena):
    """The handshake's NAV lines, each with its links, and its MOV lines."""
    connection, points, movers = arena.connect(), [], {}
    connection.receive("READY")
    for word, keys in zip(words(connection.out), map(fields, connection.out), strict=True):
        if word == "NAV":
            points.append(keys | {"links": []})
        elif word == "INGP":
            points[-1]["links"].append(keys)
        elif word == "MOV":
            movers[keys["Id"]] = keys
    return points, movers


def link_between(arena, start, end):
    at = {vector(point["Location"])[:2]: point for point in export(arena)[0]}
    return next(link for link in at[start]["links"] if link["Id"] == at[end]["Id"])


def centre_of(arena, lift):
    return next(point for point in export(arena)[0] if "LiftCenter" in point and point["Mover"] == lift)


def heights(puppet, seconds):
    found = []
    for _ in range(round(seconds / 0.05)):
        puppet.arena.step()
        found.append(puppet.location[2])
    return found


def test_running_off_the_unmarked_link_is_fatal_and_a_jump_makes_it(arena):
    assert link_between(arena, (-640, 0), (-240, 0)).keys() == {"Id", "Flags", "CollisionR", "CollisionH"}
    runner = Puppet(arena, -640, 0, init="{ManualSpawn True}")
    runner.send("MOVE {FirstLocation -240,0,-16}")
    run(arena, 2)
    died = runner.last("DIE")
    assert (died["Killer"], died["DamageType"], died["CausedByWorld"]) == ("None", "Engine.fell", "True")
    assert (runner.all("DAM"), runner.connection.player.score, arena.match.items.loose) == ([], -1, [])

    jumper = Puppet(arena, -750, 0)
    jumper.send("MOVE {FirstLocation -240,0,-16}")
    run(arena, 0.4)
    jumper.send("JUMP")
    run(arena, 2)
    assert (jumper.all("DIE"), jumper.location[2]) == ([], -16)


def test_whoever_knocks_a_body_into_a_kill_zone_gets_the_frag(arena):
    victim, shooter = Puppet(arena, -700, 400), Puppet(arena, -850, 400)
    shooter.send("ADDINV {Type XWeapons.ShockRiflePickup}", "CHANGEWEAPON {Id DM-Chasm.ShockRifle}")
    run(arena, 1)
    shooter.shoot(victim)
    run(arena, 0.1)
    shooter.send("STOPSHOOT")
    run(arena, 3)
    assert (victim.last("DIE")["Killer"], victim.last("DIE")["DamageType"]) == (shooter.id, "Engine.fell")


def test_no_link_crosses_a_kill_zone_on_the_floor():
    level = sketch("kill_zones: [{x: [200, 400], y: [-600, 600], z: [0, 10]}]\nitems: {shield: [[600, 0]]}")
    for point in level.graph.points.values():
        for link in level.graph.links_from(point.id):
            ends = list(zip(point.location, level.graph.points[link.target].location, strict=True))
            assert not any(level.kill_zones[0].holds([a + (b - a) * i / 50 for a, b in ends]) for i in range(51))
    assert level.graph.distances(level.starts[0].id)[level.items[0].point] > 1200


@pytest.mark.parametrize("delay", [0.3, 0.36, 0.5])
def test_no_double_jump_makes_the_impossible_link(arena, delay):
    assert 510 < vector(link_between(arena, (0, 2220), (0, 2480))["NeededJump"])[2] <= 680
    jumper = Puppet(arena, 0, 2220)
    jumper.send("MOVE {FirstLocation 0,2480,244}", f"JUMP {{DoubleJump True}} {{Delay {delay}}}")
    flight = heights(jumper, 3)
    assert (max(flight) > 170, flight[-1]) == (True, 44)


def test_a_high_centre_moves_with_its_lift_which_waits_at_both_ends(arena):
    centre = centre_of(arena, WEST_LIFT)
    assert (vector(centre["Location"])[2], centre["LiftOffset"]) == (44 + 66, "0.00,0.00,110.00")
    rider = Puppet(arena, -4050, -220)
    stays = [(z, len(list(steps)) * 0.05) for z, steps in itertools.groupby(heights(rider, 6.5))]
    assert [(z, round(seconds * 2) / 2) for z, seconds in stays if seconds > 0.2][:2] == [(364, 1.5), (44, 1.5)]
    assert vector(centre_of(arena, WEST_LIFT)["Location"])[2] == pytest.approx(rider.location[2] + 66)
    assert rider.location[2] > 300


def test_a_newcomer_sets_off_a_lift_that_is_waiting_at_rest(arena):
    rider = Puppet(arena, -4090, -220)
    assert heights(rider, 3.7)[-1] == 44
    Puppet(arena, -4000, -220)
    assert heights(rider, 0.3)[-1] > 100


def test_a_lift_that_rests_at_the_top_comes_when_called_and_carries_the_caller_up(arena):
    lift = export(arena)[1][EAST_LIFT]
    assert (lift["State"], vector(lift["BasePos"])[2], lift["Location"]) == ("TriggerOpenTimed", 320, lift["BasePos"])
    assert vector(centre_of(arena, EAST_LIFT)["Location"])[2] == 364
    caller = Puppet(arena, 3700, 220)
    run(arena, 2)
    assert export(arena)[1][EAST_LIFT] == lift
    caller.send("MOVE {FirstLocation 3830,220,44}")
    run(arena, 1.5)
    assert vector(caller.last("MOV")["Location"])[2] == 0
    caller.send("MOVE {FirstLocation 4050,220,44}")
    assert heights(caller, 3)[-1] == 364


def test_a_ray_names_the_mover_that_stops_it(arena):
    connection = arena.connect()
    for start, end, expected in (
        ("3700,220,44", "4100,220,44", EAST_LIFT),
        ("-4050,-220,99", "-4050,-220,-99", WEST_LIFT),
        ("-4050,-220,99", "-4300,-220,99", "DM-Chasm.LevelInfo0"),
    ):
        connection.receive(f"TRACE {{Id t}} {{From {start}}} {{To {end}}}")
        assert fields(connection.out[-1])["HitId"] == expected


def test_a_wildcard_base_keeps_its_id_and_changes_its_item(arena):
    taker = Puppet(arena, 520, 2240, init="{AutoPickupOff True} {Name Taker}")
    seen = []
    for _ in range(6):
        run(arena, 0.05)
        arena.match.steps += round(90 / 0.05)  # the longest that any of its items stays away
        taker.batch()
        (shown,) = [item for item in taker.all("INV") if item["Id"] == "DM-Chasm.WildcardBase0"]
        taker.pawn.health = 50
        taker.send(f"PICK {{Id {shown['Id']}}}")
        assert taker.last("IPK")["Type"] == shown["Type"]
        seen.append(shown["Type"])
    assert len(set(seen)) > 1


def test_teleporters_that_lead_to_each_other_and_an_item_with_no_point():
    level, here, there = hall(), (0.0, 0.0, 44.0), (800.0, 0.0, 44.0)
    items = tuple(replace(item, point="") for item in level.items)
    level = replace(level, items=items, teleporters=(Teleporter(here, there), Teleporter(there, here)))
    me = Puppet(Arena(level), -200, 0)
    me.send("MOVE {FirstLocation 0,0,44}")
    run(me.arena, 2)
    assert me.location == pytest.approx(there, abs=5)
    me.send("MOVE {FirstLocation 800,-200,44} {SecondLocation 800,0,44}")
    run(me.arena, 3)
    assert me.location == pytest.approx(here, abs=5)
    assert (bool(me.all("INV")), me.all("NAV")) == (True, [])


def test_no_place_in_the_foundry_is_nearest_to_a_teleporter():
    """Pogamut's navigator crashes on a path that ends with a teleporter and then a place that is no point."""
    arena = Arena(load_map("DM-Foundry"))
    points = [(vector(point["Location"]), "Teleporter" in point) for point in export(arena)[0]]
    entry, arrival = (location for location, teleporter in points if teleporter)
    offsets = range(-300, 301, 15)
    places = [
        (x + dx, y + dy, z + dz) for x, y, z in (entry, arrival) for dx in offsets for dy in offsets for dz in (1, 60)
    ]
    seen_at = [p for p in places if arena.match.physics.spawn(p) and not math.dist(p[:2], entry[:2]) < 65]
    for place in seen_at:
        assert not min(points, key=lambda point: math.dist(point[0], place))[1]
    assert len(seen_at) > 500


def test_a_bot_that_turns_towards_the_exit_early_as_pogamut_does_still_takes_the_foundrys_teleporter():
    level = load_map("DM-Foundry")
    entry, arrival = level.teleporters[0].location, level.teleporters[0].destination
    me = Puppet(Arena(level), -1800, -750)
    me.send("MOVE {{FirstLocation {},{},{}}}".format(*entry))
    run(me.arena, 0.75)
    assert 150 < math.dist(me.location, entry) < 200
    me.send("MOVE {{FirstLocation {},{},{}}}".format(*arrival))
    run(me.arena, 1)
    assert me.location == pytest.approx(arrival, abs=5)

"""Damage, items, spawning and what a bot is told of them."""

import random
from collections import Counter
from types import SimpleNamespace

import pytest

from arena.equipment.armour import Armour
from arena.ports.bot_port import BuiltIn
from arena.world import item_sight, perception
from arena.world.physics import Physics
from mapdata import BUNDLED, load_map
from mapdata.angles import heading
from tests.arena.harness import Puppet, face_off, fields, make_arena, run, words


def stand_at(puppet, x, y=-600):
    puppet.send(f"MOVE {{FirstLocation {x},{y},44}}")
    puppet.lines.clear()
    run(puppet.arena, 3)


def listed(puppet, word, key="Id"):
    return [fields(line)[key] for line in puppet.batch() if line.startswith(word + " ")]


@pytest.mark.parametrize(
    ("shields", "damage", "through", "left"),
    [
        ([], 40, 40, 0),
        ([50], 40, 20, 30),
        ([50, 50], 150, 100, 0),
        ([100], 40, 10, 70),
        ([100, 50], 40, 0, 110),
        ([100, 50], 90, 10, 70),
        ([100, 50], 200, 100, 50),
    ],
)
def test_armour(shields, damage, through, left):
    armour = Armour()
    for amount in shields:
        armour.add(amount, small=amount == 50)
    assert (armour.absorb(damage), armour.total) == (through, left)


def test_a_kill_is_told_in_order_and_the_victim_returns_at_once():
    arena, me, other = face_off()
    witness = Puppet(arena, 0, 900)  # behind the pillar
    other.send("CHATTR {Health 5}")
    me.shoot(other)
    me.lines.clear(), other.lines.clear()
    run(arena, 0.1)
    assert [word for word in words(me.lines) if word in ("HIT", "KIL", "DIE")] == ["HIT", "KIL"]
    assert words(other.lines)[:9] == ["DAM", "DIE", "SPW", "AIN", "IPK", "AIN", "IPK", "CWP", "BEG"]
    assert other.last("DAM")["Instigator"] == other.last("DIE")["Killer"] == me.id
    assert "DamageType" in me.last("KIL")
    assert "DamageType" not in witness.last("KIL")


def test_an_attacker_outside_the_cone_is_not_named():
    arena = make_arena()
    me, other = Puppet(arena), Puppet(arena, 400)
    me.shoot(other)
    run(arena, 1)
    assert "Instigator" not in other.last("DAM")


def test_simultaneous_shots_both_land_and_neither_side_is_told_first_more_often():
    first_died_first = 0
    for seed in range(60):
        arena, first, second = face_off(seed=seed)
        for me, other in (first, second), (second, first):
            me.send("CHATTR {Health 1}")
            me.shoot(other)
        arena.step()
        assert first.all("DIE") and second.all("DIE")
        first_died_first += words(first.lines).index("DIE") < words(first.lines).index("KIL")
    assert 20 <= first_died_first <= 40


def test_chance_settles_who_gets_an_item_that_two_touch():
    wins = 0
    for seed in range(60):
        arena = make_arena(seed)
        first, second = Puppet(arena, -1030, -600), Puppet(arena, -970, -600)
        arena.step()
        assert len(first.all("IPK")) + len(second.all("IPK")) == 5
        wins += len(first.all("IPK")) == 3
    assert 20 <= wins <= 40


def test_a_built_in_bot_is_protected_at_first_and_its_death_sends_no_hit():
    arena = make_arena()
    me, other = Puppet(arena), Puppet(arena, built_in=BuiltIn("Stock", 4, (100, 0, 44), (0, 0, 0)))
    me.shoot(other)
    run(arena, 1.9)
    assert set(me.damage_to(other)) == {0}
    run(arena, 3)
    assert (sum(me.damage_to(other)), me.last("KIL")["Id"]) == (98, other.id)


def test_a_long_fall_hurts():
    me = Puppet(make_arena(), z=1800)
    run(me.arena, 3)
    assert me.last("DAM")["DamageType"] == "Engine.fell"
    assert int(me.last("DAM")["Damage"]) == pytest.approx(100 * ((2 * 950 * 1756) ** 0.5 / 1320 - 1), abs=4)


def test_a_weapon_leaves_for_thirty_seconds_and_its_spot_says_so():
    me = Puppet(make_arena(), -1200, -600)
    assert "XWeapons.FlakCannonPickup" in listed(me, "INV", "Type")
    stand_at(me, -1000)
    assert [word for word in words(me.lines) if word in ("AIN", "IPK", "HRP", "CWP")] == ["AIN", "IPK", "HRP"]
    assert (me.last("IPK")["Amount"], me.last("IPK")["AmountSec"]) == ("15", "0")
    assert "XWeapons.FlakCannonPickup" not in listed(me, "INV", "Type")
    assert listed(me, "NAV", "ItemSpawned")[0] == "False"
    run(me.arena, 26)
    assert not me.all("IPK")
    run(me.arena, 2)
    assert (len(me.all("IPK")), me.all("AIN")) == (1, [])


def test_with_weapon_stay_a_weapon_never_leaves_and_gives_an_owner_nothing():
    me = Puppet(make_arena(weapon_stay=True), -1000, -600)
    run(me.arena, 1)
    assert len(me.all("IPK")) == 3
    assert "XWeapons.FlakCannonPickup" in listed(me, "INV", "Type")


def test_health_is_left_lying_when_it_is_of_no_use():
    me = Puppet(make_arena(), -600, -600)
    run(me.arena, 1)
    me.send("CHATTR {Health 90}")
    assert listed(me, "SLF", "Health") == ["100"]
    assert me.last("IPK")["Amount"] == "25"


def test_the_amplifier_comes_after_thirty_seconds_and_doubles_damage_for_thirty():
    arena = make_arena()
    me, other = Puppet(arena, 200, -600), Puppet(arena, 300, -600)
    run(arena, 29.9)
    assert me.last("SLF")["UDamageTime"] == "0.00"
    run(arena, 0.5)
    me.shoot(other)
    arena.step()
    assert (me.last("SLF")["UDamageTime"], me.damage_to(other)) == ("60.00", [14])


def test_ammunition_quirks():
    me = Puppet(make_arena(), 400, -600)
    stand_at(me, 600)
    assert me.last("AIN")["Type"] == "XWeapons.MinigunAmmo"
    stand_at(me, 1000)
    assert me.last("IPK")["Amount"] == "4"
    assert (me.last("SLF")["PrimaryAmmo"], me.last("SLF")["SecondaryAmmo"]) == ("150", "8")
    me.wield("minigun")
    assert me.last("CWP")["PrimaryAmmo"] == "200"


def test_the_dead_drop_their_weapon_for_eight_seconds():
    arena, me, other = face_off(600)
    other.wield("shock_rifle")
    other.send("RESPAWN")
    assert "True" in listed(me, "INV", "Dropped")
    run(arena, 8)
    assert "True" not in listed(me, "INV", "Dropped")
    me.send("RESPAWN {StartLocation 100,0,44}")
    stand_at(me, 0, 0)
    assert (me.last("IPK")["Dropped"], me.last("IPK")["Amount"]) == ("True", "100")


def test_a_player_starts_far_from_the_other_and_not_where_the_last_did():
    arena = make_arena()
    Puppet(arena, -1300, -700)
    me = Puppet(arena)
    starts = []
    for _ in range(8):
        me.send("RESPAWN")
        starts.append(me.pawn.body.location[:2])
    assert starts[::2] == [(1300, 800)] * 4
    assert set(starts[1::2]) <= {(1300, -800), (-1300, 800)}


@pytest.mark.parametrize(
    ("x", "y", "yaw", "seen"),
    [(900, 0, 0, True), (900, 0, 19000, True), (900, 0, 20500, False), (0, 900, 16384, False)],
)
def test_players_are_seen_107_degrees_each_way_and_not_through_walls(x, y, yaw, seen):
    arena = make_arena()
    me, other = Puppet(arena, yaw=yaw), Puppet(arena, x, y)
    assert listed(me, "PLR") == [other.id] * seen


@pytest.mark.parametrize(("y", "yaw", "seen"), [(0, 49152 - 7400, True), (0, 49152 - 8100, False), (-400, 16384, True)])
def test_items_are_seen_in_the_cone_or_nearby(y, yaw, seen):
    assert ("XWeapons.AssaultAmmoPickup" in listed(Puppet(make_arena(), 1000, y, yaw), "INV", "Type")) == seen


def test_a_shot_is_heard_through_walls_once_a_second_and_not_from_afar():
    arena = make_arena()
    me, near, far = Puppet(arena, 0, 900), Puppet(arena, 0, 100), Puppet(arena, 1400, -900)
    me.send("SHOOT")
    run(arena, 3.5)
    assert [(noise["Rotation"], noise["Distance"]) for noise in near.all("HRN")] == [("0,16384,0", "800.00")] * 3
    assert not far.all("HRN")


@pytest.mark.parametrize(("vision_time", "batches", "updates"), [(0.25, 48, 240), (0.12, 100, 240), (1, 12, 60)])
def test_the_rates_of_batches_and_updates(vision_time, batches, updates):
    me = Puppet(make_arena())
    me.send(f"CONF {{VisionTime {vision_time}}}")
    run(me.arena, 12)
    assert (len(me.all("END")), len(me.all("UPD"))) == (batches, updates)
    assert len(me.all("PLS")) == (batches - 1) // 5


def test_the_match_ends_at_the_goal_score_with_fin_before_the_last_frag():
    arena, me, other = face_off(goal_score=1)
    me.shoot(other)
    run(arena, 5)
    assert words(me.lines)[-2:] == ["FIN", "KIL"]


def test_a_tie_at_the_time_limit_goes_on_until_somebody_leads():
    arena, me, other = face_off(time_limit=1)
    run(arena, 70)
    assert not me.all("FIN")
    other.send("RESPAWN")
    assert "FIN" in words(me.lines)


STRAIGHT_UP = 16384  # at which no item is left out for its bearing


@pytest.mark.parametrize("name", BUNDLED)
def test_no_item_in_the_cone_is_left_out_for_its_bearing(name):
    level, rng = load_map(name), random.Random(0)
    sight = item_sight.ItemSight(level.space, tuple(item.location for item in level.items))
    left_out = 0
    for point in 10 * list(level.graph.points.values()):
        eye = tuple(value + rng.uniform(-20, 60) for value in point.location)
        pitch, yaw = rng.uniform(-6000, 6000), rng.uniform(0, 65536)
        pawn = SimpleNamespace(eye=eye, view=heading(pitch, yaw))
        if cell := level.space.cell_at(eye):
            listed = [place for _, place, _ in sight.candidates(cell, eye, pitch, yaw)]
            others = [place for _, place, _ in sight.candidates(cell, eye, STRAIGHT_UP, 0) if place not in listed]
            assert not any(perception.in_cone(pawn, place) for place in others)
            left_out += len(others)
    assert left_out > 100


@pytest.mark.parametrize("name", BUNDLED)
def test_the_beams_of_an_item_agree_with_a_trace_wherever_they_give_a_verdict(name):
    level, rng = load_map(name), random.Random(0)
    places = tuple(item.location for item in level.items)
    sight, physics = item_sight.ItemSight(level.space, places), Physics(level)
    verdicts = Counter()
    for point in level.graph.points.values():
        eye = tuple(value + rng.uniform(-20, 60) for value in point.location)
        if cell := level.space.cell_at(eye):
            beams = {index: beams for index, _, beams in sight.candidates(cell, eye, STRAIGHT_UP, 0)}
            for index, place in enumerate(places):
                verdict = item_sight.is_in_sight(
                    beams.get(index, []), *(e - p for e, p in zip(eye, place, strict=True))
                )
                assert verdict in (None, physics.clear(eye, place), physics.clear(place, eye))  # they differ at a graze
                verdicts[verdict] += 1
    assert verdicts[True] > 100 < verdicts[False]
    assert verdicts[None] < verdicts[True] / 2

"""AdvanceBot's rules and the shared body, on lines that the arena did not write."""

import math

import pytest

from bot import Behaviour, Bot, Decision, Gun
from bot.base import BotError
from tests.support.document_lines import (
    FOE,
    Match,
    Told,
    cwp,
    dam,
    grid,
    hit,
    inv,
    keys,
    kil,
    nav,
    only,
    place,
    plr,
    weapon,
)

FLAK = inv("xWeaponBase1", (1200, 0, 0), "XWeapons.FlakCannonPickup")


def behaviour(match):
    return match.player.working_memory.behaviour


@pytest.mark.parametrize(
    ("seen", "me", "items", "expected"),
    [
        ([plr()], {"health": 29}, [FLAK], Behaviour.ESCAPE),
        ([plr()], {"health": 30}, [FLAK], Behaviour.ENGAGE),
        ([], {"health": 29}, [FLAK], Behaviour.COLLECT_ITEMS),
        ([], {}, [inv("HealthCharger0", (800, 0, 0), "XPickups.HealthPack")], Behaviour.RUN_AROUND),
        ([], {"health": 99}, [inv("HealthCharger0", (800, 0, 0), "XPickups.HealthPack")], Behaviour.COLLECT_ITEMS),
        ([], {}, [inv("Ammo0", (800, 0, 0), "XWeapons.FlakAmmoPickup")], Behaviour.RUN_AROUND),
    ],
)
def test_advancebot_takes_the_first_rule_that_fits(seen, me, items, expected):
    match = Match(items=items)
    match.batch(*seen, **me)
    assert behaviour(match) is expected


def test_advancebot_escapes_with_no_loaded_gun():
    match = Match(spawn=["SPW", *weapon("ShieldGun", 100), cwp("ShieldGun", 100)])
    match.batch(plr(), held="ShieldGun")
    assert behaviour(match) is Behaviour.ESCAPE


def test_advancebot_pursues_for_three_seconds_but_not_the_dead():
    match = Match()
    match.batch(plr(place=(1600, 0, 0)))
    chosen = [(match.batch(), behaviour(match))[1] for _ in range(12)]
    assert chosen == [Behaviour.ENGAGE] * 11 + [Behaviour.RUN_AROUND]
    match.batch(plr())
    match.hear(kil())
    match.batch()
    assert behaviour(match) is Behaviour.RUN_AROUND


def test_advancebot_takes_the_tables_weapon_for_the_distance():
    def asked_for(distance):
        match = Match()
        match.hear(*weapon("FlakCannon", 15), *weapon("ShockRifle", 20))
        return [keys(each)["Id"] for each in only("CHANGEWEAPON", match.batch(plr(place=(distance, 0, 0))))]

    assert asked_for(300) == ["DM-X.FlakCannon"]
    assert asked_for(2000) == ["DM-X.ShockRifle"]


def test_engaging_strafes_both_ways_while_facing_the_enemy():
    match = Match(Told(), navs=grid())
    moves = [keys(move) for _ in range(16) for move in only("MOVE", match.batch(plr(place=(500, 0, 0))))]
    sideways = [
        place(move["SecondLocation"] if "SecondLocation" in move else move["FirstLocation"])[1] for move in moves
    ]
    assert min(sideways) < -100 < 100 < max(sideways)
    assert {move["FocusTarget"] for move in moves} == {FOE}


def test_a_bot_hurt_from_behind_turns_to_the_sound():
    match = Match(Told())
    match.batch()
    match.hear(dam())
    (move,) = only("MOVE", match.batch(f"HRN {{Source {FOE}}} {{Type X}} {{Rotation 0,16384,0}} {{Distance 700.00}}"))
    assert math.dist(place(keys(move)["FocusLocation"]), (0, 700, 0)) < 1


def test_escaping_makes_for_the_health_that_lies_away_from_the_enemy():
    packs = [inv(f"HealthCharger{x > 0:d}", (x, 0, 0), "XPickups.HealthPack") for x in (-1200, 800)]
    match = Match(Told(Decision(Behaviour.ESCAPE)), navs=grid(), items=packs)
    commands = match.batch(plr(place=(800, 0, 0)), health=20)
    (move,) = only("MOVE", commands)
    assert place(keys(move)["FirstLocation"])[:2] == (-400, 0)
    assert only("SHOOT", commands)


def test_an_item_seen_to_be_gone_is_left_until_it_may_be_back():
    spot = nav("InventorySpot1", (1200, 0, 0), ["PathNode0"]) + nav("PathNode0", (0, 0, 0), ["InventorySpot1"])
    item = FLAK.replace("{Amount", "{NavPointId DM-X.InventorySpot1} {Amount")
    match = Match(Told(Decision(Behaviour.ESCAPE)), navs=spot, items=[item])
    match.batch("NAV {Id DM-X.InventorySpot1} {Visible True} {ItemSpawned False}")
    assert match.tick.item is None
    match.time += 16
    match.batch()
    assert match.tick.item.pickup.key == "flak_cannon"


def test_a_gun_that_is_not_carried_falls_back_to_the_table():
    match = Match(Told(Decision(Behaviour.ENGAGE, Gun("minigun"))))
    commands = match.batch(plr())
    assert only("SHOOT", commands) and not only("CHANGEWEAPON", commands)


@pytest.mark.parametrize("bot", [Told("engage"), Told(None), Bot()])
def test_a_faulty_decide_is_named(bot):
    with pytest.raises(BotError, match="decide"):
        Match(bot).batch()


class Ditherer(Bot):
    """Goes east while it sees the enemy, and west while it does not."""

    def decide(self, tick):
        return Decision(Behaviour.RUN_AROUND, goal=(1600 if tick.enemy else 0, 0, 0))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("fighting", [False, True])
def test_stepping_in_and_out_of_sight_ends_unless_damage_is_done(seed, fighting):
    match, x, goal, farthest = Match(Ditherer(seed)), 750, 0, 0
    for _ in range(20):
        match.hear(*([hit()] if fighting else []))
        moves = only("MOVE", match.batch(*([plr(place=(800, 900, 0))] if x < 800 else []), place=(x, 0, 0), speed=440))
        goal = place(keys(moves[0]).get("SecondLocation") or keys(moves[0])["FirstLocation"])[0] if moves else goal
        x += math.copysign(110, goal - x)
        farthest = max(farthest, abs(x - 800))
    assert (farthest > 500) is not fighting

"""What real maps have and tidy ones lack, on lines written from the server's source and not by our arena."""

import math

import pytest

from gamebots_client import commands
from tests.support.navigation_lines import ME, Wire, heading, nav

FOE = "DM-X.GBxBot4"


def harm(kind, world):
    return (
        f"{{DamageType {kind}}} {{Flaming False}} {{CausedByWorld {world}}} {{DirectDamage False}} "
        "{BulletHit False} {VehicleHit False}"
    )


def dam(amount, kind="Engine.fell", world=True):
    return f"DAM {{Damage {amount}}} {harm(kind, world)}"


def die(killer="None", kind="Engine.fell", world=True):
    return f"DIE {{Killer {killer}}} {{DeathString %o left a small crater.}} {harm(kind, world)}"


def jumps(orders):
    return [order for order in orders if isinstance(order, commands.Jump)]


def crossing(length, rise, flags=9, *keys, detour=True):
    """A link along X from the origin, and a long walk round by way of negative X. Returns the wire and the far end."""
    long_way = [("PathNode2", 1)] if detour else []
    points = [
        *nav("PathNode0", "0.00,0.00,44.00", "", ("PathNode1", flags, *keys), *long_way),
        *nav("PathNode1", f"{length:.2f},0.00,{44 + rise:.2f}", "", *long_way),
        *nav("PathNode2", "-900.00,900.00,44.00", "", *([("PathNode0", 1), ("PathNode1", 1)] if detour else [])),
    ]
    return Wire(points), (length, 0.0, 44.0 + rise)


def takes_the_link(wire, goal, **me):
    wire.event("SPW")
    return wire.tick("0,0,44", goal, **me)[0].first_location == goal


def fall(wire, goal, velocity="440,0,-300"):
    assert takes_the_link(wire, goal)
    wire.tick("160,0,0", goal, velocity=velocity)
    wire.tick("300,0,-400", goal, velocity="200,0,-900")


@pytest.mark.parametrize(("length", "rise", "jumped"), [(400, -60, 1), (600, -300, 1), (220, -60, 0), (400, -400, 0)])
def test_a_downward_link_is_jumped_at_the_first_try_if_running_off_would_fall_short(length, rise, jumped):
    wire, goal = crossing(length, rise)
    assert len(jumps(wire.tick("0,0,44", goal) + wire.tick("25,0,44", goal, velocity="440,0,0"))) == jumped


@pytest.mark.parametrize("ledge", [144, 544], ids=["jump", "drop"])
def test_a_body_that_comes_down_beside_a_jump_pad_goes_back_for_it(ledge):
    pad = nav("UTJumpPad0", "400,0,44", "{JumpPad True}", ("PathNode1", 32))
    wire = Wire([*nav("PathNode0", f"0,0,{ledge}", "", ("UTJumpPad0", 9)), *pad, *nav("PathNode1", "1000,0,444")])
    wire.tick(f"0,0,{ledge}", (1000, 0, 444))
    assert heading(wire.tick("490,0,44", (1000, 0, 444))) == 400


def test_a_downward_link_that_failed_with_both_jumps_is_then_run_off():
    wire, goal = crossing(400, -60, detour=False)
    tries = []
    for _ in range(3):
        wire.event("SPW")
        tries.append(len(jumps(wire.tick("0,0,44", goal))))
        for _ in range(3):
            wire.tick("200,0,-200", goal)
        wire.time += 200
    assert tries == [1, 1, 0]


@pytest.mark.parametrize("flags", [9, 256], ids=["jump", "forced walk"])
@pytest.mark.parametrize(
    "end",
    [[die()], [die(kind="Engine.FellLava")], [dam(160), die(ME)], [die(kind="Engine.Suicided", world=False)]],
    ids=["kill zone", "lava", "long fall", "no killer"],
)
def test_a_link_that_killed_is_not_taken_in_any_later_life(end, flags):
    wire, goal = crossing(400, -60, flags)
    fall(wire, goal)
    wire.event(*end)
    wire.time += 3600
    assert not takes_the_link(wire, goal)
    assert wire.navigator.path_length(goal, (0, 0, 44)) > 2500


def test_a_slow_death_in_the_pit_under_a_link_is_blamed_on_it():
    wire, goal = crossing(400, -60)
    fall(wire, goal)
    for _ in range(8):
        wire.event(dam(12, "Engine.FellLava"))
        wire.tick("320,0,-500", goal)
    wire.event(die(kind="Engine.FellLava"))
    wire.time += 3600
    assert not takes_the_link(wire, goal)


def test_what_lies_only_beyond_a_deadly_link_is_out_of_reach():
    wire, goal = crossing(400, -60, detour=False)
    fall(wire, goal)
    wire.event(die())
    assert not takes_the_link(wire, goal)
    assert wire.navigator.failed
    assert "DM-X.PathNode1" not in wire.navigator.distances()


def test_what_one_bot_gives_up_or_alters_leaves_the_others_on_its_map_alone():
    (wire, goal), (other, _) = crossing(400, -60), crossing(400, -60)
    fall(wire, goal)
    wire.navigator.distances().clear()
    wire.event(die())
    assert not takes_the_link(wire, goal)
    assert takes_the_link(other, goal) and takes_the_link(*crossing(400, -60))


def test_the_only_way_off_a_perch_is_tried_again_even_after_a_death():
    floor = [line for n in range(1, 20) for line in nav(f"P{n}", f"{400 * n},0,-16", "", (f"P{n + 1}", 1))]
    wire, goal = Wire([*nav("PlayerStart0", "0,0,44", "", ("P1", 9)), *floor]), (400.0, 0.0, -16.0)
    fall(wire, goal)
    wire.event(die())
    wire.time += 30
    assert takes_the_link(wire, goal)


@pytest.mark.parametrize(
    ("velocity", "end"),
    [
        ("440,0,-300", [die(FOE)]),
        ("440,0,-300", [dam(45, "XWeapons.DamTypeShockBeam", False), die()]),
        ("440,0,-300", [dam(100, "XWeapons.DamTypeRocket", False), die(ME, "XWeapons.DamTypeRocket", False)]),
        ("440,0,-300", [f"BMP {{Id {FOE}}} {{Location 300,40,-400}}", die()]),
        ("440,0,-300", ["GAMERESTART {Started True}", die(kind="Engine.Suicided", world=False)]),
        ("0,660,100", [die()]),
    ],
    ids=["knocked off", "shot", "own rocket", "bumped", "restart", "dodged"],
)
def test_a_death_that_the_link_did_not_cause_is_not_held_against_it(velocity, end):
    wire, goal = crossing(400, -60)
    fall(wire, goal, velocity)
    wire.event(*end)
    assert takes_the_link(wire, goal)


def test_a_drop_that_hurts_is_avoided_only_when_it_would_kill():
    wire, goal = crossing(400, -900)
    fall(wire, goal)
    wire.event(dam(15), die())
    assert not takes_the_link(wire, goal, health=15)
    assert takes_the_link(wire, goal, health=16)


def test_dodges_that_it_did_not_order_are_not_held_against_a_link():
    wire, goal = crossing(1200, 0, 1)
    for x in (100, 300, 500):
        wire.tick(f"{x},0,44", goal)
        wire.tick(f"{x},-160,66", goal, velocity="0,-640,-20")
        (move,) = wire.tick(f"{x},-290,44", goal)
        assert (move.first_location, move.second_location) == (pytest.approx((x, 0, 44)), goal)


@pytest.mark.parametrize(("yaw", "relative"), [(0, (1, 0)), (16384, (0, -1)), (-16384, (0, 1)), (32768, (-1, 0))])
def test_a_dodge_is_relative_to_the_facing_and_only_on_to_known_ground(yaw, relative):
    wire = Wire([*nav("A", "0,0,44", "", ("B", 1)), *nav("B", "900,0,44", "", ("A", 1))])
    wire.look("100,0,44", yaw=yaw)
    navigator = wire.navigator
    assert navigator.dodge((0, 1, 0)) == navigator.dodge((-1, 0, 0)) == navigator.dodge((0, 0, 0)) == []
    dodge, move = navigator.dodge((1, 0.3, 0))
    assert [part / math.hypot(*dodge.direction) for part in dodge.direction[:2]] == pytest.approx(relative, abs=1e-6)
    assert move.first_location == pytest.approx((392, 0, 44), abs=1)
    wire.tick("390,0,44", (900, 0, 44))
    assert navigator.dodge_landing((1, 0, 0)) is None  # the server takes one a second


@pytest.mark.parametrize(
    ("yaws", "face", "dodges"),
    [
        ((0, 16384), (-900, 0, 44), False),  # half way round
        ((0, 16384), (100, 900, 44), True),  # the turn is over
        ((0, 1000), (100, 900, 44), True),  # a slow turn
        ((65000, 65536 + 500), (100, 900, 44), True),  # and one past the yaw of zero
    ],
)
def test_it_does_not_dodge_while_it_turns_fast(yaws, face, dodges):
    wire = Wire([*nav("A", "0,0,44", "", ("B", 1)), *nav("B", "900,0,44", "", ("A", 1))])
    for yaw in yaws:
        wire.look("100,0,44", yaw=yaw)
        landing = wire.navigator.dodge_landing((1, 0, 0))
        wire.navigator.go_to((900, 0, 44), face)
    assert (landing is not None) == dodges


def test_a_dodge_that_the_bot_sent_itself_also_uses_up_the_servers_one_a_second():
    wire, allowed = Wire([*nav("A", "0,0,44", "", ("B", 1)), *nav("B", "900,0,44", "", ("A", 1))]), []
    wire.tick("0,0,44", (900, 0, 44))
    wire.tick("165,0,66", (900, 0, 44), velocity="660,0,-27")
    for _ in range(4):
        wire.tick("300,0,44", (900, 0, 44))
        allowed.append(wire.navigator.dodge_landing((1, 0, 0)) is not None)
    assert allowed == [False, False, False, True]


def test_a_jump_may_not_be_interrupted():
    wire, goal = crossing(400, 0)
    wire.tick("-200,200,44", goal)
    assert wire.navigator.interruptible
    wire.tick("0,0,44", goal)
    assert not wire.navigator.interruptible


@pytest.mark.parametrize("keys", [(9,), (256, "{NeededJump 200.00,0.00,500.00}"), (9, "{ForceDoubleJump True}")])
@pytest.mark.parametrize(("rise", "kept"), [(128, True), (135, False), (160, False), (230, False)])
def test_a_link_that_rises_higher_than_any_jump_is_left_out(rise, kept, keys):
    wire, _ = crossing(250, rise, *keys, detour=False)
    assert bool(wire.navigator.graph.links_from("DM-X.PathNode0")) == kept


def test_stairs_to_a_jump_spot_and_a_jump_pad_may_rise_as_they_like():
    wire, goal = crossing(600, 300, 1, "{ForceDoubleJump True}")
    assert takes_the_link(wire, goal)
    pad = nav("UTJumpPad0", "0,0,44", "{JumpPad True}", ("JumpSpot0", 32, "{NeededJump 200.00,0.00,1100.00}"))
    navigator = Wire([*pad, *nav("JumpSpot0", "300,0,544")]).navigator
    assert navigator.graph.distances("DM-X.UTJumpPad0")["DM-X.JumpSpot0"] < 900


@pytest.mark.parametrize(
    ("launch", "rise", "easy"), [(509, 0, True), (563, 0, False), (645, -32, True), (650, -32, False)]
)
def test_a_launch_beyond_the_games_limit_for_a_double_jump_is_a_last_resort(launch, rise, easy):
    keys = f"{{ForceDoubleJump False}} {{CalculatedGravityZ -950.00}} {{NeededJump 440.00,0.00,{launch}.00}}"
    assert takes_the_link(*crossing(450, rise, 256, keys)) == easy
    assert takes_the_link(*crossing(450, rise, 256, keys, detour=False))


def shaft(exits, exported_at, rests_at, state="StandOpenTimed", move_time=1):
    """A lift at the origin, with an exit at -250 along X below and at +250 above. Heights are those of its centre."""
    keys = "{LiftExit True} {Mover DM-X.Mover0} {LiftJumpExit False} {NoDoubleJump False}"
    centre = "{LiftCenter True} {Mover DM-X.Mover0} {LiftOffset 0.00,0.00,60.00}"
    points = [
        *nav("LiftExit0", f"-250,0,{exits[0]}", keys, ("LiftCenter0", 32)),
        *nav("LiftExit1", f"250,0,{exits[1]}", keys, ("LiftCenter0", 32)),
        *nav("LiftCenter0", f"0,0,{exported_at}", centre, ("LiftExit0", 32), ("LiftExit1", 32)),
    ]
    mover = (
        f"MOV {{Id DM-X.Mover0}} {{Location 0,0,{exported_at - 60}}} {{DamageTrig False}} {{Type Engine.Mover}} "
        f"{{IsMoving False}} {{Velocity 0,0,0}} {{MoveTime {move_time}}} {{OpenTime 4.00}} {{State {state}}} "
        f"{{BasePos 0,0,{rests_at - 60}}} {{BaseRot 0,0,0}} {{DelayTime 0.00}}"
    )
    return Wire(points, mover), (-250, 0, exits[0]), (250, 0, exits[1])


def lift(z):
    return f"NAV {{Id DM-X.LiftCenter0}} {{Location 0.00,0.00,{z}.00}} {{Visible True}}"


def test_it_boards_a_lift_whose_centre_stands_high_as_on_desert_isle():
    wire, _, top = shaft((0, 1511), 66, 66)
    assert heading(wire.tick("-250,0,0", top, lift(200))) == -250
    assert heading(wire.tick("-250,0,0", top, lift(66))) == 0
    for z in (0, 700, 1400):
        assert heading(wire.tick(f"-10,0,{z}", top, lift(z + 66))) == 0
        assert not wire.navigator.interruptible
    assert heading(wire.tick("-10,0,1511", top, lift(1577))) == 250


def test_it_steps_off_as_soon_as_the_lift_stops_a_little_below_the_exit():
    wire, _, top = shaft((0, 400), 0, 0)
    wire.tick("-250,0,0", top, lift(0))
    assert [heading(wire.tick(f"-10,0,{z}", top, lift(z))) for z in (0, 200, 360, 360)] == [0, 0, 0, 250]


def test_a_lift_that_rests_at_the_top_as_on_inferno_is_the_way_down_and_not_up():
    wire, bottom, top = shaft((-1613, 3), 0, 0)
    assert wire.navigator.path_length(bottom, top) < 2500
    assert wire.navigator.path_length(top, bottom) > 20_000
    assert heading(wire.tick("250,0,3", bottom, lift(0))) == 0
    assert [heading(wire.tick(f"10,0,{z}", bottom, lift(z))) for z in (0, -800, -1613)] == [0, 0, -250]


def test_a_lift_that_the_export_only_caught_at_the_top_is_the_way_up():
    wire, bottom, top = shaft((-1613, 3), 0, -1616)
    assert wire.navigator.path_length(top, bottom) < 2500
    assert wire.navigator.path_length(bottom, top) > 20_000


def test_it_waits_out_a_slow_lifts_round_trip():
    wire, _, top = shaft((0, 1600), 0, 0, move_time=6)
    for _ in range(4 * 16):
        assert heading(wire.tick("-250,0,0", top)) == -250
    assert heading(wire.tick("-250,0,0", top, lift(0))) == 0


@pytest.mark.parametrize("state", ["BumpOpenTimed", "TriggerOpenTimed"])
def test_it_calls_a_lift_from_below_and_backs_out_from_under_it(state):
    wire, bottom, top = shaft((0, 400), 400, 400, state)
    assert wire.navigator.path_length(top, bottom) < 3000
    calling = [(-250, 400), (-140, 400), (-60, 380), (-170, 250), (-250, 120), (-250, 0)]
    assert [heading(wire.tick(f"{x},0,0", top, lift(z))) for x, z in calling] == [0, 0, -250, -250, -250, 0]
    assert [heading(wire.tick(f"-10,0,{z}", top, lift(z))) for z in (0, 200, 400)] == [0, 0, 250]


@pytest.mark.parametrize(
    ("rests_at", "state", "at", "x"),
    [(400, "StandOpenTimed", "-250,0,0", -250), (0, "TriggerOpenTimed", "250,0,400", 250)],
)
def test_it_keeps_out_of_a_shaft_where_that_would_call_nothing_or_be_a_fall(rests_at, state, at, x):
    wire, bottom, top = shaft((0, 400), rests_at, rests_at, state)
    for _ in range(20):
        assert heading(wire.tick(at, top if x < 0 else bottom, lift(rests_at))) == x

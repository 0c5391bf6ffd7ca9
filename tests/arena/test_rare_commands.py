"""The commands that Pogamut's bots send and ours do not, the cheats, and the report of what is ignored."""

import math

import pytest

from arena.ports.control_port import ControlConnection
from tests.arena.harness import Puppet, face_off, make_arena, run, vector, words


def pace(puppet):
    puppet.send("CMOVE")
    run(puppet.arena, 0.6)
    speed = math.hypot(*vector(puppet.last("UPD")["Vel"]))
    puppet.send("STOP")
    return round(speed)


def ignored_by(arena):
    ignored = []
    arena.match.on_ignored = lambda command, reason: ignored.append(command)
    return ignored


def control(arena, *lines):
    connection = ControlConnection(arena.match, host=None)
    for line in lines:
        connection.receive(line)


@pytest.mark.parametrize(
    ("multiplier", "cheats", "speed"),
    [(0.6000000238418579, False, 264), (2, False, 440), (2, True, 880), (3, True, 440)],
)
def test_a_speed_multiplier_outlasts_death_and_above_one_is_a_cheat(multiplier, cheats, speed):
    me = Puppet(make_arena(allow_cheats=cheats))
    me.send(f"CONF {{SpeedMultiplier {multiplier}}}")
    assert (pace(me), float(me.last("CONFCH")["SpeedMultiplier"])) == (speed, speed / 440)
    me.send("RESPAWN {StartLocation 0,0,44}")
    assert pace(me) == speed


def test_a_rotation_rate_slows_the_turn_and_drawing_switches_are_echoed():
    me = Puppet(make_arena(allow_cheats=False))
    me.send("CONF {RotationRate 3072.0,900.0,2048.0} {DrawTraceLines true}", "CONF {RotationRate 3072,99999,2048}")
    me.send("ROTATE {Amount 16000}")
    run(me.arena, 1)
    assert me.yaw == pytest.approx(900, abs=1)
    assert (me.last("CONFCH")["RotationRate"], me.last("CONFCH")["DrawTraceLines"]) == ("3072,900,2048", "True")


def test_a_crouching_body_is_slow_low_and_seen_to_crouch():
    _, me, other = face_off(600)
    over_its_middle = "TRACE {Id t} {From 300,0,70} {To -300,0,70} {TraceActors true}"
    other.send(over_its_middle)
    me.send("SETCROUCH {Crouch true}")
    other.send(over_its_middle)
    assert [trace["Result"] for trace in other.all("TRC")] == ["True", "False"]
    assert (pace(me), me.last("SLF")["Crouched"], other.last("PLR")["Crouched"]) == (176, "True", "True")
    me.send("SETCROUCH {Crouch false}")
    assert (pace(me), me.last("SLF")["Crouched"]) == (440, "False")


def test_a_thrown_weapon_lands_ahead_with_its_rounds_and_the_shield_gun_cannot_be_thrown():
    me = Puppet(make_arena())
    me.wield("flak_cannon")
    me.send(*["THROW"] * 3)
    assert [thrown["Id"] for thrown in me.all("THROWN")] == ["DM-Hall.FlakCannon", "DM-Hall.AssaultRifle"]
    me.batch()
    assert me.last("SLF")["Weapon"] == "DM-Hall.ShieldGun"
    assert [(i["Amount"], i["Location"]) for i in me.all("INV") if i["Dropped"] == "True"] == [
        ("15", "250.00,0.00,30.00"),
        ("100", "250.00,0.00,30.00"),
    ]
    pace(me)
    me.wield("assault_rifle")
    assert (len(me.all("AIN")), me.last("SLF")["PrimaryAmmo"], me.last("SLF")["SecondaryAmmo"]) == (2, "100", "4")


def test_with_weapon_stay_only_a_dead_players_weapon_gives_more_to_one_who_has_it():
    arena, thrower, taker = face_off(250, weapon_stay=True)
    thrower.wield("flak_cannon")
    taker.wield("flak_cannon")
    taker.lines.clear()
    thrower.send("THROW")
    run(arena, 0.5)
    assert not taker.all("IPK")
    thrower.send("RESPAWN {StartLocation 250,55,44}")
    thrower.wield("flak_cannon")
    thrower.send("RESPAWN")
    run(arena, 0.5)
    assert [(item["Type"], item["Dropped"]) for item in taker.all("IPK")] == [("XWeapons.FlakCannonPickup", "True")]


def test_a_combo_needs_full_adrenaline_and_lasts_until_that_has_drained():
    me = Puppet(make_arena(), -1000)
    me.send("CHATTR {Adrenaline 99}", "COMBO {Type xGame.ComboSpeed}")
    assert pace(me) == 440
    me.send("CHATTR {Adrenaline 100}", "COMBO {Type xGame.ComboSpeed}")
    assert (pace(me), me.last("SLF")["Combo"]) == (616, "DM-Hall.ComboSpeed")
    run(me.arena, 15)
    assert 0 < int(me.last("SLF")["Adrenaline"]) < 5
    run(me.arena, 0.5)
    assert (pace(me), me.last("SLF")["Combo"], me.last("SLF")["Adrenaline"]) == (440, "None", "0")


def test_the_booster_heals_and_berserk_fires_faster():
    arena, shooter, target = face_off(100)
    shooter.send("CHATTR {Adrenaline 100}", "COMBO {Type xGame.ComboBerserk}")
    target.send("CHATTR {Adrenaline 100}", "COMBO {Type xGame.ComboDefensive}", "CONF {Invulnerable true}")
    shooter.shoot(target)
    run(arena, 4.8)
    assert len(shooter.damage_to(target)) == pytest.approx(4.8 / (0.16 * 0.75), abs=1)
    assert target.last("SLF")["Health"] == "130"


def test_a_new_skin_costs_a_life_and_a_deathmatch_has_no_teams_to_change():
    me = Puppet(make_arena())
    me.lines.clear()
    me.send("CHANGETEAM {Team 1}", "SETSKIN {Skin HumanMaleA.MercMaleA}")
    assert (words(me.lines)[:2], me.connection.player.score) == (["DIE", "SPW"], -1)


def test_a_dodge_with_pogamuts_missing_focus_point_keeps_the_facing():
    me = Puppet(make_arena(), 500, 0)
    me.send(f"DODGE {{Direction 1.0,0.0,0.0}} {{FocusPoint {','.join(['1.7976931348623157E308'] * 3)}}}")
    run(me.arena, 1)
    assert (me.location[0] > 700, me.yaw) == (True, 0)


def test_a_weapon_that_the_arena_lacks_is_still_described():
    me = Puppet(make_arena())
    me.send("GETITC {Type XWeapons.RedeemerPickup}")
    assert (me.last("ITC")["InventoryType"], me.last("ITC")["PriMaxAmount"]) == ("XWeapons.Redeemer", "1")


def test_a_spawned_pickup_is_taken_and_comes_back():
    me = Puppet(make_arena())
    me.send("CHATTR {Health 10}")
    control(me.arena, "SPAWNACTOR {Location 0.0,0.0,50.0} {Type XPickups.HealthPack}")
    run(me.arena, 29)
    assert me.last("SLF")["Health"] == "35"
    assert not [item for item in me.all("INV") if item["Location"] == "0.00,0.00,50.00"]
    run(me.arena, 2)
    assert me.last("SLF")["Health"] == "60"


@pytest.mark.parametrize("cheats", [True, False])
def test_a_bot_pauses_the_game_only_with_cheats(cheats):
    me = Puppet(make_arena(allow_cheats=cheats))
    me.send("PAUSE {PauseBots true}")
    assert ("PAUSED" in me.lines, pace(me)) == (cheats, 0 if cheats else 440)


def test_a_kill_halts_whoever_had_locked_on_the_victim():
    arena, shooter, victim = face_off(600)
    shooter.send("MOVE {FirstLocation -1400,0,44}")
    shooter.shoot(victim)
    run(arena, 0.5)
    victim.send("RESPAWN")
    place = shooter.location
    run(arena, 0.5)
    assert shooter.location == place != (0, 0, 44)


def test_what_is_ignored_is_reported_once_and_what_is_only_untimely_is_not():
    arena = make_arena(allow_cheats=False)
    ignored, early = ignored_by(arena), arena.connect()
    for line in "CONF {Name Early}", "MOVE {FirstLocation 1,2,3}", "FTRACE {Id f}", "":
        early.receive(line)
    me = Puppet(arena)
    me.send("INIT", "READY", "CONF {VisionTime 9}", "CONF {Invulnerable false}", "CHANGETEAM {Team 1}")
    assert ignored == []
    me.send(*["ACT {Name Wave}", "ADDINV {Type XPickups.ShieldPack}", "CONF {autotrace true}", "A\nB"] * 2)
    control(arena, f"CHATTR {{Id {me.id}}} {{Health 150}}", "SPAWNACTOR {Type XPickups.HealthPack}")
    assert ignored == ["ACT", "ADDINV", "CONF autotrace", "A\\nB", "CHATTR on the control port", "SPAWNACTOR"]
    me.send(*(f"WORD{number}" for number in range(1000)))
    assert len(ignored) == 64

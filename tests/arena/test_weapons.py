"""Weapons against arithmetic on the game's figures, which are written out here."""

from pathlib import Path

import pytest
import yaml

from arena import ArenaError
from arena.combat import damage
from arena.equipment.weapons import WEAPONS
from mapdata import catalogue
from tests.arena.harness import Puppet, face_off, run

GAME_FACTS = Path(__file__).parents[1] / "support" / "deathmatch.yaml"
SECONDS = 40
LOW_SKILL = "{DesiredSkill 3.9}"  # aims at the middle of the body, never at the feet

# The weapon, Alt, how long a charge is held, and the damage a second. A projectile with a radius bursts that far
# outside the body, which costs radius / splash radius of its damage.
STILL_TARGET = [
    ("shield_gun", False, None, 40 / (0.6 + 0.15)),  # it strikes at its first check, made every 0.15 s
    ("assault_rifle", False, None, 7 / 0.16),
    ("assault_rifle", True, 0.05, 70 / (0.05 + 0.85)),
    ("bio_rifle", False, None, 39 * (1 - 2 / 120) / 0.33),
    ("bio_rifle", True, 2.25, (20 + 19 * 10) / (2.25 + 0.35)),
    ("shock_rifle", False, None, 45 / 0.7),
    ("shock_rifle", True, None, 45 * (1 - 10 / 150) / 0.6),
    ("link_gun", False, None, 30 / 0.2),
    ("link_gun", True, None, 9 / 0.12),
    ("minigun", False, None, (7 + 7.5) / 2 * 15),
    ("minigun", True, None, (14 + 15) / 2 / 0.2),
    ("flak_cannon", False, None, 9 * 13 / 0.8947),
    ("rocket_launcher", False, None, 90 / 0.9),
    ("rocket_launcher", True, None, 3 * 90 / (2.3 + 0.95)),
    ("lightning_gun", False, None, 70 / 1.6),
    ("lightning_gun", True, None, 0),
    ("classic_sniper_rifle", False, None, 60 / 1.33),
    ("classic_sniper_rifle", True, None, 0),
]


def damage_a_second(weapon, alt, hold=None, distance=100, factors=None):
    """From the first hit to the last, with both bodies pinned in place, alive and loaded."""
    arena, shooter, target = face_off(distance, LOW_SKILL)
    arena.scale_damage(factors or {})
    shooter.wield(weapon)
    pins = [(puppet.pawn, puppet.pawn.body.location) for puppet in (shooter, target)]
    held_since, hits = None, []
    for _ in range(SECONDS * 20):
        for pawn, location in pins:
            pawn.health, pawn.body.location, pawn.body.velocity, pawn.body.on_ground = 10**6, location, (0, 0, 0), True
            pawn.gun.ammo.update(dict.fromkeys(pawn.gun.ammo, 50))
        if hold and held_since is not None and arena.time - held_since > hold - 0.01:
            shooter.send("STOPSHOOT")
        else:
            shooter.shoot(target, alt)
        held_since = None if shooter.pawn.gun.trigger is None else held_since or arena.time
        shooter.lines.clear()
        arena.step()
        if dealt := sum(shooter.damage_to(target)):
            hits.append((arena.time, dealt))
    return sum(dealt for _, dealt in hits[1:]) / (hits[-1][0] - hits[0][0]) if hits else 0


@pytest.mark.parametrize(("weapon", "alt", "hold", "expected"), STILL_TARGET)
def test_damage_a_second_against_a_still_target(weapon, alt, hold, expected):
    assert damage_a_second(weapon, alt, hold) == pytest.approx(expected, rel=0.035)


def test_a_flak_shell_bursts_and_throws_six_chunks_onwards():
    assert (90 * 0.95 + 4 * 13) / 1.11 < damage_a_second("flak_cannon", True) <= (90 + 6 * 13) / 1.11


def test_scaled_damage_is_exact_on_average_even_for_small_hits():
    assert damage_a_second("assault_rifle", False, factors={"assault_rifle": 0.5}) == pytest.approx(
        3.5 / 0.16, rel=0.03
    )


@pytest.mark.parametrize("factors", [{"railgun": 2}, {"minigun": -1}, {"minigun": float("nan")}])
def test_a_bad_damage_factor_is_refused(factors):
    with pytest.raises(ArenaError, match=next(iter(factors))):
        face_off()[0].scale_damage(factors)


def test_a_second_assault_rifle_fires_faster():
    arena, shooter, target = face_off(100)
    shooter.send("ADDINV {Type XWeapons.AssaultRiflePickup}")
    target.pawn.health = 10**6
    shooter.shoot(target)
    run(arena, 4.4)
    assert len(shooter.damage_to(target)) == pytest.approx(4.4 / (0.16 * 0.55), abs=1)


def test_splash_falls_off_spares_the_hidden_and_knocks_back():
    arena, shooter, near = face_off(600)
    shooter.wield("rocket_launcher")
    shooter.send("SHOOT {Location 600,135,0}")
    run(arena, 0.05)
    shooter.send("STOPSHOOT")
    run(arena, 1.5)
    assert shooter.damage_to(near) == [pytest.approx(90 * (1 - (142 - 25) / 220), abs=5)]
    assert near.location[1] < -30

    hidden, second = Puppet(arena, -130, 560), Puppet(arena, -30, 100, 16384)
    second.wield("rocket_launcher")
    second.send("SHOOT {Location -30,500,44}")  # the pillar's face, 120 from the hidden one
    run(arena, 1)
    assert not second.damage_to(hidden)


def test_a_rocket_at_the_feet_hurts_its_shooter_and_can_be_a_suicide():
    arena, shooter, other = face_off(1000)
    shooter.wield("rocket_launcher")
    shooter.send("CHATTR {Health 50}", "SHOOT {Location 40,0,0}")
    run(arena, 2)
    assert shooter.last("HIT")["Id"] == shooter.last("DIE")["Killer"] == other.last("KIL")["Killer"] == shooter.id
    assert {"Id": shooter.id, "Score": "-1", "Deaths": "1"} in other.all("PLS")


def test_a_grenade_bursts_two_seconds_after_its_first_bounce():
    arena, shooter, _ = face_off(1400)
    shooter.send("SHOOT {Location 300,0,0} {Alt True}")
    run(arena, 1)
    assert not shooter.all("PRJ")
    shooter.send("STOPSHOOT")
    run(arena, 2)
    assert len(arena.match.projectiles) == 1
    run(arena, 0.7)
    assert not arena.match.projectiles


def test_a_full_glob_scatters_where_it_lands_and_a_glob_bursts_when_touched():
    arena, shooter, other = face_off(1200)
    shooter.wield("bio_rifle")
    shooter.send("SHOOT {Location 800,0,0} {Alt True}")
    run(arena, 3)
    shooter.send("STOPSHOOT")
    run(arena, 0.8)
    loads = sorted(glob.load for glob in arena.match.projectiles)
    assert (sum(loads), set(loads[:-1])) == (10, {1})
    assert 2 <= loads[-1] <= 4
    other.send("MOVE {FirstLocation 0,0,44}")
    run(arena, 1.8)
    assert shooter.damage_to(other)


def test_a_raised_shield_stops_what_comes_from_ahead_only():
    arena, shooter, target = face_off(300)
    shooter.wield("lightning_gun")
    target.wield("shield_gun")
    target.send("SHOOT {Location 0,0,44} {Alt True}")
    run(arena, 0.2)
    shooter.shoot(target)
    run(arena, 0.3)
    assert int(target.last("SLF")["PrimaryAmmo"]) == pytest.approx(100 - 15 - 35 - 2, abs=1)
    target.send("TURNTO {Location 1000,0,44}")
    run(arena, 1.6)
    assert shooter.damage_to(target) == [0, 70]


def hit_rate(init, weapon, moving):
    arena, shooter, target = face_off(900, init)
    shooter.wield(weapon)
    shooter.pawn.gun.ammo[weapon] = target.pawn.health = 10**6
    for step in range(1200):
        if step % 30 == 0:
            shooter.shoot(target)
            if moving:
                target.send(f"MOVE {{FirstLocation 900,{400 if step % 60 else -400},44}}")
        arena.step()
    shots = (10**6 - shooter.pawn.gun.ammo[weapon]) / catalogue.WEAPONS[weapon].modes[0].ammo_per_shot
    return len(shooter.damage_to(target)) / shots


def test_skill_stillness_and_leading_each_improve_the_aim():
    expert, novice = (hit_rate(f"{{DesiredSkill {skill}}}", "lightning_gun", True) for skill in (7, 1))
    assert expert > 0.7 > 0.4 > novice
    assert hit_rate("{DesiredSkill 0}", "lightning_gun", True) == expert
    assert hit_rate("{DesiredSkill 5}", "lightning_gun", False) > 0.85
    assert hit_rate("{ShouldLeadTarget True}", "rocket_launcher", True) > hit_rate("", "rocket_launcher", True)


@pytest.mark.parametrize("key", WEAPONS)
def test_the_figures_are_the_games(key):
    game, weapon = (
        yaml.load(GAME_FACTS.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))["weapons"][key],
        WEAPONS[key],
    )
    facts = weapon.facts
    for name in "weapon_class", "pickup_class", "ammo_pickup_class":
        assert getattr(facts, name) == game[name]
    assert (facts.ammo.ammo_class, weapon.ai_rating) == (game["ammo_class"], game["ai_rating"])
    assert {name: getattr(facts.ammo, name) or None for name in game["ammo"]} == game["ammo"]
    assert {name: getattr(weapon, name) for name in game["switch"]} == game["switch"]
    for mode, known, theirs in zip(weapon.modes, facts.modes, (game["primary"], game["secondary"]), strict=True):
        ours = {
            name: getattr(mode, name) for name in ("interval", "momentum", "aim_error", "spread", "wind_up", "pellets")
        }
        ours |= {name: getattr(known, name) for name in ("damage_type", "projectile_class", "ammo_per_shot")}
        ours["damage_min"] = mode.damage
        if flight := mode.flight:
            names = "speed", "lifetime", "splash_radius", "toss_z", "acceleration", "aim_speed", "aims_at_feet"
            ours |= {name: getattr(flight, name) for name in names}
            ours |= {"gravity": flight.falls, "collision_radius": flight.radius}
        else:
            ours |= {
                "damage_max": mode.damage_max or mode.damage,
                "range": mode.range - 25 * (theirs["kind"] == "beam"),
            }
        for name in ours.keys() & theirs.keys():
            expected = theirs[name]["min"] if isinstance(theirs[name], dict) else theirs[name]
            assert ours[name] == (pytest.approx(expected, rel=1e-4) if isinstance(expected, float) else expected), name
        assert (known.trigger is catalogue.Trigger.RELEASE) == (theirs["kind"] == "charge")


def first_hit_after(arena, shooter, target, damage_type):
    """Seconds until such a hit, with SHOOT sent at every step."""
    start, target.pawn.health = arena.time, 10**6
    shooter.lines.clear()
    while not any(damage_type in hit["DamageType"] for hit in shooter.all("HIT")):
        assert arena.time < start + 3
        shooter.shoot(target)
        arena.step()
    return arena.time - start


def test_the_old_weapon_fires_while_lowered_and_the_new_one_while_raised():
    arena, shooter, target = face_off(100)
    shooter.send("ADDINV {Type XWeapons.ShockRiflePickup}", "CHANGEWEAPON {Id DM-Hall.ShockRifle}")
    assert first_hit_after(arena, shooter, target, "ShockBeam") == pytest.approx(0.4)
    assert "AssaultBullet" in shooter.all("HIT")[0]["DamageType"]


def test_changing_away_and_back_does_not_shorten_a_weapons_wait():
    arena, shooter, target = face_off(100)
    shooter.wield("lightning_gun")
    first_hit_after(arena, shooter, target, "Sniper")
    shooter.send("CHANGEWEAPON {Id DM-Hall.ShieldGun}")
    run(arena, 0.8)
    shooter.send("CHANGEWEAPON {Id DM-Hall.SniperRifle}")
    run(arena, 0.4)
    assert [change["Id"] for change in shooter.all("CWP")] == ["DM-Hall.ShieldGun", "DM-Hall.SniperRifle"]
    assert 1.2 + first_hit_after(arena, shooter, target, "Sniper") == pytest.approx(1.6, abs=0.051)


@pytest.mark.parametrize(
    ("weapon", "alt", "least"),
    [("rocket_launcher", True, 100), ("bio_rifle", True, 100), ("assault_rifle", True, 60), ("minigun", False, 0)],
)
def test_what_is_loaded_goes_off_when_its_holder_dies(weapon, alt, least):
    arena, shooter, target = face_off(150, "{ManualSpawn True}")
    target.pawn.health = 10**6
    shooter.wield(weapon)
    shooter.shoot(target, alt)
    run(arena, 1.2)
    shooter.lines.clear()
    damage.kill(arena.match, shooter.pawn, None, damage.REMOVED)
    run(arena, 1)
    dealt = sum(shooter.damage_to(target))
    assert dealt >= least if least else dealt == 0

"""`Decision(aim=...)`: the commands on lines that the arena did not write, and the hits on a range in the arena."""

import math
import random
from pathlib import Path

import numpy as np
import pytest
import yaml

import membot
from arena.world.physics import Body
from bot import Behaviour, Decision, Gun, OwnBehaviour, Player, Settings
from bot.base import BotError
from bot.body.ballistics import BALLISTICS
from bot.body.course import Course
from bot.senses.enemies import Enemy
from gamebots_client import messages as m
from gamebots_client.commands import TurnTo
from mapdata.catalogue import GUNS, WEAPONS
from membot.replay.check import assert_replays
from scripts.studies.aim import Delayed, LeadingCollector
from tests.arena.harness import Puppet, make_arena, run
from tests.support import document_lines as wire
from tests.support.document_lines import FOE, Match, Told, keys, only, place, plr

RUN = Behaviour.RUN_AROUND
SOUTH = (0, -600, 0)  # the way that the bot of these lines faces


def aiming(aim, gun=None):
    match = Match(Told(Decision(RUN, gun, aim=aim)))
    if gun:
        name = WEAPONS[gun.weapon].weapon_class.partition(".")[2]
        match.hear(*wire.weapon(name, 20), wire.cwp(name, 20))
        match.batch = lambda *seen, batch=match.batch, **me: batch(*seen, held=name, **me)
    return match


def runner(velocity=(400, 0, 0), at=SOUTH):
    return plr(place=at).replace("{Velocity 0.00,0.00,0.00}", f"{{Velocity {wire.vec(velocity)}}}")


def crossing(orders, y=SOUTH[1]):
    """The x and z at which the line from the bot's eye through SHOOT's Location crosses the enemy's path."""
    (shot,) = map(keys, only("SHOOT", orders))
    assert "Target" not in shot
    far = place(shot["Location"])
    return far[0] * y / far[1], 38 + (far[2] - 38) * y / far[1]


def blocked(orders, *names):
    rays = [keys(ray) for ray in only("FTRACE", orders)]
    return [f"FTR {{Id {ray['Id']}}} {{Result {ray['Id'].endswith(names)}}}" for ray in rays]


def test_by_default_the_server_aims_and_nothing_else_is_sent():
    orders = Match(Told(Decision(RUN))).batch(runner())
    assert [(order.split()[0], FOE in order) for order in orders] == [("MOVE", True), ("SHOOT", True)]


@pytest.mark.parametrize("seen", [(), (plr(),)])
def test_a_location_is_faced_and_fired_at_with_or_without_an_enemy(seen):
    move, shoot = map(keys, aiming(np.array([10, 20, 30])).batch(*seen))
    assert (place(move["FocusLocation"]), shoot) == ((10, 20, 30), {"Location": "10.00,20.00,30.00"})


def test_hold_releases_the_trigger_and_fires_no_more():
    match = aiming("lock")
    match.batch(plr())
    match.bot.decision = Decision(RUN, aim="hold")
    assert only("STOPSHOOT", match.batch(plr(), shooting=True))
    assert not only("SHOOT", match.batch(plr()))
    assert not match.events[-1].firing


@pytest.mark.parametrize("aim", ["Lead", "abc", "123", "", (1, 2), (0, 0, math.nan), 3, True])
def test_a_wrong_aim_is_named_with_the_right_ones(aim):
    with pytest.raises(BotError, match=r'whose aim is .* "lock", "lead", "hold" or a location'):
        aiming(aim).batch()


def test_the_delay_is_the_median_of_what_pong_says():
    match, leads = aiming("lead", Gun("shock_rifle")), []
    for delay in 0.1, 0.1, 1.5, 0.1:
        while not only("PING", match.batch()):
            pass
        match.hear(f"PONG {{Time {match.time + delay:.2f}}}")
        leads.append(crossing(match.batch(runner()))[0])
    assert leads == pytest.approx([400 * (0.1 + 0.05)] * 4, abs=1)


def test_a_leading_bot_faces_a_place_since_facing_a_player_would_lock_on_it():
    assert "FocusTarget" not in keys(only("MOVE", aiming("lead").batch(runner()))[0])


def test_a_slow_gun_keeps_its_shot_until_the_body_has_turned():
    assert not only("SHOOT", aiming("lead", Gun("shock_rifle")).batch(runner(at=(0, 600, 0))))


def test_a_rocket_goes_at_the_feet_unless_a_wall_hides_them():
    match = aiming("lead", Gun("rocket_launcher"))
    orders = match.batch(runner())
    x, z = crossing(orders)
    assert (x, z) == pytest.approx((400 * (0.05 + math.hypot(600, x) / 1350), -41), abs=3)
    match.hear(*blocked(orders, "Feet"))
    assert crossing(match.batch(runner())) == pytest.approx((x, 0), abs=3)
    match.hear(*blocked(orders, "Feet", "Centre", "HalfWay"))
    assert crossing(match.batch(runner())) == pytest.approx((400 * 0.05, 0), abs=1)


def test_a_bullet_goes_at_the_head_of_an_enemy_behind_a_parapet():
    match = aiming("lead")
    match.hear(*blocked(match.batch(plr(place=SOUTH)), "Centre"))
    assert 25 < crossing(match.batch(plr(place=SOUTH)))[1] < 44


def test_a_mods_weapon_is_left_to_the_server():
    match = Match(Told(Decision(RUN, Gun("mod.zapper"), aim="lead")))
    match.hear(*wire.weapon("Zapper", 20, package="Mod"), wire.cwp("Zapper", 20, "Mod"))
    assert keys(only("SHOOT", match.batch(runner(), held="Zapper"))[0])["Target"] == FOE


def test_an_event_has_the_aim_of_the_fire_that_it_reports():
    match = aiming("lead")
    match.batch(plr())
    match.bot.decision = Decision(RUN, aim=(1, 2, 3))
    match.batch(plr(), shooting=True)
    match.bot.decision = Decision(RUN)
    match.batch(plr(), shooting=True)
    match.batch(plr(), shooting=False)
    match.batch(plr(), shooting=True)
    assert [event.aim for event in match.events] == ["lead", "location", "location", "lock"]


def test_a_course_ends_on_the_floor_and_this_side_of_a_wall():
    rng, wall = random.Random(1), m.TraceResult(result=True, hit_location=(300, 0, 0), hit_normal=(-1, 0, 0))
    for _ in range(200):
        velocity = rng.uniform(-700, 700), rng.uniform(-700, 700), rng.choice((-1, 1)) * rng.uniform(1, 500)
        course = Course(Enemy(FOE, (0, 0, rng.uniform(44, 500)), velocity, 0), rng.uniform(300, 950), 0, wall)
        x, _, z = course.at(rng.uniform(0, 3))
        assert x <= 275.001 and z >= 43.999
        assert course.at(course.landing_seconds())[2] == pytest.approx(44)


def test_the_ballistics_are_the_games():
    facts = yaml.safe_load((Path(__file__).parents[1] / "support" / "deathmatch.yaml").read_bytes())["weapons"]
    assert set(BALLISTICS) == set(GUNS) - {("shield_gun", False)}
    for gun, ours in BALLISTICS.items():
        mode = facts[gun.weapon]["secondary" if gun.alt else "primary"]
        arc_speed = mode.get("aim_speed", mode["speed"]) if mode.get("gravity") else 0
        assert ours.interval == pytest.approx(mode["interval"], abs=1e-4)
        assert (ours.arc_speed, ours.toss) == (arc_speed, mode.get("toss_z", 0))
        assert ours.speed == mode.get("speed", math.inf) or gun == ("bio_rifle", True)  # which slows with its load


def share_of_hits(monkeypatch, gun, delay=0.0, vision_time=0.25, jumping=False):
    """A standing bot of the best skill leads a target that crosses 700 ahead. Gives the share of rounds that hurt."""
    monkeypatch.setattr(Body, "push", lambda body, change: None)  # knockback cannot be foreseen
    stand = OwnBehaviour("stand", lambda tick, face: [TurnTo(location=face)] if face else [])
    arena, bot = make_arena(), Told(Decision(stand, gun, aim="lead"))
    bot.settings = Settings(skill=7, vision_time=vision_time)
    shooter = arena.attach(Delayed(Player(bot), delay))
    run(arena, 1)
    shooter.receive("RESPAWN {StartLocation 0,-900,44} {StartRotation 0,16384,0}")
    if gun.weapon != "assault_rifle":
        shooter.receive(f"ADDINV {{Type {WEAPONS[gun.weapon].pickup_class}}}")
    run(arena, 2.5)
    target, loadout = Puppet(arena, -900, -200), shooter.player.pawn.gun
    target.pawn.health, shots, update = 10_000, [], loadout.update
    target.send("MOVE {FirstLocation 1400,-200,44}")
    run(arena, 1.25)
    loadout.update = lambda now: (shot := update(now), shot and now < end and shots.append(shot))[0]
    target.lines.clear()
    end = arena.time + 3
    while arena.time < end + 0.75:
        if jumping:
            target.send("JUMP")
        arena.step()
    return len(target.all("DAM")) / len(shots)


@pytest.mark.parametrize("gun", BALLISTICS, ids=lambda gun: gun.label)
def test_every_gun_hits_a_crossing_target(monkeypatch, gun):
    assert share_of_hits(monkeypatch, gun) >= (0.4 if gun in (("assault_rifle", False), ("minigun", False)) else 0.9)


@pytest.mark.parametrize("gun", [Gun("shock_rifle"), Gun("minigun", True), Gun("flak_cannon", True)], ids=str)
@pytest.mark.parametrize(
    "way", [{"delay": 0.2}, {"vision_time": 0.1}, {"vision_time": 0.5}, {"jumping": True}], ids=str
)
def test_it_hits_with_a_delay_at_any_vision_time_and_in_the_air(monkeypatch, gun, way):
    assert share_of_hits(monkeypatch, gun, **way) >= 0.75


def test_a_match_with_leading_replays(tmp_path):
    membot.play_duel(LeadingCollector, plan=membot.RunPlan("DM-Foundry", trials=3), record=tmp_path / "a.rec")
    assert "MemBotAim" in (tmp_path / "a.rec").read_text(encoding="utf-8")
    assert_replays(tmp_path / "a.rec", LeadingCollector)

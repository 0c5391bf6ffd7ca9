"""A person's body, by the figures of the game's scripts for human players."""

import math

import pytest

from arena import STEP, Arena
from arena.play.person import Person
from mapdata import load_map
from tests.arena.harness import Puppet, make_arena


class Human:
    def __init__(self, arena=None, place="0,0,44"):
        self.arena = arena or make_arena()
        self.connection = self.arena.connect()
        self.connection.human = True
        self.connection.receive(f"INIT {{Location {place}}} {{Rotation 0,0,0}}")
        self.person = Person(self.arena.match, self.connection.player)
        self.play(STEP)

    @property
    def pawn(self):
        return self.connection.player.pawn

    def play(self, seconds, *held):
        """Returns the body's place after each step."""
        places = []
        for key in held:
            self.person.press(key, self.arena.time)
        for _ in range(round(seconds / STEP)):
            self.person.act()
            self.arena.step()
            places.append(self.pawn and self.pawn.body.location)
        self.person.release_all()
        return places

    def dodge(self, key, gap=0.2):
        for at in self.arena.time, self.arena.time + gap:
            self.person.press(key, at)
            self.person.release(key)
        self.play(STEP)

    def wield(self, pickup):
        self.connection.receive(f"ADDINV {{Type XWeapons.{pickup}Pickup}}")
        self.play(1)

    @property
    def speed(self):
        return math.hypot(*self.pawn.body.velocity[:2])


def height(places):
    return max(z for _, _, z in places) - 44


@pytest.mark.parametrize(
    ("keys", "velocity"),
    [
        (["forward"], (0, 440)),
        (["right"], (-440, 0)),
        (["back", "left"], (311.1, -311.1)),
        (["forward", "crouch"], (0, 176)),
        (["forward", "walk"], (0, 176)),
        (["forward", "back"], (0, 0)),
    ],
)
def test_keys_push_relative_to_a_view_that_turns_at_once(keys, velocity):
    human = Human()
    human.person.look(0, 16384)
    human.play(0.5, *keys)
    assert human.pawn.body.velocity[:2] == pytest.approx(velocity, abs=0.1)
    assert human.pawn.yaw == 16384


@pytest.mark.parametrize(("wait", "top"), [(0.1, 60.8), (0.35, 130.9), (0.6, 60.8)])
def test_a_second_jump_works_only_near_the_top_of_the_first(wait, top):
    human = Human()
    assert height(human.play(wait, "jump") + human.play(1.5, "jump")) == pytest.approx(top, abs=0.3)


def test_there_is_no_third_jump_and_none_from_a_crouch():
    human = Human()
    assert height(human.play(1, "crouch", "jump")) == 0
    assert height([place for _ in range(3) for place in human.play(0.35, "jump")] + human.play(1)) < 131


def test_a_dodge_keeps_the_speed_across_it_and_ends_in_a_rest():
    human = Human()
    human.dodge("right", gap=0.3)
    assert human.pawn.body.on_ground
    human.play(1)
    human.play(0.5, "forward")
    human.dodge("right")
    assert human.pawn.body.velocity[:2] == pytest.approx((440, 660), rel=0.05)
    human.play(0.45)
    assert human.pawn.body.on_ground and human.speed < 80
    human.dodge("left")
    assert human.pawn.body.on_ground
    human.play(0.3)
    human.dodge("left")
    assert human.speed == pytest.approx(660, rel=0.01)


@pytest.mark.parametrize(("x", "dodges"), [(-1470, True), (-1400, False)])
def test_a_dodge_in_the_air_needs_a_wall_behind(x, dodges):
    human = Human(place=f"{x},0,44")
    human.play(0.2, "jump")
    human.dodge("forward")
    assert (human.speed > 600) == dodges


def test_a_jump_gains_the_speed_of_a_rising_lift():
    human = Human(Arena(load_map("DM-Foundry")), "-1090,190,44")
    human.play(0.3)
    lift = human.arena.match.physics.movers[0].velocity[2]
    human.play(STEP, "jump")
    assert lift > 100 and human.pawn.body.velocity[2] == pytest.approx(340 + lift - 950 * STEP)


@pytest.mark.parametrize(("aside", "hits"), [(20, [45]), (30, [])])
def test_a_shot_goes_where_the_view_was_at_the_click_with_no_error_or_help(aside, hits):
    human = Human()
    target = Puppet(human.arena, 1400, 0)
    human.wield("ShockRifle")
    human.person.look(0, math.atan2(aside, 1400) * 32768 / math.pi)
    human.person.press("fire", 0)
    human.person.release("fire")
    human.person.look(0, 9000)
    human.play(1)
    assert [int(hit["Damage"]) for hit in target.all("DAM")] == hits


def test_a_weapon_cannot_fire_until_it_is_raised_and_then_fires_while_held():
    human = Human()
    human.wield("ShockRifle")
    human.person.weapon_controls.choose("flak_cannon")  # which it lacks
    human.person.weapon_controls.cycle(-1)
    human.play(0.6, "fire")
    gun = human.pawn.gun
    assert (gun.weapon.facts.key, gun.ammo["assault_rifle"], gun.ammo["shock_rifle"]) == ("assault_rifle", 100, 20)
    human.play(1, "fire")
    assert gun.ammo["assault_rifle"] == 94
    human.play(0.3, "alt")
    human.play(0.1)
    assert gun.rounds()[1] == 3


def test_an_empty_weapon_is_put_away():
    human = Human()
    human.wield("ShockRifle")
    human.pawn.gun.ammo["shock_rifle"] = 1
    human.play(1.5, "fire")
    assert human.pawn.gun.weapon.facts.key == "assault_rifle"


@pytest.mark.parametrize(("buttons", "courses"), [([], 2), (["fire"], 1)])
def test_fire_during_loading_bundles_the_rockets(buttons, courses):
    human = Human()
    human.wield("RocketLauncher")
    human.person.press("alt", 0)
    human.person.act()
    human.play(1.2, *buttons)
    human.play(0.1)
    rockets = human.arena.match.projectiles
    assert (len(rockets), len({rocket.velocity for rocket in rockets})) == (2, courses)


def test_a_fall_hurts_a_person_sooner_than_a_bot():
    arena = make_arena()
    bot, human = Puppet(arena, 300, 0, z=900), Human(arena, "0,0,900")
    human.play(2)
    assert bot.pawn.health == 100 > human.pawn.health


def test_a_new_body_is_protected_and_comes_on_a_click_or_after_five_seconds():
    human = Human()
    bot = Puppet(human.arena, 200, 0, 32768)
    bot.send(f"SHOOT {{Target {human.connection.player.id}}}")
    human.play(1.8)
    assert human.pawn.health == 100
    while human.pawn:
        human.play(STEP)
    assert human.play(0.5, "fire")[-1] is None and human.play(0.6)[-1] is None
    assert human.play(0.5, "fire")[0] and human.pawn.gun.ammo["assault_rifle"] == 100
    human.pawn.health, human.pawn.body.location = 1, (*human.pawn.body.location[:2], 1900)
    human.pawn.body.on_ground = False
    assert human.play(8).count(None) * STEP == pytest.approx(5)

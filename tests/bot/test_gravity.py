"""Other gravity than the game's usual: on lines in the server's forms, and then in the arena."""

import pytest

from arena import Arena
from bot import Bot, Player
from bot.navigation import Navigator
from gamebots_client import Export, commands
from gamebots_client import messages as m
from mapdata import MapError
from tests.support.navigation_lines import Wire, nav
from tests.support.sketches import sketch
from tests.support.surveyed_maps import moon
from tests.support.tours import Tally, tour


def ledge(built_in, rise=175):
    keys = f"{{ForceDoubleJump False}} {{CalculatedGravityZ {built_in}}} {{NeededJump 200.00,0.00,330.00}}"
    return Wire([*nav("A", "0,0,44", "", ("B", 256, keys)), *nav("B", f"250,0,{44 + rise}")])


def lane():
    return Wire([*nav("A", "0,0,44", "", ("B", 1)), *nav("B", "2000,0,44", "", ("A", 1))])


def volume(gravity):
    return f"VCH {{Id DM-X.PhysicsVolume1}} {{ZoneVelocity 0.00,0.00,0.00}} {{ZoneGravity 0.00,0.00,{gravity}.00}}"


@pytest.mark.parametrize(("built_in", "kept"), [("-300.00", True), ("-950.00", False), ("0.00", False)])
def test_a_link_is_judged_in_the_gravity_that_it_was_built_for(built_in, kept):
    assert bool(ledge(built_in).navigator.graph.links_from("DM-X.A")) == kept


def test_one_plain_jump_takes_a_high_ledge_in_low_gravity():
    orders = ledge("-300.00", rise=165).tick("0,0,44", (250, 0, 209))
    assert orders[-1] == commands.Jump()


def test_a_link_in_a_low_volume_stays_while_the_body_is_outside_it():
    wire = ledge("-300.00")
    wire.event(volume(-950))
    assert (wire.navigator.gravity, len(wire.navigator.graph.links_from("DM-X.A"))) == (950, 1)


def test_a_mutators_gravity_opens_links_until_the_body_meets_stronger():
    wire, kept = ledge("-950.00"), []
    for gravity in (-300, -950, -300):
        wire.event(volume(gravity))
        kept.append((wire.navigator.gravity, len(wire.navigator.graph.links_from("DM-X.A"))))
    assert kept == [(300, 1), (950, 0), (300, 0)]


def test_the_low_gravity_mutator_is_known_by_its_name():
    assert Navigator(Export(mutators=[m.Mutator("DM-X.MutLowGrav", "MutLowGrav")])).gravity == 300


@pytest.mark.parametrize(
    ("line", "length"), [(volume(-300), None), (volume(-950), 292), (volume(-1900), 146), ("VCH {Id None}", 292)]
)
def test_it_dodges_as_far_as_gravity_lets_it_and_not_in_low_gravity(line, length):
    wire = lane()
    wire.event(line)
    wire.look("0,0,44")
    landing = wire.navigator.dodge_landing((1, 0, 0))
    assert (landing and round(landing[0])) == length


@pytest.mark.parametrize(
    ("speeds", "gravity"),
    [
        ((265, 190, 115), 300),
        ((102, -135, -372), 950),
        ((102, 5, -232), 950),  # a double jump
        ((320, 320, 320), 950),  # a lift
    ],
)
def test_with_no_word_from_the_server_gravity_is_measured_in_flight(speeds, gravity):
    wire = lane()
    for speed in speeds:
        wire.look("0,0,100", velocity=f"0,0,{speed}")
    assert wire.navigator.gravity == gravity


def test_a_bot_collects_everything_on_a_map_that_only_low_gravity_makes_whole():
    tally = Tally()
    tour(moon(), 0, tally)
    assert (tally.reached, tally.items, tally.deaths) == (3, 3, 0)
    with pytest.raises(MapError, match="too far for a double jump"):
        moon(950)


class Jumper(Bot):
    def decide(self, tick):
        self.latest = tick
        return [commands.Jump()]


@pytest.mark.parametrize("told", [True, False])
@pytest.mark.parametrize("gravity", [300, 600])
def test_the_arenas_bodies_fly_in_the_maps_gravity_and_a_bot_finds_it_out(gravity, told):
    arena, bot, highest = Arena(sketch(f"gravity: {gravity}")), Jumper(), 0
    player = Player(bot)
    arena.attach(lambda lines: player.receive([line for line in lines if told or not line.startswith("VCH")]))
    while arena.time < 4:
        arena.step()
        highest = max([highest, *(pawn.body.location[2] - 44 for pawn in arena.match.pawns)])
    assert highest == pytest.approx(340**2 / (2 * gravity), abs=1)
    assert bot.latest.navigator.gravity == gravity


class Grenadier(Bot):
    """Lobs a grenade every two seconds."""

    ticks = 0

    def decide(self, tick):
        self.ticks += 1
        return [commands.StopShoot() if self.ticks % 8 == 0 else commands.Shoot(location=(0, -800, 44), alt=True)]


@pytest.mark.parametrize("gravity", [300, 950])
def test_a_grenade_falls_in_the_maps_gravity(gravity):
    arena, rises = Arena(sketch(f"gravity: {gravity}")), []
    arena.attach(Player(Grenadier()).receive)
    while len(rises) < 8 and arena.time < 10:
        arena.step()
        rises += [projectile.velocity[2] for projectile in arena.match.projectiles[:1]]
    assert (rises[1] - rises[7]) / 0.3 == pytest.approx(gravity, rel=0.02)


@pytest.mark.parametrize("text", ["0", "9.81", "5000", "low"])
def test_a_gravity_that_cannot_be_played_is_refused_with_its_line(text):
    with pytest.raises(MapError, match="line 4: gravity"):
        sketch(f"gravity: {text}")


def test_gravity_may_be_written_as_the_games_editor_does():
    assert sketch("gravity: -300.0").gravity == 300

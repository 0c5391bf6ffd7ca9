"""What a fair match withholds from a player, beside what the game's own rules grant it."""

import pytest

from arena import FairPlay
from tests.arena.harness import Puppet, fields, make_arena, run, words

pytestmark = pytest.mark.parametrize("fair", [False, True])


def arena_for(fair, **rules):
    return make_arena(allow_cheats=False, fair_play=FairPlay(3, 0.5, False, 0.5) if fair else None, **rules)


def placed(arena, x, y=0, **options):
    """A puppet at that place, even in a fair match."""
    puppet = Puppet(arena, x, y, **options)
    pawn = puppet.connection.player.pawn
    pawn.body, pawn.yaw = arena.match.physics.spawn((x, y, 44)), 0
    pawn.look_along(0, 0)
    return puppet


def test_aim_and_vision(fair):
    arena = arena_for(fair)
    puppet = Puppet(arena, init="{DesiredSkill 7} {DesiredAccuracy 1} {ShouldLeadTarget True}")
    puppet.send("CONF {VisionTime 0.1}")
    run(arena, 2)
    player = puppet.connection.player
    assert (player.skill, player.accuracy, player.leads) == ((3, 0.5, False) if fair else (7, 1, True))
    assert words(puppet.lines).count("BEG") == (4 if fair else 20)


def test_the_place_of_spawning(fair):
    puppet = Puppet(arena_for(fair), 300, 300)
    places = [puppet.connection.player.pawn.body.location[:2]]
    puppet.send("RESPAWN {StartLocation 300,300,44}")
    places.append(puppet.connection.player.pawn.body.location[:2])
    assert [place == (300, 300) for place in places] == [not fair] * 2


def test_staying_dead(fair):
    arena = arena_for(fair)
    connection = arena.connect()
    connection.receive("INIT {ManualSpawn True}")
    run(arena, 1)
    assert bool(connection.player.pawn) == fair
    connection.receive("RESPAWN")  # it costs no life either way
    assert (bool(connection.player.pawn), connection.player.deaths) == (True, 0)
    connection.receive("RESPAWN")
    assert connection.player.deaths == 1


def test_joining_the_other_team(fair):
    puppet = Puppet(arena_for(fair, game="team-deathmatch"), init="{Team 0}")
    puppet.send("CHANGETEAM {Team 1}")
    assert (puppet.connection.player.team, puppet.last("TEAMCHANGE")["Success"]) == (0 if fair else 1, str(not fair))


def test_finding_players_with_rays(fair):
    arena = arena_for(fair)
    puppet, ahead, behind = placed(arena, 0), placed(arena, 600), placed(arena, -600)
    run(arena, 0.1)
    found = []
    for x in 1000, -1000:
        puppet.send(f"TRACE {{To {x},0,44}} {{TraceActors True}}")
        found.append(puppet.last("TRC")["HitId"])
    assert found == [ahead.id, "None" if fair else behind.id]


def test_asking_where_a_player_is(fair):
    arena = arena_for(fair)
    puppet, ahead, behind = placed(arena, 0), placed(arena, 600), placed(arena, -600)
    run(arena, 0.1)
    for other in ahead, behind:
        puppet.send(f"CHECKREACH {{Id {other.id}}} {{Target {other.id}}}")
    assert [answer["Id"] for answer in puppet.all("RCH")] == [ahead.id, behind.id][: 1 if fair else 2]


@pytest.mark.parametrize("word", ["SHOOT", "TURNTO"])
def test_finding_a_player_behind_by_naming_it(fair, word):
    arena = arena_for(fair)
    puppet, behind = placed(arena, 0), placed(arena, -600)
    run(arena, 0.1)
    puppet.send(f"{word} {{Target {behind.id}}}")
    run(arena, 1)
    assert any("Location" in each for each in puppet.all("PLR")) != fair


def test_asking_which_items_are_taken(fair):
    arena = arena_for(fair)
    puppet = placed(arena, 1000, 800)
    placed(arena, -1000, -600)
    run(arena, 0.2)
    puppet.lines.clear()
    puppet.send("GETNAVS")
    (flak,) = (each for each in map(fields, puppet.lines) if "FlakCannon" in each.get("ItemClass", ""))
    assert flak["ItemSpawned"] == str(fair)

"""Team deathmatch and capture the flag, driven by hand."""

import pytest

from arena import Arena, ArenaError, Rules
from arena.combat import damage
from arena.ports.control_port import ControlConnection
from mapdata import MapError, load_map
from mapdata.reading.yaml_map import read_yaml_map
from tests.arena.harness import HALL, Puppet, fields, hall, make_arena, run, vector, words

TEAMS = b"""teams:
  red: {base: [-1300, 0], starts: [[-1300, 300], [-1300, -300]]}
  blue: {base: [1300, 0], starts: [[1300, 300]]}
"""
RED_BASE, BLUE_BASE = (-1300, 0), (1300, 0)


def flag_arena(**rules):
    return Arena(read_yaml_map(HALL + TEAMS, "DM-Hall"), 0, Rules(game="capture-the-flag", **rules))


def player(arena, team, x=0, y=0, yaw=0, init=""):
    return Puppet(arena, x, y, yaw, f"{{Team {team}}} {init}")


def put(puppet, x, y):
    puppet.pawn.body = puppet.arena.match.physics.spawn((x, y, 44))
    puppet.arena.step()


def kill(victim, killer=None):
    damage.kill(victim.arena.match, victim.pawn, killer and killer.connection.player, damage.FELL)


def flags(puppet):
    return [fields(line) for line in puppet.batch() if line.startswith("FLG")]


def states(puppet):
    return [flag["State"] for flag in flags(puppet)]


def scores(puppet, *others):
    """The teams' and the players' scores, as the next batch with scores tells them."""
    while "TES" not in words(puppet.batch()):
        pass
    by_id = {score["Id"]: int(score["Score"]) for score in puppet.all("PLS") + puppet.all("TES")}
    return [by_id["0"], by_id["1"]], [by_id[each.id] for each in (puppet, *others)]


def export(arena):
    connection = arena.connect()
    connection.receive("READY")
    return connection.take()


def test_a_joiner_is_red_unless_it_asks_for_blue_or_the_smaller_team():
    arena = make_arena(game="team-deathmatch")
    wishes = ["", "{Team 255}", "{Team 1}", "{Team 7}", "{Team 7}", "{Team 0}"]
    joined = [Puppet(arena, 100 * n, init=wish) for n, wish in enumerate(wishes)]
    run(arena, 0.3)
    assert [puppet.last("SLF")["Team"] for puppet in joined] == list("001100")
    assert [fields(line)["Team"] for line in export(arena) if line.startswith("PLR")] == list("001100")


def test_a_change_of_team_is_answered_and_a_deathmatch_has_no_teams():
    red, alone = player(make_arena(game="team-deathmatch"), 0), player(make_arena(), 1)
    red.send("CHANGETEAM {Team 0}", "CHANGETEAM {Team 1}")
    assert red.all("TEAMCHANGE") == [{"Success": "False", "DesiredTeam": "0"}, {"Success": "True", "DesiredTeam": "1"}]
    assert fields(red.batch()[1])["Team"] == "1"
    alone.send("CHANGETEAM {Team 0}")
    assert not alone.all("TEAMCHANGE")
    assert fields(alone.batch()[1])["Team"] == "255"


def test_the_export_gives_the_seconds_left_the_bases_and_each_starts_team():
    arena = flag_arena(time_limit=1, goal_score=3)
    run(arena, 11.5)
    lines = export(arena)
    assert lines[2] == (
        "NFO {Gametype BotCTFGame} {WeaponStay True} {GamePaused False} {BotsPaused False} {Level DM-Hall} "
        "{TimeLimit 50} {GoalTeamScore 3} {MaxTeams 2} {MaxTeamSize 16} "
        "{RedBaseLocation -1300.00,0.00,44.00} {BlueBaseLocation 1300.00,0.00,44.00}"
    )
    assert [fields(line)["TeamNumber"] for line in lines if "{PlayerStart " in line] == ["255"] * 4 + list("001")


@pytest.mark.parametrize(("weapon", "alt", "told"), [("shock_rifle", False, True), ("link_gun", True, False)])
def test_a_mate_takes_no_damage(weapon, alt, told):
    arena = make_arena(game="team-deathmatch")
    shooter, mate = player(arena, 1), player(arena, 1, 200)
    shooter.wield(weapon)
    shooter.shoot(mate, alt)
    run(arena, 2)
    assert mate.pawn.health == 100
    assert {int(hurt["Damage"]) for hurt in mate.all("DAM")} == set(shooter.damage_to(mate)) == ({0} if told else set())


def test_team_deathmatch_scores_and_the_fire_goes_on_after_a_kill():
    arena = make_arena(game="team-deathmatch")
    red, mate, blue = player(arena, 0), player(arena, 0, 0, 300), player(arena, 1, 200, init="{ManualSpawn True}")
    red.shoot(blue)
    while blue.pawn:
        arena.step()
    assert scores(red, mate, blue) == ([1, 0], [1, 0, 0])
    assert red.last("SLF")["Shooting"] == "True"
    kill(mate)
    arena.step()
    kill(mate, red)
    assert scores(red, mate) == ([-1, 0], [0, -1])


def test_a_team_game_leaves_a_shield_that_would_add_nothing():
    for game, taken in ("deathmatch", True), ("team-deathmatch", False):
        puppet = player(make_arena(game=game), 0, -200, -600)
        puppet.pawn.armour.total = 150
        run(puppet.arena, 31)
        assert any("Shield" in each["Type"] and "Gun" not in each["Type"] for each in puppet.all("IPK")) == taken


def test_team_chat_goes_to_red_unless_it_names_a_team():
    arena = make_arena(game="team-deathmatch")
    red, blue, mate = player(arena, 0), player(arena, 1, 200), player(arena, 1, 400)
    blue.send("MESSAGE {Text leaked}", "MESSAGE {Text kept} {TeamIndex 1}")
    assert [[chat["Text"] for chat in each.all("VMT")] for each in (red, blue, mate)] == [["leaked"], [], ["kept"]]


def test_a_flag_has_a_place_only_while_it_is_seen():
    red = player(flag_arena(), 0)
    assert flags(red) == [
        {"Id": "DM-Hall.xRedFlag", "Team": "0", "State": "home", "Visible": "False"},
        {"Id": "DM-Hall.xBlueFlag", "Team": "1", "State": "home", "Visible": "True"}
        | {"Location": "1300.00,0.00,44.00", "Holder": "None"},
    ]
    put(red, *BLUE_BASE)
    assert (flags(red)[1]["State"], flags(red)[1]["Holder"]) == ("held", red.id)


def test_a_capture_needs_the_own_flag_at_home():
    arena = flag_arena(goal_score=2)
    red, blue = player(arena, 0, *BLUE_BASE), player(arena, 1, *RED_BASE, init="{ManualSpawn True}")
    arena.step()
    put(blue, 600, 0)
    put(red, *RED_BASE)
    assert states(red) == ["held", "held"]
    kill(blue, red)
    assert scores(red) == ([0, 0], [1 + 2])
    put(red, *arena.match.flags[0].location[:2])
    assert states(red) == ["home", "held"]
    put(red, *RED_BASE)
    assert states(red) == ["home", "home"]
    assert scores(red) == ([1, 0], [3 + 5 + 7 + 5 + 5 + 5])  # a return near the enemy's base, and a capture alone
    put(red, *BLUE_BASE)
    put(red, *RED_BASE)
    assert red.all("FIN")


@pytest.mark.parametrize("leaves", [False, True])
def test_a_dropped_flag_lies_near_by_and_goes_home_after_25_seconds(leaves):
    arena = flag_arena()
    red, blue = player(arena, 0, *BLUE_BASE), player(arena, 1, -600)
    arena.step()
    put(red, 0, 0)
    red.connection.close() if leaves else kill(red)
    assert 0 < abs(complex(*vector(flags(blue)[1]["Location"])[:2])) <= 100
    run(arena, 24)
    assert states(blue) == ["home", "dropped"]
    run(arena, 1)
    assert states(blue) == ["home", "home"]


def test_a_bot_without_automatic_pickup_takes_no_flag():
    assert states(player(flag_arena(), 0, *BLUE_BASE, init="{AutoPickupOff True}")) == ["home", "home"]


def test_players_start_at_their_own_teams_starts():
    red = player(flag_arena(), 0)
    places = set()
    for _ in range(6):
        red.send("RESPAWN")
        places.add(red.pawn.body.location[:2])
    assert places == {(-1300, 300), (-1300, -300)}


def test_the_control_port_reports_teams_and_flags_changes_teams_and_restarts():
    arena = flag_arena()
    red, control = player(arena, 0, *BLUE_BASE), ControlConnection(arena.match, None)
    control.receive("READY")
    for base in BLUE_BASE, RED_BASE, BLUE_BASE:
        put(red, *base)
    control.take()
    control.step()
    report = control.take()
    assert words(report) == ["ALIVE", "BEG", "PLS", "TES", "TES", "FLG", "FLG", "PLR", "END"]
    assert report[3] == "TES {Id 0} {Team 0} {Score 1}"
    assert [list(fields(line))[3:] for line in report[5:7]] == [["Location"], ["Location", "Holder"]]
    control.receive(f"CHANGETEAM {{Id {red.id}}} {{Team 1}}")
    assert control.take() == [f"TEAMCHANGE {{Id {red.id}}} {{Success True}} {{DesiredTeam 1}}"]
    control.receive("CONFGAME {Restart True}")
    assert (scores(red), states(red)) == (([0, 0], [0]), ["home", "home"])


def test_an_unknown_game_and_a_map_without_bases_are_refused():
    with pytest.raises(ArenaError, match="choose from deathmatch, team-deathmatch"):
        make_arena(game="ctf")
    with pytest.raises(MapError, match="DM-Hall has no flag bases"):
        Arena(hall(), 0, Rules(game="capture-the-flag"))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (b"[[1300, 300]]", b"[]", "blue.starts: needs at least one"),
        (b"base: [1300, 0]", b"base: [-1200, 0]", "at least 200 apart"),
        (b"blue:", b"green:", "green"),
        (b"base: [1300, 0]", b"base: [9000, 0]", "blue.base: no floor"),
    ],
)
def test_a_mistake_in_a_maps_teams_is_named(old, new, fault):
    with pytest.raises(MapError, match=fault):
        read_yaml_map(HALL + TEAMS.replace(old, new), "DM-Hall")


def test_the_bundled_flag_map_is_the_same_for_both_teams():
    level = load_map("CTF-Crossing")

    def ways(team):
        """From each of the team's starts to every item, start and base, as seen from its own end."""
        side = 1 if team else -1
        things = {item.point: item.key for item in level.items}
        things |= {name: "" for name in level.graph.points if "Start" in name or "FlagBase" in name}
        return {
            (n, key, *(side * value for value in level.graph.points[name].location[:2])): costs[name]
            for n, costs in enumerate(map(level.graph.distances, level.bases[team].starts))
            for name, key in things.items()
        }

    assert ways(0) == pytest.approx(ways(1), rel=0.01)

"""SENDCTRLMSG, and the control port that a contestant's program is given."""

import pytest

from arena import FairPlay
from arena.ports import export
from arena.ports.control_port import ControlConnection
from arena.ports.guest_port import GuestConnection
from tests.arena.harness import Puppet, fields, make_arena, run, words


@pytest.fixture
def arena():
    return make_arena(game="team-deathmatch", fair_play=FairPlay(5, 1, True, 0.25))


@pytest.fixture
def players(arena):
    return [Puppet(arena, init=f"{{Team {team}}}") for team in (0, 0, 1)]


def guest_of(puppet):
    guest = GuestConnection(puppet.connection, list(export.handshake(puppet.arena.match, for_control=False)))
    guest.receive("READY")
    return guest


def heard(*outputs):
    return [[line for line in out if line.startswith("CTRLMSG")] for out in outputs]


def test_bots_write_to_the_control_port_and_it_writes_to_them(arena, players):
    control = ControlConnection(arena.match, None)
    control.receive("READY")
    players[0].send("SENDCTRLMSG {PB1 true} {Type hello} {PS2 a b} {PF1 1.5} {PS1 }")
    assert heard(control.out, players[1].lines) == [["CTRLMSG {Type hello} {PS2 a b} {PF1 1.5} {PB1 true}"], []]
    for target in "", f"{{BotId {players[2].id}}}", "{SendAll True}":
        control.receive(f"SENDCTRLMSG {{Type x\nFIN}} {target}")
    line = "CTRLMSG {Type x FIN}"
    assert heard(*(each.lines for each in players)) == [[line], [line], [line, line]]


def test_a_programs_messages_stay_on_its_side(players):
    guests = [guest_of(each) for each in players]
    players[0].send("SENDCTRLMSG {Type up}")
    guests[0].receive("SENDCTRLMSG {Type down} {SendAll True}")
    guests[0].receive(f"SENDCTRLMSG {{Type down}} {{BotId {players[2].id}}}")
    assert list(map(len, heard(*(each.out for each in guests), *(each.lines for each in players)))) == [1, 1, 0] * 2


def test_a_programs_control_port_names_the_players_but_does_not_place_them(arena, players):
    guest = guest_of(players[0])
    assert words(guest.out)[:3] == ["HELLO_CONTROL_SERVER", "SHS", "NFO"]
    guest.receive("GETPLRS")
    run(arena, 0.5)
    guest.report()
    listed = [fields(line) for line in guest.out if line.startswith("PLR")]
    assert [(each["Id"], each["Team"]) for each in listed] == [*zip((p.id for p in players), "001", strict=True)] * 3
    assert {key for each in listed for key in each} == {"Id", "Spectator", "Name", "Team"}


@pytest.mark.parametrize("command", ["KILL", "KICK", "RESPAWN", "PAUSE {PauseAll True}", "CONFGAME {Restart True}"])
def test_a_programs_control_port_changes_nothing(arena, players, command):
    enemy, ignored = players[2].connection.player, []
    arena.match.on_ignored, pawn = lambda word, reason: ignored.append(word), enemy.pawn
    guest = guest_of(players[0])
    guest.receive("DRAWLINES {Vectors 0,0,0;1,1,1}")
    guest.receive(f"{command} {{Id {enemy.id}}}")
    assert (enemy.pawn, arena.match.pause.everything, words(ignored)) == (pawn, False, words([command]))

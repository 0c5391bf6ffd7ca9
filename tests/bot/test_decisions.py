"""What a decision can ask of the body, on lines that the arena did not write."""

import json

import numpy as np
import pytest

from bot import Behaviour, Decision, Gun, OwnBehaviour, Reasons, Why
from bot.base import BotError
from bot.decision import behaviour_named
from gamebots_client import Recorder, commands
from tests.support import document_lines as wire
from tests.support.document_lines import FOE, Match, Told, grid, inv, keys, only, place, plr, prj

RUN = Behaviour.RUN_AROUND


def words(lines):
    return [line.split(" ")[0] for line in lines]


def noted(match, *seen, **me):
    """The reasons that a recording gets for one batch."""
    lines = []
    match.player.recorder = Recorder(None, {}, lambda: 0.0, listener=lines.append)
    match.batch(*seen, **me)
    (note,) = [line.removeprefix("# why ") for line in lines if line.startswith("# why ")]
    return Reasons.from_note(json.loads(note))


def test_numpy_values_give_the_same_commands_and_notes_as_plain_ones():
    why = Why("net", np.float32(0.5), np.bool_(True), [("a", np.float32(2))])
    odd = Decision(np.int64(0), Gun("assault_rifle", np.bool_(True)), why, np.float32(300), goal=np.array([800, 0, 0]))
    plain = Decision(RUN, Gun("assault_rifle", True), Why("net", 0.5, True, (("a", 2.0),)), 300.0, goal=(800.0, 0, 0))
    matches = Match(Told(odd)), Match(Told(plain))
    assert [noted(match, plr()) for match in matches] == [Reasons("run around", "assault rifle (alt)", plain.why)] * 2
    assert matches[0].batch(plr()) == matches[1].batch(plr()) != []


@pytest.mark.parametrize(
    "fields",
    [{"behaviour": 9}, {"goal": (1, 2)}, {"distance": float("nan")}, {"item": "flak"}, {"also": ["JUMP"]}, {"gun": 3}],
)
def test_a_faulty_field_is_named(fields):
    with pytest.raises(BotError, match=f"Told.decide .* {next(iter(fields))} is"):
        Match(Told(Decision(**{"behaviour": RUN} | fields))).batch()


def test_the_note_says_what_really_chose_the_gun():
    match = Match(Told(Decision(RUN, Gun("minigun"), Why(gun_reason="memory"))))  # which it does not have
    assert noted(match, plr()).why.gun_reason == "table"
    match.hear(*wire.weapon("ShockRifle", 20))
    reasons = noted(match, plr(place=(100, 0, 0)))
    assert (reasons.gun, reasons.why.gun_reason) == ("assault rifle", "kept in hand")


def test_also_is_sent_with_the_bodys_own_and_a_dodge_goes_before_the_aim():
    match = Match(Told(Decision(Behaviour.ENGAGE, also=[commands.Say("hi"), commands.Dodge((0, 1, 0))])))
    assert words(match.batch(plr())) == ["MOVE", "DODGE", "SHOOT", "MESSAGE"]


@pytest.mark.parametrize("side", [-1, 1])
def test_a_dodge_leaves_the_line_of_fire_and_keeps_the_aim(side):
    match = Match(Told(Decision(RUN, dodge=True)), navs=grid())
    lines = match.batch(plr(), prj((600, -20 * side, 0), (-1350, 0, 0)))
    assert words(lines) == ["DODGE", "MOVE", "SHOOT"]
    assert place(keys(lines[0])["Direction"]) == pytest.approx((-100 * side, 0, 0))  # the body faces -y
    assert keys(lines[1])["FocusTarget"] == FOE


def test_with_nowhere_safe_to_land_the_body_carries_on():
    match = Match(Told(Decision(RUN, dodge=(0, 1, 0))))
    assert words(match.batch()) == ["MOVE"]


def test_the_body_faces_a_place_until_an_enemy_is_in_sight():
    match = Match(Told(Decision(RUN, goal=(1600, 0, 0), face=(0, 900, 0))))
    assert place(keys(match.batch()[0])["FocusLocation"]) == (0, 900, 0)
    assert keys(match.batch(plr())[0])["FocusTarget"] == FOE


def test_the_body_waits_for_an_item_that_is_not_back_yet():
    shield = inv("Base0", (0, 0, 0), "XPickups.ShieldPack", "{NavPointId DM-X.PathNode0} {Dropped False}")
    match = Match(Told([]), items=[shield])
    match.batch()
    item = match.tick.items.known["DM-X.Base0"]
    match.bot.decision = Decision(Behaviour.COLLECT_ITEMS, item=item)
    for _ in range(20):
        match.batch("NAV {Id DM-X.PathNode0} {Visible True} {ItemSpawned False}")
    assert {place(keys(move)["FirstLocation"]) for move in only("MOVE", match.sent)} == {(0, 0, 0)}
    match.batch(shield)
    assert match.tick.items.may_be_there(item, match.time)


def test_a_users_behaviour_moves_the_legs_and_is_known_by_name():
    retreat = OwnBehaviour("retreat", lambda tick, face: tick.navigator.go_to((400, 0, 0), face))
    match = Match(Told(retreat))
    label = noted(match, plr()).behaviour
    assert words(match.sent[-2:]) == ["MOVE", "SHOOT"]
    match.batch()
    assert match.events[-1].behaviour == match.tick.behaviour == behaviour_named(label) == retreat


def test_a_users_behaviour_is_checked():
    with pytest.raises(ValueError, match="built-in"):
        OwnBehaviour("escape", print)
    with pytest.raises(BotError, match="'odd' must return"):
        Match(Told(OwnBehaviour("odd", lambda tick, face: "MOVE"))).batch()


def test_a_crouch_is_undone_unless_the_bot_asked_for_it_in_this_life():
    def stands_up():
        match.time += 0.25
        lines = [line.replace("{Crouched False}", "{Crouched True}") for line in wire.batch(match.time)]
        return "SETCROUCH {Crouch False}" in match.hear(*lines)

    match = Match(Told())
    assert stands_up()
    match.bot.decision = Decision(RUN, also=[commands.SetCrouch(True)])
    match.batch()
    match.bot.decision = RUN
    assert not stands_up()
    match.hear(wire.die(), *wire.SPAWN)
    assert stands_up()


def test_a_held_tick_is_answered_before_later_lines_are_read():
    player = wire.Player(Told(), hold=lambda tick: tick.enemy is not None)
    player.receive(["HELLO_BOT", *wire.export(), *wire.ADMISSION, *wire.SPAWN])
    assert player.receive([*wire.batch(1, plr()), wire.dam(100)]) == player.receive([wire.die()]) == []
    assert player.outcomes == []
    assert player.act(player.held, [commands.Jump()]) == ["JUMP"]
    player.receive([])
    assert (player.outcomes, player.taken) == ([-1], 100)

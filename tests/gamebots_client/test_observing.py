"""The observer's side of the protocol, on lines that were written from the server's source."""

import pytest

from bot.follower import Follower
from gamebots_client import Batch, Export, ObserverClient, ObserverSession, Recorder, RefusedError, UnknownPlayerError
from gamebots_client import messages as m
from tests.support import check_wire
from tests.support import document_lines as wire
from tests.support import observer_lines as seen
from tests.support.scripted_server import scripted


def following(**description):
    follower, events = Follower("ann"), []
    follower.listeners.append(events.append)
    follower.receive(seen.opening(**description))
    return follower, events


def test_it_asks_for_the_map_and_a_bots_rate_and_follows_a_listed_player_by_id():
    follower = Follower("zoË {x", "Sesame")
    assert follower.receive(["HELLO_OBSERVER", "PASSWORD {BlockedByIP }"]) == ["READY", "PASSWORD {Password Sesame}"]
    assert follower.receive(["PASSWDOK", *seen.export("Zoë {x")]) == [
        "GETITC",
        "GETNAVS",
        "GETINVS",
        "CONF {UpdateTime 0.25} {All True} {Async True}",
        f"INIT {{Id {wire.HUMAN}}} {{Name {wire.HUMAN}}}",
    ]
    follower.receive(seen.answers())
    export = follower.observe(seen.DEAD)
    assert (len(export.nav_points), len(export.item_classes), export.server) == (5, 4, "game")
    assert (follower.session.bot_id, follower.session.decoder.skipped_lines) == (wire.HUMAN, 0)


@pytest.mark.parametrize(
    ("lines", "error", "words"),
    [
        (["HELLO_OBSERVER", *seen.export()], UnknownPlayerError, "'Bob'; its players are 'Ann', 'Foe'"),
        (["HELLO_OBSERVER", *seen.export("Bob"), "UNKNOWN PLAYER"], UnknownPlayerError, "no player named"),
        (["HELLO_OBSERVER", *seen.export("Bob"), "ERROR"], RefusedError, "game's own bots"),
        (["HELLO_CONTROL_SERVER"], RefusedError, "control port; its observer port is usually 3002"),
    ],
)
def test_a_player_who_cannot_be_followed(lines, error, words):
    with pytest.raises(error, match=words):
        Follower("Bob").receive(lines)


def test_every_line_of_the_port_is_understood_and_is_one_that_the_checker_accepts(tmp_path):
    lines = [*seen.batch(1, seen.plr(), *seen.OTHER_SIGHTS), *seen.OTHER_EVENTS, *seen.death(), *seen.dead_batch(2)]
    lines += [*seen.SPAWN, *seen.batch(3), seen.slf(), "SMYINV", seen.myinv("ShieldGun", 9, 9), "EMYINV", "LOST CHILD"]
    follower, _ = following()
    follower.receive(lines)
    decoder = follower.session.decoder
    assert (decoder.skipped_lines, decoder.unknown_keys, follower.ticks, follower.finished) == (0, {}, 2, True)
    assert list(check_wire.faults(seen.save(tmp_path / "a.rec", seen.opening() + lines), client_only=False)) == []


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        (seen.batch(2, wire.plr()), "is an id, not a class"),
        (seen.batch(2, f"PLS {{Id {wire.FOE}}} {{Score 1}} {{Deaths 0}}"), "never sent PLS"),
        (seen.batch(2, wire.inv("A", (0, 0, 0), "X.Y"), seen.plr()), "out of order"),
        ([wire.die(), "SPW"], "DIE and then KIL"),
        ([*seen.death(), *seen.batch(2)], "only NFO"),
        (["SPW", wire.weapon("AssaultRifle", 100)[1]], "no key AmountSec"),
        (["LOST CHILD", "SPW"], "only while a player is followed"),
        (["FIN"], "never sent FIN"),
    ],
)
def test_the_checker_finds_a_bots_lines_among_an_observers(lines, fault, tmp_path):
    path = seen.save(tmp_path / "a.rec", [*seen.opening(), *seen.batch(1), *lines])
    assert any(fault in text for _, text in check_wire.faults(path, client_only=False))


@pytest.mark.parametrize(
    ("held", "weapon"),
    [
        ("DM-X.ShockRifle", "shock_rifle"),
        ("DM-X.ClassicSniperRifle7", "classic_sniper_rifle"),
        ("DM-X.Minigun", "minigun"),
    ],
)
def test_an_enemys_weapon_is_known_by_its_id(held, weapon):
    follower, _ = following()
    follower.receive(seen.batch(1, seen.plr(holds=held)))
    assert follower.tick.enemy.gun.weapon == weapon


def test_the_inventory_is_exact_from_the_middle_of_a_life_and_after_a_throw():
    follower, _ = following()
    follower.receive(seen.batch(1, ammo=13))
    assert (follower.tick.weapon, follower.tick.inventory.ammo["assault_rifle"]) == ("shock_rifle", 77)
    follower.receive(["THROWN", *seen.batch(1.25, held="AssaultRifle")])
    assert {gun.weapon for gun in follower.tick.guns} == {"assault_rifle"}


def test_a_persons_death_counts_once_and_costs_the_health_that_was_left():
    follower, events = following()
    follower.receive([*seen.batch(1, health=60), wire.dam(25), *seen.death(), *seen.dead_batch(1.25)])
    assert (follower.outcomes, follower.taken, events[-1].taken, events[-1].trials) == ([-1], 60, 60, 1)


def test_a_tap_between_two_batches_is_credited_to_the_gun_that_was_fired():
    follower, events = following()
    tap = ["SHOOT {Alt True}", "STOPSHOOT {Alt True}", wire.hit(damage=45, kind="XWeapons.DamTypeShockBall")]
    follower.receive([*seen.batch(1, seen.plr()), *tap, *seen.batch(1.25, seen.plr(), ammo=19)])
    assert (events[0].gun.label, events[0].firing, events[0].gun_damage) == ("shock rifle (alt)", True, 45)


@pytest.mark.parametrize(("foe", "teaches"), [(wire.FOE, True), (wire.NATIVE, False)])
def test_a_persons_fire_at_one_of_the_games_own_bots_teaches_nothing_of_the_gun(foe, teaches):
    follower, events = following(foe=foe)
    for time in 1, 1.25:
        follower.receive(seen.batch(time, seen.plr(foe), shooting=True))
    follower.receive([wire.kil(foe, wire.HUMAN), *seen.batch(1.5)])
    assert [(event.firing, event.gun_damage > 0) for event in events] == [(teaches, False), (teaches, teaches)]
    assert follower.outcomes == [1]


@pytest.mark.parametrize(("between", "outcomes"), [([], [1]), ([wire.kil(wire.FOE)], [1]), ([wire.kil(wire.ME)], [])])
def test_a_capture_is_inferred_unless_the_carrier_has_died(between, outcomes):
    follower, _ = following()
    follower.receive(seen.batch(1, seen.flg(0, "Home"), seen.flg(1, "Held", wire.ME), team=0))
    follower.receive([*between, *seen.batch(1.25, seen.flg(0, "Home"), seen.flg(1, "Home"), team=0)])
    assert follower.outcomes == outcomes


def test_a_persons_keys_are_not_recorded():
    follower, _ = following()
    follower.recorder = Recorder(None, {}, lambda: 0.0, listener=(recorded := []).append)
    follower.receive(seen.OTHER_EVENTS)
    assert [line for line in seen.OTHER_EVENTS if f"0.000 < {line}" not in recorded] == wire.only(
        "KEYEVENT", seen.OTHER_EVENTS
    )


def test_another_init_begins_anew():
    session = ObserverSession("Ann")
    for line in [*seen.opening(), *seen.batch(1)]:
        session.receive(line)
    assert isinstance(session.receive(seen.slf()), m.Self)
    assert isinstance(session.receive(seen.slf().replace(wire.HUMAN, wire.FOE)), Export)
    assert session.bot_id == wire.FOE


def test_the_bare_client_ends_when_the_player_leaves():
    def script(peer):
        peer.say("HELLO_OBSERVER", *seen.export())
        peer.expect("INIT")
        peer.say(*seen.answers(), seen.slf(), *seen.batch(1), "JUMP {DoubleJump True}", "LOST CHILD")
        peer.expect("QUIT")

    with scripted(script) as port, ObserverClient("Ann", port=port) as client:
        assert [type(each) for each in client] == [Export, Batch, m.Jumped, m.PlayerLost]

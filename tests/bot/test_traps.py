"""The protocol's 25 traps, in order: the places where the real server differs from its documentation or from habit."""

import pytest

from bot import AdvanceBot, Behaviour, Decision, Gun, Player, Settings
from gamebots_client import Decoder, Watchdog, commands, control, encode
from gamebots_client import messages as m
from gamebots_client.framing import to_bytes
from tests.support import document_lines as wire
from tests.support.document_lines import FOE, ME, Match, Told, keys, only, plr

FLAK_SPOT = wire.nav(
    "InventorySpot3",
    (400, 300, 0),
    ["PathNode0"],
    "{InvSpot True} {Item DM-X.xWeaponBase2} {ItemClass XWeapons.FlakCannonPickup} {ItemSpawned True}",
)
FLAK_MAP = {
    "navs": [*wire.nav("PathNode0", (0, 0, 0), ["InventorySpot3"]), *FLAK_SPOT],
    "items": [
        wire.inv("xWeaponBase2", (400, 300, 0), "XWeapons.FlakCannonPickup") + " {NavPointId DM-X.InventorySpot3}"
    ],
}


def wielding(weapon, alt=False):
    return Told(Decision(Behaviour.ENGAGE, Gun(weapon, alt)))


def test_01_commands_end_with_cr_lf():
    assert to_bytes(Player(AdvanceBot()).receive(["HELLO_BOT"])) == b"READY\r\n"


def test_02_move_takes_first_location():
    (move,) = only("MOVE", Match().batch())
    assert "FirstLocation" in keys(move)
    assert "Location" not in keys(move)


def test_03_conf_keys_have_their_exact_case_and_confch_names_one_otherwise():
    (conf,) = only("CONF", Match().sent)
    assert keys(conf) == {"VisionTime": "0.25", "SynchronousOff": "False", "SyncNavPointsOff": "False"}
    assert Decoder().decode(wire.ADMISSION[0]).sync_navpoints is True


def test_04_values_may_be_empty():
    match = Match()
    match.batch(plr())
    match.hear(wire.hit(damage=9), "SPTH {MessageId }", "RCH {Id } {Reachable True} {From 0.00,0.00,0.00}")
    match.batch(plr())
    assert (match.events[-1].dealt, match.skipped) == (9, 0)


def test_05_none_is_no_object_and_booleans_come_in_either_case():
    decode = Decoder().decode
    assert decode(wire.die("None")).killer == ""
    assert decode("IPK {Id DM-X.H0} {InventoryId None} {Type XPickups.HealthPack}").inventory_id == ""
    assert [decode(f"NAV {{Id A}} {{Visible {word}}}").visible for word in ("false", "False", "Falso")] == [False] * 3
    match = Match()
    match.batch(plr(holds="None"), held=None)
    assert (match.tick.weapon, match.tick.enemy.gun, match.skipped) == (None, None, 0)


@pytest.mark.parametrize("name", ["a}b", "{x", "a} {Location 9,9,9", "} {", "x} {Team", '"\\', "\xe9\x85 %s"])
def test_06_a_name_with_braces_does_no_harm(name):
    match = Match()
    match.hear(f"JOIN {{Id {FOE}}} {{Name {name}}}", f"VMS {{Id {FOE}}} {{Name {name}}} {{Text hi}}", "raw speech {")
    match.batch(plr(name=name), plr("DM-X.GBxBot9", (900, 0, 0), name=name))
    assert match.player.ticks == 1
    assert match.tick.enemy is None or match.tick.enemy.location == (600, 0, 0)
    match.batch(plr())
    assert match.tick.enemy.id == FOE


def test_07_the_servers_own_spellings():
    decoder = Decoder()
    assert decoder.decode("PASSWORD {BlockedByIP 10.0.0.1:7777}").blocked_by_ip == "10.0.0.1:7777"
    assert decoder.decode("TRC {Id 1} {Result True} {HitId DM-X.LevelInfo0}").hit_id == "DM-X.LevelInfo0"
    assert decoder.decode("NAV {Id A} {PreferedWeapon XWeapons.Minigun}").prefered_weapon == "XWeapons.Minigun"
    assert not decoder.unknown_keys
    assert encode(control.SetGameSpeed(2)) == "SETGAMESPEED {Speed 2.00}"


def test_08_repeated_keys_and_undocumented_messages():
    decoder = Decoder()
    jumps = "{CalculatedGravityZ -950.00} {NeededJump 1.00,2.00,300.00} {CalculatedGravityZ -1.00} {NeededJump 0,0,9}"
    for _ in range(2):
        assert decoder.decode(f"INGP {{Id A}} {{Flags 9}} {jumps}").needed_jump == (1, 2, 300)
    assert isinstance(decoder.decode("TCH {Id A} {Location 0.00,0.00,0.00} {Rotation 0,0,0}"), m.Touched)
    assert isinstance(decoder.decode("SOAKED {Problem stuck}"), m.Soaked)


def test_09_documented_keys_that_never_come_are_not_needed():
    match = Match()
    assert "Visible" not in plr()
    assert only("SHOOT", match.batch(plr(), "PRJ {Id DM-X.RocketProjProID42} {Location 5.00,0.00,0.00}"))
    match.hear(*wire.weapon("FlakCannon", 15), wire.dam(30), wire.kil())
    match.batch(health=70)
    assert Gun("flak_cannon") in match.tick.guns  # its AIN said nothing of ammunition
    assert (match.events[-1].taken, match.events[-1].kills) == (30, 1)


def test_10_only_ehs_ends_the_export_and_its_messages_may_recur():
    player = Player(AdvanceBot())
    lines = wire.export(without=("PLR", "INV"))
    assert player.receive(["HELLO_BOT", *lines[:-1]]) == ["READY"]
    assert only("INIT", player.receive(lines[-1:]))
    player.receive([*wire.ADMISSION, *wire.SPAWN])
    assert player.receive([lines[1], "ITC {InventoryType XWeapons.Minigun} {ItemCategory Weapon}"]) == []
    assert only("MOVE", player.receive(wire.batch(1)))
    assert len(player.working_memory.navigator.graph.points) == 5


def test_11_a_batchs_shorter_lines_do_not_erase_the_export():
    match = Match(**FLAK_MAP)
    spot = "NAV {Id DM-X.InventorySpot3} {Visible True} {ItemSpawned True}"
    match.batch(wire.inv("xWeaponBase2", (400, 300, 0), "XWeapons.FlakCannonPickup"), spot)
    assert match.tick.navigator.graph.points["DM-X.InventorySpot3"].location == (400, 300, 0)
    assert match.tick.item.point == "DM-X.InventorySpot3"


def test_12_an_exported_item_may_be_absent_and_nothing_announces_leaving_view():
    match = Match(**FLAK_MAP)
    match.batch(plr())
    assert match.tick.item.id == "DM-X.xWeaponBase2"
    match.batch("NAV {Id DM-X.InventorySpot3} {Visible True} {ItemSpawned False}")
    assert (match.tick.item, match.tick.enemy) == (None, None)


def test_13_our_id_is_bot_id():
    match = Match(players=[wire.listed(FOE), wire.listed(wire.HUMAN)])
    match.batch(plr())
    match.hear(wire.kil(killer=f"SELF_{ME}"), wire.kil(killer=ME))
    assert match.player.outcomes == [1]


def test_14_changeweapon_takes_the_carried_weapons_id():
    match = Match(wielding("flak_cannon"))
    match.hear(*(line.replace("DM-X.FlakCannon}", "DM-X.FlakCannon17}") for line in wire.weapon("FlakCannon", 15)))
    assert "CHANGEWEAPON {Id DM-X.FlakCannon17}" in match.batch(plr(holds="XWeapons.SniperRifle"))
    assert (match.tick.weapon, match.tick.enemy.gun.weapon) == ("assault_rifle", "lightning_gun")


def test_15_shoot_is_repeated_and_changeweapon_is_not():
    match = Match(wielding("flak_cannon"))
    match.hear(*wire.weapon("FlakCannon", 15))
    for _ in range(3):
        match.batch(plr())
    for _ in range(20):
        assert len(only("SHOOT", match.batch(plr(), held="FlakCannon", ammo=15))) == 1
    assert len(only("CHANGEWEAPON", match.sent)) == 1


def test_16_fire_is_stopped_when_the_target_hides():
    match = Match()
    match.batch(plr())
    assert "STOPSHOOT" in match.batch(shooting=True)


@pytest.mark.parametrize(("key", "name"), [("bio_rifle", "BioRifle"), ("assault_rifle", "AssaultRifle")])
def test_16_modes_that_fire_on_release_are_released(key, name):
    match = Match(wielding(key, alt=True))
    match.hear(*wire.weapon("BioRifle", 20))
    assert keys(only("SHOOT", match.batch(plr(), held=name, ammo=20))[0])["Alt"] == "True"
    held = [line for _ in range(6) for line in match.batch(plr(), held=name, ammo=20, shooting=True, alt=True)]
    assert "STOPSHOOT" in held


def test_17_moves_in_a_fight_keep_the_focus_and_come_before_shoot():
    match = Match()
    for step in range(20):
        words = [line.split(" ")[0] for line in match.batch(plr(), place=(10 * step, 0, 0))]
        assert words[-1] == "SHOOT"
    assert {keys(move).get("FocusTarget") for move in only("MOVE", match.sent)} == {FOE}


def test_17_a_turn_to_yaw_zero_does_not_face_the_origin():
    assert encode(commands.TurnTo(rotation=(0, 0, 0))) == "TURNTO {Rotation 0,65536,0}"


def test_18_the_weapon_that_the_server_switches_to_after_a_kill_is_believed():
    match = Match(wielding("assault_rifle"))
    match.hear(*wire.weapon("FlakCannon", 15))
    match.batch(plr(), shooting=True)
    match.hear(wire.kil(), wire.cwp("FlakCannon", 15))
    assert "CHANGEWEAPON {Id DM-X.AssaultRifle}" in match.batch(held="FlakCannon", ammo=15)
    assert match.tick.weapon == "flak_cannon"


def test_19_messages_about_ourselves_are_not_about_an_enemy():
    match = Match()
    match.batch()
    match.hear(wire.dam(40), wire.hit(ME, 40))  # DAM names no instigator
    match.batch(f"HRN {{Source {ME}}} {{Type GameBots2004.GBxPawn}} {{Rotation 0,0,0}} {{Distance 0.00}}", health=60)
    assert (match.events[-1].dealt, match.events[-1].taken) == (0, 40)
    assert match.tick.hurt
    assert match.tick.last_enemy is None
    match.hear(wire.die(ME))
    assert match.player.outcomes == [-1]
    assert match.events[-1].died


def test_20_death_is_not_answered_with_respawn_and_silence_is_met_with_ping():
    match = Match()
    match.batch()
    assert match.hear(wire.die()) == []
    now = 0
    watchdog = Watchdog(10, lambda: now)
    for now in range(3, 600, 3):  # noqa: B007
        assert watchdog.check(heard=False, joined=True)
        watchdog.check(heard=True, joined=True)  # PONG


def test_21_deaths_are_counted_from_die_and_kil_and_not_from_the_lagging_scores():
    match = Match()
    match.batch()
    match.hear(wire.kil(), wire.die(), *wire.SPAWN)
    match.batch(f"PLS {{Id {ME}}} {{Score 0}} {{Deaths 0}}", f"PLS {{Id {FOE}}} {{Score 0}} {{Deaths 0}}")
    assert match.player.outcomes == [1, -1]


def test_22_the_kill_after_fin_counts_and_no_move_restarts_the_batches():
    match = Match()
    match.batch(plr())
    match.hear("FIN", wire.kil(), "FIN")
    assert match.batch() == []
    assert match.player.finished
    assert [event.kills for event in match.events] == [1]


def test_23_skill_zero_is_never_sent():
    player = Player(AdvanceBot(settings=Settings(skill=0.001, accuracy=0.001)))
    (init,) = only("INIT", player.receive(["HELLO_BOT", "SHS", "EHS"]))
    assert (keys(init)["DesiredSkill"], keys(init)["DesiredAccuracy"]) == ("0.01", "0.01")


def test_24_the_clock_is_the_games():
    match = Match()
    match.hear(*wire.batch(100.00), wire.dam(), *wire.batch(100.27), *wire.batch(101.37))
    assert [round(event.seconds, 2) for event in match.events] == [0.27, 1.1]
    assert [event.after.hurt for event in match.events] == [True, False]


def test_25_paths_are_planned_here_past_sixteen_points():
    match = Match(Told(Decision(Behaviour.RUN_AROUND, goal=(11600, 0, 0))), navs=wire.corridor(30))
    for x in range(0, 11600, 100):
        match.batch(place=(x, 0, 0), speed=440)
    assert keys(only("MOVE", match.sent)[-1])["FirstLocation"] == "11600.00,0.00,0.00"
    assert not only("GETPATH", match.sent)


def test_25_a_needed_jump_is_made_without_the_jump_flag():
    link = "{Flags 256} {CollisionR 72} {CollisionH 100} {ForceDoubleJump False} {NeededJump 300.00,0.00,563.00}"
    navs = [
        *wire.nav("PathNode0", (0, 0, 0), [("JumpSpot1", link)]),
        *wire.nav("JumpSpot1", (300, 0, 90), keys="{JumpSpot True}"),
    ]
    match = Match(Told(Decision(Behaviour.RUN_AROUND, goal=(300, 0, 90))), navs=navs)
    for x in (0, 70, 170):
        match.batch(place=(x, 0, 0), speed=440 if x else 0)
    assert keys(only("JUMP", match.sent)[0])["DoubleJump"] == "True"

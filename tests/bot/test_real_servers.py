"""What real servers have and the arena's duels do not, and the faults that users of other clients have met."""

import random

import pytest

from bot import BUILT_IN, AdvanceBot, Behaviour, Decision, Gun, Player
from gamebots_client import RefusedError, ServerFullError
from tests.support import document_lines as wire
from tests.support.document_lines import FOE, HUMAN, ME, NATIVE, Match, Told, keys, only, plr

every_bot = pytest.mark.parametrize("kind", BUILT_IN.values(), ids=BUILT_IN)
BLOCKS = ("NFO", "MUT", "ITC", "NAV", "MOV", "INV", "PLR")
HEALTH = wire.inv("HealthCharger0", (800, 0, 0), "XPickups.HealthPack")
RAILGUN = [
    "ITC {InventoryType Mod.Railgun} {PickupType Mod.RailgunPickup} {ItemCategory Weapon} {PriAmmoType Mod.Slugs} "
    "{PriInitialAmount 10} {PriMaxAmount 30} {PriDamageType Mod.DamTypeRail} {PriFireOnRelease False}",
    "ITC {InventoryType Mod.Slugs} {PickupType Mod.SlugPickup} {ItemCategory Ammo} {Amount 5}",
    "ITC {InventoryType None} {PickupType Mod.Relic} {ItemCategory Other}",
]


def skirmish(match, held="AssaultRifle", kind=wire.BULLET):
    """One trial won and one lost."""
    for _ in range(6):
        match.batch(plr(), held=held, shooting=True)
        match.hear(wire.hit(kind=kind), wire.dam())
    match.hear(wire.kil())
    match.batch(HEALTH, held=held, health=58)
    match.hear(wire.dam(70), wire.die(), *wire.SPAWN)
    match.batch()


def test_a_password_is_sent_when_asked_for_and_no_second_ready_follows():
    player = Player(AdvanceBot(), password="open Sesame")
    assert player.receive(["HELLO_BOT", "PASSWORD {BlockedByIP }"]) == ["READY", "PASSWORD {Password open Sesame}"]
    assert [line.split(" ")[0] for line in player.receive(["PASSWDOK", *wire.export()])] == ["INIT"]


@pytest.mark.parametrize(
    ("password", "lines", "error", "cause"),
    [
        (None, ["HELLO_BOT", "PASSWORD {BlockedByIP x}"], RefusedError, "needs a password"),
        ("x", ["HELLO_BOT", "PASSWORD {BlockedByIP x}", "PASSWDWRONG"], RefusedError, "rejected the password"),
        (None, ["HELLO_BOT {ServerFull True}"], ServerFullError, "MaxPlayers"),
        (None, ["HELLO_CONTROL_SERVER"], RefusedError, "control port"),
    ],
)
def test_refusals_name_their_cause(password, lines, error, cause):
    with pytest.raises(error, match=cause):
        Player(AdvanceBot(), password=password).receive(lines)


def test_ini_settings_that_would_leave_a_bot_idle_are_undone():
    init = keys(only("INIT", Match().sent)[0])
    assert (init["ManualSpawn"], init["AutoPickupOff"]) == ("False", "False")


def test_two_kinds_of_message_with_one_id_do_not_collide():
    match = Match(items=[HEALTH])
    match.batch(
        f"PLS {{Id {FOE}}} {{Score 3}} {{Deaths 1}}",
        plr(),
        HEALTH,
        "MOV {Id DM-X.HealthCharger0} {Location 1.00,1.00,1.00}",
        "NAV {Id DM-X.HealthCharger0} {Visible True} {ItemSpawned False}",
        health=50,
    )
    assert (match.tick.enemy.location, match.tick.batch.scores[0].score) == ((600, 0, 0), 3)
    assert match.tick.item.location == (800, 0, 0)


def test_an_enemy_absent_from_a_batch_is_out_of_sight_but_remembered():
    match = Match()
    match.batch(plr())
    assert not only("SHOOT", match.batch())
    assert match.tick.enemy is None
    assert match.tick.last_enemy.location == (600, 0, 0)


def test_a_bot_waits_for_a_lift_and_does_not_jump_down_its_shaft():
    special = "{Flags 32} {CollisionR 120} {CollisionH 120}"
    way_out = "{LiftExit True} {Mover DM-X.Mover0} {LiftJumpExit False} {NoDoubleJump False}"
    centre = "{LiftCenter True} {Mover DM-X.Mover0} {LiftOffset 0.00,0.00,50.00}"
    navs = [
        *wire.nav("LiftExit0", (0, 0, 600), [("LiftCenter0", special)], way_out),
        *wire.nav("LiftCenter0", (200, 0, 0), [("LiftExit0", special), ("LiftExit1", special)], centre),
        *wire.nav("LiftExit1", (400, 0, 0), [("LiftCenter0", special)], way_out),
    ]
    match = Match(Told(Decision(Behaviour.RUN_AROUND, goal=(400, 0, 0))), navs=navs)

    def targets(lift_height):
        lift = f"NAV {{Id DM-X.LiftCenter0}} {{Location 200.00,0.00,{lift_height}.00}} {{Visible True}}"
        moves = [keys(move) for move in only("MOVE", match.batch(lift, place=(0, 0, 600)))]
        return [float(move[key].split(",")[0]) for move in moves for key in move if key != "FocusLocation"]

    assert all(x < 50 for height in (0, 0, 0, 100, 200, 300) for x in targets(height))
    assert not only("JUMP", match.sent)
    assert max(targets(600) + targets(600)) == 200


@every_bot
def test_a_message_that_lacks_a_key_or_is_garbled_does_not_crash_the_bot(kind):
    recorded = Match(items=[HEALTH], classes=RAILGUN)
    lines = ["HELLO_BOT", *wire.export(items=[HEALTH], classes=RAILGUN), *wire.ADMISSION, *wire.SPAWN]
    recorded.hear = lambda *heard: lines.extend(heard)
    skirmish(recorded)
    rng, player = random.Random(1), Player(kind())
    for _ in range(25):
        for line in lines:
            word, *parts = line.split(" {")
            if parts and rng.random() < 0.25:
                index = rng.randrange(len(parts))
                junk = rng.choice(["", "None", "-1", "0", "99999999999", "0,0,0", "-9e11,9e11,9e11", "nan"])
                parts[index : index + 1] = rng.choice([[], [f"{parts[index].split(' ')[0]} {junk}}}"]])
            player.receive([" {".join([word, *parts])])
    assert player.ticks > 150
    assert player.deaths == 25
    assert only("MOVE", player.receive(["HELLO_BOT", *wire.export(), *wire.ADMISSION, *wire.SPAWN, *wire.batch(1)]))


@every_bot
@pytest.mark.parametrize("without", [*zip(BLOCKS), BLOCKS], ids="+".join)
def test_play_goes_on_with_export_blocks_switched_off_and_no_upd(kind, without):
    match = Match(kind(), items=[HEALTH], without=without)
    skirmish(match)
    assert match.player.outcomes == [1, -1]
    assert only("MOVE", match.sent)
    assert only("SHOOT", match.sent)


def test_a_pause_is_not_learned_as_one_long_event():
    match = Match()
    match.batch(plr())
    assert match.hear("PAUSED", wire.export()[1], "PONG {Time 10.25}", "RESUMED", wire.export()[1]) == []
    match.time += 600
    assert only("SHOOT", match.batch(plr()))
    assert match.events[-1].seconds <= 2


@pytest.mark.parametrize("victim", [HUMAN, NATIVE])
def test_the_killing_blow_on_a_human_or_a_built_in_bot_counts_though_it_sends_no_hit(victim):
    match = Match(players=[wire.listed(victim)])
    match.batch(plr(victim), shooting=True)
    match.hear(wire.hit(victim, 70))
    match.batch(plr(victim), shooting=True)
    match.hear(wire.kil(victim))
    match.batch()
    assert [(event.gun_damage, event.kills) for event in match.events] == [(70, 0), (30, 1)]


@pytest.mark.parametrize(
    ("held", "alt", "kind", "credited"),
    [
        ("AssaultRifle", False, "AssaultGrenade", 0),
        ("AssaultRifle", True, "AssaultGrenade", 70),
        ("AssaultRifle", True, "AssaultBullet", 0),
        ("AssaultRifle", False, "FlakChunk", 0),
        ("FlakCannon", False, "FlakShell", 0),
        ("FlakCannon", True, "FlakChunk", 70),
        ("BioRifle", True, "BioGlob", 70),
    ],
)
def test_a_hit_is_credited_only_to_a_fire_mode_that_can_have_made_it(held, alt, kind, credited):
    match = Match(spawn=[*wire.SPAWN, *wire.weapon("FlakCannon", 15), *wire.weapon("BioRifle", 20)])
    match.batch(plr(), held=held, shooting=True, alt=alt)
    match.hear(wire.hit(damage=70, kind=f"XWeapons.DamType{kind}"))
    match.batch(plr(), held=held)
    assert (match.events[-1].dealt, match.events[-1].gun_damage) == (70, credited)


def test_the_enemys_weapon_is_not_blamed_for_falls_or_for_our_own_splash():
    match, rocket = Match(), "XWeapons.DamTypeRocket"
    match.batch(plr(holds="XWeapons.RocketLauncher"))
    match.hear(wire.dam(30, rocket), wire.dam(20, rocket), wire.hit(ME, 20, rocket), wire.dam(5, "Engine.Fell"))
    match.batch(health=45)
    assert (match.events[-1].taken, match.events[-1].enemy_gun_damage) == (55, 30)


def test_among_several_enemies_the_nearest_is_fought_and_only_our_kills_count():
    match = Match(players=map(wire.listed, (FOE, HUMAN, NATIVE)))
    (shoot,) = only("SHOOT", match.batch(plr(FOE, (1200, 0, 0)), plr(HUMAN, (400, 0, 0))))
    assert keys(shoot)["Target"] == HUMAN
    match.hear(wire.kil(FOE, NATIVE), wire.kil(NATIVE, "None"), wire.kil(HUMAN, ME))
    assert match.player.outcomes == [1]


def test_a_kill_by_a_newcomer_is_not_our_win():
    match = Match()
    match.hear(f"JOIN {{Id {HUMAN}}} {{Name New}}", wire.kil(FOE, HUMAN))
    assert match.player.outcomes == []


@pytest.mark.parametrize("there_first", [True, False])
def test_a_spectator_does_not_spoil_a_duel(there_first):
    match = Match(players=[wire.listed(FOE), *[wire.listed(HUMAN, spectator=True)] * there_first])
    match.hear(*[f"JOIN {{Id {HUMAN}}} {{Name Watcher}}"] * (not there_first))
    match.batch(f"PLS {{Id {HUMAN}}} {{Score 0}} {{Deaths 0}}")
    match.hear(wire.kil(FOE, FOE))
    assert match.player.outcomes == [1]


def test_a_team_mate_is_not_shot_at():
    match = Match(players=[wire.listed(FOE, team=1)])
    match.hear(f"JOIN {{Id {HUMAN}}} {{Name Mate}}")
    mate = plr(HUMAN, (200, 150, 0), team=0)
    assert not only("SHOOT", match.batch("TES {Id DM-X.TeamInfo0} {Team 0} {Score 0}", mate, team=0))
    assert keys(only("SHOOT", match.batch(mate, plr(team=1), team=0))[0])["Target"] == FOE
    match.hear(wire.kil(HUMAN, ME))
    assert (match.player.outcomes, match.player.kills) == ([-1], 0)  # a mate's death counts against the side


@every_bot
@pytest.mark.parametrize("classes", [RAILGUN, []], ids=["described", "undescribed"])
def test_a_mods_weapon_is_used_and_its_other_items_ignored(kind, classes):
    items = [wire.inv(name, (400, 0, 0), f"Mod.{name}") for name in ("Relic", "SlugPickup", "RailgunPickup")]
    spawn = ["SPW", *wire.weapon("Railgun", 10, package="Mod"), wire.cwp("Railgun", 10, "Mod")]
    match = Match(kind(), spawn, classes=classes, items=items)
    match.hear("IPK {Id DM-X.Relic} {InventoryId None} {Type Mod.Relic}", "RELIC {Power 3}")
    assert only("SHOOT", match.batch(plr(holds="Mod.Railgun") + " {Aura Red}", *items, held="Railgun"))
    assert match.tick.guns == (Gun("mod.railgun"),)
    skirmish(match, "Railgun", "Mod.DamTypeRail")
    assert sum(event.gun_damage for event in match.events) == 42
    assert isinstance(match.bot.knowledge(), dict)


@every_bot
def test_a_bot_with_no_weapon_still_moves(kind):
    match = Match(kind(), ["SPW"])
    assert only("MOVE", match.batch(plr(), held=None, ammo=0))


def test_a_weapon_whose_ain_was_lost_is_learned_from_cwp():
    match = Match(spawn=[line for line in wire.SPAWN if not line.startswith("AIN")])
    match.batch()
    assert match.tick.weapon == "assault_rifle"


def test_a_restart_is_no_trial():
    match = Match()
    match.batch(plr())
    restart = wire.die("None"), *wire.SPAWN, wire.kil(FOE, "None")
    match.hear("GAMERESTART {Started True}", *restart, "GAMERESTART {Finished True}")
    match.batch()
    assert match.player.outcomes == []
    assert not any(event.ends_trial for event in match.events)


def test_a_bot_that_is_behind_acts_on_the_newest_batch_and_learns_from_all():
    match = Match()
    lines = [line for n in range(5) for line in (wire.hit(), *wire.batch(n + 1, plr(place=(600 + n, 0, 0))))]
    (shoot,) = only("SHOOT", match.hear(*lines))
    assert keys(shoot)["Location"] == "604.00,0.00,0.00"
    assert [event.dealt for event in match.events] == [7] * 4


@every_bot
def test_a_clock_that_has_run_for_weeks_may_stand_still_between_batches(kind):
    match = Match(kind())
    for time in (4194304, 4194304, 4194304.5, 4194304.5):
        match.hear(wire.hit(), *wire.batch(time, plr(), shooting=True))
    match.hear(wire.die())
    assert len(match.events) == 4

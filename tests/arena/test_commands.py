"""The commands of the bot port, with the real server's quirks."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.ports.body_commands import BODY_COMMANDS
from arena.ports.command import Command
from arena.ports.player_commands import PLAYER_COMMANDS
from gamebots_client import Decoder, encode
from tests.arena.harness import Puppet, face_off, make_arena, run, vector, words


@pytest.fixture
def me():
    puppet = Puppet(make_arena())
    run(puppet.arena, 0.5)
    return puppet


def obey(puppet, line, seconds=0.0):
    puppet.lines.clear()
    puppet.send(line)
    run(puppet.arena, seconds)
    return puppet.lines


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("x {NAME a b}", "name", "a b"),
        ("x {Name a} {Name b}", "name", "a"),
        ("x {Name } {Name b}", "name", ""),
        ("x {Team} {Name a}", "name", ""),
        ("x {Name a}b}", "name", "a"),
        ("x {Name a{b} {Team 1}", "name", "a{b"),
        ("x {Name a{b} {Team 1}", "team", ""),
        ("x {Name a", "name", ""),
        ("x " + "{A 1}" * 32 + "{Name a}", "name", ""),
    ],
)
def test_arguments_are_read_as_the_game_reads_them(line, key, value):
    assert Command(line).text(key) == value


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("{To 1.5,-199.99999999999994,3}", (1.5, -199.99999999999994, 3)),
        ("{To 1 2 3}", (1, 2, 3)),
        ("{To 1,2, 3}", (1, 0, 3)),
        ("{To nan,1e999,7x}", (0, 0, 7)),
        ("{X 1} {Z 3}", (1, 0, 3)),
    ],
)
def test_vectors(arguments, expected):
    assert Command(f"TRACE {arguments}").vector("to") == expected


@pytest.mark.parametrize(
    "line", ["FLY", " PING", "MOVE{FirstLocation 500,0,44}", "MOVE {Location 500,0,44}", "READY", "INIT", ""]
)
def test_a_bad_command_meets_silence(me, line):
    assert obey(me, line) == []
    run(me.arena, 0.5)
    assert me.location == (0, 0, 44)


def test_move_runs_both_legs_at_ground_speed_and_halts(me):
    obey(me, "move {firstlocation 600,0,44} {SecondLocation 600,-300,44}", 1)
    assert vector(me.last("UPD")["Vel"]) == (440, 0, 0)
    run(me.arena, 2)
    assert math.dist(me.location, (600, -300, 44)) <= 25
    assert vector(me.last("UPD")["Vel"]) == (0, 0, 0)
    assert me.yaw == pytest.approx(49152, abs=700)


def test_a_focus_holds_the_view_and_a_move_without_one_clears_it():
    arena, me, other = face_off(1000)
    obey(me, f"MOVE {{FirstLocation 0,-300,44}} {{FocusTarget {other.id}}}", 1.5)
    assert me.yaw == pytest.approx(math.atan2(290, 1000) * 32768 / math.pi, abs=300)
    me.shoot(other)
    obey(me, "MOVE {FirstLocation -1000,-290,44}", 1)
    assert me.yaw == pytest.approx(32768, abs=300)
    me.lines.clear()
    run(arena, 1)
    assert me.last("SLF")["Shooting"] == "True"
    assert not me.all("HIT")  # a shot leaves at most 45 degrees from the facing


def test_a_blocked_move_reports_the_wall_and_times_out(me):
    obey(me, "MOVE {FirstLocation 0,900,44}", 6)
    assert me.last("WAL")["Normal"].replace("-0.00", "0.00") == "0.00,-1.00,0.00"
    assert 3 <= len(me.all("WAL")) <= 6


def test_turning(me):
    obey(me, "TURNTO {Rotation 0,16384,0}", 0.1)
    assert me.yaw == 6000
    obey(me, "MOVE {FirstLocation 500,0,44}", 2)
    obey(me, "TURNTO {Rotation 0,0,0}", 1)
    assert me.yaw == pytest.approx(32768, abs=2)  # towards the world's origin
    obey(me, "ROTATE {Amount 16384}", 1)
    assert me.yaw == pytest.approx(49152, abs=2)
    obey(me, "ROTATE {Amount -2560} {Axis Vertical}", 2)
    assert int(me.last("UPD")["Rot"].split(",")[0]) == 242 * 257


def test_cmove_runs_on_is_steered_and_stops(me):
    obey(me, "CMOVE", 1)
    obey(me, "TURNTO {Rotation 0,49152,0}", 1)
    assert vector(me.last("UPD")["Vel"]) == pytest.approx((0, -440, 0), abs=1)
    obey(me, "SETWALK {Walk true}", 1)
    assert vector(me.last("UPD")["Vel"]) == pytest.approx((0, -176, 0), abs=1)
    obey(me, "STOP", 0.05)
    assert vector(me.last("UPD")["Vel"]) == (0, 0, 0)


@pytest.mark.parametrize(("line", "height"), [("JUMP", 61), ("JUMP {Force 9999}", 61), ("JUMP {DoubleJump True}", 142)])
def test_jump_heights(me, line, height):
    obey(me, line, 2)
    assert max(vector(update["Loc"])[2] for update in me.all("UPD")) - 44 == pytest.approx(height, abs=2)
    assert len(me.all("LAND")) == 1


def test_a_dodge_is_relative_to_the_facing_and_comes_once_a_second(me):
    obey(me, "TURNTO {Rotation 0,16384,0}", 1)
    obey(me, "DODGE {Direction 0,1,0}", 0.45)
    assert me.location[:2] == pytest.approx((-292, 0), abs=8)
    obey(me, "DODGE {Direction 0,1,0}", 0.5)
    assert not me.all("LAND")


def test_shoot_is_lost_between_shots_but_harmless_while_firing():
    arena, me, other = face_off(300)
    me.wield("lightning_gun")
    other.pawn.health = 1000
    me.shoot(other)
    run(arena, 0.5)
    me.send("STOPSHOOT")
    me.shoot(other)
    run(arena, 3)
    assert len(me.all("HIT")) == 1
    for _ in range(14):
        me.shoot(other)
        run(arena, 0.25)
    assert len(me.all("HIT")) == 1 + 3


def test_changing_weapon_takes_an_id_and_time_and_always_stops_the_fire(me):
    assert obey(me, "CHANGEWEAPON {Id XWeapons.ShieldGun}", 1).count("CWP") == 0
    obey(me, "SHOOT", 0.5)
    obey(me, "CHANGEWEAPON {Id DM-Hall.AssaultRifle}", 0.5)
    assert (me.last("SLF")["Shooting"], me.all("WUP")) == ("False", [])
    assert words(obey(me, "CHANGEWEAPON {Id DM-Hall.ShieldGun}")) == ["WUP"]
    run(me.arena, 0.3)
    assert not me.all("CWP")
    run(me.arena, 0.05)
    assert me.last("CWP")["Type"] == "XWeapons.ShieldGun"
    me.send("ADDINV {Type XWeapons.FlakCannonPickup}", "ADDINV {Type XWeapons.BioRiflePickup}")
    obey(me, "CHANGEWEAPON {Id best}", 1)
    assert me.last("SLF")["Weapon"] == "DM-Hall.FlakCannon"


def test_killing_the_locked_target_stops_the_fire_and_changes_the_weapon():
    arena, me, other = face_off()
    me.send("ADDINV {Type XWeapons.RocketLauncherPickup}")
    other.send("CHATTR {Health 5}")
    me.shoot(other)
    run(arena, 1)
    assert (me.last("SLF")["Shooting"], me.last("SLF")["Weapon"]) == ("False", "DM-Hall.RocketLauncher")


def test_the_fire_ends_with_the_ammunition(me):
    obey(me, "SHOOT {Location 1000,0,44}", 17)
    assert [me.last("SLF")[key] for key in ("PrimaryAmmo", "SecondaryAmmo", "Shooting")] == ["0", "4", "False"]


def test_queries(me):
    assert obey(me, "PING") == ["PONG {Time 0.50}"]
    obey(me, "TRACE {Id t} {To 0,1000,44}")
    assert (me.last("TRC")["Result"], vector(me.last("TRC")["HitLocation"])) == ("True", (0, 500, 44))
    obey(me, "FTRACE {To 900,0,44}")
    assert (me.last("FTR")["Id"], me.last("FTR")["Result"]) == ("", "False")
    me.send("CHECKREACH {Location 900,0,44}", "CHECKREACH {Location 0,900,44}", "CHECKREACH {Target nobody}")
    assert [reply["Reachable"] for reply in me.all("RCH")] == ["True", "False"]
    path = words(obey(me, "GETPATH {Id p} {Location 0,900,44}"))
    assert (path[0], set(path[1:-1]), path[-1]) == ("SPTH", {"IPTH"}, "EPTH")
    assert obey(me, "GETPATH {Target nowhere}") == ["SPTH {MessageId }", "EPTH"]
    assert words(obey(me, "GETINVS")) == ["SINV", *["INV"] * 6, "EINV"]
    assert words(obey(me, "GETNAVS"))[-2:] == ["ENGP", "ENAV"]
    assert words(obey(me, "GETITC {Type XWeapons.BioRiflePickup}")) == ["ITC"]


def test_rays_are_reported_once_auto_trace_is_on(me):
    obey(me, "ADDRAY {Id side} {Direction 0,1,0} {Length 600}", 0.5)
    assert not me.all("ATR")
    obey(me, "CONF {AutoTrace True}", 0.5)
    assert vector(me.last("ATR")["HitLocation"]) == (0, 500, 44)
    obey(me, "REMOVERAY {Id All}", 0.5)
    assert not me.all("ATR")


def test_a_rays_report_has_the_form_that_its_declared_type_writes(me):
    me.send("ADDRAY {Id hit} {Direction 0,1,0} {Length 600} {TraceActors True} {FloorCorrection True}")
    me.send("ADDRAY {Id fast} {Direction 0,1,0} {Length 600} {FastTrace True}")
    me.send("ADDRAY {Id mis{sé} {Direction 0,1,0} {Length 10}")
    reports = [line for line in obey(me, "CONF {AutoTrace True}", 0.5) if line.startswith("ATR")]
    rays = [Decoder().decode(line) for line in reports]
    assert [encode(ray) for ray in rays] == reports
    told = {(ray.id, ray.result, bool(ray.hit_id), any(ray.hit_location)) for ray in rays}
    assert told >= {("hit", True, True, True), ("fast", True, False, False), ("miss?", False, False, False)}


def test_conf_is_case_sensitive_and_always_answered(me):
    obey(me, "CONF {name x} {VisionTime 9}")
    assert (me.last("CONFCH")["Name"], me.last("CONFCH")["VisionTime"]) == ("Player", "0.25")
    obey(me, "CONF {Name Hunter-1 [PURSUE]} {SynchronousOff True}", 1)
    assert words(me.lines) == ["CONFCH"]
    assert me.last("CONFCH")["Name"] == "Hunter-1 [PURSUE]"


def test_chat():
    _, me, other = face_off()
    me.send("MESSAGE {Text lost}", "MESSAGE {Text hello} {Global True}", f"MESSAGE {{Id {other.id}}} {{Text psst}}")
    assert [said["Text"] for said in other.all("VMS") + other.all("VMT")] == ["hello", "Private:psst"]
    assert not me.all("VMS")


def test_a_name_cannot_forge_a_line():
    _, me, other = face_off()
    me.send("CONF {Name a\nDIE {Killer x}")
    assert not any("\n" in line for line in other.batch())


def test_respawn_kills_the_living_and_manual_spawn_waits():
    arena, me, other = face_off(init="{ManualSpawn True}")
    assert words(obey(me, "RESPAWN {StartLocation 500,0,44}"))[:2] == ["DIE", "SPW"]
    assert other.last("KIL")["Killer"] == "None"
    me.send("CHATTR {Health 1}")
    other.shoot(me)
    run(arena, 2)
    assert words(obey(me, "JUMP", 1)) == []


def test_cheats_are_off_by_default():
    me = Puppet(make_arena(allow_cheats=False))
    me.send("ADDINV {Type XWeapons.MinigunPickup}", "CHATTR {Health 199}", "CONF {Invulnerable True}")
    run(me.arena, 0.1)
    assert (len(me.all("AIN")), me.last("SLF")["Health"], me.last("CONFCH")["Invulnerable"]) == (2, "100", "False")


def test_a_session_in_pogamuts_manner_is_obeyed():
    """It renames itself before and after INIT, names no Location in SHOOT, and writes Java's booleans and numbers."""
    arena = make_arena()
    other, connection = Puppet(arena, 1000, 0), arena.connect()
    other.pawn.health = 10**6
    place = "299.99999999999994,-1.0E-4,44.0"
    for line in (
        "READY",
        "CONF {Name Scout}",
        "INIT {Name Scout} {Team 0} {DesiredSkill 5} {Location 0.0,0.0,44.0}",
        "ADDINV {Type XWeapons.ShockRiflePickup}",
        "CONF {Name Scout [SEEK: XWeapons.MinigunPickup]}",
        f"MOVE {{FirstLocation {place}}} {{SecondLocation {place}}} {{FocusLocation {place}}}",
        "CHANGEWEAPON {Id DM-Hall.ShockRifle}",
        f"SHOOT {{Target {other.id}}} {{Alt true}}",
        "STOPSHOOT",
        f"SHOOT {{Target {other.id}}}",
    ):
        connection.receive(line)
        run(arena, 1)
    sent = "\n".join(connection.out)
    for sign in (
        "[SEEK: XWeapons.MinigunPickup]}",
        "{Weapon DM-Hall.ShockRifle}",
        "{AltFiring True}",
        "DamTypeShockBeam",
    ):
        assert sign in sent
    assert connection.player.pawn.body.location[:2] == pytest.approx((300, 0), abs=30)
    assert words(connection.out)[words(connection.out).index("EHS") :][:3] == ["EHS", "CONFCH", "INITED"]


WORDS = [*BODY_COMMANDS, *PLAYER_COMMANDS, "TRACE", "FTRACE"]
KEYS = """FirstLocation SecondLocation FocusLocation FocusTarget Location Rotation Target Direction Amount Force Delay
DoubleJump Double Alt Id To From StartLocation Length AutoTrace VisionTime Name Text Global Health
SpeedMultiplier RotationRate Crouch Adrenaline Type""".split()  # noqa: SIM905
numbers = st.sampled_from(["0", "44", "-1e8", "1e8", "1e-300", "nan", "-inf", "0.05", "300.5"])
values = numbers | st.tuples(numbers, numbers, numbers).map(",".join) | st.sampled_from(["True", "best", "{", "", "é"])
arguments = st.lists(st.tuples(st.sampled_from(KEYS), values).map(lambda pair: "{{{} {}}}".format(*pair)), max_size=12)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(WORDS), arguments), max_size=12))
def test_no_command_breaks_the_arena_or_its_output(commands):
    arena, me, other = face_off()
    for word, given_arguments in commands:
        me.send(" ".join([word, *given_arguments]))
        run(arena, 0.15)
    decoder = Decoder()
    assert all(map(decoder.decode, me.lines + other.lines))

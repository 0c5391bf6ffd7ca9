"""The observer port's lines, written as text from the server's source. Neither the arena nor the encoder has a part."""

from tests.support import document_lines as wire
from tests.support.document_lines import FOE, HUMAN, vec

NFO = (
    "NFO {Gametype BotDeathMatch} {WeaponStay False} {GamePaused False} {BotsPaused False} {Level DM-X} "
    "{FragLimit 0} {TimeLimit 0}"
)
CLASSES = [
    f"ITC {{InventoryType {kind}}} {{PickupType {kind}Pickup}} {{ItemCategory Weapon}}"
    for kind in ("XWeapons.ShieldGun", "XWeapons.AssaultRifle", "XWeapons.ShockRifle", "UTClassic.ClassicSniperRifle")
]
BEAM = "XWeapons.DamTypeShockBeam"


def listed(player, name, team=255):
    return (
        f"PLR {{Id {player}}} {{Spectator False}} {{Name {name}}} {{Team {team}}} {{Location 0.00,0.00,0.00}} "
        "{Rotation 0,0,0} {Velocity 0.00,0.00,0.00} {Weapon XWeapons.AssaultRifle}"
    )


def export(name="Ann", foe=FOE):
    return ["SHS", NFO, "SPLR", listed(HUMAN, name), listed(foe, "Foe"), "EPLR", "EHS"]


def answers(navs=None, items=()):
    """To GETITC, GETNAVS and GETINVS."""
    return ["SITC", *CLASSES, "EITC", "SNAV", *(navs or wire.corridor()), "ENAV", "SINV", *items, "EINV"]


DEAD = (
    f"SLF {{Id SELF_DM-X.Observer}} {{BotId {HUMAN}}} {{Rotation 0,0,0}} {{Location 1.00,2.00,3.00}} "
    "{Velocity 0.00,0.00,0.00} {Name Ann} {Team 255}"
)


def opening(foe=FOE, **description):
    return ["HELLO_OBSERVER", *export(foe=foe), *answers(**description), slf()]


def slf(place=(0, 0, 0), velocity=(0, 0, 0), yaw=0, held="ShockRifle", ammo=20, shooting=False, health=100, team=255):
    x, y, _ = place
    return (
        f"SLF {{Id SELF_DM-X.Observer}} {{BotId {HUMAN}}} {{Vehicle False}} {{Rotation 0,{yaw},0}} "
        f"{{Location {vec(place)}}} {{Velocity {vec(velocity)}}} {{Name Ann}} {{Team {team}}} {{Health {health}}} "
        f"{{Weapon DM-X.{held}}} {{Armor 0}} {{SmallArmor 0}} {{Adrenaline 0}} {{Crouched False}} {{Walking False}} "
        f"{{FloorLocation {vec((x, y, -46))}}} {{FloorNormal 0.00,0.00,1.00}} {{Combo None}} {{UDamageTime 0.00}} "
        f"{{Shooting {shooting}}} {{PrimaryAmmo {ammo}}} {{SecondaryAmmo {ammo}}} {{AltFiring False}}"
    )


def myinv(name, ammo, second):
    return f"MYINV {{Id DM-X.{name}}} {{Type XWeapons.{name}}} {{CurrentAmmo {ammo}}} {{CurrentAltAmmo {second}}}"


def plr(player=FOE, place=(600, 0, 0), holds="DM-X.AssaultRifle"):
    return wire.plr(player, place, holds=holds).replace("{Spectator False}", "{Spectator false}")


def flg(team, state, holder=None):
    seen = f"{{Visible True}} {{Location 0.00,0.00,0.00}} {{Holder {holder}}}" if holder else "{Visible False}"
    return f"FLG {{Id DM-X.Flag{team}}} {{Team {team}}} {{State {state}}} {seen}"


def batch(time, *seen, held="ShockRifle", ammo=20, **me):
    carried = [myinv("ShieldGun", 100, 100), myinv("AssaultRifle", 77, 4)]
    carried += [myinv(held, ammo, ammo)] if held != "AssaultRifle" else []
    return [
        f"BEG {{Time {time:.2f}}}",
        NFO,
        slf(held=held, ammo=ammo, **me),
        *carried,
        *seen,
        f"END {{Time {time:.2f}}}",
    ]


def dead_batch(time):
    return [f"BEG {{Time {time:.2f}}}", NFO, f"END {{Time {time:.2f}}}"]


def death(killer=FOE):
    """A person's, which no DAM goes before."""
    return [wire.die(killer), wire.kil(HUMAN, killer)]


SPAWN = [
    "SPW",
    "AIN {Id DM-X.AssaultRifle} {Type XWeapons.AssaultRifle} {PickupType XWeapons.AssaultRiflePickup} "
    "{Sniping False} {Melee False} {PrimaryInitialAmmo 100} {MaxPrimaryAmmo 200} {SecondaryInitialAmmo 4} "
    "{MaxSecondaryAmmo 8}",
    wire.cwp("AssaultRifle", 100),
]
OTHER_EVENTS = [
    "ADG {Amount 2}",
    "JUMP {DoubleJump False}",
    "COMBO {Type XGame.ComboSpeed}",
    "THROWN",
    "STOPSHOOT {Alt True}",
    f"HRN {{Source {FOE}}} {{Type GameBots2004.GBxPawn}} {{Rotation 12,4000,0}}",
    "HRN {Source None} {Type None} {Rotation 0,0,0}",
    "HRP {Source DM-X.HealthCharger0} {Type XPickups.HealthPack} {Rotation 0,100,0}",
    f"KEYEVENT {{PlayerId {HUMAN}}} {{PlayerName Ann}} {{Key W}} {{Action PRESS}} {{ViewTarget {HUMAN}}}",
    "IPK {Id DM-X.HealthCharger0} {InventoryId None} {Location 0.00,0.00,0.00} {Amount 25} {Dropped False} "
    "{Type XPickups.HealthPack}",
    "PONG",
]
OTHER_SIGHTS = [
    "VEH {Id DM-X.ONSRVVehID4} {Location 1.00,2.00,3.00} {Rotation 0,0,0} {Velocity 0.00,0.00,0.00} {Health 300} "
    "{Armor 0} {Driver None} {Team 0} {TeamLocked True} {Type Onslaught.ONSRV}",
    "DOM {Id DM-X.xDomPointA0} {Location 1.00,2.00,3.00} {Visible True} {Controller 255}",
]


def save(path, lines):
    """As a recording with no commands."""
    path.write_text("".join(f"0.000 < {line}\n" for line in lines))
    return path

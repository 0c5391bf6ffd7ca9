"""Server lines written as text from the protocol's description. Neither the arena nor the encoder has a part."""

import re

from bot import AdvanceBot, Behaviour, Bot, Decision, Player

ME, FOE, HUMAN, NATIVE = "DM-X.ObservedRemoteBot3", "DM-X.ObservedRemoteBot4", "DM-X.ObservedPlayer5", "DM-X.GBxBot6"
FLAGS = "{Flaming False} {CausedByWorld False} {DirectDamage True} {BulletHit True} {VehicleHit False}"
BULLET = "XWeapons.DamTypeAssaultBullet"


def vec(place):
    return ",".join(f"{each:.2f}" for each in place)


def place(text):
    return tuple(map(float, text.split(",")))


def nav(name, place, links=(), keys=""):
    """A link is a point's name, or its name and the keys that follow Id."""
    lines = [f"NAV {{Id DM-X.{name}}} {{Location {vec(place)}}} {{Visible false}} {keys}".rstrip(), "SNGP"]
    for link in links:
        target, rest = (link, "{Flags 1} {CollisionR 120} {CollisionH 120}") if isinstance(link, str) else link
        lines.append(f"INGP {{Id DM-X.{target}}} {rest}")
    return [*lines, "ENGP"]


def corridor(length=5):
    """Points 400 apart along the x axis."""
    return [
        line
        for n in range(length)
        for line in nav(f"PathNode{n}", (400 * n, 0, 0), [f"PathNode{k}" for k in (n - 1, n + 1) if 0 <= k < length])
    ]


def grid(size=5):
    """An open floor with a point every 400 units, centred on the origin."""
    cells = [(i, j) for i in range(-size, size + 1) for j in range(-size, size + 1)]
    return [
        line
        for i, j in cells
        for line in nav(
            f"PathNode{i}_{j}",
            (400 * i, 400 * j, 0),
            [f"PathNode{a}_{b}" for a, b in cells if abs(a - i) + abs(b - j) == 1],
        )
    ]


def inv(name, place, kind, keys="{Visible True} {Dropped False}"):
    return f"INV {{Id DM-X.{name}}} {{Location {vec(place)}}} {{Amount 15}} {keys} {{Type {kind}}}"


def listed(player, team=255, spectator=False):
    return f"PLR {{Id {player}}} {{Spectator {spectator}}} {{Name Someone}} {{Team {team}}}"


def export(navs=None, items=(), players=(), classes=(), movers=(), without=(), level="DM-X", limits=(0, 0), stay=False):
    game = (
        f"{{Gametype BotDeathMatch}} {{WeaponStay {stay}}} {{GamePaused False}} {{BotsPaused False}} {{Level {level}}}"
    )
    blocks = {
        "NFO": [f"NFO {game} {{FragLimit {limits[0]}}} {{TimeLimit {limits[1]}}}"],
        "MUT": ["SMUT", "MUT {Id DM-X.DMMutator} {Name DMMutator}", "EMUT"],
        "ITC": ["SITC", *classes, "EITC"],
        "NAV": ["SNAV", *(corridor() if navs is None else navs), "ENAV"],
        "MOV": ["SMOV", *movers, "EMOV"],
        "INV": ["SINV", *items, "EINV"],
        "PLR": ["SPLR", *players, "EPLR"],
    }
    return ["SHS", *(line for name, block in blocks.items() if name not in without for line in block), "EHS"]


def weapon(name, amount, second=0, package="XWeapons"):
    return [
        f"AIN {{Id DM-X.{name}}} {{Type {package}.{name}}} {{PickupType {package}.{name}Pickup}}",
        f"IPK {{Id DM-X.{name}Pickup9}} {{InventoryId DM-X.{name}}} {{Location 0.00,0.00,0.00}} {{Amount {amount}}} "
        f"{{Dropped False}} {{Type {package}.{name}Pickup}} {{AmountSec {second}}}",
    ]


def cwp(name, ammo, package="XWeapons"):
    return f"CWP {{Id DM-X.{name}}} {{PrimaryAmmo {ammo}}} {{SecondaryAmmo 4}} {{Type {package}.{name}}}"


ADMISSION = [
    f"CONFCH {{Id {ME}_CONFCH}} {{BotId {ME}}} {{ManualSpawn False}} {{VisionTime 0.25}} {{SyncNavpoints True}}",
    f"INITED {{BotId {ME}}} {{HealthStart 100}} {{GroundSpeed 440.00}} {{JumpZ 340.00}}",
]
SPAWN = ["SPW", *weapon("AssaultRifle", 100, 4), *weapon("ShieldGun", 100), cwp("AssaultRifle", 100)]


def slf(place=(0, 0, 0), held="AssaultRifle", shooting=False, alt=False, ammo=100, health=100, team=255, speed=0):
    x, y, z = place
    hand = f"DM-X.{held}" if held else "None"
    return (
        f"SLF {{Id SELF_{ME}}} {{BotId {ME}}} {{Vehicle False}} {{Location {vec(place)}}} {{Rotation 0,-16384,0}} "
        f"{{Velocity {speed:.2f},0.00,0.00}} {{Name MemBot}} {{Team {team}}} {{Health {health}}} {{Weapon {hand}}} "
        f"{{Shooting {shooting}}} {{Armor 0}} {{SmallArmor 0}} {{Adrenaline 0}} {{Crouched False}} {{Walking False}} "
        f"{{FloorLocation {vec((x, y, z - 44))}}} {{FloorNormal 0.00,0.00,1.00}} {{Combo None}} {{UDamageTime 0.00}} "
        f"{{PrimaryAmmo {ammo}}} {{SecondaryAmmo 4}}" + (f" {{AltFiring {alt}}}" if held else "")
    )


def plr(player=FOE, place=(600, 0, 0), name="Foe", team=255, holds="XWeapons.AssaultRifle"):
    return (
        f"PLR {{Id {player}}} {{Spectator False}} {{Rotation 0,32768,0}} {{Location {vec(place)}}} "
        f"{{Velocity 0.00,0.00,0.00}} {{Name {name}}} {{Team {team}}} {{Crouched False}} "
        f"{{Weapon {holds}}} {{Firing 0}}"
    )


def prj(location, velocity, origin=(2000, 0, 0), kind="RocketProj"):
    return (
        f"PRJ {{Id DM-X.{kind}7}} {{ImpactTime 0.50}} {{Speed 1350.00}} {{Velocity {vec(velocity)}}} "
        f"{{Location {vec(location)}}} {{Origin {vec(origin)}}} {{DamageRadius 220.00}} {{Type XWeapons.{kind}}}"
    )


def batch(time, *seen, **me):
    return [f"BEG {{Time {time:.2f}}}", slf(**me), *seen, f"END {{Time {time:.2f}}}"]


def hit(player=FOE, damage=7, kind=BULLET):
    return (
        f"HIT {{Id {player}}} {{Damage {damage}}} {{DamageType {kind}}} {{WeaponName }} {{Flaming False}} "
        "{DirectDamage True} {BulletHit True} {VehicleHit False}"
    )


def dam(damage=7, kind=BULLET):
    return f"DAM {{Damage {damage}}} {{DamageType {kind}}} {FLAGS}"


def die(killer=FOE):
    return f"DIE {{Killer {killer}}} {{DamageType {BULLET}}} {{DeathString %o was shot by %k.}} {FLAGS}"


def kil(victim=FOE, killer=ME):
    return f"KIL {{Id {victim}}} {{KilledPawn DM-X.GBxPawn}} {{Killer {killer}}}"


def keys(command):
    return dict(re.findall(r"\{(\w+) ([^}]*)\}", command))


def only(word, commands):
    return [command for command in commands if command.split(" ")[0] == word]


class Told(Bot):
    """Does what the test last told it to."""

    def __init__(self, decision=Decision(Behaviour.ENGAGE)):  # noqa: B008
        super().__init__()
        self.decision = decision

    def decide(self, tick):
        return self.decision


class Match:
    """A player that has joined and spawned. It keeps every command sent and every event learned."""

    def __init__(self, bot=None, spawn=SPAWN, **description):
        self.bot = bot or AdvanceBot()
        self.events, self.sent, self.time = [], [], 10.0
        learn = self.bot.learn
        self.bot.learn = lambda event: (self.events.append(event), learn(event))
        self.player = Player(self.bot)
        self.hear("HELLO_BOT", *export(**{"players": [listed(FOE)]} | description), *ADMISSION, *spawn)

    def hear(self, *lines):
        replies = self.player.receive(lines)
        self.sent += replies
        return replies

    def batch(self, *seen, **me):
        self.time += 0.25
        return self.hear(*batch(self.time, *seen, **me))

    @property
    def tick(self):
        return self.player.working_memory.tick

    @property
    def skipped(self):
        return self.player.session.decoder.skipped_lines

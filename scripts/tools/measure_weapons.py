"""Measures AdvanceBot's weapon table in the arena, and writes it to bot/body/weapon_table.py.

    python -m scripts.tools.measure_weapons [--seconds 240] [--seed 0] [--out FILE]

Two bots with the shared body and the fair-match aim duel over the wire in a bare hall. Both strafe, and both try to
keep a distance that is drawn anew every few seconds. One fires the gun under test; the other fires back with the
assault rifle. Neither can die or run out of ammunition. A band's figure is the damage dealt in the next three
seconds, less the damage that the shooter did to itself, averaged over all the moments at which the two stood that far
apart. Three seconds span the slowest cycle of loading and firing, so knockback cannot shift a volley's damage to
another band than its loading time. A slow weapon gets only 70 to 200 shots in a band, so its figures at long range can
be off by a third. Run this after changing the body or the arena's rules.
"""

import argparse
import math
import random
from bisect import bisect
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from arena import RULES_VERSION, STEP, Arena, Rules
from bot import Behaviour, Bot, Decision, Gun, Player, Tick
from gamebots_client import Decoder
from gamebots_client import messages as m
from mapdata import catalogue
from mapdata.catalogue import WEAPONS
from mapdata.level import Level
from mapdata.reading.yaml_map import read_yaml_map

BANDS = (200, 400, 650, 1000, 1500, 2500)
NEAREST, FARTHEST = 80, 3300
BOUT_SECONDS = 4.0  # at one distance
WINDOW_SECONDS = 3.0
WARM_UP_SECONDS = 2.0  # to join and to raise the weapon
ENDLESS_HEALTH = 10**8
HALL = b"""
version: 1
rooms: [{x: [-2500, 2500], y: [-2500, 2500], z: [0, 1200]}]
starts: [[-400, 0], [400, 0]]
"""
GUNS = [Gun(*gun) for gun in catalogue.GUNS]


class Duellist(Bot):
    """Always engages with one gun, and keeps the tally of its own HIT lines."""

    def __init__(self, gun: Gun, arena: Arena, seed: int) -> None:
        super().__init__(seed)
        self.gun = gun
        self.distance = 0.0
        self.net_damage = 0
        self._id = ""
        self._decoder = Decoder()
        self._player = Player(self, gun.weapon)
        self.connection = arena.attach(self._receive)

    def decide(self, tick: Tick) -> Decision:
        return Decision(Behaviour.ENGAGE, self.gun, distance=self.distance)

    def resupply(self) -> None:
        if ammunition := WEAPONS[self.gun.weapon].ammo_pickup_class:
            self.connection.receive(f"ADDINV {{Type {ammunition}}}")

    def _receive(self, lines: list[str]) -> list[str]:
        cheats = []
        for line in lines:
            match self._decoder.decode(line) if line.startswith(("HIT", "SPW", "INITED")) else None:
                case m.Initialised(bot_id=bot_id):
                    self._id = bot_id
                case m.Hit(id=victim, damage=damage):
                    self.net_damage += -damage if victim == self._id else damage
                case m.Spawned() if self.gun.weapon != "assault_rifle":  # a second one would double its rate of fire
                    cheats.append(f"ADDINV {{Type {WEAPONS[self.gun.weapon].pickup_class}}}")
        return cheats + self._player.receive(lines)


def measure(hall: Level, gun: Gun, seconds: float, seed: int) -> list[float]:
    """Net damage a second in each band, after `seconds` of trying to stay in each."""
    arena, rng = Arena(hall, seed, Rules(allow_cheats=True)), random.Random(seed)
    shooter, target = Duellist(gun, arena, seed), Duellist(Gun("assault_rifle"), arena, seed + 1)
    while arena.time < WARM_UP_SECONDS:
        arena.step()
        for pawn in arena.match.pawns:
            pawn.health = ENDLESS_HEALTH
            if WEAPONS[gun.weapon].melee and pawn.player is shooter.connection.player:
                pawn.gun.ammo.update(assault_rifle=0, grenades=0)  # the body draws it only as a last resort
    steps: list[tuple[int, int]] = []  # the band, and the net damage so far
    for nearest, farthest in pairwise((NEAREST, *BANDS, FARTHEST)):
        for _ in range(math.ceil(seconds / BOUT_SECONDS)):
            shooter.distance = target.distance = rng.uniform(nearest, farthest)
            for _ in range(2):
                shooter.resupply()
                target.resupply()
            for _ in range(round(BOUT_SECONDS / STEP)):
                band = bisect(BANDS, math.dist(*(pawn.body.location for pawn in arena.match.pawns)))
                steps.append((band, shooter.net_damage))
                arena.step()
    rates: list[list[float]] = [[] for _ in range(len(BANDS) + 1)]
    for (band, before), (_, after) in zip(steps, steps[round(WINDOW_SECONDS / STEP) :], strict=False):
        rates[band].append((after - before) / WINDOW_SECONDS)
    print(f"{gun.label:<22}" + "".join(f"{fmean(band):>7.1f} ({len(band) * STEP:3.0f} s)" for band in rates))
    return [round(fmean(band), 1) for band in rates]


def source(table: dict[Gun, list[float]], seconds: float, seed: int) -> str:
    rows = "".join(f'    ("{gun.weapon}", {gun.alt}): {tuple(values)},\n' for gun, values in table.items())
    return (
        '"""Net damage a second of each weapon and fire mode, by distance, against a strafing target.\n\n'
        f"Written by `python -m scripts.tools.measure_weapons --seconds {seconds:g} --seed {seed}` "
        f'under version {RULES_VERSION} of the arena\'s rules.\n"""\n\n'
        f"BANDS = {BANDS}  # upper edges; the last band has none\n\n"
        f"DAMAGE_PER_SECOND: dict[tuple[str, bool], tuple[float, ...]] = {{\n{rows}}}\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=240, help="of game time, for each gun in each band")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "bot" / "body" / "weapon_table.py")
    args = parser.parse_args()
    hall = read_yaml_map(HALL, "DM-Hall")
    table = {gun: measure(hall, gun, args.seconds, args.seed) for gun in GUNS}
    args.out.write_text(source(table, args.seconds, args.seed), encoding="utf-8")


if __name__ == "__main__":
    main()

"""Measure the damage a second of each gun with each aim in the arena, and write marksman's table.

    python -m scripts.tools.measure_weapons [--seconds 600] [--seed 0] [--out FILE]

Two bots with the shared body and the fair-match aim run from point to point on each standard map, which is emptied of
its items. One fires the gun under test. The other fires back with the assault rifle, and dodges projectiles as veteran
does. Neither can die or run out of ammunition. A band's figure is the damage dealt, less the damage that the shooter
did to itself, for each second in which the target was in sight at that distance. A hit counts for the band in which
the target was last seen. So the figures include what walls and short sightings cost, and what a slow gun gains by
reloading out of sight. A slow gun gets only about a hundred shots in a band, so its figures can be off by a fifth.

From Python, `measure` takes new figures, and `damage_per_second` looks up the saved ones.
"""

import argparse
import dataclasses
from bisect import bisect
from pathlib import Path

from arena import RULES_VERSION, STEP, Arena, Rules
from bot import Behaviour, Bot, Decision, Event, Gun, Player, Tick
from bot.body.evading import EVADE
from bot.builtin.marksman_dodging import DodgeRule
from bot.builtin.marksman_guns import AIMS, damage_per_second
from bot.decision import AimName
from gamebots_client import messages as m
from mapdata import STANDARD_MAPS, catalogue, load_map
from mapdata.catalogue import WEAPONS

__all__ = ["AIMS", "GUNS", "damage_per_second", "measure"]

BANDS = (250, 500, 800, 1200, 1800)
GUNS = [Gun(*gun) for gun in catalogue.GUNS if not WEAPONS[gun[0]].melee]
RESUPPLY_SECONDS = 2.0
ENDLESS_HEALTH = 10**8


class Runner(Bot):
    """This bot runs around with one gun and aim, and counts its net damage and seconds of sight by distance."""

    def __init__(self, gun: Gun, aim: AimName, seed: int, dodges: bool) -> None:
        super().__init__(seed)
        self.gun, self.aim = gun, aim
        self.damage = [0] * (len(BANDS) + 1)
        self.seconds = [0.0] * (len(BANDS) + 1)
        self._dodges = DodgeRule() if dodges else None
        self._band = 0

    def decide(self, tick: Tick) -> Decision:
        behaviour = EVADE if self._dodges and self._dodges(tick) else Behaviour.RUN_AROUND
        return Decision(behaviour, self.gun, aim=self.aim)

    def learn(self, event: Event) -> None:
        if event.before.distance is not None and event.before.weapon == self.gun.weapon:
            self._band = bisect(BANDS, event.before.distance)
            self.seconds[self._band] += event.seconds
        if event.after and event.after.batch.me:
            for message in event.after.messages:
                if isinstance(message, m.Hit):
                    self.damage[self._band] += message.damage * (-1 if message.id == event.after.batch.me.bot_id else 1)


def measure(gun: Gun, aim: AimName, seconds: float = 600, seed: int = 0) -> list[float]:
    """Return the net damage a second in each band of distance, measured over `seconds` with the target in sight."""
    shooter = Runner(gun, aim, seed, dodges=False)
    for played, name in enumerate(STANDARD_MAPS, start=1):
        arena = Arena(dataclasses.replace(load_map(name), items=()), seed, Rules(allow_cheats=True))
        arena.attach(Player(Runner(Gun("assault_rifle"), "lock", seed + 1, dodges=True), "target").receive)
        connection = arena.attach(Player(shooter, "shooter").receive)
        while len(arena.match.pawns) < 2:
            arena.step()
        while sum(shooter.seconds) < seconds * played / len(STANDARD_MAPS):
            for pawn in arena.match.pawns:
                pawn.health = ENDLESS_HEALTH
                if pawn.player is connection.player and gun.weapon not in pawn.gun.carried:
                    connection.receive(f"ADDINV {{Type {WEAPONS[gun.weapon].pickup_class}}}")
                pawn.gun.ammo.update(dict.fromkeys(pawn.gun.ammo, 100))
            for _ in range(round(RESUPPLY_SECONDS / STEP)):
                arena.step()
    return [round(damage / (time or 1), 1) for damage, time in zip(shooter.damage, shooter.seconds, strict=True)]


def source(table: dict[tuple[Gun, AimName], list[float]], seconds: float, seed: int) -> str:
    """Return the text of the module that holds `table`."""
    rows = "".join(f'    ("{gun.weapon}", {gun.alt}, "{aim}"): {tuple(row)},\n' for (gun, aim), row in table.items())
    return (
        '"""This table gives the net damage a second of each gun and aim, by distance, against a running target.\n\n'
        f"Written by `python -m scripts.tools.measure_weapons --seconds {seconds:g} --seed {seed}` "
        f'under version {RULES_VERSION} of the arena\'s rules.\n"""\n\n'
        f"BANDS = {BANDS}  # upper edges; the last band has none\n\n"
        f"DAMAGE_PER_SECOND: dict[tuple[str, bool, str], tuple[float, ...]] = {{\n{rows}}}\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=600, help="with the target in sight, for each gun and aim")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "bot" / "builtin" / "marksman_table.py")
    args = parser.parse_args()
    table = {}
    for gun in GUNS:
        for aim in AIMS:
            row = table[gun, aim] = measure(gun, aim, args.seconds, args.seed)
            print(f"{gun.label:<22}{aim:<5}" + "".join(f"{value:>7.1f}" for value in row), flush=True)
    args.out.write_text(source(table, args.seconds, args.seed), encoding="utf-8")


if __name__ == "__main__":
    main()

"""A small map and a hand-driven client. It reads lines with its own parser, not the product's."""

import re
from functools import cache

from arena import Arena, Rules
from mapdata.catalogue import WEAPONS
from mapdata.reading.yaml_map import read_yaml_map

HALL = b"""
version: 1
name: DM-Hall
rooms: [{x: [-1500, 1500], y: [-1000, 1000], z: [0, 2000]}]
blocks: [{x: [-100, 100], y: [500, 700], z: [0, 2000]}]
starts: [[-1300, -800], [1300, 800], [1300, -800], [-1300, 800]]
items:
  flak_cannon: [[-1000, -600]]
  health_pack: [[-600, -600]]
  super_shield: [[-200, -600]]
  udamage: [[200, -600]]
  minigun_ammo: [[600, -600]]
  assault_rifle_ammo: [[1000, -600]]
"""


@cache
def hall():
    return read_yaml_map(HALL, "DM-Hall")


def make_arena(seed=0, **rules):
    return Arena(hall(), seed, Rules(**{"allow_cheats": True} | rules))


def fields(line):
    return dict(re.findall(r"\{(\w+) ([^}]*)\}", line))


def words(lines):
    return [line.partition(" ")[0] for line in lines]


def vector(text):
    return tuple(map(float, text.split(",")))


def run(arena, seconds):
    for _ in range(round(seconds / 0.05)):
        arena.step()


class Puppet:
    """Joins at once, standing at (x, y)."""

    def __init__(self, arena, x=0, y=0, yaw=0, init="", z=44, built_in=None):
        self.arena = arena
        self.connection = arena.connect(built_in)
        self.lines = self.connection.out
        self.send(f"INIT {{Location {x},{y},{z}}} {{Rotation 0,{yaw},0}} {init}")
        self.id = self.last("INITED")["BotId"]

    @property
    def pawn(self):
        return self.connection.player.pawn

    def send(self, *lines):
        for line in lines:
            self.connection.receive(line)

    def all(self, word):
        return [fields(line) for line in self.lines if line.partition(" ")[0] == word]

    def last(self, word):
        return self.all(word)[-1]

    @property
    def location(self):
        return vector(self.last("UPD")["Loc"])

    @property
    def yaw(self):
        return int(self.last("UPD")["Rot"].split(",")[1])

    def batch(self):
        """The lines of the next batch."""
        self.lines.clear()
        while "END" not in words(self.lines):
            self.arena.step()
        return self.lines[words(self.lines).index("BEG") : words(self.lines).index("END") + 1]

    def wield(self, key):
        if key not in ("assault_rifle", "shield_gun"):
            self.send(f"ADDINV {{Type {WEAPONS[key].pickup_class}}}")
        self.send(f"CHANGEWEAPON {{Id DM-Hall.{WEAPONS[key].weapon_class.split('.')[1]}}}")
        run(self.arena, 1.5)

    def shoot(self, other, alt=False):
        self.send(f"SHOOT {{Target {other.id}}} {{Alt {alt}}}")

    def damage_to(self, other):
        return [int(hit["Damage"]) for hit in self.all("HIT") if hit["Id"] == other.id]


def face_off(distance=150, init="", seed=0, **rules):
    """Two puppets that face each other."""
    arena = make_arena(seed, **rules)
    pair = Puppet(arena, 0, 0, 0, init), Puppet(arena, distance, 0, 32768, init)
    run(arena, 0.5)
    return arena, *pair

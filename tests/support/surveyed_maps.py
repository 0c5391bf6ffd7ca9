"""Small maps to survey, and the arena as a source of rays."""

from functools import cache

from arena import Arena
from arena.ports import rays
from gamebots_client import Decoder, Handshake
from membot.surveying.copying import copy_of
from membot.surveying.flood import Flood, Hit
from membot.surveying.outline import outline_of
from tests.support.sketches import sketch


@cache
def hut():
    """Two rooms, with a wall between them that is thinner than a column."""
    return sketch(
        "blocks: [{x: [395, 405], y: [0, 320], z: [0, 200]}]\nitems: {flak_cannon: [[700, 100]]}",
        "rooms: [{x: [0, 800], y: [0, 480], z: [0, 200]}]\n",
        "[[100, 100], [700, 380]]",
    )


@cache
def works():
    """Each machine is the only way to an item. The strip along the south wall is bottomless."""
    return sketch(
        """
blocks:
  - {x: [0, 1400], y: [200, 1200], z: [-900, 0]}
  - {x: [0, 300], y: [900, 1200], z: [0, 300]}
  - {x: [1100, 1400], y: [900, 1200], z: [0, 300]}
  - {x: [560, 840], y: [1000, 1200], z: [0, 160]}
ramps: [{x: [560, 840], y: [820, 1000], z: [0, 160], rises: +y}]
lifts: [{x: [40, 260], y: [700, 900], z: [0, 300]}]
doors: [{x: [1435, 1465], y: [320, 520], z: [0, 200]}]
jump_pads: [{from: [1250, 620], to: [1250, 1060]}]
teleporters:
  - {from: [500, 320], to: [2100, 100]}
  - {from: [2100, 400], to: [800, 320]}
items:
  flak_cannon: [[80, 1120]]
  minigun: [[1340, 1140]]
  link_gun: [[1700, 420]]
  shield: [[2200, 240]]
  udamage: [[700, 1120]]
""",
        """rooms:
  - {x: [0, 1400], y: [0, 1200], z: [-900, 640]}
  - {x: [1400, 1500], y: [320, 520], z: [0, 200]}
  - {x: [1500, 1800], y: [280, 560], z: [0, 240]}
  - {x: [2000, 2280], y: [0, 480], z: [0, 240]}
""",
        "[[700, 600], [200, 400]]",
    )


@cache
def moon(gravity=300):
    """In low gravity, one item is on a ledge 250 high, one beyond a pit 700 wide, and one where a jump pad throws."""
    return sketch(
        f"""
gravity: {gravity}
blocks:
  - {{x: [0, 1000], y: [0, 800], z: [-600, 0]}}
  - {{x: [1700, 2500], y: [0, 800], z: [-600, 0]}}
  - {{x: [0, 240], y: [0, 320], z: [0, 250]}}
  - {{x: [0, 240], y: [520, 800], z: [0, 520]}}
kill_zones: [{{x: [1000, 1700], y: [0, 800], z: [-600, -500]}}]
jump_pads: [{{from: [600, 700], to: [120, 660]}}]
jumps:
  - {{from: [600, 160], to: [160, 160]}}
  - {{from: [180, 580], to: [160, 260]}}
  - {{from: [920, 400], to: [1800, 400]}}
  - {{from: [1780, 200], to: [900, 200]}}
items: {{flak_cannon: [[60, 60]], minigun: [[2300, 400]], link_gun: [[60, 740]]}}
""",
        "rooms: [{x: [0, 2500], y: [0, 800], z: [-600, 1000]}]\n",
        "[[600, 400]]",
    )


def export_of(level):
    connection, handshake, decoder = Arena(level).connect(), Handshake(), Decoder()
    connection.receive("READY")
    for line in connection.take():
        handshake.receive(decoder.decode(line))
    return handshake.export


def caster(level):
    match = Arena(level).match

    def cast(asked):
        met = (rays.cast(match, None, start, end, False) for start, end in asked)
        return [Hit(place, name) if name else None for name, place, _ in met]

    return cast


def copied(level, cast=None):
    outline = outline_of(export_of(level))
    return copy_of(outline, Flood(outline, cast or caster(level)).run())

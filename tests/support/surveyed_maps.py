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

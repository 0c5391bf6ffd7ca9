"""What the bot hears, and where it comes from."""

from typing import NamedTuple

from gamebots_client import Batch, Vec
from gamebots_client import messages as m
from mapdata.angles import heading

_OWN_GUN = 200.0  # every player's weapon of one kind has the same id, so ours is told by its distance


class Sound(NamedTuple):
    location: Vec
    source: str  # the id of a player, a weapon, a projectile or an item
    type: str  # the source's class
    pickup: bool  # an item was taken there


def sounds_in(batch: Batch, me: m.Self) -> list[Sound]:
    """All but those of the bot's own body and gun."""
    noises: list[m.Noise | m.PickupNoise] = [*batch.noises, *batch.pickup_noises]
    return [
        Sound(source_of(noise, me.location), noise.source, noise.type, type(noise) is m.PickupNoise)
        for noise in noises
        if noise.source != me.bot_id and not (noise.source == me.weapon and (noise.distance or 0.0) < _OWN_GUN)
    ]


def source_of(noise: m.Noise | m.PickupNoise, here: Vec) -> Vec:
    (x, y, z), (dx, dy, dz), distance = here, heading(*noise.rotation[:2]), noise.distance or 0.0
    return x + dx * distance, y + dy * distance, z + dz * distance

"""This module works out what the bot hears, and where each sound comes from."""

from typing import NamedTuple

from gamebots_client import Batch, Vec
from gamebots_client import messages as m
from mapdata.angles import heading

_OWN_GUN = 200.0  # all weapons of one kind have the same id, so the bot's own is recognised by being this near


class Sound(NamedTuple):
    """A `Sound` is a noise that the bot hears.

    Attributes:
        location: Where the sound comes from.
        source: The id of the player, weapon, projectile or item that made it.
        type: The class name of the source.
        pickup: Whether it is the sound of an item being taken.
    """

    location: Vec
    source: str
    type: str  # the source's class
    pickup: bool


def sounds_in(batch: Batch, me: m.Self) -> list[Sound]:
    """Return the sounds in a batch, apart from those of the bot's own body and gun."""
    noises: list[m.Noise | m.PickupNoise] = [*batch.noises, *batch.pickup_noises]
    return [
        Sound(source_of(noise, me.location), noise.source, noise.type, type(noise) is m.PickupNoise)
        for noise in noises
        if noise.source != me.bot_id and not (noise.source == me.weapon and (noise.distance or 0.0) < _OWN_GUN)
    ]


def source_of(noise: m.Noise | m.PickupNoise, here: Vec) -> Vec:
    """Return the location of a noise, which the server gives as a direction and a distance from `here`."""
    (x, y, z), (dx, dy, dz), distance = here, heading(*noise.rotation[:2]), noise.distance or 0.0
    return x + dx * distance, y + dy * distance, z + dz * distance

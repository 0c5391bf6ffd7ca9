"""This module defines the command `membot map`."""

from membot.config.schema import Config

SHARED_FLAGS = ("overwrite",)


def map(config: Config) -> None:
    """Say what a map holds and what in it cannot be reached, and draw it."""
    from membot.maps.command import run_map

    print(run_map(config))
    if config.map.png:
        print(f"\nPicture: {config.map.png}")
    if config.map.navmesh:
        print(f"\nNavmesh: {config.map.navmesh}")

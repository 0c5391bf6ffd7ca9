"""This module opens the maps of a run's stages, and records each stage's world and what the bots learned of it."""

from copy import deepcopy
from typing import Any

from arena import draw_world
from mapdata import Level
from mapdata.catalogue import PICKUPS, STARTING_WEAPONS, PickupKind
from mapdata.level import WILDCARD_KEYS
from membot.maps.opening import open_map
from membot.matches.plan import RunPlan, Stage, StageRecord

_LEARNED_SECTIONS = ("weapons", "items")  # of a bot's knowledge


def levels_for(plan: RunPlan, first: Level | None = None) -> dict[str, Level]:
    """Open each map of the plan's stages. The first has the key "", and may be given as loaded already."""
    later = {stage.map: open_map(stage.map, plan.seed) for stage in plan.stages() if stage.map}
    return {"": first or open_map(plan.map, plan.seed)} | later


def record_of(stage: Stage, seed: int, level: Level, opponent: str) -> StageRecord:
    """Return a stage's record, with the figures of the weapons and items that its map has."""
    world = draw_world(stage.world, seed)
    keys = {key for item in level.items for key in (WILDCARD_KEYS if item.wildcard else [item.key])}
    pickups = [pickup for key, pickup in PICKUPS.items() if key in keys and pickup.kind is not PickupKind.ADRENALINE]
    weapons = [STARTING_WEAPONS[0], *(pickup.key for pickup in pickups if pickup.kind is PickupKind.WEAPON)]
    return StageRecord(
        first=stage.first,
        world=stage.world,
        map=level.name,
        opponent=opponent,
        damage={key: round(world.damage.get(key, 1) * stage.damage.get(key, 1), 3) for key in weapons},
        amounts={pickup.key: world.amount(pickup, pickup.amount) for pickup in pickups},
        return_seconds={pickup.key: round(world.return_seconds(pickup), 1) for pickup in pickups},
        learned={},
    )


def learned_of_world(knowledge: dict[str, Any]) -> dict[str, Any]:
    """Return the sections of a bot's knowledge that can be compared with a world's figures."""
    return {section: deepcopy(knowledge[section]) for section in _LEARNED_SECTIONS if section in knowledge}

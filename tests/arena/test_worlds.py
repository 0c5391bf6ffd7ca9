"""Worlds with other figures for weapons and items."""

import math
import statistics

import pytest

from arena import Arena, WorldFigures, draw_world
from arena.play import pickups
from mapdata import load_map
from mapdata.catalogue import PICKUPS


def joined(world):
    arena = Arena(load_map("DM-Foundry"), seed=1)
    arena.set_world(world)
    connection = arena.connect()
    for line in ("READY", "INIT {Name One}"):
        connection.receive(line)
    for _ in range(20):
        arena.step()
    return arena, connection


def test_a_world_depends_on_its_name_and_seed_alone():
    assert draw_world("a", 1) == draw_world("A", 1) != draw_world("B", 1) != draw_world("B", 2)
    assert draw_world("Stock", 5) == WorldFigures()


@pytest.mark.parametrize(("kind", "spread"), [("damage", 4), ("amounts", 3), ("returns", 3)])
def test_factors_fill_their_range_and_favour_neither_direction(kind, spread):
    logs = [math.log(each, spread) for seed in range(100) for each in getattr(draw_world("A", seed), kind).values()]
    assert (min(logs), statistics.mean(logs), max(logs)) == pytest.approx((-1, 0, 1), abs=0.06)


def test_nothing_that_a_bot_is_told_before_it_plays_gives_a_world_away():
    assert joined(draw_world("A", 0))[1].take() == joined(WorldFigures())[1].take()


@pytest.mark.parametrize(
    ("key", "held"),
    [
        ("health_vial", lambda pawn, now: pawn.health - 100),
        ("shield", lambda pawn, now: pawn.armour.total),
        ("udamage", lambda pawn, now: round(pawn.amplified_until - now)),
        ("shock_rifle", lambda pawn, now: pawn.gun.ammo["shock_rifle"]),
        ("minigun_ammo", lambda pawn, now: pawn.gun.ammo["minigun"]),
    ],
)
def test_an_item_gives_the_worlds_amount_and_returns_in_its_time(key, held):
    arena, connection = joined(WorldFigures(amounts={key: 2}, returns={key: 0.5}))
    match, pawn, item = arena.match, connection.player.pawn, arena.match.items.placed[0]
    item.become(PICKUPS[key])
    connection.take()
    pickups.take(match, pawn, item)
    assert held(pawn, match.time) == 2 * PICKUPS[key].amount
    assert item.appears_at - match.time == pytest.approx(45 if key == "udamage" else 15)
    (told,) = (line for line in connection.take() if line.startswith("IPK"))
    assert f"{{Amount {0 if key == 'udamage' else 2 * PICKUPS[key].amount}}}" in told


def test_scaled_damage_multiplies_the_worlds():
    arena, _ = joined(WorldFigures(damage={"minigun": 2, "link_gun": 3}))
    arena.scale_damage({"minigun": 0.25})
    assert arena.match.damage_factors == {"minigun": 0.5, "link_gun": 3}
    arena.set_world(WorldFigures())
    assert arena.match.damage_factors == {"minigun": 0.25}

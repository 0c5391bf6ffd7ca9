"""Marksman's rules, on lines that the arena did not write, and its table beside a fresh measurement."""

import pytest

from bot import Gun, Marksman, Veteran
from bot.builtin.marksman_guns import AIMS, damage_per_second
from bot.builtin.marksman_table import DAMAGE_PER_SECOND
from membot import RunPlan
from scripts.studies import aim
from scripts.tools import measure_weapons
from tests.support import document_lines as wire
from tests.support.document_lines import Match, grid, inv, keys, only, plr, prj

AHEAD = (0, -900, 0)


def drawn(orders):
    return [keys(order)["Id"].partition(".")[2] for order in only("CHANGEWEAPON", orders)]


def armed(*names):
    match = Match(Marksman())
    for name in names:
        match.hear(*wire.weapon(name, 15))
    return match


@pytest.mark.parametrize(("distance", "weapon"), [(400, "FlakCannon"), (1000, "ShockRifle")])
def test_it_draws_the_best_gun_for_the_distance(distance, weapon):
    match = armed("RocketLauncher", "FlakCannon", "ShockRifle")
    assert drawn(match.batch(plr(place=(0, -distance, 0)))) == [weapon]


def test_it_opens_with_the_lightning_gun_and_changes_after_the_shot():
    match = armed("SniperRifle", "ShockRifle")
    assert drawn(match.batch()) == ["SniperRifle"]
    assert only("SHOOT", match.batch(plr(place=AHEAD), held="SniperRifle", ammo=15))
    assert drawn(match.batch(plr(place=AHEAD), held="SniperRifle", ammo=14)) == ["ShockRifle"]


def test_it_keeps_the_lightning_gun_when_it_has_nothing_nearly_as_good():
    match = armed("SniperRifle")
    match.batch(plr(place=AHEAD), held="SniperRifle", ammo=15)
    assert drawn(match.batch(plr(place=AHEAD), held="SniperRifle", ammo=14)) == []


def test_it_runs_past_the_rockets_for_the_shock_rifle():
    kinds = "XWeapons.RocketLauncherPickup", "XWeapons.ShockRiflePickup"
    match = Match(Marksman(), navs=grid(), items=[inv("A", (-400, 0, 0), kinds[0]), inv("B", (1200, 0, 0), kinds[1])])
    match.batch()
    assert match.bot.decide(match.tick).item.pickup.key == "shock_rifle"


@pytest.mark.parametrize(("wide", "dodges"), [(30, True), (400, False)])
def test_it_dodges_only_what_would_hurt(wide, dodges):
    match = Match(Marksman(), navs=grid())
    assert bool(only("DODGE", match.batch(plr(), prj((600, wide, 0), (-1350, 0, 0))))) is dodges


def test_the_table_has_every_gun_with_both_aims():
    assert set(DAMAGE_PER_SECOND) == {(*gun, each) for gun in measure_weapons.GUNS for each in AIMS}


@pytest.mark.parametrize("each", AIMS)
def test_a_short_measurement_agrees_with_the_table(each):
    gun = Gun("minigun", True)
    measured = measure_weapons.measure(gun, each, seconds=90, seed=1)[3]
    assert measured == pytest.approx(damage_per_second(gun, each, 1000), rel=0.35)


def test_it_beats_veteran_although_its_commands_are_late():
    assert aim.score(aim.Match(Marksman, Veteran, delay=0.1), RunPlan("DM-Courtyard", trials=10)) >= 6

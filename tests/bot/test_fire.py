"""These tests check that each gun is credited with its own damage, whatever armour or the timing of batches hides."""

import pytest

from bot import Episodes, MemBotPlusPlus
from bot.learning.episodic.episodes import Trace
from bot.learning.episodic.numbering import GUN_SLOTS
from tests.support import document_lines as wire
from tests.support.document_lines import Match, Told, dam, die, hit, kil, plr

BOLT, ROCKET = "XWeapons.DamTypeSniperShot", "XWeapons.DamTypeRocket"


def foe(firing=0, holds="XWeapons.SniperRifle"):
    return plr(holds=holds).replace("{Firing 0}", f"{{Firing {firing}}}")


def total(match, field):
    match.hear(die())
    episodes = Episodes()
    for event in match.events:
        episodes.learn(event)
    values = [episodes.memory.table(each)[:, Trace._fields.index(field)] for each in episodes.memory.episodes()]
    return sum(each.clip(0).sum() for each in values)


@pytest.mark.parametrize("before", [[], [foe()], [foe(holds="XWeapons.AssaultRifle")]])
def test_the_enemys_first_shot_counts_although_it_lands_before_the_enemy_is_seen_to_fire(before):
    match = Match(Told())
    match.batch(*before)
    match.hear(dam(70, BOLT))
    match.batch(foe(firing=1))
    match.batch(foe())
    assert total(match, "enemy_gun_damage") == 70


@pytest.mark.parametrize(("health", "armour"), [(70, 0), (35, 35), (0, 70)])
def test_the_enemys_damage_includes_what_the_bots_armour_took(health, armour):
    def batch(points):
        match.time += 0.25
        match.hear(*(line.replace("{Armor 0}", f"{{Armor {points}}}") for line in wire.batch(match.time, foe(1))))

    match = Match(Told())
    batch(150)
    match.hear(dam(health, BOLT))
    batch(150 - armour)
    assert total(match, "enemy_gun_damage") == 70


@pytest.mark.parametrize(
    ("lines", "stopped"),
    [
        ([[hit(damage=8)], [hit(damage=4)], [hit(damage=0)]], 4 + 8),
        ([[hit(damage=4)], [hit(damage=8)]], 0),  # it cannot know of armour until it has seen a larger hit
        ([[dam(8)], [hit(damage=2)]], 6),  # the enemy's hit shows the full size
        ([[hit(damage=8)], [dam(16)], [hit(damage=8)]], 0),  # but the enemy may have the amplifier
        ([[hit(damage=8)], [dam(2)], [hit(damage=2)]], 0),  # the gun has become weaker
        ([[hit(damage=8)], [hit(damage=2), kil()], [hit(damage=2)]], 6),  # a killing blow shows that too
        ([[hit(damage=8)], [hit(damage=6)]], 0),  # no armour lets three quarters through
        ([[hit(damage=90, kind=ROCKET)], [hit(damage=20, kind=ROCKET)]], 0),
    ],
)
def test_what_the_enemys_armour_stopped_is_estimated_from_other_hits(lines, stopped):
    match = Match(Told())
    for each in lines:
        match.batch(plr(), shooting=True)
        match.hear(*each)
    match.batch(plr(), shooting=True)
    assert total(match, "gun_stopped") == stopped


def test_the_amplifiers_factor_does_not_depend_on_which_gun_was_held_with_it():
    bot = MemBotPlusPlus()
    blank = Trace(*[0] * Trace._fields.index("enemy_firing"))._replace(item=-1, gun_distance=600)
    for gun, damage, amplified, times in (2, 7, 0, 20), (GUN_SLOTS - 1, 70, 0, 2), (GUN_SLOTS - 1, 140, 1, 10):
        for _ in range(times):
            bot.items.observe(blank._replace(gun=gun, gun_damage=damage, amplified=amplified))
            bot.items.end_episode()
    for _ in range(50):
        bot.items.amplifier.network.fit()
    bot.items.refresh()
    (fact,) = [each for each in bot.knowledge()["facts"] if "amplifier" in each]
    assert float(fact.split()[-1]) == pytest.approx(2, abs=0.3)

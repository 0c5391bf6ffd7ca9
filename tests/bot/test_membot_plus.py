"""What membot++ learns in each memory, how that changes its decisions, and what its reasons say."""

import json
import math

import pytest

from bot import Behaviour, Decision, Gun, MemBotPlusPlus, Settings
from bot.body.evading import EVADE
from bot.decision import Reasons
from tests.support.document_lines import SPAWN, Match, Told, dam, die, grid, hit, inv, kil, plr, prj, weapon

FROZEN = Settings(learning=False)
PACK = inv("HealthCharger0", (400, 0, 0), "XPickups.HealthPack")
TAKE = "IPK {Id DM-X.HealthCharger0} {InventoryId None} {Amount 25} {Type XPickups.HealthPack}"
ROCKET = prj((540, 30, 0), (-1350, 0, 0))
DAMAGE_TYPES = {"ShockRifle": "XWeapons.DamTypeShockBeam", "Minigun": "XWeapons.DamTypeMinigunBullet"}


def taught(events, settings=FROZEN):
    """A bot that has learned from another's events."""
    bot = MemBotPlusPlus(1, settings)
    for event in events:
        bot.learn(event)
    return bot


def decision(match, *seen, **me):
    match.batch(*seen, **me)
    return match.bot.decide(match.tick)


@pytest.mark.parametrize("dodging_helps", [True, False])
def test_it_dodges_only_if_that_has_helped(dodging_helps):
    teacher = Told()
    match = Match(teacher, navs=grid(2))
    for behaviour in [EVADE, Behaviour.ENGAGE] * 8:
        teacher.decision = Decision(behaviour)
        match.batch(plr(), ROCKET)
        teacher.decision = Decision(Behaviour.ENGAGE)
        match.hear(*[dam(40)] * ((behaviour == EVADE) != dodging_helps))
        for _ in range(4):
            match.batch(plr())
    chosen = decision(Match(taught(match.events), navs=grid(2)), plr(), ROCKET)
    assert (chosen.behaviour == EVADE) == dodging_helps
    assert chosen.why.rule.startswith("IF a projectile is on target") == dodging_helps


def test_with_empty_memories_and_no_learning_it_stands_and_fights():
    minigun = inv("xWeaponBase1", (400, 0, 0), "XWeapons.MinigunPickup")
    match = Match(MemBotPlusPlus(1, FROZEN), navs=grid(2), items=[minigun])
    assert decision(match, plr(), ROCKET).behaviour is Behaviour.ENGAGE


def test_an_evasion_goes_on_foot_while_the_body_cannot_dodge():
    match = Match(Told(Decision(EVADE)), navs=grid(2))
    assert any(line.startswith("DODGE") for line in match.batch(plr(), ROCKET))
    match = Match(Told(Decision(EVADE)), navs=grid(2))
    match.batch(plr(), ROCKET)
    for _ in range(2):
        match.batch(plr(), ROCKET, place=(0, -290, 0))
    match.batch(plr(), prj((540, -370, 0), (-1350, 0, 0)), place=(0, -400, 0))
    assert sum(line.startswith("DODGE") for line in match.sent) == 1
    assert "{FirstLocation 0.00,-800.00" in [line for line in match.sent if line.startswith("MOVE")][-1]


@pytest.mark.parametrize("wait", [12, 47])
def test_it_learns_when_an_item_returns_and_sets_out_before_that(wait):
    spot = inv("HealthCharger0", (400, 0, 0), "XPickups.HealthPack", "{Visible True} {NavPointId DM-X.PathNode1}")
    match = Match(MemBotPlusPlus(1), items=[spot])
    for _ in range(3):
        match.batch(PACK, health=50)
        match.hear(TAKE)
        match.batch(health=75)
        match.time += wait - 0.75
        match.batch("NAV {Id DM-X.PathNode1} {Visible True} {ItemSpawned False}", health=75)
    match.batch(PACK)
    match.hear(die())
    back = match.bot.returns.wait("health_pack")
    assert back == pytest.approx(wait, abs=0.5)
    match = Match(match.bot, items=[PACK])
    match.batch(PACK, health=50)
    match.hear(TAKE)
    taken_at = match.time
    early = decision(match, health=50)
    assert early.item is None
    assert early.why.timers == (("health pack", (400, 0, 0), round(taken_at + back)),)
    match.time += back - 2
    due = decision(match, health=50)
    assert due.why.rule.endswith(f"health pack, which adds 25 points and comes back after {back:.0f} s")


def test_it_has_no_timer_for_an_item_until_it_has_seen_one_return():
    match = Match(MemBotPlusPlus(1), items=[PACK])
    match.batch(PACK, health=50)
    match.hear(TAKE)
    assert decision(match, health=75).why.timers == ()


def sightings(place):
    match = Match(Told(), navs=grid(2))
    for _ in range(2):
        match.batch()
        match.batch(plr(place=place))
        match.batch(plr(place=place))
        match.hear(kil())
    match.batch()
    return match.events


@pytest.mark.parametrize("place", [(0, 800, 0), (-800, 0, 0)])
def test_it_faces_where_the_enemy_appeared_before_and_says_so(place):
    chosen = decision(Match(taught(sightings(place)), navs=grid(2)))
    assert math.dist(chosen.face, place) < 10
    assert f"episode {chosen.why.episode}" in chosen.why.rule
    reasons = Reasons("collect items", None, chosen.why)
    assert Reasons.from_note(json.loads(json.dumps(reasons.to_note()))) == reasons
    assert math.dist(chosen.why.expects, place) < 10


def test_without_recall_it_still_faces_the_last_sign_of_the_enemy():
    match = Match(taught(sightings((0, 800, 0)), Settings(learning=False, without=("recall",))), navs=grid(2))
    assert decision(match).face is None
    match.batch(plr(place=(600, 0, 0)))
    hidden = decision(match)
    assert (hidden.face, hidden.why.episode) == ((600, 0, 0), None)


@pytest.mark.parametrize(("without", "best_from_below"), [((), "shock_rifle"), (("recall",), "minigun")])
def test_episodes_say_which_gun_works_against_an_enemy_above(without, best_from_below):
    def armed(bot):
        match = Match(bot)
        match.hear(*weapon("ShockRifle", 20), *weapon("Minigun", 150))
        return match

    match = armed(Told())
    for held, height, damage in ("Minigun", 0, 16), ("Minigun", 300, 1), ("ShockRifle", 0, 5), ("ShockRifle", 300, 5):
        for _ in range(40):
            match.batch(plr(place=(600, 0, height)), held=held, shooting=True, ammo=20)
            match.hear(hit(damage=damage, kind=DAMAGE_TYPES[held]))
        match.hear(kil())
    for _ in range(40):
        match.batch(plr(), shooting=True)
        match.batch(plr(), shooting=True, alt=True)
    match.hear(die(), *SPAWN)
    match = armed(taught(match.events, Settings(learning=False, without=without)))
    assert decision(match, plr()).gun == Gun("minigun")
    chosen = decision(match, plr(place=(600, 0, 300)))
    assert chosen.gun.weapon == best_from_below
    assert chosen.why.gun_reason.startswith("by episode") == (not without)


def test_without_semantic_memory_it_has_advancebots_table_and_items():
    match = Match(MemBotPlusPlus(1, Settings(without=("semantic",))), items=[PACK])
    chosen = decision(match, health=50)
    assert (chosen.why.gun_reason, chosen.item) == ("table", match.tick.item)
    assert "nearest useful item" in chosen.why.rule

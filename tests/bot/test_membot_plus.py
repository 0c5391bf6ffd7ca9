"""What membot++ learns in each memory, how that changes its decisions, and what its reasons say."""

import json
import math
from itertools import pairwise

import pytest

from bot import Behaviour, Decision, MemBotPlusPlus, Settings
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
    assert chosen.why.rule.startswith("IF a projectile's miss is 30,") == dodging_helps


def test_with_empty_memories_and_no_learning_it_does_not_dodge():
    assert decision(Match(MemBotPlusPlus(1, FROZEN), navs=grid(2)), plr(), ROCKET).behaviour != EVADE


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
    back = match.bot.items.returns.wait("health_pack")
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
    assert due.why.rule.endswith(f"health pack, which adds 25 points and comes back after {back:.0f} s.")


def test_it_has_no_timer_for_an_item_until_it_has_seen_one_return():
    match = Match(MemBotPlusPlus(1), items=[PACK])
    match.batch(PACK, health=50)
    match.hear(TAKE)
    assert decision(match, health=75).why.timers == ()


def sightings(place, sign=None):
    """Two lives of an enemy that appears at `place`, after a glimpse at `sign` if that is given."""
    match = Match(Told(), navs=grid(2))
    for _ in range(2):
        match.batch()
        if sign:
            match.batch(plr(place=sign))
            match.batch()
        match.batch(plr(place=place))
        match.batch(plr(place=place))
        match.hear(kil())
    match.batch()
    return match.events


@pytest.mark.parametrize("max_length", [2, 512])
def test_it_says_when_the_recalled_sighting_was_unless_that_came_with_loaded_memories(max_length):
    events = sightings((0, 800, 0))
    bot = MemBotPlusPlus(1, Settings(tuning={"episodic.max_length": max_length}))
    for event in events:
        bot.learn(event)
    latest = [now.before.time for last, now in pairwise(events) if now.before.enemy and not last.before.enemy][-1]
    assert decision(Match(bot, navs=grid(2))).why.episode_time == (1, latest)
    bot.episodes.memory.restore(bot.episodes.memory.state())
    match = Match(bot, navs=grid(2))
    match.time += 5
    why = decision(match).why
    assert (why.episode_time, why.rule.endswith("which came with its loaded memories.")) == (None, True)


@pytest.mark.parametrize("place", [(0, 800, 0), (-800, 0, 0)])
def test_it_faces_where_the_enemy_appeared_before_and_says_so(place):
    chosen = decision(Match(taught(sightings(place)), navs=grid(2)))
    assert math.dist(chosen.face, place) < 10
    assert f"episode {chosen.why.episode}" in chosen.why.rule
    reasons = Reasons("collect items", None, chosen.why)
    assert Reasons.from_note(json.loads(json.dumps(reasons.to_note()))) == reasons
    assert math.dist(chosen.why.expects, place) < 10


@pytest.mark.parametrize(("came", "expected"), [((800, 0, 0), (0, 800, 0)), ((0, 400, 0), (-400, 0, 0))])
def test_it_expects_the_enemy_to_stray_from_its_last_sign_as_it_did_before(came, expected):
    match = Match(taught(sightings(came, sign=(800, 0, 0))), navs=grid(2))
    match.batch(plr(place=(0, 800, 0)))
    assert math.dist(decision(match).face, expected) < 10


def test_what_it_has_seen_of_signs_holds_on_another_map():
    match = Match(taught(sightings((800, 0, 0), sign=(800, 0, 0))), navs=grid(2))
    match.player.working_memory.map = "DM-Other"
    assert decision(match).face is None
    match.batch(plr(place=(0, 800, 0)))
    assert math.dist(decision(match).face, (0, 800, 0)) < 10


@pytest.mark.parametrize(("without", "face"), [((), None), (("recall",), (600, 0, 0))])
def test_with_no_episodes_it_expects_nothing_and_without_recall_the_last_sign(without, face):
    match = Match(taught([], Settings(learning=False, without=without)), navs=grid(2))
    match.batch(plr(place=(600, 0, 0)))
    hidden = decision(match)
    assert (hidden.face, hidden.why.episode) == (face, None)


@pytest.mark.parametrize(("distance", "best"), [(400, "minigun"), (2400, "shock_rifle")])
def test_it_draws_the_gun_for_the_distance_at_which_the_enemy_appeared_here(distance, best):
    def armed(bot):
        match = Match(bot)
        match.hear(*weapon("ShockRifle", 20), *weapon("Minigun", 150))
        return match

    match, elsewhere = armed(Told()), (0, 5000, 0)
    for held, away, damage in (
        ("Minigun", 400, 16),
        ("Minigun", 2400, 1),
        ("ShockRifle", 400, 6),
        ("ShockRifle", 2400, 6),
    ):
        for _ in range(40):
            match.batch(plr(place=(away, 5000, 0)), place=elsewhere, held=held, shooting=True, ammo=20)
            match.hear(*[hit(damage=1, kind=DAMAGE_TYPES[held])] * damage)
        match.hear(kil())
    match.hear(die(), *SPAWN)
    match = armed(taught([*match.events, *sightings((distance, 0, 0))]))
    chosen = decision(match)
    assert chosen.gun.weapon == best
    assert chosen.why.gun_reason == "recall"


def test_it_sets_out_for_two_items_side_by_side_rather_than_a_nearer_one():
    def pack(number, place):
        return inv(f"HealthCharger{number}", place, "XPickups.HealthPack")

    shield = inv("ShieldCharger0", (1200, 0, 0), "XPickups.ShieldPack")
    for items, goal in ([], -800), ([shield], 1200):
        items = [pack(0, (-800, 0, 0)), pack(1, (1200, 0, 0)), *items]
        match = Match(MemBotPlusPlus(1, Settings(tuning={"items.denial": 0})), navs=grid(3), items=items)
        assert decision(match, health=50).item.location[0] == goal


def test_without_semantic_memory_it_has_marksmans_table_and_items():
    match = Match(MemBotPlusPlus(1, Settings(without=("semantic",))), items=[PACK])
    chosen = decision(match, health=50)
    assert (chosen.why.gun_reason, chosen.item) == ("table", match.tick.item)
    assert chosen.why.rule.endswith("\nItem: The trip worth the most per second is to the health pack.")


def test_it_notices_a_new_world_and_takes_back_its_guns_and_items_when_the_old_one_returns():
    match = Match(MemBotPlusPlus(1), items=[PACK])
    match.hear(*weapon("ShockRifle", 20))

    def live(damage, gain, trials):
        for _ in range(trials):
            match.batch(PACK, health=20)
            match.hear(*[TAKE] * bool(gain))
            for _ in range(4):
                match.batch(plr(), held="ShockRifle", shooting=True, ammo=20, health=20 + gain)
                match.hear(hit(damage=damage, kind=DAMAGE_TYPES["ShockRifle"]))
            match.hear(kil())
        match.batch(health=20 + gain)
        knowledge = match.bot.knowledge()
        return len(knowledge["changes"]), knowledge["weapons"][0]["value"], knowledge["items"][0]["amount"]

    first = live(45, 25, 12)
    assert first == (0, pytest.approx(180, rel=0.05), 25)
    assert live(12, 70, 12) == (1, pytest.approx(48, rel=0.05), pytest.approx(70, abs=2))
    assert live(45, 0, 5) == (2, pytest.approx(180, rel=0.05), pytest.approx(25, abs=10))

import json
import random
from functools import cache

import numpy as np
import pytest
from msgspec.structs import fields, replace

from bot import BUILT_IN, Behaviour, Event, Gun
from bot.builtin.darwinbot import DarwinBot
from mapdata import BUNDLED
from membot.matches.duel import play_duel
from membot.matches.plan import RunPlan
from memory import from_bytes, restore_all, states_of, to_bytes
from tests.support.document_lines import Match

GUNS = (Gun("minigun"), Gun("flak_cannon", alt=True), Gun("somemod.raygun"))


def filled(kind, **known):
    return kind(**{field.name: 0 for field in fields(kind)} | known)


@cache
def first_tick():
    match = Match()
    match.batch()
    return match.tick


def fight(time=0.0):
    """A tick with an enemy in sight, and nothing in hand."""
    known = {"health": 80, "armed": True, "guns": GUNS, "enemy": object(), "distance": 600.0}
    return replace(first_tick(), time=time, unseen_for=0.0, weapon=None, item=None, **known)


def drill(bot, rounds, best_gun, safest, rng):
    """Two-second exchanges in which one gun hits thrice as hard, and one behaviour takes no damage."""
    decisions = []
    for number in range(rounds):
        tick = fight(2.0 * number)
        decisions.append(decision := bot.decide(tick))
        dealt = round(rng.uniform(0, 2) * (90 if decision.gun == best_gun else 30))
        after = replace(tick, health=80 if decision.behaviour is safest else 40)
        shots = {"gun": decision.gun, "gun_distance": 600.0, "firing": True, "gun_damage": dealt}
        bot.learn(filled(Event, before=tick, after=after, behaviour=decision.behaviour, seconds=2.0, **shots))
    return decisions


@pytest.mark.parametrize(
    ("gun", "behaviour"), [(GUNS[0], Behaviour.ESCAPE), (GUNS[1], Behaviour.ENGAGE), (GUNS[2], Behaviour.ESCAPE)]
)
def test_it_learns_whichever_gun_and_behaviour_are_best(gun, behaviour):
    bot = DarwinBot(seed=1)
    late = drill(bot, 150, gun, behaviour, random.Random(0))[-40:]
    assert sum(decision.gun == gun for decision in late) >= 34
    assert sum(decision.behaviour is behaviour for decision in late) >= 34
    why, known = late[-1].why, bot.knowledge()
    assert late[-1].behaviour.label in why.rule and why.ranking[0][0] == late[-1].gun.label
    best = max(known["weapons"], key=lambda rule: rule["value"])
    assert (best["weapon"], best["low"], best["high"]) == (gun.label, 500, 1000)
    assert best["value"] == pytest.approx(45, abs=10)
    assert max(known["rules"], key=lambda rule: rule["value"])["then"] == behaviour.label


def test_it_starts_with_no_preference_among_guns():
    assert len({value for _, value in DarwinBot().decide(fight()).why.ranking}) == 1


def test_a_match_is_repeatable_and_what_it_learned_survives_a_memory_file():
    bots = DarwinBot(seed=3), BUILT_IN["darwinbot"](seed=3)
    first, second = (play_duel(bot, "advancebot", RunPlan(BUNDLED[0], trials=4)) for bot in bots)
    assert first.status == "finished" and first == second
    assert first.knowledge["rules"] and first.knowledge["weapons"] and json.dumps(first.knowledge)

    restored = DarwinBot(seed=4)
    restore_all(restored.memories, from_bytes(to_bytes("darwinbot", states_of(bots[0].memories))).states)
    assert restored.knowledge() == first.knowledge
    np.testing.assert_equal(states_of(restored.memories), states_of(bots[0].memories))

"""What a bot's episodes hold, and what it can recall of them in play."""

import pytest

import membot
from bot import Behaviour, Episodes, Gun, MemBot, Settings
from bot.learning.episodic.episodes import Trace
from bot.learning.guns import learned
from memory import Between, restore_all, states_of
from tests.support.document_lines import SPAWN, Match, Told, dam, die, kil, plr

GRENADE, BULLET = "XWeapons.DamTypeAssaultGrenade", "XWeapons.DamTypeAssaultBullet"


def foe(firing=0, place=(600, 0, 0)):
    return plr(place=place, holds="XWeapons.AssaultRifle").replace("{Firing 0}", f"{{Firing {firing}}}")


def known_guns(match):
    match.hear(die())
    return {rule["weapon"]: (rule["value"], rule["seconds"]) for rule in match.bot.knowledge()["enemy_weapons"]}


@pytest.mark.parametrize("in_sight", [True, False])
def test_enemy_fire_that_comes_on_release_counts_like_any_other(in_sight):
    match = Match(MemBot(1))
    match.batch(foe(firing=2))  # it loads a grenade for one tick, and the gun is in use for a second
    for _ in range(3):
        match.batch(foe())
    for _ in range(4):
        match.batch(foe()) if in_sight else match.batch()
    match.hear(dam(60, GRENADE))
    match.batch()
    assert known_guns(match) == {"assault rifle (alt)": (60, 1.0)}


def test_bullets_from_an_enemy_out_of_sight_are_not_put_down_to_the_seconds_that_were_seen():
    match = Match(MemBot(1))
    for _ in range(4):
        match.batch(foe(firing=1))
        match.hear(dam(5, BULLET))
    for _ in range(4):
        match.batch()
        match.hear(dam(5, BULLET))
    assert known_guns(match) == {"assault rifle": (20, 1.0)}


def test_a_save_in_mid_episode_neither_loses_nor_doubles_its_evidence():
    match = Match(MemBot(1))
    for _ in range(8):
        match.batch(foe(firing=1))
        match.hear(dam(5, BULLET))
        restore_all(match.bot.memories, states_of(match.bot.memories))
    assert known_guns(match)["assault rifle"][1] == pytest.approx(7 * 0.25 + 0.125, abs=0.06)


def two_lives():
    """Twice it walks east, meets the enemy and loses sight of it; first it dies, then it wins."""
    match, episodes = Match(Told()), Episodes()
    for met, ending in ((2000, 1000, 0), die()), ((2000, -1000, 0), kil()):
        for x in 0, 1000, 2000:
            match.batch(place=(x, 0, 0))
        match.batch(foe(place=met), place=(2000, 0, 0))
        match.batch(place=(2000, 0, 0))
        match.hear(ending, *SPAWN[: len(SPAWN) * (ending == die())])
    match.batch(place=(1100, 50, 0))
    for event in match.events:
        episodes.learn(event)
    return match, episodes


def test_it_recalls_what_happened_the_last_time_that_it_was_near_here():
    match, episodes = two_lives()
    found = episodes.last_time_here(match.tick)
    assert (found.episode, found.place, found.event["x"], found.ending["outcome"]) == (1, 1, 1000, 1)
    assert [event["distance"] for event in found.after()] == [None, 1000, None]
    assert episodes.last_time_here(match.tick, within=50) is None
    assert episodes.last_time_here(match.tick, enemy_x=None).episode == 0


def test_it_recalls_where_the_enemy_next_appeared():
    match, episodes = two_lives()
    found = episodes.recall_all(episodes.here(match.tick), {"distance": Between()})
    assert [(each.event["enemy_y"], each.event["enemy_age"]) for each in found] == [(-1000, 0), (1000, 0)]
    assert [(each.ending["enemy_y"], each.ending["since_contact"]) for each in found] == [(-1000, 0.25), (1000, 0.25)]


def test_events_say_how_long_ago_the_enemy_died():
    match = Match(MemBot(1))
    match.batch(foe())
    match.hear(kil())
    for _ in range(9):
        match.batch()
    match.hear(die())
    last = match.bot.episodes.recall_latest(outcome=-1).event
    assert (last["enemy_died"], last["since_contact"], last["enemy_x"]) == (1, pytest.approx(2, abs=0.25), None)


def test_things_are_cued_by_name_or_by_themselves():
    _, episodes = two_lives()
    assert episodes.recall(behaviour=Behaviour.ENGAGE) == episodes.recall(behaviour=" Engage") is not None
    assert episodes.recall(gun=None).event["gun"] is None
    for never in {"map": "DM-Elsewhere"}, {"gun": Gun("mod.zapper")}, {"gun": "minigun (alt)"}, {"item": "health pack"}:
        assert episodes.recall(never) is None
    with pytest.raises(ValueError, match="flak cannon"):
        episodes.recall(gun="flack")


def test_a_gun_memory_that_is_added_to_a_trained_bot_learns_at_once_what_the_bots_own_did():
    bot = MemBot(1, Settings(tuning={"episodic.playback_length": 512}))
    membot.play_duel(bot, "advancebot", membot.RunPlan("DM-Courtyard", trials=4))
    added = learned.gun_memory(learned.SETTINGS)
    bot.episodes.memory.add_semantic(added)
    assert added.rules()
    assert added.rules() == bot.guns.memory.rules()


def test_a_bot_whose_events_merge_still_tells_its_guns_and_outcomes_apart():
    bot = membot.make_bot("membot++,episodic.event_vigilance=0.9")
    run = membot.play_duel(bot, "advancebot", membot.RunPlan("DM-Courtyard", trials=4))
    lowest, highest, sequence = bot.episodes.memory.categories()
    assert len(lowest) < len(sequence)
    assert all((lowest == highest)[:, Trace._fields.index(name)].all() for name in ("gun", "item", "outcome"))
    assert [episode["outcome"] for episode in bot.knowledge()["episodes"] if episode["outcome"]] == run.outcomes

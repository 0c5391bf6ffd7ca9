"""What the learners learn from events, and what they may not know beforehand."""

import json
from functools import partial

import pytest

import membot
from bot import BUILT_IN, Behaviour, Decision, Gun, MemBot, MemBotPlusPlus, RLBot, Settings, Veteran
from bot.settings import PARTS
from membot.matches.plan import RunPlan
from memory import from_bytes, restore_all, states_of, to_bytes
from tests.support.document_lines import SPAWN, Match, Told, cwp, dam, die, hit, kil, plr, weapon

SHOCK, BEAM, MINIGUN = "ShockRifle", "XWeapons.DamTypeShockBeam", "XWeapons.DamTypeMinigunBullet"
NOT_CURIOUS = Settings(tuning={"weapons.bonus": 0})
SHORT_RUN = RunPlan("DM-Courtyard", trials=3)


def fight(match, held, damage, kind, distance=600):
    """Four seconds of fire, and then the kill."""
    for _ in range(16):
        match.batch(plr(place=(distance, 0, 0)), held=held, shooting=True, ammo=20)
        match.hear(hit(damage=damage, kind=kind))
    match.hear(kil())
    match.batch(held=held, ammo=20)


def armed(bot, **description):
    match = Match(bot, **description)
    match.hear(*weapon(SHOCK, 20), *weapon("Minigun", 150))
    return match


def test_an_event_holds_what_happened_between_two_ticks():
    match = armed(Told())
    match.batch(plr(), held=SHOCK, shooting=True)
    match.hear(hit(damage=45, kind=BEAM), dam(20))
    match.batch(plr(), held=SHOCK, shooting=True, health=85)
    (event,) = match.events
    assert (event.behaviour, event.gun, event.gun_distance) == (Behaviour.ENGAGE, Gun("shock_rifle"), 600)
    assert (event.seconds, event.firing, event.gun_damage, event.taken, event.healed) == (0.25, True, 45, 20, 5)
    assert event.reward == pytest.approx(0.30)
    match.hear(dam(90), die())
    assert (match.events[-1].after, match.events[-1].reward) == (None, pytest.approx(-1.9))


@pytest.mark.parametrize("good", [Behaviour.ENGAGE, Behaviour.ESCAPE])
@pytest.mark.parametrize("preset", ["default", "paper"])
def test_procedural_memory_learns_from_what_another_bot_did(good, preset):
    teacher, learner = Told(), RLBot(1, Settings(preset=preset))
    match = Match(teacher)
    for behaviour in [Behaviour.ENGAGE, Behaviour.ESCAPE] * 10:
        teacher.decision = Decision(behaviour)
        match.hear(*SPAWN)
        match.batch(plr())
        match.hear(kil() if behaviour is good else die())
        if behaviour is good:
            match.batch()
    for event in match.events:
        learner.learn(event)
    best = max(learner.knowledge()["rules"], key=lambda rule: rule["value"])
    assert best["then"] == good.label


@pytest.mark.parametrize(("shock", "minigun", "best"), [(20, 4, "shock_rifle"), (4, 20, "minigun")])
def test_membot_comes_to_prefer_whichever_weapon_did_better(shock, minigun, best):
    match = armed(MemBot(1, NOT_CURIOUS))
    fight(match, SHOCK, shock, BEAM)
    fight(match, "Minigun", minigun, MINIGUN)
    match.batch(plr())
    assert match.bot.decide(match.tick).gun == Gun(best)
    values = {rule["weapon"]: rule["value"] for rule in match.bot.knowledge()["weapons"]}
    assert values == {"shock rifle": pytest.approx(4 * shock), "minigun": pytest.approx(4 * minigun)}


def test_a_gun_is_judged_within_the_fight_and_at_other_distances_too():
    match = armed(MemBot(1, NOT_CURIOUS))
    for held, damage, kind in (SHOCK, 20, BEAM), ("Minigun", 2, MINIGUN):
        for _ in range(16):
            match.batch(plr(), held=held, shooting=True, ammo=20)
            match.hear(hit(damage=damage, kind=kind))
    assert not match.bot.knowledge()["episodes"]
    for distance in 600, 2500:
        match.batch(plr(place=(distance, 0, 0)))
        scores = dict(match.bot.decide(match.tick).why.ranking)
        assert scores["shock rifle"] > scores["assault rifle"] > scores["minigun"]


def test_a_gun_that_was_never_fired_is_tried():
    match = armed(MemBot(1))
    fight(match, SHOCK, 10, BEAM)
    match.batch(plr())
    assert match.bot.decide(match.tick).gun != Gun("shock_rifle")


def test_weapon_knowledge_depends_on_distance():
    match = armed(MemBot(1, NOT_CURIOUS))
    for distance, shock, minigun in (200, 7, 20), (2000, 20, 7):  # a quarter or a half would pass for armour
        fight(match, SHOCK, shock, BEAM, distance)
        fight(match, "Minigun", minigun, MINIGUN, distance)
    for distance, best in (200, "minigun"), (2000, "shock_rifle"):
        match.batch(plr(place=(distance, 0, 0)))
        scores = dict(match.bot.decide(match.tick).why.ranking)
        assert max(["minigun", "shock rifle"], key=scores.get) == Gun(best).label


def test_the_papers_bot_consolidates_nothing_before_the_episode_ends():
    match = armed(MemBot(1, Settings(preset="paper")))
    for _ in range(8):
        match.batch(plr(), held=SHOCK, shooting=True)
        match.hear(hit(damage=45, kind=BEAM))
    assert match.bot.knowledge()["weapons"] == []
    match.hear(die())
    assert [episode["outcome"] for episode in match.bot.knowledge()["episodes"]] == [-1]
    assert match.bot.knowledge()["weapons"][0]["weapon"] == "shock rifle"


@pytest.mark.parametrize("name", ["membot", "membot++"])
def test_a_new_learner_favours_no_gun(name):
    def first_choice(seed):
        match = armed(BUILT_IN[name](seed))
        match.batch(plr())
        return match.bot.decide(match.tick).gun

    assert len(set(map(first_choice, range(40)))) == 6


def test_a_detection_is_dated_by_trials_even_when_two_deaths_end_one_episode():
    match = armed(MemBotPlusPlus(1))
    for _ in range(3):
        match.batch(plr())
        match.hear(kil(), die(), *SPAWN, *weapon(SHOCK, 20))
    for damage in [45] * 12 + [6] * 12:
        fight(match, SHOCK, damage, BEAM)
        for _ in range(2):  # it looks for a change in the ticks after a kill
            match.batch(held=SHOCK, ammo=20)
        if changes := match.bot.knowledge()["changes"]:
            break
    assert damage == 6
    assert [change["trial"] for change in changes] == [len(match.player.outcomes)]


def test_a_mods_weapon_is_learned_under_its_own_name_and_restored():
    match = Match(MemBot(1))
    match.hear(*weapon("Zapper", 50, package="Mod"), cwp("Zapper", 50, package="Mod"))
    fight(match, "Zapper", 10, "Mod.DamTypeZap")
    heir = MemBot(2)
    restore_all(heir.memories, states_of(match.bot.memories))
    assert [(rule["weapon"], rule["value"]) for rule in heir.knowledge()["weapons"]] == [("mod.zapper", 40)]


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("name", ["rlbot", "rlbot++", "membot", "membot++"])
def test_what_was_learned_survives_a_memory_file(name, preset):
    make = partial(BUILT_IN[name], settings=Settings(preset=preset))
    bot, heir = make(1), make(2)
    run = membot.play_duel(bot, "advancebot", SHORT_RUN)
    assert (run.status, len(run.outcomes)) == ("finished", 3)
    restore_all(heir.memories, from_bytes(to_bytes(name, states_of(bot.memories)), name).states)
    assert bot.knowledge()["rules"]
    assert json.dumps(heir.knowledge()) == json.dumps(bot.knowledge())


@pytest.mark.parametrize("name", ["membot", "membot++"])
def test_with_learning_off_the_memories_stay_empty(name):
    run = membot.play_duel(name, "advancebot", SHORT_RUN, settings=Settings(learning=False))
    assert run.status == "finished"
    assert not any(run.knowledge.values())


@pytest.mark.parametrize(("part", "lost"), [("procedural", "rules"), ("episodic", "episodes"), ("weapons", "weapons")])
def test_a_part_left_out_learns_nothing(part, lost):
    run = membot.play_duel("membot++", "advancebot", SHORT_RUN, settings=Settings(without=(part,)))
    assert (run.status, run.knowledge.get(lost, [])) == ("finished", [])
    assert any(run.knowledge.values())


def test_an_unknown_part_is_refused_with_the_choices():
    with pytest.raises(ValueError, match=", ".join(PARTS)):
        MemBotPlusPlus(0, Settings(without=("luck",)))


@pytest.mark.parametrize(
    "name", ["rlbot,preset=paper", "membot,preset=paper", "rlbot", "rlbot++", "membot", "membot++", "darwinbot"]
)
def test_with_learning_off_no_learner_explores(name):
    teacher, frozen, reasons = membot.make_bot(name), membot.make_bot(f"{name},learning=false"), []
    membot.play_duel(teacher, plan=RunPlan("DM-Courtyard", trials=2))
    restore_all(frozen.memories, states_of(teacher.memories))
    decide = frozen.decide
    frozen.decide = lambda tick: reasons.append(decision := decide(tick)) or decision
    membot.play_duel(frozen, plan=RunPlan("DM-Courtyard", trials=2))
    assert reasons
    assert not any(decision.why.exploring for decision in reasons)


@pytest.mark.parametrize(("game", "size"), [("deathmatch", 1), ("team-deathmatch", 2), ("capture-the-flag", 2)])
def test_an_event_tells_of_each_trials_end_in_every_game(game, size):
    events = []

    class Listener(Veteran):
        def learn(self, event):
            if self.seed == 1:
                events.append(event)

    level = "CTF-Crossing" if game == "capture-the-flag" else "DM-Courtyard"
    run = membot.play_duel(Listener, "collector", RunPlan(level, trials=4, game=game, team_size=size))
    assert len(run.outcomes) == 4
    assert sum(event.trials for event in events) in (3, 4)  # it may be dead at the last
    assert all(event.ends_episode == (event.died or event.kills > 0) for event in events)
    if game == "capture-the-flag":
        assert all(event.ends_trial == bool(event.captures) for event in events)
        assert any(event.ends_episode and not event.ends_trial for event in events)

"""A built-in bot's keys, its parts, and the files that say what its memories mean."""

import pickle
from functools import cache

import pytest

import membot
from bot import BUILT_IN, Behaviour, Decision, MemBot, MemBotPlusPlus, OwnBehaviour, RLBot, Settings
from bot.base import BotError
from bot.keys import SettingError, show
from bot.learning.procedural import Procedural, Reward, all_gains
from bot.learning.saving.options import Options
from bot.learning.state import LIFE, PAPER_BEHAVIOURS, RawCoding, StateCoding
from bot.settings import PARTS
from membot.bots.keys import TRAINED
from memory import FalconSettings, MemoryFileError, TDFalcon, read_memory_file, restore_all, states_of, to_bytes
from tests.support.document_lines import Match, Told, kil, plr

PLAN = membot.RunPlan("DM-Courtyard", trials=1)
OWNED = {
    "procedural": ["procedural", "dodging"],
    "weapons": ["weapons"],
    "items": ["item gains", "amplifier", "item returns"],
    "semantic": ["weapons", "item gains", "amplifier", "item returns"],
}


@cache
def trained():
    return read_memory_file(TRAINED / "membot++.memory").states


def keys(name, **settings):
    return {key.name: key for key in BUILT_IN[name].setting_keys(Settings(**settings))}


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("name", BUILT_IN)
def test_every_key_has_a_meaning_and_takes_its_default_as_text(name, preset):
    for key in keys(name, preset=preset).values():
        assert key.meaning
        assert key.read(show(key.default)) == key.default
        if "." in key.name and type(key.default) in (int, float):
            with pytest.raises(SettingError, match=key.name.rpartition(".")[2]):
                BUILT_IN[name](0, Settings(preset=preset, tuning={key.name: -9}))


def test_no_pointless_key_is_offered():
    assert (list(keys("advancebot")), list(keys("randombot"))) == ([], ["preset"])
    assert not {"preset", "procedural.epsilon"} & set(keys("membot++"))
    assert "weapons.bonus" in set(keys("membot")) - set(keys("membot", preset="paper"))
    assert "procedural.cue_vigilance" in set(keys("rlbot", preset="paper")) - set(keys("rlbot"))
    assert "items.curiosity" in set(keys("membot++")) - set(keys("membot++", without=("items",)))


def test_keys_reach_the_memories():
    memories = membot.make_bot(
        "membot,procedural.rate=0.1,weapons.forgetting.capacity=9,episodic.max_length=7"
    ).memories
    assert memories["procedural"].settings.rate == 0.1
    assert (memories["weapons"].settings.forgetting.capacity, memories["episodic"].settings.max_length) == (9, 7)
    assert len(membot.make_bot("darwinbot,weapons.population=5").memories["gun model"].population) == 5


def test_parts_left_out_decide_nothing_even_when_loaded():
    runs = [
        membot.play_duel(f"membot++,without=procedural+recall+weapons+items,trained={loaded}", plan=PLAN)
        for loaded in (False, True)
    ]
    whole = membot.play_duel("membot++,trained=true", plan=PLAN)
    assert runs[0].trial_ends == runs[1].trial_ends != whole.trial_ends


@pytest.mark.parametrize("part", PARTS)
def test_a_save_keeps_what_is_left_out(part, tmp_path):
    bot = MemBotPlusPlus(0, Settings(without=(part,)))
    restore_all(bot.memories, trained())
    match = Match(bot)
    match.batch(plr())
    match.hear(kil())
    match.batch()
    states = states_of(bot.memories)
    for name in ["episodic"] if part == "episodic" else OWNED.get(part, []):
        assert to_bytes("", {name: states[name]}) == to_bytes("", {name: trained()[name]})
    assert set(states["weapons"]) == set(trained()["weapons"])
    (tmp_path / "a").write_bytes(to_bytes("membot++", states))
    knowledge = membot.open_memory(tmp_path / "a").knowledge
    assert all(knowledge[section] for section in ("rules", "weapons", "episodes", "facts"))


@pytest.mark.parametrize(
    ("saver", "loader", "cure"),
    [
        ("membot,preset=paper", "membot", "give it preset=paper"),
        (
            "rlbot,preset=paper,procedural.value_range=0+3",
            "rlbot,preset=paper",
            "give it procedural.value_range=0.0+3.0",
        ),
        ("darwinbot", "darwinbot,brain.hidden=3", "give it brain.hidden=8"),
        ("membot++", "membot++,without=enemy_fire", None),
        ("membot,procedural.rate=0.5,weapons.bonus=0.2", "membot", None),
        ("membot++,without=enemy_fire+items", "membot++", None),
    ],
)
def test_a_file_opens_by_its_own_options_and_loads_unless_they_conflict(saver, loader, cure, tmp_path):
    saved, bot = membot.make_bot(saver), membot.make_bot(loader)
    (tmp_path / "a").write_bytes(to_bytes(saver.split(",")[0], states_of(saved.memories)))
    assert membot.open_memory(tmp_path / "a").options == Options.read(states_of(saved.memories)["bot options"])
    if cure:
        with pytest.raises(MemoryFileError) as refusal:
            restore_all(bot.memories, read_memory_file(tmp_path / "a").states)
        assert cure in str(refusal.value)
    else:
        restore_all(bot.memories, read_memory_file(tmp_path / "a").states)
        assert states_of(bot.memories)["bot options"] == {"preset": "default", "without": [], "tuning": {}}


def test_a_changed_range_is_refused(monkeypatch):
    states = states_of(RLBot().memories)
    monkeypatch.setattr(RawCoding, "unwatched", (LIFE._replace(high=300), *RawCoding.unwatched[1:]))
    with pytest.raises(MemoryFileError, match="'health with armour' meant"):
        restore_all(RLBot().memories, states)


def test_replacing_a_memory_takes_effect_or_is_refused():
    bot, mine = MemBot(), TDFalcon(3, 4)
    bot.memories["procedural"] = mine
    bot.memories = {"extra": TDFalcon(1, 1)}
    membot.play_duel(bot, plan=PLAN)
    assert len(mine) == len(bot.knowledge()["rules"]) > 0
    assert {"extra", "weapons"} <= set(bot.memories)
    assert bot.memories["procedural"] is mine
    with pytest.raises(BotError, match="3 features"):
        bot.memories["procedural"] = TDFalcon(2, 4)
    with pytest.raises(BotError, match="cannot be replaced"):
        bot.memories |= {"weapons": mine}


def test_a_users_behaviour_is_remembered_by_name_and_learned_by_a_coding_that_lists_it():
    hide, teacher, bot = OwnBehaviour("hide", lambda tick, face: None), Told(), MemBot()

    class Hiding(StateCoding):
        behaviours = (*PAPER_BEHAVIOURS, hide)

    learner, match = Procedural(Hiding(), FalconSettings(), Reward(all_gains)), Match(teacher)
    for behaviour in Behaviour.ENGAGE, hide, hide:
        teacher.decision = Decision(behaviour)
        match.batch(plr())
    match.hear(kil())
    match.batch()
    for event in match.events:
        bot.learn(event)
        learner.learn(event)
    assert "mostly hide" in bot.knowledge()["episodes"][0]["summary"]
    assert [rule["then"] for rule in bot.knowledge()["rules"]] == ["engage"]
    assert [rule.then for rule in learner.knowledge()["rules"]] == ["engage", "hide"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_bot_that_has_played_can_be_pickled(name):
    bot = membot.make_bot(name)
    membot.play_duel(bot, plan=PLAN)
    assert pickle.loads(pickle.dumps(bot)).knowledge() == bot.knowledge()

"""membot++'s parts: that each can be swapped, and that each learned choice is read from its network's weights."""

import re

import numpy as np
import pytest

import membot
from bot import BUILT_IN, Behaviour, FlagBehaviour, Gun, MemBotPlusPlus, Part, Settings, Why
from bot.base import BotError
from bot.body.evading import EVADE
from bot.keys import SettingError
from bot.learning.episodic.numbering import GUN_SLOTS
from bot.learning.procedural import LearnedChoice
from bot.learning.procedural.roles import CODING
from bot.learning.state import DISTANCE, Coding
from bot.settings import PART_NAMES, NamedPart
from memory import FalconSettings, TDFalcon, Use, states_of, to_bytes
from memory.values.coding import write_values
from tests.support.document_lines import Match, grid, hit, inv, plr, prj, weapon
from tests.support.team_lines import BLUE, RED, TeamMatch, flg

FROZEN = Settings(learning=False)
PLAN = membot.RunPlan("DM-Courtyard", trials=2)
PACK = inv("HealthCharger0", (400, 0, 0), "XPickups.HealthPack")
SHIELD = inv("ShieldCharger0", (-400, 0, 0), "XPickups.ShieldPack")


def favour(network, option):
    """Sets the value weights of the rules alone, so that one option's are far the highest."""
    write_values(network.art, np.where(network.rule_options == option, 50.0, 0.1))


def decision(match, *seen, **me):
    match.batch(*seen, **me)
    return match.bot.decide(match.tick)


def armed(bot):
    match = Match(bot, navs=grid(2), items=[PACK, SHIELD])
    match.hear(*weapon("ShockRifle", 20), *weapon("Minigun", 150))
    return match


def with_rules(choice, tick):
    for action in list(range(len(choice.coding.behaviours))) * 20:
        choice.memory.learn(choice.coding.cue(tick), action, 0, None)
    return choice.memory.network


@pytest.mark.parametrize("wanted", [Behaviour.ENGAGE, Behaviour.ESCAPE])
@pytest.mark.parametrize("name", ["rlbot", "rlbot++", "membot", "membot++"])
def test_the_weights_choose_the_behaviour(name, wanted):
    bot, seen = BUILT_IN[name](1, FROZEN), armed(BUILT_IN["advancebot"]())
    seen.batch(plr())
    favour(with_rules(bot.fighting if name == "membot++" else bot.learners[0], seen.tick), wanted)
    chosen = decision(armed(bot), plr())
    assert chosen.behaviour is wanted
    assert f"THEN {wanted.label}\nEvidence: It learned this from 20 steps" in chosen.why.rule


@pytest.mark.parametrize("name", ["rlbot", "membot++"])
def test_a_kept_choice_gives_the_state_in_which_it_was_made(name):
    bot, seen = BUILT_IN[name](1, FROZEN), armed(BUILT_IN["advancebot"]())
    seen.batch(plr(), health=80)
    favour(with_rules(bot.fighting if name == "membot++" else bot.learners[0], seen.tick), Behaviour.ENGAGE)
    match = armed(bot)
    match.batch(plr(), health=80)
    assert "State: When it chose, health with armour was 80 and " in decision(match, plr(), health=70).why.rule


@pytest.mark.parametrize("dodges", [False, True])
def test_the_weights_choose_whether_to_dodge(dodges):
    bot, rocket = MemBotPlusPlus(1, FROZEN), prj((540, 30, 0), (-1350, 0, 0))
    match = armed(bot)
    match.batch(plr(), rocket)
    favour(with_rules(bot.dodging, match.tick), dodges)
    assert (decision(armed(bot), plr(), rocket).behaviour == EVADE) is dodges


@pytest.mark.parametrize("wanted", [FlagBehaviour.TAKE_FLAG, FlagBehaviour.DEFEND_FLAG])
def test_the_weights_choose_the_role(wanted):
    seen, bot = TeamMatch(MemBotPlusPlus(), "BotCTFGame"), MemBotPlusPlus(1, FROZEN)
    seen.batch(flg(RED), flg(BLUE))
    favour(with_rules(bot.roles, seen.tick), CODING.behaviours.index(wanted))
    assert decision(TeamMatch(bot, "BotCTFGame"), flg(RED), flg(BLUE)).behaviour is wanted


@pytest.mark.parametrize("gun", [Gun("minigun", True), Gun("shock_rifle")])
@pytest.mark.parametrize(("name", "aim"), [("membot", "lock"), ("membot++", "lock"), ("membot++", "lead")])
def test_the_weights_choose_the_gun_and_the_aim(name, aim, gun):
    bot = BUILT_IN[name](1, FROZEN)
    for option in range(2 * GUN_SLOTS):
        bot.guns.memory.add(Use(option, 0.2, 5, 0.5))
    favour(bot.guns.memory.network, (aim == "lead") * GUN_SLOTS + bot.episodes.names.guns.gun_number(gun))
    chosen = decision(armed(bot), plr())
    assert (chosen.gun, chosen.aim, chosen.why.gun_reason) == (gun, aim, "memory")


@pytest.mark.parametrize("wanted", ["health_pack", "shield"])
def test_the_weights_say_what_an_item_gives(wanted):
    bot = MemBotPlusPlus(1, FROZEN)
    number, network = bot.episodes.names.items.number, bot.items.gains.network
    for key, fullness in [("health_pack", 0.1), ("shield", 0.0)] * 20:
        bot.items.gains.add(Use(number(key), fullness, 1, 0.01))
    write_values(network.art, np.where(network.rule_options == number(wanted), 0.5, 0.01))
    assert decision(armed(bot), health=20).item.pickup.key == wanted


def test_the_reason_for_collecting_in_a_fight_shows_both_terms():
    chosen = decision(armed(MemBotPlusPlus(1)), plr(), health=20)
    terms = re.search(r"\nValue: Memory gives (\S+) for collecting, and the item adds (\S+)\.\n", chosen.why.rule)
    value, prospect = map(float, terms.groups())
    assert chosen.behaviour is Behaviour.COLLECT_ITEMS
    assert chosen.why.value == pytest.approx(value + prospect, abs=0.011)


def test_a_replacement_for_procedural_memory_chooses_explores_and_counts_trials():
    bot, reasons = MemBotPlusPlus(1), []
    mine = bot.memories["procedural"] = TDFalcon(2, 4, FalconSettings(epsilon=1, epsilon_decay=0))
    fight = bot.fighting.fight
    bot.fighting.fight = lambda *asked: reasons.append(stance := fight(*asked)) or stance
    membot.play_duel(bot, plan=PLAN)
    assert mine.trials > 0
    assert all(why.exploring for _, why in reasons)
    assert any(why.rule.startswith("IF ") for _, why in reasons)


@pytest.mark.parametrize("part", PART_NAMES)
def test_each_part_has_a_script(part):
    bot = membot.make_bot(f"membot++,{part}=Script,trained=true")
    assert type(getattr(bot, part)).__name__ == f"Scripted{part.title()}"
    assert membot.play_duel(bot, plan=membot.RunPlan("DM-Courtyard", trials=1)).status == "finished"


class Coward(Part):
    def __init__(self, bot):
        super().__init__(bot)
        self.events = self.episodes = 0
        self.memories = {"cowardice": self}

    def fight(self, tick, goal):
        return Behaviour.ESCAPE, Why("it is a coward")

    def learn(self, event):
        self.events += 1

    def observe(self, event):
        pass

    def end_episode(self):
        self.episodes += 1

    def state(self):
        return {"events": self.events}

    def restore(self, state):
        self.events = state["events"]


@pytest.mark.parametrize(
    "how", [{"parts": {"fighting": Coward}}, {"settings": Settings(fighting=NamedPart("mine.py:Coward", Coward))}]
)
def test_a_users_part_decides_learns_and_is_saved(how, tmp_path):
    bot = MemBotPlusPlus(**how)
    assert decision(Match(bot), plr()).why.rule == "it is a coward"
    membot.play_duel(bot, plan=PLAN)
    assert bot.fighting.events > bot.fighting.episodes > 0
    (tmp_path / "a").write_bytes(to_bytes("membot++", states_of(bot.memories)))
    assert f"cowardice: events = {bot.fighting.events}" in membot.open_memory(tmp_path / "a").knowledge["facts"]


def fighter(base, *names):
    """A `fighting` part with these members of a coward's, and no others."""
    members = {name: {} if name == "memories" else getattr(Coward, name) for name in ("fight", *names)}
    return {"parts": {"fighting": type("Fighter", (base,), members | {"__init__": lambda self, bot: None})}}


@pytest.mark.parametrize(
    ("how", "error", "cause"),
    [
        (fighter(object, "learn"), BotError, "has `learn`, which is used only if it extends membot.Part"),
        (fighter(object, "observe", "end_episode"), BotError, "has `observe`, which is used only if it extends"),
        (fighter(object, "memories"), BotError, "has `memories`, which is used only if it extends"),
        (fighter(Part, "observe"), BotError, "needs both `observe` and `end_episode`"),
        (fighter(Part, "end_episode"), BotError, "needs both `observe` and `end_episode`"),
        ({"parts": {"guns": Coward}}, BotError, "no method `choose_gun`"),
        ({"parts": {"legs": Coward}}, SettingError, "its parts are fighting"),
        ({"settings": Settings(guns="scripted")}, SettingError, "choose learned, script or"),
    ],
)
def test_a_wrong_part_is_refused_with_the_cause(how, error, cause):
    with pytest.raises(error, match=cause):
        MemBotPlusPlus(**how)


def test_a_learned_choice_of_any_options_credits_the_one_that_it_chose():
    bot = MemBotPlusPlus(1)
    choice = LearnedChoice("taunt", Coding(["boo", "yah"], [DISTANCE], 0.25), lambda event: event.dealt, bot.rng)
    bot.learners.append(choice)
    match, chosen = Match(bot), []
    for distance in [300, 2500] * 150:
        match.batch(plr(place=(distance, 0, 0)))
        chosen.append(choice.choose(match.tick)[0])
        match.hear(*[hit(damage=1)] * (chosen[-1] == ("boo" if distance < 1000 else "yah")))
    assert chosen[-4:] == ["boo", "yah"] * 2
    assert "taunt" in bot.memories

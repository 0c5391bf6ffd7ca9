"""The screen that `membot memory` opens with."""

import json
import re

import pytest

from bot import BUILT_IN, Behaviour, MemBot, RLBot
from membot import open_memory
from membot.bots.keys import TRAINED
from memory import Use, states_of, to_bytes
from tests.support.recorded_matches import run

LEARNERS = [name for name, kind in BUILT_IN.items() if kind().memories]


@pytest.fixture
def screen(tmp_path, capsys):
    def show(kind, bot, *flags):
        (tmp_path / "a.mem").write_bytes(to_bytes(kind, states_of(bot.memories)))
        status, out, _ = run(capsys, "memory", tmp_path / "a.mem", *flags)
        assert status == 0
        return re.sub(" +", " ", out)

    return show


def teach(bot, state, rewards, times):
    memory = bot.memories["procedural"]
    for _ in range(times):
        for behaviour, reward in rewards.items():
            memory.learn(state, bot.tactics.coding.behaviours.index(behaviour), reward, None)
    memory.end_trial()


def test_a_row_gives_the_range_in_which_a_behaviour_wins_and_thin_evidence_is_left_out(screen):
    bot = RLBot()
    for life, gain in (0.1, -1), (0.7, 1), (0.9, 1):
        teach(bot, [1, 1, life, 0], {Behaviour.ENGAGE: gain, Behaviour.ESCAPE: -gain}, times=40)
    teach(bot, [0, 1, 1, 1], {Behaviour.RUN_AROUND: 1}, times=3)
    out, when = screen("rlbot", bot), "in a fight, has a picked-up weapon with ammo, health with armour is"
    assert f"engage 160 {when} 200\n escape 80 {when} 25\n" in out
    assert "run around" not in out
    assert "run around" in screen("rlbot", bot, "--all")


def test_a_lucky_shot_does_not_make_the_best_gun(screen):
    bot = MemBot()
    shock, minigun, flak = (
        2 * bot.episodes.names.guns.number(key) for key in ("shock_rifle", "minigun", "flak_cannon")
    )
    for gun, seconds, damage in (shock, 20, 6), (minigun, 10, 4), (flak, 0.5, 1):
        bot.memories["weapons"].add(Use(gun, 0.25, seconds, damage))
    out = screen("membot", bot)
    assert "600 to 900 minigun 40 (10 s) shock rifle 30 (20 s)\n" in out
    assert "flak" not in out


@pytest.mark.parametrize("name", LEARNERS)
def test_an_empty_memory_claims_to_know_nothing(screen, name):
    out = screen(name, BUILT_IN[name]())
    assert "Not known yet" in out
    assert not any(word in out for word in ("Behaviour", "Distance", "observations"))


def test_the_shipped_memory_fits_one_screen_and_covers_every_subject(capsys):
    out = run(capsys, "memory", TRAINED / "membot++.memory")[1]
    assert len(out.splitlines()) <= 45
    assert all(part in out for part in ("Behaviour", "Distance", "\nItems\n", "\nThe enemy\n", "--all"))


def test_a_bots_own_policy_and_findings_are_shown_if_they_have_evidence(screen, tmp_path):
    knowledge = {
        "policy": [{"if": "dark", "then": "hide", "visits": 30}, {"if": "light", "then": "dance", "visits": 2}],
        "findings": [{"about": "doors", "text": "creak\x1b", "evidence": 9}, {"about": "doors", "text": "fly"}],
    }
    source = tmp_path / "mine.py"
    source.write_text(f"import membot\nclass Mine(membot.Bot):\n    def knowledge(self): return {knowledge!r}\n")
    out = screen("Mine", BUILT_IN["advancebot"](), "--bot", f"{source}:Mine")
    assert "hide 30 dark" in out
    assert "Doors\n creak\\x1b; from 9 observations" in out
    assert ("dance" in out, "fly" in out) == (False, False)


def test_the_json_has_every_finding_that_the_text_has(capsys):
    path = TRAINED / "membot++.memory"
    text, data = run(capsys, "memory", path)[1], json.loads(run(capsys, "memory", path, "--json")[1])
    said = re.findall(r"^  (.*); from [\d,]+ observations$", text, re.MULTILINE)
    assert any("appears most near" in each for each in said)
    assert set(said) <= {each["text"] for each in data["findings"] + data["recalled"]}
    assert data == {"kind": "membot++", **open_memory(path).knowledge}

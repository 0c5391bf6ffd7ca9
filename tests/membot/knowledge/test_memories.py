import json
from pathlib import Path

import pytest

from bot import BUILT_IN, Settings
from membot import UsageError, learn_from_recordings, open_memory
from memory import EpisodicMemory, MemoryFile, TDFalcon, states_of, to_bytes
from tests.support.recorded_matches import match, run


def save(path, kind, memories):
    path.write_bytes(to_bytes(kind, states_of(memories)))
    return path


@pytest.fixture
def file(tmp_path):
    return save(tmp_path / "a.mem", "membot", match().player.bot.memories)


def test_rules_are_printed_as_sentences_with_their_evidence(file, capsys):
    status, out, _ = run(capsys, "memory", file, "--all")
    knowledge = match().player.bot.knowledge()
    assert status == 0
    for rule in knowledge["rules"]:
        assert f"IF {rule['if']}\n  THEN {rule['then']}\n  WITH value {rule['value']:.3f}, from {rule['visits']}" in out
    assert (
        out.count("IF distance is [")
        == out.count(" s of fire")
        == len(knowledge["weapons"] + knowledge["enemy_weapons"])
    )
    assert all(episode["summary"] in out for episode in knowledge["episodes"])


def test_json_gives_the_same_even_while_the_file_is_in_use(file, capsys):
    with MemoryFile(file, "membot"):
        out = run(capsys, "memory", file, "--json")[1]
    assert json.loads(out) == {"kind": "membot", **match().player.bot.knowledge()}


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("name", [name for name, kind in BUILT_IN.items() if kind().memories])
def test_every_learner_and_preset_can_be_read(tmp_path, capsys, name, preset):
    bot = BUILT_IN[name](settings=Settings(preset=preset))
    learn_from_recordings(match().save(tmp_path / "a.rec", lambda text: text[:500_000]), bot, tmp_path / "a.mem")
    assert open_memory(tmp_path / "a.mem").knowledge == bot.knowledge()
    assert run(capsys, "memory", tmp_path / "a.mem")[0] == 0


def test_a_partial_cue_recalls_an_episode(file):
    memories = open_memory(file)
    lost, won = memories.recall(outcome=-1), memories.recall({"map": "dm-courtyard"}, {"outcome": 1})
    assert (lost.events[-1]["outcome"], won.events[-1]["outcome"], won.match) == (-1, 1, 1.0)
    assert memories.episode(won.number) == won
    assert memories.recall(outcome=5) is None


def test_whole_events_and_rough_measures_serve_as_cues(file):
    memories = open_memory(file)
    for listed in memories.knowledge["episodes"]:
        episode = memories.episode(listed["episode"])
        assert memories.recall(*episode.events[::3]) == episode
        rough = memories.recall(*({**event, "health": event["health"] + 2} for event in episode.events[::3]))
        assert (rough.number, 0.99 < rough.match < 1) == (episode.number, True)


@pytest.mark.parametrize("name", ["membot", "membot-paper"])
def test_an_impossible_cue_recalls_nothing_and_a_near_one_something(name):
    memories = open_memory(Path(__file__).parents[2] / "stored" / "version-1" / f"{name}.memory")
    whole = memories.episode(0).events[-1]
    for cue in {"x": 99999}, {"health": 5000}, {"distance": -4000}, {**whole, "x": 99999}, {"enemy_x": 0}:
        assert memories.recall(cue) is None
    assert memories.recall({**whole, "health": whole["health"] + 3, "x": whole["x"] - 30}).number == 0


@pytest.mark.parametrize(
    ("cue", "cause"),
    [({}, "A cue is"), ({"mood": 1}, "health, armour"), ({"gun": "sling"}, "flak cannon"), ({"x": "a"}, "a number")],
)
def test_a_wrong_cue_is_explained(file, cue, cause):
    with pytest.raises(UsageError, match=cause):
        open_memory(file).recall(cue)


class Tally:
    def state(self):
        return {"jumps": 12, "motto": "\x1b[2J"}


def test_a_users_file_is_summarised_without_running_anything(tmp_path, capsys):
    (tmp_path / "mine.py").write_text("raise SystemExit(9)")
    rules, diary = TDFalcon(2, 3), EpisodicMemory(["room", "mood"])
    rules.learn([0.25, 1.0], 2, 1.0, None)
    for room in 1, 2:
        diary.store([room, 10 * room])
        diary.close()
    memories = {"rules": rules, "diary": diary, "tally": Tally()}
    path = save(tmp_path / "a.mem", f"{tmp_path / 'mine.py'}:Mine", memories)
    status, out, _ = run(capsys, "memory", path, "--all")
    assert (status, "\x1b" in out) == (0, False)
    assert "IF state[0] is 0.25, and state[1] is 1\n  THEN action 2" in out
    assert all(part in out for part in ("2 episodes", "tally: jumps = 12", "--bot"))
    assert open_memory(path).recall(room=2).events == [{"room": 2, "mood": 20}]


def test_a_users_file_is_read_in_words_by_the_bot_that_they_name(tmp_path):
    path = save(tmp_path / "a.mem", "Mine", match().player.bot.memories)
    assert open_memory(path, "membot").knowledge == match().player.bot.knowledge()
    assert len(open_memory(path).knowledge["rules"]) == len(match().player.bot.knowledge()["rules"])


def test_another_kind_of_file_is_refused(tmp_path, capsys):
    status, _, err = run(capsys, "memory", match().save(tmp_path / "a.rec"))
    assert (status, "not a memory file" in err) == (2, True)


def test_knowledge_in_a_form_of_the_users_own_is_printed_as_it_is(tmp_path, capsys):
    source = tmp_path / "mine.py"
    source.write_text("import membot\nclass Mine(membot.Bot):\n    def knowledge(self): return {'rules': ['duck']}\n")
    status, out, _ = run(capsys, "memory", save(tmp_path / "a.mem", "Mine", {}), "--bot", f"{source}:Mine")
    assert (status, "\n  duck" in out) == (0, True)

"""`SOURCE[,KEY=VALUE...]`, and the same value from Python."""

import pickle
from functools import partial

import pytest

import membot
from bot import BUILT_IN, MemBotPlusPlus, Settings
from bot.keys import show
from membot import Bot, UsageError, bot_spec, make_bot
from membot.bots.sources import bot_classes
from membot.bots.spec import spec_of_header
from memory import states_of, to_bytes

MINE = """\
from membot import Bot
class Base(Bot):
    pass
class Mine(Base):
    def __init__(self, seed, settings, distance=300, bold=False, motto="", weights=None, size: int = 1):
        super().__init__(seed, settings)
        self.given = distance, bold, motto, weights, size
class Needy(Bot):
    def __init__(self, seed, settings, distance):
        super().__init__(seed, settings)
"""


@pytest.fixture(autouse=True)
def _mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(MINE)


class Sized(Bot):
    def __init__(self, size, seed, settings):
        super().__init__(seed, settings)
        self.size = size


def test_the_label_is_the_text_unless_a_key_says_otherwise():
    assert bot_spec("MemBot,procedural.rate=.1").label == "membot,procedural.rate=.1"
    spec = bot_spec("membot++, Label=Fast, but frozen,learning=No")
    assert (spec.label, spec.name, spec.settings.learning) == ("Fast, but frozen", "membot++", False)


def test_a_bots_keys_win_over_the_shared_settings_and_leave_the_rest():
    settings = bot_spec("membot++,without=items+Enemy-Fire", Settings(skill=3, without=("weapons",))).settings
    assert settings == Settings(skill=3, without=("items", "enemy_fire"))


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_listed_key_has_a_meaning_and_takes_its_own_default(name):
    keys = [key for key in bot_spec(name).accepted_keys() if key.name not in ("label", "memory")]
    assert all(key.meaning for key in keys)
    assert bot_spec(name + "".join(f",{key.name}={show(key.default)}" for key in keys)).make().settings.skill == 5


def test_a_memorys_key_reaches_the_memory():
    assert make_bot("rlbot,procedural.rate=0.125").memories["procedural"].settings.rate == 0.125


def test_a_users_keywords_are_read_by_their_defaults():
    bot = make_bot("mine.py:Mine,Distance=12.5,bold=yes,motto=007,weights=[1, 2],size=4")
    assert bot.given == (12.5, True, "007", [1, 2], 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("membot,procedural.rat=1", "Did you mean `procedural.rate`"),
        ("membot,procedural.rate=fast", "procedural.rate: expected float"),
        ("membot,procedural.rate=nan", "procedural.rate"),
        ("membot,procedural.rate=-1", "procedural"),
        ("membot,procedural.rate=0.1,Procedural.Rate=0.2", "given twice"),
        ("membot,trained", "commas and no spaces"),
        ("membot,trained=true", "does nothing for membot"),
        ("membot,skill=7", "Both sides of a fair match"),
        ("membot,without=items", "Its keys are: label, memory"),
        ("darwinbot,preset=paper", "does nothing for darwinbot"),
        ("advancebot,learning=false", "Its keys are: label."),
        ("membot++,without=luck", "choose from procedural"),
        ("membot,memory=absent.memory", "no memory file .*absent.memory"),
        ("membot,label=", "give it a value"),
        ("mine.py:Mine,distanse=1", "Did you mean `distance`"),
        ("mine.py:Mine,distance=far", "expected a number"),
        ("mine.py:Mine,size=1.5", "expected int"),
        ("mine.py:Needy", "needs the key `distance`"),
    ],
)
def test_a_wrong_or_pointless_key_is_refused_with_the_right_ones(text, cause):
    with pytest.raises(UsageError, match=cause):
        make_bot(text)


def test_a_starting_memory_is_read_once_and_travels(tmp_path):
    teacher = make_bot("rlbot")
    membot.play_duel(teacher, plan=membot.RunPlan("DM-Courtyard", trials=1))
    (tmp_path / "a,b.memory").write_bytes(to_bytes("rlbot", states_of(teacher.memories)))
    spec = bot_spec("rlbot,memory=a,b.memory")
    (tmp_path / "a,b.memory").unlink()
    assert pickle.loads(pickle.dumps(spec)).make().knowledge() == teacher.knowledge() != make_bot("rlbot").knowledge()


def test_whatever_changes_play_changes_the_digest():
    texts = ["membot++", "membot++,trained=true", "membot++,learning=false", "membot++,procedural.rate=0.5"]
    texts += ["mine.py:Mine", "mine.py:Mine,distance=1", "mine.py:Mine,distance=2", "mine.py:Base"]
    assert len({bot_spec(text).digest for text in texts}) == len(texts)
    assert bot_spec("membot++,label=x").digest == bot_spec("membot++").digest


def test_a_partial_keeps_its_own_settings_and_has_its_own_label():
    spec = bot_spec(partial(MemBotPlusPlus, settings=Settings(without=("items",))), Settings(skill=3))
    assert (spec.text, spec.make().settings) == ("membot++,without=items", Settings(skill=3, without=("items",)))
    specs = [bot_spec(partial(Sized, 1)), bot_spec(partial(Sized, size=2))]
    assert [(spec.label, spec.text, spec.make().size) for spec in specs] == [
        ("Sized(1)", None, 1),
        ("Sized,size=2", None, 2),
    ]
    with pytest.raises(UsageError, match="share `skill`"):
        bot_spec(partial(MemBotPlusPlus, settings=Settings(skill=7)))


def test_a_header_holds_the_keys_and_no_folder(tmp_path):
    spec = bot_spec(f"{tmp_path / 'mine.py'}:Mine,distance=5", Settings(skill=2))
    header = spec.header(spec.make(seed=3), "Mine")
    assert tmp_path.name not in str(header)
    again = spec_of_header(header, "mine.py:Mine").make()
    assert (again.given[0], again.settings.skill) == (5, 2)
    with pytest.raises(UsageError, match="not built in"):
        spec_of_header(header)


@pytest.mark.parametrize("wrong", [{"skill": 99}, {"preset": "best"}, {"lead": 2}, {"vision_time": float("nan")}])
def test_settings_check_themselves(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Settings(**wrong)


def test_a_files_bots_are_those_that_nothing_in_it_extends(tmp_path):
    assert bot_classes(tmp_path / "mine.py") == ["Mine", "Needy"]

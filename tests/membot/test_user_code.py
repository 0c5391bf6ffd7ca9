"""Each bot has its own modules, and a digest notices any change to them."""

import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import membot
from membot.bots.spec import bot_spec
from membot.errors import UsageError, describe, is_from_users_bot

FAULTS = Path(__file__).parents[1] / "support" / "faults"
IMPORTS = {
    "at the top": ("import tactics", "tactics.NAME"),
    "in a method": ("", "__import__('tactics').NAME"),
    "by a computed name": ("import importlib", "importlib.import_module('tac' + 'tics').NAME"),
    "from a package": ("from parts.inner import NAME", "NAME"),
    "from a folder that it adds": (
        "import sys, os\nsys.path.append(os.path.dirname(__file__) + '/lib')\nimport added",
        "added.NAME",
    ),
}


def write_bot(folder, way, name):
    head, value = IMPORTS[way]
    files = {
        "mine.py": f"{head}\nimport membot\nclass Mine(membot.Bot):\n def knowledge(self): return {{'name': {value}}}",
        "tactics.py": f"NAME = {name!r}",
        "parts/inner.py": "from .deep import NAME",
        "parts/deep.py": f"NAME = {name!r}",
        "lib/added.py": f"NAME = {name!r}",
    }
    for file, text in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text)
    return f"{folder / 'mine.py'}:Mine"


@pytest.mark.parametrize("way", IMPORTS)
def test_two_bots_with_helpers_of_one_name_each_get_their_own(tmp_path, way):
    before = list(sys.path)
    bots = [membot.make_bot(write_bot(tmp_path / name, way, name)) for name in "ab"]
    assert [bot.knowledge()["name"] for bot in bots * 2] == ["a", "b", "a", "b"]
    assert sys.path == before


@pytest.mark.parametrize("way", IMPORTS)
def test_bots_in_threads_each_get_their_own_helpers(tmp_path, way):
    def names(name):
        bot = membot.make_bot(write_bot(tmp_path / name, way, name))
        return {(time.sleep(0), bot.knowledge()["name"])[1] for _ in range(200)}

    before = list(sys.path)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(names, "abcd")) == [{name} for name in "abcd"]
    assert sys.path == before


PICKLER = """\
from __future__ import annotations
import dataclasses, pickle, typing, membot
@dataclasses.dataclass
class Note:
    behaviour: membot.Behaviour
def own(tick):
    import tactics
    return tactics.NAME
class Mine(membot.Bot):
    own = staticmethod(own)
    @staticmethod
    def decide(tick):
        return membot.Behaviour.ENGAGE
    def copy(self):
        import tactics
        assert typing.get_type_hints(Note)["behaviour"] is membot.Behaviour
        return pickle.loads(pickle.dumps((Note(1), tactics.Net())))[1].name()
"""


def test_any_function_of_a_bot_can_import_and_pickle_its_own_classes(tmp_path):
    bots = []
    for name in "ab":
        text = write_bot(tmp_path / name, "at the top", name)
        (tmp_path / name / "mine.py").write_text(PICKLER)
        (tmp_path / name / "tactics.py").write_text(f"NAME = {name!r}\nclass Net:\n def name(self): return NAME")
        bots.append(membot.make_bot(text))
    assert [(bot.own(None), bot.copy(), bot.decide(None)) for bot in bots] == [
        (name, name, membot.Behaviour.ENGAGE) for name in "ab"
    ]


def test_the_caller_can_import_its_own_module_of_a_helpers_name_afterwards(tmp_path):
    write_bot(tmp_path, "at the top", "the caller's")
    text = write_bot(tmp_path / "other", "by a computed name", "the bot's")
    script = f"""import membot
bot = membot.make_bot({text!r})
bot.knowledge()
import tactics
from tactics import *
print(tactics.NAME, NAME, bot.knowledge()["name"], sep="|")"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip().split("|") == ["the caller's", "the caller's", "the bot's"]


def test_a_helper_that_only_another_bot_has_is_not_found(tmp_path):
    membot.make_bot(write_bot(tmp_path / "a", "at the top", "a"))
    text = write_bot(tmp_path / "b", "at the top", "b")
    (tmp_path / "b" / "tactics.py").unlink()
    with pytest.raises(ModuleNotFoundError, match="tactics"):
        membot.make_bot(text)


@pytest.mark.parametrize("way", IMPORTS)
def test_an_edited_helper_changes_the_digest_and_the_old_code_travels(tmp_path, way):
    spec = bot_spec(write_bot(tmp_path, way, "a"))
    assert spec.digest == bot_spec(spec.text).digest
    packed = pickle.dumps(spec)
    assert bot_spec(write_bot(tmp_path, way, "b")).digest != spec.digest
    assert pickle.loads(packed).make().knowledge() == {"name": "a"}


def test_a_file_that_the_bot_never_imports_leaves_the_digest_alone(tmp_path):
    text = write_bot(tmp_path, "at the top", "a")
    digest = bot_spec(text).digest
    (tmp_path / "plots.py").write_text("x = 1")
    assert bot_spec(text).digest == digest


def test_a_helpers_globals_do_not_pass_to_the_next_bot_or_from_the_caller(tmp_path, monkeypatch):
    spec = bot_spec(write_bot(tmp_path, "at the top", ["fresh"]))
    monkeypatch.syspath_prepend(tmp_path)
    callers = __import__("tactics")
    callers.NAME.append("caller's")
    try:
        spec.make().knowledge()["name"].append("used")
        assert spec.make().knowledge()["name"] == ["fresh"]
        assert sys.modules["tactics"] is callers
    finally:
        del sys.modules["tactics"]


SCRIPT = """\
import dataclasses, enum, functools, membot, helper
class Mood(enum.Enum):
    CALM = 1
@dataclasses.dataclass
class Plan:
    words: frozenset = frozenset({{"a", "b", "c", "d"}})
def distance():
    return {distance}
class Mine(membot.Bot):
    plan, mood = Plan(), Mood.CALM
    def __init__(self, seed, settings):
        super().__init__(seed, settings)
    def decide(self, tick):
        return distance() in {{"x", "y", "z"}} or helper.VALUE
print(membot.bot_spec(Mine).digest, membot.bot_spec(functools.partial(helper.Other, size=1)).digest, sep="|")
"""


def test_a_scripts_class_has_one_digest_until_code_that_it_uses_changes(tmp_path):
    def digests(distance, value):
        (tmp_path / "script.py").write_text(SCRIPT.format(distance=distance))
        (tmp_path / "helper.py").write_text(f"import membot\nVALUE = {value}\ndef Other(size, seed, settings): pass")
        done = subprocess.run([sys.executable, "-B", "script.py"], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.split("|")

    first = digests(1, 1)
    assert digests(1, 1) == first
    assert [old == new for old, new in zip(first, digests(2, 1), strict=True)] == [False, True]
    assert [old == new for old, new in zip(first, digests(1, 2), strict=True)] == [False, False]


def test_a_bots_exit_is_an_error_at_its_own_line():
    with pytest.raises(RuntimeError, match="called exit") as raised:
        membot.make_bot(f"{FAULTS / 'exits_on_import.py'}:MyBot")
    assert is_from_users_bot(raised.value)
    assert "sys.exit()" in describe(raised.value).splitlines()[2]
    run = membot.play_duel(f"{FAULTS / 'faulty_bots.py'}:Exit")
    assert (run.status, run.forfeited_by) == ("crashed", "bot")
    assert "sys.exit()" in run.detail.splitlines()[2]


def test_a_syntax_error_in_a_helper_names_that_file(tmp_path):
    text = write_bot(tmp_path, "at the top", "a")
    (tmp_path / "tactics.py").write_text("x = 1\ndef f(:")
    with pytest.raises(UsageError, match=r"tactics\.py is not valid Python: line 2"):
        membot.make_bot(text)


PART = """\
import tactics
from bot.builtin.scripted_parts import ScriptedDodging
class Dodger(ScriptedDodging):
    def knowledge(self):
        return {"facts": [tactics.NAME]}
"""


def test_a_part_of_membot_plus_may_be_a_class_in_a_users_file(tmp_path):
    write_bot(tmp_path, "at the top", "a")
    (tmp_path / "part.py").write_text(PART)
    spec = bot_spec(text := f"membot++,Dodging={tmp_path / 'part.py'}:Dodger")
    (run,) = membot.compare(text, runs=1, trials=1, save=False).matches[0].runs
    assert "a" in run.knowledge["facts"]
    assert spec.header(spec.make(), "x")["settings"]["dodging"] == "part.py:Dodger"
    digest = spec.digest
    write_bot(tmp_path, "at the top", "b")
    assert bot_spec(text).digest != digest
    with pytest.raises(UsageError, match=r"no class named Other\. It has: Dodger"):
        bot_spec(text.replace(":Dodger", ":Other"))

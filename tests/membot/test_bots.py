import subprocess
import sys

import pytest

from bot import BUILT_IN, Settings
from membot.bots.spec import bot_spec, make_bot
from membot.errors import UsageError

MY_BOT = """\
from membot import Behaviour, Bot

class MyBot(Bot):
    seen = []

    def decide(self, tick):
        return Behaviour.ENGAGE if tick.enemy else Behaviour.RUN_AROUND
"""


def test_a_built_in_name_may_be_in_any_case():
    bot = make_bot("RLBot++", seed=7, settings=Settings(skill=2))
    assert (type(bot), bot.seed, bot.settings.skill) == (BUILT_IN["rlbot++"], 7, 2)
    assert bot_spec("RLBot++").label == bot_spec(bot).label == "rlbot++"


def test_a_path_may_hold_a_colon(tmp_path):
    folder = tmp_path if tmp_path.drive else tmp_path / "C:"
    folder.mkdir(exist_ok=True)
    (folder / "my bot.py").write_bytes(b"\xef\xbb\xbf" + MY_BOT.replace("\n", "\r\n").encode())
    assert type(make_bot(f"{folder / 'my bot.py'}:MyBot")).__name__ == "MyBot"


def test_nothing_passes_from_one_bot_of_a_file_to_the_next(tmp_path):
    (tmp_path / "mine.py").write_text(MY_BOT)
    factory = bot_spec(f"{tmp_path / 'mine.py'}:MyBot")
    make_bot(factory).seen.append(1)
    assert make_bot(factory).seen == []


@pytest.mark.parametrize(
    ("source", "name", "cause"),
    [
        (MY_BOT, "nobot", "Choose from advancebot"),
        (MY_BOT, "mine.py", "mine.py:MyBot"),
        (MY_BOT, "absent.py:MyBot", "Cannot read"),
        (MY_BOT, "mine.py:Other", "It has: MyBot"),
        ("class MyBot: pass", "mine.py:MyBot", "no subclass of Bot"),
        ("x = 1\ndef f(:", "mine.py:MyBot", "line 2"),
        (MY_BOT + "    def __init__(self): pass", "mine.py:MyBot", "must take"),
        (MY_BOT + "    def __init__(self, seed, settings): pass", "mine.py:MyBot", "must call super"),
    ],
)
def test_a_mistake_names_its_cure(tmp_path, monkeypatch, source, name, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(UsageError, match=cause):
        make_bot(name)


def test_a_users_bot_py_and_memory_py_shadow_nothing(tmp_path):
    (tmp_path / "bot.py").write_text("import memory\nassert memory.FusionART\n" + MY_BOT)
    (tmp_path / "memory.py").write_text(MY_BOT)
    command = "-m membot compare bot.py:MyBot --against memory.py:MyBot --runs 1 --trials 1"
    done = subprocess.run([sys.executable, *command.split()], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "bot.py:MyBot" in done.stdout
    assert (tmp_path / "results" / "report.html").exists()

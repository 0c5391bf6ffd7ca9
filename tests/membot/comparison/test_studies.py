"""Whole studies, played at the smallest size that shows them to work."""

import html
import json
import re
import shlex
from pathlib import Path

import pytest

from bot import AdvanceBot
from membot import UsageError, compare, open_memory, open_results
from membot.cli.main import main
from membot.comparison.running.experiment import prepare
from membot.config.schema import load_config

pytestmark = pytest.mark.usefixtures("no_figures")

STUDENT = """\
from membot import Behaviour, Bot

class MyBot(Bot):
    def __init__(self, seed=0, settings=None, bold=True):
        super().__init__(seed, settings)
        self.bold = bold

    def decide(self, tick):
        return Behaviour.COLLECT_ITEMS if self.bold else Behaviour.RUN_AROUND
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def way_to_reproduce(result):
    page = (result.folder / "report.html").read_text(encoding="utf-8")
    return html.unescape(re.search(r'<pre id="again">(.*?)</pre>', page, re.DOTALL)[1])


def test_the_reports_command_reproduces_it():
    Path("my bot.py").write_text(STUDENT)
    options = {"runs": 1, "trials": 2, "seed": 3, "map": "DM-Foundry", "scale_damage": {"minigun": 3}, "jobs": 1}
    options |= {"stall_seconds": 300, "damage_schedule": [{"trial": 2, "scale_damage": {"link_gun": 2, "minigun": 9}}]}
    options |= {"sweep": {"bold": [True, False]}, "against": ["rlbot,learning=false", "collector"]}
    first = compare({"it's mine": "my bot.py:MyBot"}, settings={"skill": 6, "preset": "paper"}, **options)
    with pytest.raises(SystemExit, match="0"):
        main([*shlex.split(way_to_reproduce(first))[1:], "--out", "again", "--jobs", "1"])
    assert open_results("again").to_json() == first.to_json()
    assert len({str(match.runs[0].trial_ends) for match in first.matches}) == 4


def test_for_a_bot_from_python_the_report_gives_a_call_that_reproduces_it():
    class Local(AdvanceBot):
        pass

    first = compare({"near": Local}, runs=1, trials=1, seed=5, settings={"skill": 6})
    call = way_to_reproduce(first)
    assert call.startswith("membot.compare({'near': ...}")
    assert (
        eval(call.replace("...", "Local").removeprefix("membot."), {"compare": compare, "Local": Local}).matches
        == first.matches
    )


def test_what_each_run_learned_is_kept_and_starts_a_run_of_the_next_comparison():
    trained = compare("membot", runs=2, trials=2, jobs=1, save_memories=True, out="train")["membot"]
    files = sorted(Path("train/memories").iterdir())
    assert [file.name for file in files] == ["membot-001.memory", "membot-002.memory"]
    before = [file.read_bytes() for file in files]
    assert open_memory(files[0]).bot.knowledge()["rules"] == trained.runs[0].knowledge["rules"]
    bots = ["membot,memory=train/memories,learning=false", f"membot,memory={files[1]},learning=false"]
    each, one = compare(bots, runs=2, trials=1, jobs=1, map="DM-Foundry", save=False).matches
    rules = [[run.knowledge["rules"] for run in match.runs] for match in (trained, each, one)]
    assert rules[0][0] != rules[0][1] and rules[1] == rules[0] and rules[2] == [rules[0][1]] * 2
    assert (each.bot, [file.read_bytes() for file in files]) == (bots[0], before)
    Path("train/memories/rlbot-001.memory").write_bytes(b"")
    with pytest.raises(UsageError, match=r"several bots.*membot-\*\.memory"):
        compare(bots[0])


def hand_in(files):
    for name, text in files.items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        Path("class", name).write_text(text)


def test_in_a_tournament_files_that_fail_forfeit_and_the_rest_play():
    crash = STUDENT.replace("return B", "return 1 / 0 or B")
    hand_in(
        {
            "ann.py": STUDENT,
            "bob.py": STUDENT,
            "crash.py": crash,
            "typo.py": "def (",
            "aborts.py": "import os\nos._exit(3)",
        }
    )
    result = compare(Path("class"), round_robin=True, runs=1, trials=2, jobs=1)
    assert set(list(result.ratings)[:2]) == {"ann.py:MyBot", "bob.py:MyBot"}
    assert result.forfeits == {"typo.py": 3, "aborts.py": 3, "crash.py:MyBot": 2}
    assert "not valid Python: line 1" in result["ann.py:MyBot", "typo.py"].runs[0].detail
    assert json.loads(Path("results/runs/ann_mybot-vs-bob_mybot-001.json").read_text())["status"] == "finished"
    assert way_to_reproduce(result).startswith("membot compare class --round-robin")


def test_a_folder_enters_every_submission_and_no_helper():
    hand_in(
        {
            "ann.py": "import aim\n" + STUDENT,
            "aim.py": "",
            "bob/bot.py": "import notes\n" + STUDENT,
            "bob/notes.py": "",
            "eve.py": "",
        }
    )
    hand_in(
        {"._ann.py": "\0", "__MACOSX/ann.py": "\0", "loop.py": "while True: pass", "ask.py": "input()", "a.txt": ""}
    )
    bots = prepare(load_config(compare={"bots": "class", "hang_seconds": 2})).lineup.bots
    assert [each.label for each in bots] == ["ann.py:MyBot", "ask.py", "bob/bot.py:MyBot", "eve.py", "loop.py"]
    causes = [bots[index].for_run(0).cause for index in (1, 3, 4)]
    assert all(part in cause for part, cause in zip(["EOFError", "no subclass", "over 2 s"], causes, strict=True))


def test_a_broken_file_beside_a_bot_forfeits_unless_an_entry_imports_it():
    computed = "import importlib\nimportlib.import_module('pl' + 'an')\n" + STUDENT
    hand_in(
        {"monday/alice.py": computed, "monday/plan.py": "", "monday/bob.py": "def (", "monday/carol.py": "import no"}
    )
    hand_in({"tuesday/dave.py": "import tools\n" + STUDENT, "tuesday/tools.py": "def ("})
    hand_in({"tuesday/ping.py": "import pong", "tuesday/pong.py": "import ping"})
    labels = [Path(each.label).name for each in prepare(load_config(compare={"bots": "class"})).lineup.bots]
    assert labels == ["alice.py:MyBot", "bob.py", "carol.py", "dave.py", "ping.py", "pong.py"]

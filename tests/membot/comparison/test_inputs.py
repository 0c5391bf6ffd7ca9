"""A bot is every file that it reads, and a comparison deletes no file that the user needs or has changed."""

import shutil
import sys
from pathlib import Path

import pytest

from membot import UsageError, compare, open_results
from membot.comparison.running.folder import Folder
from membot.errors import FailureError
from membot.imports import ROOT

pytestmark = pytest.mark.usefixtures("no_figures")
SMALL = {"trials": 1, "map": "DM-Courtyard", "jobs": 1, "out": "out"}
BOT = """\
import os, subprocess, sys
from pathlib import Path
from bot import AdvanceBot
HERE = Path(__file__).parent
{top}
class Mine(AdvanceBot):
    def __init__(self, seed, settings, weights=""):
        super().__init__(seed, settings)
        {init}
"""
UNSEEN = "subprocess.run([sys.executable, '-S', '-c', 'import sys; open(sys.argv[1])', {}])"
WAYS = {
    "as it is loaded": ("(HERE / ('policy' + '.txt')).read_text()", "pass"),
    "in a run, by a computed name": ("", "open(f'{HERE}/{\"policy\"}.txt').read()"),
    "unseen, by a name in its code": ("", UNSEEN.format("HERE / 'policy.txt'")),
    "unseen, by a key": ("", UNSEEN.format("weights")),
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_bot(top="", init="pass", folder="data"):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "mine.py").write_text(BOT.format(top=top, init=init))
    Path(folder, "policy.txt").write_text("old")
    return f"{folder}/mine.py:Mine,label=mine"


@pytest.mark.parametrize("way", WAYS)
def test_runs_are_kept_until_a_file_that_the_bot_reads_changes(way):
    bot = write_bot(*WAYS[way]) + (",weights=data/policy.txt" if "key" in way else "")
    first = compare(bot, runs=1, **SMALL)
    Path("data/unrelated.txt").write_text("new")
    assert compare(bot, runs=1, **SMALL).matches == first.matches
    Path("data/policy.txt").write_text("new")
    with pytest.raises(UsageError, match=r"data/policy\.txt, which a bot reads, has changed"):
        compare(bot, runs=2, **SMALL)


@pytest.mark.parametrize(
    "init", ["sorted(HERE.glob('*.' + 'npz'))", "(HERE / 'late.npz').exists() and open(HERE / 'late.npz')"]
)
def test_a_file_that_the_bot_looked_for_and_that_now_exists_is_a_change(init):
    compare(bot := write_bot(init=init), runs=1, **SMALL)
    Path("data/late.npz").write_text("trained")
    with pytest.raises(UsageError, match="has changed"):
        compare(bot, runs=1, **SMALL)


def test_a_model_beside_the_bot_in_a_compiled_librarys_format_counts_without_being_named():
    bot = write_bot()
    Path("data/net-3.onnx").write_text("old")
    compare(bot, runs=1, **SMALL)
    Path("data/net-3.onnx").write_text("new")
    with pytest.raises(UsageError, match="has changed"):
        compare(bot, runs=1, **SMALL)


def test_the_same_code_beside_other_weights_is_another_bot():
    way = WAYS["in a run, by a computed name"]
    compare(write_bot(*way), runs=1, **SMALL)
    other = write_bot(*way, folder="other")
    Path("other/policy.txt").write_text("new")
    with pytest.raises(UsageError, match="have moved"):
        compare(other, runs=1, **SMALL)


def test_a_project_can_be_moved_with_its_results(tmp_path, monkeypatch):
    first = compare(bot := write_bot(*WAYS["as it is loaded"]), runs=1, **SMALL)
    monkeypatch.chdir(shutil.copytree(tmp_path, tmp_path.with_name(f"{tmp_path.name}-copy")))
    assert compare(bot, runs=1, **SMALL).matches == first.matches


def test_weights_that_change_in_mid_comparison_stop_it(monkeypatch):
    bot, save = write_bot(*WAYS["in a run, by a computed name"]), Folder.save
    monkeypatch.setattr(Folder, "save", lambda *given: (save(*given), Path("data/policy.txt").write_text("newer")))
    with pytest.raises(FailureError, match="changed during the comparison"):
        compare(bot, runs=3, **SMALL)
    assert [file.name for file in Path("out/runs").iterdir()] == ["mine-001.json"]


def test_a_run_that_reads_what_another_wrote_is_unfair():
    bot = write_bot(init="q = HERE / 'q.txt'; q.write_text((q.read_text() if q.exists() else '') + 'x')")
    first, second = compare(bot, runs=2, **SMALL)["mine"].runs
    assert not first.unfair and "data/q.txt, which the runs also write" in second.unfair


def test_a_programs_runs_are_kept_only_when_the_user_says_that_it_is_the_same():
    program = f'exec:"{sys.executable}" "{ROOT / "examples" / "socket_bot.py"}" {{host}} {{port}}'
    first = compare(program, runs=1, speed=50, **SMALL)
    with pytest.raises(UsageError, match=r"cannot tell whether a program has changed.*--same-programs"):
        compare(program, runs=1, speed=50, **SMALL)
    assert compare(program, runs=1, speed=50, same_programs=True, **SMALL).matches == first.matches


def test_overwrite_deletes_no_input_and_no_changed_file():
    compare("membot", runs=2, save_memories=True, **SMALL)
    with pytest.raises(UsageError, match=r"would delete .*membot-001\.memory, which this comparison reads"):
        compare("membot,memory=out/memories", runs=2, overwrite=True, **SMALL)
    assert len(open_results("out")["membot"].runs) == 2
    Path("out/memories/membot-002.memory").write_text("trained further")
    Path("out/report.html").write_text("my notes")
    compare("collector", runs=1, overwrite=True, **SMALL)
    kept = {file.name: file.read_text() for file in Path("out").rglob("*edited*")}
    assert kept == {"membot-002-edited.memory": "trained further", "report-edited.html": "my notes"}
    assert not Path("out/memories/membot-001.memory").exists()


def test_the_report_says_when_runs_share_starting_memories():
    compare("membot", runs=2, save_memories=True, **SMALL)
    options = SMALL | {"save": False}
    assert compare("membot,memory=out/memories", runs=2, **options).notes == []
    assert "luck of training" in str(compare("membot,memory=out/memories", runs=3, **options))

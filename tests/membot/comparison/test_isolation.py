"""Nothing that a user's code does in one run reaches another run, or the comparison itself."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from membot import compare, open_results, plan_runs, play_duel
from membot.processes import is_alive

pytestmark = pytest.mark.usefixtures("no_figures")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
MAP = "DM-Courtyard"
HEAD = "import os, sys, time\nfrom pathlib import Path\nfrom bot import AdvanceBot\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def bot_file(body="pass", top="", name="mine.py"):
    Path(name).parent.mkdir(exist_ok=True)
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    Path(name).write_text(f"{HEAD}{top}\nclass Mine(AdvanceBot):\n{lines}")
    return f"{name}:Mine"


def start(*arguments, **options):
    command = [sys.executable, "-m", "membot", "compare", *arguments, "--map", MAP, "--jobs", "1", "--out", "out"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def running(pid_file):
    pids = map(int, Path(pid_file).read_text().split())
    return [pid for pid in pids if psutil.pid_exists(pid) and is_alive(psutil.Process(pid))]


@pytest.mark.parametrize(
    ("change", "changed"),
    [
        (
            "from bot.body.behaviours import FIGHTING_DISTANCE as far\nfar.update(dict.fromkeys(far, 2500))",
            "FIGHTING_DISTANCE",
        ),
        ("import bot\nbot.Collector.decide = lambda self, tick: []", "Collector.decide"),
    ],
)
def test_a_change_to_our_code_reaches_no_other_run_and_its_own_is_unfair(change, changed):
    result = compare(bot_file(top=change), "collector", runs=2, trials=3, map=MAP, jobs=1, save=False)
    assert all(changed in run.unfair for run in result.matches[0].runs)
    assert result["collector"].runs == [play_duel("collector", plan=plan) for plan in plan_runs(2, [MAP], trials=3)]


def test_every_run_starts_clean_whatever_the_number_of_jobs():
    top = "import json, random\njson.runs = getattr(json, 'runs', 0) + 1"
    bot = bot_file("def knowledge(self): return {'runs': json.runs, 'drawn': random.random()}", top)
    one, two = (compare(bot, runs=4, trials=1, map=MAP, jobs=jobs, save=False).matches[0] for jobs in (1, 2))
    assert one.runs == two.runs
    assert {(run.knowledge["runs"], run.unfair) for run in one.runs} == {(1, "")}


def test_a_worker_that_cannot_fork_is_replaced_after_each_run(tmp_path, monkeypatch):
    (library := tmp_path / "site-packages").mkdir()
    (library / "threaded.py").write_text(
        "import threading as t\nt.Thread(target=t.Event().wait, daemon=True).start()\nused = []"
    )
    monkeypatch.syspath_prepend(library)
    bot = bot_file("def knowledge(self): return {'used': threaded.used}", "import threaded\nthreaded.used.append(1)")
    result = compare(bot, runs=2, trials=1, map=MAP, jobs=1, save=False)
    assert [run.knowledge["used"] for run in result.matches[0].runs] == [[1], [1]]


def test_a_change_of_folder_moves_nothing_of_ours():
    bot = bot_file("WORD = Path('word.txt').read_text()", "os.chdir(Path(__file__).parent)", "one/mine.py")
    Path("one/word.txt").write_text("fight")
    home = Path.cwd()
    result = compare(bot, "collector", runs=1, trials=1, map=MAP, jobs=1, record=True, out="out")
    assert (Path.cwd(), result.unfinished) == (home, [])
    assert Path("out/report.html").exists() and not Path("one/out").exists()


CHILDREN = {
    "a trainer": "import multiprocessing as m\nchild = m.Process(target=time.sleep, args=(600,))\nchild.start()",
    "a command": "import subprocess as s\nchild = s.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])",
}


def with_child(kind, decide="return super().decide(tick)"):
    made = "".join(f"\n    {line}" for line in CHILDREN[kind].splitlines())
    note = "\n    print(child.pid, os.getpid(), file=open('pids.log', 'a'), flush=True)"
    init = f"def __init__(self, seed, settings):\n    super().__init__(seed, settings){made}{note}"
    return bot_file(f"{init}\ndef decide(self, tick):\n    {decide}")


@pytest.mark.parametrize(
    ("kind", "decide", "status"),
    [
        ("a trainer", "return super().decide(tick)", "finished"),
        ("a command", "return super().decide(tick)", "finished"),
        pytest.param("a trainer", "os._exit(3)", "crashed", marks=posix_only),
        ("a command", "time.sleep(600)", "hung"),
    ],
)
def test_a_runs_children_end_with_it(kind, decide, status):
    seconds = 1 if status == "hung" else 30
    result = compare(with_child(kind, decide), runs=1, trials=1, map=MAP, hang_seconds=seconds, save=False)
    assert result.matches[0].runs[0].status == status
    wait_for(lambda: not running("pids.log"))


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_comparison_leaves_no_process_and_no_temporary_folder(name, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    process = start(
        with_child("a trainer", "time.sleep(600)"),
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(lambda: Path("pids.log").exists() and Path("pids.log").read_text())
    process.send_signal(getattr(signal, name))
    assert process.wait(60) != 0
    wait_for(lambda: not running("pids.log"))
    assert name == "SIGKILL" or not any(temporary.iterdir())


@posix_only
def test_time_spent_suspended_is_not_a_hang():
    decide = """def decide(self, tick):
    Path('began.log').touch()
    time.sleep(0.3 * (tick.time < 1))
    return super().decide(tick)"""
    process = start(bot_file(decide), "--runs", "1", "--trials", "1", "--hang-seconds", "2")
    wait_for(Path("began.log").exists)
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    for each in family:
        each.suspend()
    time.sleep(3)
    for each in family:
        each.resume()
    assert process.wait(60) == 0
    assert open_results("out").unfinished == []


@pytest.mark.parametrize("call", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_a_breakpoint_is_told_how_to_debug(call):
    result = compare(bot_file(f"def decide(self, tick): {call}"), runs=1, trials=1, map=MAP, save=False)
    assert "membot duel" in result.matches[0].runs[0].detail


def test_a_log_that_a_bot_leaves_open_is_written():
    bot = bot_file("def knowledge(self): LOG.write('x')", "LOG = open('mine.log', 'a')")
    result = compare(bot, runs=2, trials=1, map=MAP, jobs=1, save=False)
    assert Path("mine.log").read_text() == "xx"
    assert not any(run.unfair for run in result.matches[0].runs)


def test_the_password_is_not_in_a_workers_environment(monkeypatch):
    monkeypatch.setenv("MEMBOT_PASSWORD", "sesame")
    bot = bot_file("def knowledge(self): return {'seen': os.environ.get('MEMBOT_PASSWORD')}")
    assert compare(bot, runs=1, trials=1, map=MAP, save=False).matches[0].runs[0].knowledge == {"seen": None}


@pytest.mark.parametrize("method", ["learn(self, event): event.died and os._exit(1)", "knowledge(self): os._exit(1)"])
def test_a_trial_that_had_ended_counts_although_the_process_was_lost(method):
    (plan,) = plan_runs(1, [MAP], trials=4)
    whole = play_duel("advancebot", plan=plan).outcomes
    run = (
        compare("advancebot", against=bot_file(f"def {method}"), runs=1, trials=4, map=MAP, save=False)
        .matches[0]
        .runs[0]
    )
    assert (run.forfeited_by, run.outcomes) == ("opponent", whole[: whole.index(1) + 1] if "died" in method else whole)

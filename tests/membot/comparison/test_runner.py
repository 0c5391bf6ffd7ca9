import json
import shutil
import time

import filelock
import pytest
import structlog

from bot import AdvanceBot
from mapdata import BUNDLED
from membot import UsageError, compare, plan_runs, play_duel
from membot.comparison.running.folder import Folder, fresh_folder
from membot.imports import ROOT

CHANCER = """\
import random
from membot import Behaviour, Bot

class Chancer(Bot):
    ticks = []

    def decide(self, tick):
        self.ticks.append(tick)
        if len(self.ticks) == 1:
            print("a bot may print")
        return Behaviour.ENGAGE if random.random() < 0.8 or len(self.ticks) % 2 else Behaviour.RUN_AROUND
"""
TROUBLE = """\
import os
from bot import AdvanceBot

class Raises(AdvanceBot):
    def decide(self, tick):
        return 1 / 0

class Hangs(AdvanceBot):
    def decide(self, tick):
        return sum(range(10**15)) if tick.health < 100 else super().decide(tick)

class Exits(AdvanceBot):
    def decide(self, tick):
        os._exit(9)
"""


@pytest.fixture(autouse=True)
def _reset_logs():
    yield
    structlog.reset_defaults()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A finished comparison with a user's bot and map, and the arguments that made it."""
    home = tmp_path_factory.mktemp("original")
    (home / "chancer.py").write_text(CHANCER)
    shutil.copy(next((ROOT / "mapdata" / "maps").glob("*ourtyard*")), home / "mine.yaml")
    arguments = {"runs": 4, "trials": 2, "map": home / "mine.yaml", "record": True, "password": "sesame"}
    bots = ["membot", f"{home / 'chancer.py'}:Chancer"]
    return compare(bots, out=home / "out", jobs=2, **arguments), bots, arguments


@pytest.fixture
def copy(original, tmp_path):
    return shutil.copytree(original[0].folder, tmp_path / "out")


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*.*") if file.name != ".lock"}


def games(comparison):
    return [(run.status, run.outcomes, run.trial_ends) for match in comparison.matches for run in match.runs]


def test_the_folder_holds_the_results_and_no_password(original):
    folder = original[0].folder
    results = json.loads((folder / "results.json").read_text())
    assert [results[key] for key in ("version", "server", "against", "trials")] == [1, "arena", "advancebot", 2]
    for bot in results["bots"].values():
        assert bot["mean"] == sum(sum(run["outcomes"]) for run in bot["runs"]) / 4
        assert bot["ci95"][0] <= bot["mean"] <= bot["ci95"][1]
        assert [run["seed"] for run in bot["runs"]] == [plan.seed for plan in plan_runs(4, [""])]
        assert all((folder / run["recording"]).exists() for run in bot["runs"])
        assert (folder / bot["runs"][0]["viewer"]).exists()
    assert len((folder / "trials.csv").read_text().splitlines()) == 1 + 2 * 4 * 2
    assert 'href="viewers/membot-001.html"' in (folder / "report.html").read_text(encoding="utf-8")
    assert not any(b"sesame" in content for content in contents(folder).values())


def test_interrupted_and_resumed_on_one_core_equals_uninterrupted_on_two(original, tmp_path, monkeypatch):
    comparison, bots, arguments = original
    saved, save = [], Folder.save

    def save_then_interrupt(folder, played):
        save(folder, played)
        saved.append(played.name)
        if len(saved) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(Folder, "save", save_then_interrupt)
    with pytest.raises(KeyboardInterrupt):
        compare(bots, out=tmp_path, jobs=1, **arguments)
    compare(bots, out=tmp_path, jobs=1, **arguments)
    assert len(saved) == len(set(saved)) == 8
    for name in ("results.json", "trials.csv", "report.html"):
        assert (tmp_path / name).read_bytes() == (comparison.folder / name).read_bytes()


def test_a_finished_comparison_is_left_as_the_user_has_it(original, copy):
    comparison, bots, arguments = original
    (copy / "trials.csv").write_text("my own notes")
    before = contents(copy)
    assert compare(bots, out=copy, **arguments).matches == comparison.matches
    assert contents(copy) == before


@pytest.mark.parametrize("change", [{"seed": 1}, {"trials": 3}, {"runs": 2}, {"preset": "paper"}, {"against": "rlbot"}])
def test_other_settings_are_refused(original, copy, change):
    _, bots, arguments = original
    before = contents(copy)
    with pytest.raises(UsageError, match=f"(?s)other settings.*{next(iter(change))}"):
        compare(bots, out=copy, **arguments | change)
    assert contents(copy) == before


@pytest.mark.parametrize("name", ["chancer.py", "mine.yaml"])
def test_a_changed_file_is_other_settings(original, copy, name):
    comparison, bots, arguments = original
    file = comparison.folder.parent / name
    source = file.read_bytes()
    file.write_bytes(source + b"# changed\n")
    try:
        with pytest.raises(UsageError, match="other settings"):
            compare(bots, out=copy, **arguments)
    finally:
        file.write_bytes(source)


def test_other_arena_rules_are_other_settings(original, copy, monkeypatch):
    monkeypatch.setattr("membot.comparison.running.experiment.RULES_VERSION", -1)
    with pytest.raises(UsageError, match="arena rules was"):
        compare(original[1], out=copy, **original[2])


def test_overwrite_discards_only_what_comparisons_write(copy):
    (copy / "recordings" / "mine.rec.gz").write_text("precious")
    compare("rlbot", out=copy, runs=1, trials=1, overwrite=True)
    assert [file.name for file in (copy / "recordings").iterdir()] == ["mine.rec.gz"]
    assert [file.name for file in (copy / "runs").iterdir()] == ["rlbot-001.json"]


def test_a_folder_of_unknown_results_or_in_use_is_refused(tmp_path):
    (tmp_path / "results.json").write_text("precious")
    with pytest.raises(UsageError, match="would be replaced"):
        compare(out=tmp_path)
    with filelock.FileLock(tmp_path / ".lock"), pytest.raises(UsageError, match="Another comparison"):
        compare(out=tmp_path, overwrite=True)
    assert (tmp_path / "results.json").read_text() == "precious"


def test_with_no_out_each_comparison_gets_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [fresh_folder().name for _ in range(3)] == ["results", "results-2", "results-3"]


def test_bots_that_raise_hang_or_exit_are_reported_and_cost_no_other_run(tmp_path):
    class Local(AdvanceBot):
        """Cannot be imported, like a class in a notebook."""

    (tmp_path / "trouble.py").write_text(TROUBLE)
    bots = {name: f"{tmp_path / 'trouble.py'}:{name}" for name in ("Raises", "Hangs", "Exits")} | {"sound": Local}
    comparison = compare(bots, runs=1, trials=6, jobs=1, hang_seconds=3, save=False)
    raises, hangs, exits, sound = (match.runs[0] for match in comparison.matches)
    assert [run.status for run in (raises, hangs, exits, sound)] == ["crashed", "hung", "crashed", "finished"]
    assert 'trouble.py", line 6, in decide\n    return 1 / 0' in raises.detail
    assert 'trouble.py", line 10 in decide' in hangs.detail
    assert "status 9" in exits.detail
    assert sound == play_duel("advancebot", plan=plan_runs(1, BUNDLED, trials=6)[0])


def test_a_cluster_that_loses_a_worker_gives_the_same_results(original, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    comparison, bots, arguments = original
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, local_directory=tmp_path, **options) as cluster:
        doomed, save = [cluster.workers[0].process.process], Folder.save

        def save_and_lose_a_worker(folder, played):
            save(folder, played)
            if doomed:
                time.sleep(0.1)  # so that it is in the middle of a run
                cluster.sync(doomed.pop().kill)

        monkeypatch.setattr(Folder, "save", save_and_lose_a_worker)
        remote = compare(bots[1], out=tmp_path / "out", scheduler=cluster.scheduler_address, **arguments)
    assert games(remote) == games(comparison)[4:]
    assert len(list((tmp_path / "out" / "recordings").iterdir())) == 4

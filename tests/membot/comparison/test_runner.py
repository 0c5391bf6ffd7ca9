import errno
import json
import shutil
import sys
import time
from pathlib import Path

import filelock
import pytest

from bot import AdvanceBot
from mapdata import BUNDLED
from membot import UsageError, compare, open_results, plan_runs, play_duel
from membot.comparison.running.folder import Folder, fresh_folder
from membot.errors import FailureError
from membot.imports import ROOT
from tests.support.stress import running_arena

FAULTS = ROOT / "tests" / "support" / "faults"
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
HASTY = """\
from bot import AdvanceBot
from membot.matches import on_server
from pathlib import Path

if Path(__file__).with_name("out").joinpath("runs").exists():
    on_server.PATIENCE_SECONDS = 0.1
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
    for name in ("scores", "score-by-trial"):
        assert (folder / "figures" / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert (folder / "figures" / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    assert open_results(folder).matches == original[0].matches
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
    for name in ("results.json", "trials.csv", "report.html", "figures/scores.pdf", "figures/score-by-trial.png"):
        assert (tmp_path / name).read_bytes() == (comparison.folder / name).read_bytes()


def test_a_finished_comparison_is_left_as_the_user_has_it(original, copy):
    comparison, bots, arguments = original
    (copy / "trials.csv").write_text("my own notes")
    before = contents(copy)
    assert compare(bots, out=copy, **arguments).matches == comparison.matches
    assert contents(copy) == before


def test_outputs_are_made_again_only_if_something_that_they_show_has_changed(original, copy, monkeypatch, no_figures):
    _, bots, arguments = original
    drawn = []
    monkeypatch.setattr("membot.comparison.report.figures.figure_files", lambda result: drawn.append(result) or {})
    compare(bots, out=copy, **arguments)
    assert drawn == []
    file = copy / "runs" / "membot-002.json"
    run = json.loads(file.read_text())
    run["trial_details"][0]["weapon"] = "spoon"  # which is in trials.csv, and not in results.json
    file.write_text(json.dumps(run))
    compare(bots, out=copy, **arguments)
    assert "spoon" in (copy / "trials.csv").read_text() and len(drawn) == 1


def test_an_edited_output_that_is_out_of_date_is_kept_under_another_name(original, copy, no_figures):
    (copy / "trials.csv").write_text("my own notes")
    compare(original[1], out=copy, **original[2] | {"runs": 2})
    assert [file.read_text() for file in copy.glob("*edited*")] == ["my own notes"]
    assert len((copy / "trials.csv").read_text().splitlines()) == 1 + 2 * 2 * 2


def test_a_figure_that_the_report_no_longer_has_is_removed_unless_it_was_edited(
    original, copy, monkeypatch, no_figures
):
    _, bots, arguments = original
    monkeypatch.setattr("membot.comparison.report.figures.figure_files", lambda _: {"metric.pdf": b"new"})
    (copy / "figures" / "scores.pdf").write_text("my own")
    compare(bots, out=copy, metric="damage_share", **arguments)
    assert sorted(file.name for file in (copy / "figures").iterdir()) == ["metric.pdf", "scores-edited.pdf"]


def test_a_folder_whose_name_begins_with_a_tilde_opens(original, tmp_path, monkeypatch):
    shutil.copytree(original[0].folder, tmp_path / "~old")
    monkeypatch.chdir(tmp_path)
    assert open_results("~old").matches == original[0].matches


def test_a_match_that_is_not_there_names_those_that_are(original):
    with pytest.raises(KeyError, match=r"no match 'membto'\. Choose from 'membot', "):
        original[0]["membto"]


def test_broken_outputs_are_written_again(original, copy):
    before = contents(copy)
    (copy / "results.json").write_text("")
    (copy / "figures" / "scores.pdf").unlink()
    for name in ("report.html", "trials.csv", "figures/scores.png"):
        (copy / name).write_bytes(before[copy / name][:200])
    with pytest.raises(UsageError, match=r"results.json is damaged.*--out"):
        open_results(copy)
    compare(original[1], out=copy, **original[2])
    assert contents(copy) == before


def test_a_report_outlasts_an_interrupted_extension_and_fewer_runs_can_be_asked_for(
    original, copy, monkeypatch, no_figures
):
    comparison, bots, arguments = original
    before, save = contents(copy), Folder.save

    def save_then_interrupt(folder, played):
        save(folder, played)
        raise KeyboardInterrupt

    monkeypatch.setattr(Folder, "save", save_then_interrupt)
    with pytest.raises(KeyboardInterrupt):
        compare(bots, out=copy, jobs=1, **arguments | {"runs": 400})
    assert contents(copy).items() > before.items()
    assert compare(bots, out=copy, **arguments).matches == comparison.matches
    assert (copy / "runs" / "membot-005.json").exists()


def test_an_output_that_is_held_open_costs_no_run_and_no_other_output(original, copy, monkeypatch, no_figures):
    replace = Path.replace

    def held_open(draft, target):
        if target.name == "trials.csv":
            raise PermissionError(errno.EACCES, "Permission denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held_open)
    with pytest.raises(FailureError, match=r"trials\.csv: Permission denied; .*close any program"):
        compare(original[1], out=copy, jobs=1, **original[2] | {"runs": 5})
    assert len(open_results(copy)["membot"].runs) == 5


@pytest.mark.parametrize("damage", [{"outcomes": [1, 1, 1]}, {"outcomes": [1, 5]}, {"trial_ends": []}, {"side": "a"}])
def test_a_damaged_run_file_gets_its_cause_and_cure(original, copy, damage):
    file = copy / "runs" / "membot-002.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | damage))
    with pytest.raises(UsageError, match=r"membot-002\.json is damaged \(.+\)\. Delete it"):
        compare(original[1], out=copy, **original[2])


def test_results_of_the_first_release_open_whole_and_are_never_changed(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "stored" / "version-1" / "results", tmp_path / "old")
    before, stored = contents(folder), json.loads((folder / "results.json").read_text())
    opened = open_results(folder)
    entry, again = stored["bots"]["rlbot"], opened.to_json()["bots"]["rlbot"]
    assert all(again[key] == entry[key] for key in entry if key != "runs")
    assert all(new.items() >= old.items() for new, old in zip(again["runs"], entry["runs"], strict=True))
    assert (
        opened["rlbot"].runs[1].knowledge == json.loads(before[folder / "runs" / "rlbot-002.json"])["knowledge"] != {}
    )
    assert "Score against advancebot over 2 runs of 2 trials" in str(opened)
    with pytest.raises(UsageError, match="an earlier MemBot"):
        compare("rlbot", runs=2, trials=2, out=folder)
    assert contents(folder) == before


@pytest.mark.parametrize("change", [{"seed": 1}, {"trials": 3}, {"preset": "paper"}, {"against": "rlbot"}])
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


def test_overwrite_discards_only_what_comparisons_write(copy, no_figures):
    (copy / "recordings" / "mine.rec.gz").write_text("precious")
    compare("rlbot", out=copy, runs=1, trials=1, overwrite=True)
    assert [file.name for file in (copy / "recordings").iterdir()] == ["mine.rec.gz"]
    assert [file.name for file in (copy / "runs").iterdir()] == ["rlbot-001.json"]
    assert not any((copy / "figures").iterdir())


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
    assert [run.forfeited_by for run in (raises, hangs, exits, sound)] == ["bot", "bot", "bot", None]
    assert [comparison[bot].estimate().mean for bot in ("Raises", "Exits")] == [-6, -6]
    assert 'trouble.py", line 6, in decide\n    return 1 / 0' in raises.detail
    assert 'trouble.py", line 10 in decide' in hangs.detail
    assert "status 9" in exits.detail
    assert sound == play_duel("advancebot", plan=plan_runs(1, BUNDLED, trials=6)[0])


def test_an_opponent_that_ends_the_process_forfeits(tmp_path):
    (tmp_path / "trouble.py").write_text(TROUBLE)
    result = compare("randombot", against=f"{tmp_path / 'trouble.py'}:Exits", runs=1, trials=6, save=False)
    assert (result["randombot"].runs[0].forfeited_by, result["randombot"].estimate().mean) == ("opponent", 6)


def test_odd_values_from_a_bot_are_no_crash(tmp_path, no_figures):
    bots = [f"{FAULTS / 'faulty_bots.py'}:{name}" for name in ("NumPyReason", "OddKnowledge", "Crash")]
    result = compare(bots, runs=1, trials=1, jobs=1, record=True, out=tmp_path)
    assert [match.runs[0].status for match in result.matches] == ["finished", "finished", "crashed"]
    assert all((tmp_path / match.runs[0].viewer).exists() for match in result.matches)


def test_a_lost_server_stops_the_comparison_and_keeps_its_runs(tmp_path, monkeypatch):
    (tmp_path / "hasty.py").write_text(HASTY)
    with running_arena(40) as server:
        save = Folder.save
        monkeypatch.setattr(Folder, "save", lambda *arguments: (save(*arguments), server.stop()))
        options = {"server": f"127.0.0.1:{server.port}", "control_port": server.control_port, "runs": 9, "trials": 1}
        with pytest.raises(FailureError, match="was lost"):
            compare(f"{tmp_path / 'hasty.py'}:AdvanceBot", out=tmp_path / "out", **options)
    assert [file.name for file in (tmp_path / "out" / "runs").iterdir()] == ["advancebot-001.json"]


def test_programs_play_side_by_side_and_their_output_is_kept(tmp_path, no_figures):
    program = f'exec:"{sys.executable}" "{ROOT / "tests" / "support" / "faulty_program.py"}" crash {{host}} {{port}}'
    result = compare({"broken": program}, runs=2, trials=3, speed=5, out=tmp_path)
    assert [(run.status, run.forfeited_by) for run in result["broken"].runs] == [("crashed", "bot")] * 2
    assert result["broken"].estimate().mean == -3
    assert "out of ideas" in (tmp_path / result["broken"].runs[1].output["bot"]).read_text()
    assert 'href="output/broken-002.log"' in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_cluster_that_loses_a_worker_gives_the_same_results(original, tmp_path, monkeypatch, no_figures):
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

import json
import tracemalloc
from dataclasses import replace

import pytest

from membot import summarise_recording
from tests.support.recorded_matches import as_capture, match, rough_match, run


def test_json_counts_what_the_bot_counted(tmp_path, capsys):
    status, out, _ = run(capsys, "replay", match().save(tmp_path / "a.rec"), "--json")
    summary, player = json.loads(out), match().player
    assert (status, summary["skipped_lines"], summary["cut_short"]) == (0, 0, False)
    assert (summary["ticks"], summary["kills"], summary["deaths"]) == (player.ticks, player.kills, player.deaths)
    assert (summary["server"], summary["maps"], summary["name"]) == ("arena", ["DM-Courtyard"], "hero")
    assert summary["damage_taken"] >= 100 * player.deaths


def test_reconnections_and_late_ticks_are_counted(tmp_path):
    summary = summarise_recording(rough_match().save(tmp_path / "a.rec"))
    assert summary.connections == 2
    assert summary.late_ticks == rough_match().text.count("# late null\n0.000 < END") > 0
    assert summary.game_seconds == pytest.approx(40, abs=3)


def test_a_raw_capture_gives_all_but_the_behaviours(tmp_path):
    whole = summarise_recording(match().save(tmp_path / "a"))
    assert whole.behaviour_seconds
    assert summarise_recording(match().save(tmp_path / "a", as_capture)) == replace(
        whole, bot=None, behaviour_seconds={}
    )


def test_a_cut_file_gives_what_it_has_and_says_so(tmp_path, capsys):
    kept = match().text[: len(match().text) * 3 // 4]
    path = match().save(tmp_path / "a.rec", lambda _: kept)
    status, out, _ = run(capsys, "replay", path)
    assert status == 0
    assert "cut short" in out
    assert summarise_recording(path).ticks == kept.rpartition("\n")[0].count("< END ")


def test_odd_lines_are_counted_and_passed_over(tmp_path):
    odd = '0.1 < WHAT {Is this}\n0.1 < DAM {Damage lots}\nno stamp\n# why [1]\n# why {"rule": 3}\n# end'
    summary = summarise_recording(match().save(tmp_path / "a.rec", lambda text: text.replace("# end", odd)))
    assert (summary.skipped_lines, summary.ticks) == (3, match().player.ticks)


def test_a_name_cannot_drive_the_terminal(tmp_path, capsys):
    path = match().save(tmp_path / "a.rec", lambda text: text.replace("{Name hero}", "{Name \x1b[2J[b]x}"))
    assert r"\x1b[2J[b]x" in run(capsys, "replay", path)[1]


def test_memory_does_not_grow_with_the_file(tmp_path):
    header, _, body = rough_match().text.partition("\n")
    body = body[body.index("0.000 < BEG") : body.index("# closed")]

    def peak(times):
        path = rough_match().save(tmp_path / "a.rec", lambda _: f"{header}\n{body * times}")
        tracemalloc.start()
        try:
            summarise_recording(path)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1) * 1.3 > peak(8)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Name a recording"),
        (["notes.txt"], "is not a recording"),
        (["a.rec", "--learn"], "--memory FILE"),
        (["a.rec", "--memory", "m"], "go with --learn"),
        (["a.rec", "--bot", "rlbot"], "--check or --learn"),
        (["a.rec", "--check", "--learn"], "one at a time"),
        (["a.rec", "a.rec", "--html", "p"], "one recording"),
        (["a.rec", "--learn", "--memory", "m", "--html", "m"], "the same file"),
        (["a.rec", "--learn", "--memory", "m", "--bot", "advancebot"], "no memories to train"),
        (["a.rec", "--learn", "--memory", "a.rec"], "not a memory file"),
    ],
)
def test_a_mistake_gets_one_message(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    path = match().save(tmp_path / "a.rec")
    (tmp_path / "notes.txt").write_text("Buy milk\n")
    status, out, err = run(capsys, "replay", *arguments)
    assert (status, out) == (2, "")
    assert cause in err
    assert path.read_text(encoding="utf-8") == match().text

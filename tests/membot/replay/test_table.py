import csv
import re

import pytest

from gamebots_client import RecordingError
from membot import recording_rows, write_csv
from tests.support.recorded_matches import as_capture, match, rough_match, run


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("played", [match, rough_match])
def test_each_tick_has_a_row_with_what_the_bot_saw_chose_and_got(tmp_path, played):
    text, player, events = played()
    rows = list(recording_rows(played().save(tmp_path / "a.rec")))
    assert [row["tick"] for row in rows] == list(range(1, player.ticks + 1))
    assert [row["health"] for row in rows] == [int(health) for health in re.findall(r"SLF .*?Health (\d+)", text)]
    acted = [(row, event) for row, event in zip(rows, events, strict=True) if not row["late"]]
    assert all(row["behaviour"] == event[2].label for row, event in acted)
    assert len(rows) - len(acted) == text.count("# late null\n0.000 < END")
    assert [row["reward"] for row in rows] == pytest.approx([event[-1] for event in events])
    assert (sum(row["kills"] for row in rows), sum(row["died"] for row in rows)) == (player.kills, player.deaths)
    assert all(row["trial"] == 1 + sum(r["kills"] + r["died"] for r in rows[:k]) for k, row in enumerate(rows))


def test_the_command_writes_several_files_as_one_table_in_which_text_stays_text(tmp_path, capsys):
    formula = match().save(tmp_path / "a.rec", lambda text: text.replace("{Level DM-Courtyard}", "{Level =1+1}"))
    capture, table = match().save(tmp_path / "b.txt", as_capture), tmp_path / "ticks.csv"
    assert run(capsys, "replay", formula, capture, "--csv", table)[0] == 0
    rows, ticks = read(table), match().player.ticks
    assert [row["file"] for row in rows] == [str(formula)] * ticks + [str(capture)] * ticks
    assert (rows[0]["map"], rows[ticks]["behaviour"]) == ("'=1+1", "")
    assert min(float(row["reward"]) for row in rows) < 0


def test_nothing_is_overwritten_unasked_or_by_a_failure(tmp_path, capsys):
    recording, table = match().save(tmp_path / "a.rec"), tmp_path / "a.csv"
    table.write_text("mine")
    assert "--overwrite" in run(capsys, "replay", recording, "--html", tmp_path / "a.html", "--csv", table)[2]
    assert "recording itself" in run(capsys, "replay", recording, "--csv", recording, "--overwrite")[2]
    with pytest.raises(RecordingError, match="no rows"):
        write_csv(match().save(tmp_path / "b.rec", lambda text: text[:2000]), table, overwrite=True)
    assert (table.read_text(), len(list(tmp_path.iterdir()))) == ("mine", 3)

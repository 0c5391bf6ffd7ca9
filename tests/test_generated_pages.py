"""The parts of the manual that scripts write, and those scripts."""

import json

import pytest

from scripts.studies import experiment
from scripts.tools import write_reference
from scripts.tools.save_result import save
from scripts.tools.write_results import MARKS, PAGES, SAVED, with_results


def test_the_reference_is_that_of_the_schema():
    page = write_reference.PAGE.read_text(encoding="utf-8")
    assert page.endswith(write_reference.reference()), "run python -m scripts.tools.write_reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_what_is_saved(page):
    text = page.read_text(encoding="utf-8")
    assert text == with_results(text), "run python -m scripts.tools.write_results"


def test_every_result_and_study_has_one_place():
    marks = [found for page in PAGES for found in MARKS.finditer(page.read_text(encoding="utf-8"))]
    shown = [found["name"] for found in marks if found["kind"] == "result"]
    saved = sorted(file.stem for file in SAVED.glob("*.json"))
    assert sorted(shown) == saved
    assert set(experiment.STUDIES) <= set(saved)


def test_saved_output_replaces_what_stood_between_the_marks(tmp_path):
    table = "| a |\n|---|\n| \\1 |"
    save("one", ["some.module", str(tmp_path / "DM-X.navmesh")], f"Before\n{table}\nAfter\n", tmp_path)
    save("plain", ["other"], "  indented\n", tmp_path)

    def shown(mark):
        page = with_results(f"<!-- {mark} -->\nstale\n<!-- end -->", tmp_path)
        assert with_results(page, tmp_path) == page
        return page.removeprefix(f"<!-- {mark} -->").removesuffix("<!-- end -->").strip()

    assert shown("result: one").startswith(
        f"Before\n\n{table}\n\nAfter\n\nFrom `python -m some.module DM-X.navmesh` on"
    )
    assert shown("table: one") == table
    assert shown("result: plain").startswith("```\n  indented\n```")
    assert shown("result: unsaved") == ""


def test_a_trial_run_saves_only_in_its_own_folder(tmp_path):
    before = [page.read_bytes() for page in [*PAGES, *SAVED.glob("*")]]
    experiment.main(["collector", "--trial-run", "--jobs", "1", "--out", str(tmp_path)])
    saved = json.loads((tmp_path / "trial-run" / "collector.json").read_bytes())
    assert saved["command"] == "python -m scripts.studies.experiment collector"
    assert saved["output"][3].startswith("| `membot` | `collector` |")
    assert saved["output"][2].endswith("| 2 | 0 |")
    assert before == [page.read_bytes() for page in [*PAGES, *SAVED.glob("*")]]

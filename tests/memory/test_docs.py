import re
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests" / "stored" / "version-1" / "membot.memory", "pupil.memory")
    page = (ROOT / "docs" / "memory.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert (tmp_path / "angler.memory").exists()


def test_the_map_of_the_paper_names_code_and_tests_that_exist():
    page = (ROOT / "docs" / "paper.md").read_text(encoding="utf-8")
    named = re.findall(r"`([\w/]+\.py)`: `(?:\w+\.)?(\w+)`", page)
    assert len(named) > 30
    for file, name in named:
        folder = ROOT / "tests" / "memory" if file.startswith("test_") else ROOT / "memory"
        folder = ROOT if file.startswith(("bot/", "tests/")) else folder
        assert re.search(rf"(def|class) {name}\b", (folder / file).read_text(encoding="utf-8")), (file, name)

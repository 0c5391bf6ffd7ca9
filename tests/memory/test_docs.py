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
    named = re.findall(r"`(?:\w+\.)?(\w+)`", page.partition("\n## ")[0])
    folders = ("memory", "bot", "tests/memory", "tests/bot")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    assert len(named) > 20
    assert [name for name in named if not re.search(rf"(def|class) {name}\b", code)] == []

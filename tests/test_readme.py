"""The README and the manual: their Python runs, and their commands, links and paths are valid."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
import structlog

import membot
from arena import Arena
from bot import Player
from mapdata import load_map
from membot.bots.spec import bot_spec, make_bot
from membot.cli import flags
from membot.cli.main import main

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *(f"docs/{page.name}" for page in sorted((ROOT / "docs").glob("*.md"))), "examples/README.md"]
# The libraries' pages are run beside those libraries' tests.
WITH_PYTHON = [
    "README.md",
    *(f"docs/{name}.md" for name in ("tutorial", "bots", "envs", "extending", "arena", "observe", "worlds", "scripts")),
]


def blocks(page, *languages):
    text = (ROOT / page).read_text(encoding="utf-8")
    return [code for language, code in re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S) if language in languages]


@pytest.fixture
def page(request, tmp_path, monkeypatch):
    """Works in a folder that holds the examples, and the files that the tutorial writes."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    for code in blocks("docs/tutorial.md", "python"):
        if named := re.match(r"# (\w+\.py)\n", code):
            Path(named[1]).write_text(code, encoding="utf-8")
    yield request.param
    structlog.reset_defaults()


@pytest.mark.parametrize("page", WITH_PYTHON, indirect=True)
def test_the_python_runs(page):
    namespace = {"__name__": "__main__"}
    for code in blocks(page, "python"):
        if "membot.envs" in code:
            pytest.importorskip("gymnasium")
            pytest.importorskip("pettingzoo")
        exec(compile(code, page, "exec"), namespace)
    for value in namespace.values():
        if isinstance(value, type) and issubclass(value, membot.Bot) and value.__module__ == "__main__":
            run = membot.play_duel(value, plan=membot.RunPlan("DM-Courtyard", trials=1))
            assert run.status == "finished", run.detail
            assert ticks_played_late(make_bot(value)) > 10


def ticks_played_late(bot):
    """Two or three batches arrive at once, as on a busy machine."""
    arena, player = Arena(load_map("DM-Courtyard")), Player(bot)
    connection = arena.connect()
    for _ in range(10):
        for _ in range(12):
            arena.step()
        for line in player.receive(connection.take()):
            connection.receive(line)
    return player.ticks


@pytest.fixture
def check(monkeypatch):
    """Takes a command as far as its validated settings, with its bots and maps, and plays nothing."""

    def start(path, **given):
        config = membot.load_config(path if path and Path(path).exists() else None, **given)
        compare, arena = config.compare, config.arena
        for bot in (
            *compare.bots,
            *([compare.against] if isinstance(compare.against, str) else compare.against),
            *arena.opponent,
            config.play.bot,
            config.replay.bot,
            config.memory.bot,
        ):
            if bot:
                bot_spec(bot).accepted_keys()
        for name in [] if compare.server else [*compare.map, arena.map]:
            if name and not Path(name).suffix:
                load_map(name)
        raise SystemExit(0)

    def is_valid(words):
        with pytest.raises(SystemExit) as stopped:
            main(words)
        return stopped.value.code == 0

    monkeypatch.setattr(flags, "load_config", start)
    return is_valid


@pytest.mark.parametrize("page", PAGES, indirect=True)
def test_the_commands_are_valid(page, check):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    for line in "".join(blocks(page, "sh", "bash")).replace("\\\n", " ").replace(" && ", "\n").splitlines():
        match shlex.split(line.removesuffix("&"), comments=True):
            case ["membot", *words] if "--install-completion" not in words:
                assert check(words), line
            case ["python" | "python3", script, *_] if script.endswith(".py"):
                assert (ROOT / script).exists() or Path(script).exists(), line
            case ["python", "-m", module, *_] if module.startswith("scripts."):
                assert (ROOT / f"{module.replace('.', '/')}.py").exists(), line
            case ["pip", "install", *_]:
                for names in re.findall(r"\[([\w,]+)\]", line):
                    assert set(names.split(",")) <= set(extras), line


@pytest.mark.parametrize("words", ["compare --rounds 3", "compare nobody", "arena --map DM-Nowhere", "play --port 0"])
def test_a_wrong_command_would_be_caught(words, check):
    assert not check(words.split())


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    source = ROOT / page
    prose = re.sub(r"^```.*?^```", "", source.read_text(encoding="utf-8"), flags=re.M | re.S)
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        file, _, anchor = link.partition("#")
        target = source.parent / file if file else source
        assert target.exists(), link
        if anchor and target.parent.name != "api":  # those anchors exist once the manual is built, which checks them
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], link


@pytest.mark.parametrize("page", PAGES)
def test_the_source_files_that_it_names_exist(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    for path in re.findall(r"`((?:arena|bot|gamebots_client|mapdata|membot|memory|scripts|tests)/[\w/.]*)`", text):
        assert (ROOT / path).exists() or (ROOT / "tests" / path).exists(), path


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page for page in PAGES[1:] if f"]({page})" not in readme] == []


def test_the_built_manuals_menu_leads_to_every_page():
    settings = (ROOT / "zensical.toml").read_text(encoding="utf-8")
    pages = [*PAGES, *(f"docs/api/{page.name}" for page in (ROOT / "docs" / "api").glob("*.md"))]
    assert [page for page in pages if f'"{page}"' not in settings] == []


def test_the_manual_explains_every_column_of_a_recordings_table(tmp_path):
    membot.play_duel("advancebot", plan=membot.RunPlan("DM-Courtyard", trials=1), record=tmp_path / "duel.rec")
    manual = (ROOT / "docs" / "replay.md").read_text(encoding="utf-8")
    assert [name for name in next(membot.recording_rows(tmp_path / "duel.rec")) if f"`{name}`" not in manual] == []

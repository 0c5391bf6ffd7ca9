"""What is settled before any run is played."""

import subprocess
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from mapdata import STANDARD_MAPS, load_map
from membot import UsageError, compare, make_bot
from membot.bots.spec import bot_spec
from membot.comparison.running.code_digest import code_digest
from membot.comparison.running.experiment import prepare
from membot.comparison.running.jobs import MapSource
from membot.config.schema import load_config
from membot.imports import ROOT
from memory import states_of, to_bytes

FAULTS = ROOT / "tests" / "support" / "faults"
MAPS = ["DM-Courtyard", "DM-Foundry", "DM-Causeway"]
MINE = """\
import membot

class Mine(membot.Bot):
    def __init__(self, distance=1, seed=0, settings=None):
        super().__init__(seed, settings)

    def decide(self, tick):
        return membot.Behaviour.ENGAGE
"""


def prepared(*bots, **options):
    return prepare(load_config(compare=options), bots or None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"map": MAPS, "runs": 4}, "never reach DM-Causeway. Give --runs 6"),
        ({"against": ["rlbot", "RLBot"]}, "rlbot is named twice"),
        ({"speed": 5}, "exec: program"),
        ({"sweep": "procedural.rate"}, "KEY=V1,V2"),
        ({"sweep": "procedural.rate=0.1,,0.2"}, "KEY=V1,V2"),
        ({"sweep": ["learning=true", "learning=false"]}, "`learning` once"),
        ({"sweep": "lerning=true,false"}, "Did you mean `learning`"),
        ({"sweep": {"learning": [True, "maybe"]}}, "learning=maybe"),
        ({"sweep": {"a": range(100), "b": range(100)}}, "10,000 bots"),
        ({"bots": "membot,learning=false", "sweep": "learning=true"}, "and so does --sweep"),
        ({"sweep": ["procedural.rate=0.1,0.9", "Procedural.Rate=0.3"]}, "once"),
        ({"bots": "membot++,trained=true,memory=typo.memory"}, "no memory file"),
        ({"against": "exec:no-such-program {host} {port}"}, "Cannot start"),
        ({"damage_schedule": "minigun=2"}, "TRIAL:WEAPON=FACTOR"),
        ({"bots": "exec:bot {port}", "server": "127.0.0.1:1"}, "arena of its own"),
        ({"bots": f"{FAULTS / 'unguarded.py'}:MyBot"}, "__main__"),
    ],
)
def test_a_mistake_is_refused_before_play(options, message):
    with pytest.raises(UsageError, match=message):
        prepared(**options)


def test_every_map_named_is_played():
    assert [plan.map for plan in prepared(map=MAPS, runs=6).plans[::2]] == MAPS


def test_a_bot_cannot_bring_a_better_aim():
    with pytest.raises(UsageError, match="share `skill`"):
        prepared(bot_spec("membot", {"skill": 7}))


@pytest.mark.parametrize(
    "sweep", [["distance=0.1, 5", "learning=true,false"], {"distance": [0.1, 5], "learning": [True, False]}]
)
def test_a_sweep_is_a_grid_of_the_bots_and_not_of_their_opponents(tmp_path, sweep):
    (tmp_path / "mine.py").write_text(MINE)
    fixtures = prepared(f"{tmp_path / 'mine.py'}:Mine,label=m", sweep=sweep, against="rlbot").fixtures
    specs = [fixture.contestants[0].for_run(0) for fixture in fixtures]
    made = [(spec.keywords["distance"], spec.settings.learning) for spec in specs]
    assert made == [(0.1, True), (0.1, False), (5, True), (5, False)]
    assert list(fixtures[1].matches.values()) == [("m,distance=0.1,learning=false", "rlbot")]
    assert len({name for fixture in fixtures for name in fixture.matches}) == 4


def test_two_bots_keep_their_own_helpers_and_file_names():
    bots = [f"{FAULTS / 'two-helpers' / version / 'mybot.py'}:MyBot" for version in ("v1", "v2")]
    first, second = compare(bots, runs=1, trials=2, jobs=1, save=False).matches
    assert first.runs[0].trial_ends != second.runs[0].trial_ends
    assert first.name.endswith("v1_mybot_mybot") and second.name.endswith("v2_mybot_mybot")


def test_a_change_behind_a_partial_or_in_an_imported_module_changes_the_setup(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "compared_base.py").write_text(MINE)
    (tmp_path / "top.py").write_text("from compared_base import Mine")
    bots = [partial(import_module("compared_base").Mine, 1), f"{tmp_path / 'top.py'}:Mine"]
    before = [prepared(bot).setup for bot in bots]
    assert [prepared(bot).setup for bot in bots] == before
    (tmp_path / "compared_base.py").write_text(MINE.replace("ENGAGE", "RUN_AROUND"))
    assert all(prepared(bot).setup != setup for bot, setup in zip(bots, before, strict=True))


def test_a_class_in_a_script_is_resumed(tmp_path):
    call = (
        "from membot.comparison.running.experiment import prepare\nprint(prepare(membot.load_config(), [Mine]).setup)"
    )
    (tmp_path / "script.py").write_text(MINE + call)
    first, second = (subprocess.check_output([sys.executable, tmp_path / "script.py"]) for _ in range(2))
    assert first == second != b""


TEXTS = 'x = "it\'s # {}"\nf(\n    """{}"""\n    if x\n    else ""\n)\n'


@pytest.mark.parametrize(
    ("name", "text", "matters"),
    [
        ("arena/rules.py", '"""Other words."""\n\n\ndef f():\n    """Why."""\n    return (1)  # a remark\n', False),
        ("arena/rules.py", "def f():\n    return 2\n", True),
        ("mapdata/maps/a.yaml", "# a remark\nsize: 1  # and another\n", False),
        ("bot/texts.py", TEXTS.format("c", "b"), True),
        ("bot/texts.py", TEXTS.format("a", "c"), True),
        ("mapdata/maps/a.yaml", "size: 2\n", True),
        ("membot/matches/new.py", "x = 1\n", True),
        ("membot/bots/spec.py", "x = 1\n", True),
        ("membot/comparison/running/playing.py", "x = 1\n", True),
        ("membot/comparison/report/page.py", "x = 1\n", False),
    ],
)
def test_the_code_digest_follows_only_what_can_decide_outcomes(tmp_path, name, text, matters):
    def digest(root, files):
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(content)
        return code_digest(root)

    files = {"arena/rules.py": "def f():\n    return 1\n", "mapdata/maps/a.yaml": "size: 1\n"}
    files["bot/texts.py"] = TEXTS.format("a", "b")
    assert (digest(tmp_path / "a", files) != digest(tmp_path / "b", files | {name: text})) == matters


KEYS = """\
from typing import Optional
import membot

class K(membot.Bot):
    def __init__(self, seed, settings, a: bool | None = None, b: "Optional[bool]" = None, c=None, w=(1, 2)):
        super().__init__(seed, settings)
"""


@pytest.mark.parametrize(
    ("sweep", "values"),
    [
        ("a=yes,no,none", [True, False, None]),
        ("b=On,off", [True, False]),
        ("w=(1,2),(3,4)", [(1, 2), (3, 4)]),
        ("w=[1,[2,3]],{'x':1,'y':2}", [[1, [2, 3]], {"x": 1, "y": 2}]),
    ],
)
def test_a_sweeps_values_are_read_as_meant(tmp_path, sweep, values):
    (tmp_path / "k.py").write_text(KEYS)
    bots = prepared(f"{tmp_path / 'k.py'}:K", sweep=sweep).lineup.bots
    assert [bot.for_run(0).keywords[sweep[0]] for bot in bots] == values


def test_a_word_that_may_be_a_truth_value_or_text_is_refused(tmp_path):
    (tmp_path / "k.py").write_text(KEYS)
    with pytest.raises(UsageError, match="Write true or false"):
        prepared(f"{tmp_path / 'k.py'}:K", sweep="c=yes,no")


def test_folders_may_have_commas_and_equals_signs_in_their_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [Path("lr=0.1,gamma=0.9"), Path("T2")]
    for folder in folders:
        folder.mkdir()
        (folder / "mine.py").write_text(MINE)
        (folder / "m-001.memory").write_bytes(to_bytes("membot", states_of(make_bot("membot").memories)))
    bots = prepared(folders[0], f"{folders[0]}/mine.py:Mine,distance=2", f"membot,memory={folders[0]},learning=no")
    folder, file, learner = bots.lineup.bots
    assert (folder.label, file.for_run(0).keywords) == ("mine.py:Mine", {"distance": 2})
    swept = prepared("membot", sweep=f"memory={folders[0]},{folders[1]}").lineup.bots
    assert [each.memory_files[0].parent.name for each in (learner, *swept)] == [*map(str, [folders[0], *folders])]


def test_a_huge_file_is_refused_as_a_memory_without_being_read(tmp_path):
    with (tmp_path / "huge.memory").open("wb") as file:
        file.truncate(3 * 10**9)
    with pytest.raises(ValueError, match="the limit for a memory file"):
        prepared(f"membot,memory={tmp_path / 'huge.memory'}")


def test_a_subclass_starts_from_the_memory_of_the_bot_that_it_extends(tmp_path):
    (tmp_path / "sub.py").write_text(
        "import bot\nclass Sub(bot.BUILT_IN['membot++']): pass\nclass Other(bot.MemBot): pass"
    )
    shipped, expected = bot_spec("membot++").shipped, make_bot("membot++,trained=true").knowledge()
    for key in ("trained=true", f"memory={shipped}"):
        assert make_bot(f"{tmp_path / 'sub.py'}:Sub,{key}").knowledge() == expected
    with pytest.raises(ValueError, match="another kind"):
        make_bot(f"{tmp_path / 'sub.py'}:Other,memory={shipped}")


def test_a_kept_code_digest_lasts_only_until_a_file_changes(tmp_path):
    (tmp_path / "membot").mkdir()
    digests = []
    for text in ("x = 1", "x = 1", "x = 2"):
        (tmp_path / "membot" / "a.py").write_text(text)
        digests.append(code_digest.__wrapped__(tmp_path))
    assert digests[0] == digests[1] != digests[2]


@pytest.mark.parametrize("name", STANDARD_MAPS)
def test_a_standard_map_is_known_without_being_built(name):
    level = load_map(name)
    assert MapSource.read(name) == MapSource(level.name, notes=level.notes)

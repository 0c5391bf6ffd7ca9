"""`membot memory --html` and `--csv`, and the series that `compare --save-memories-every` keeps."""

import csv
import re
from pathlib import Path

import pytest

import membot
from bot.builtin.paper import MemBot
from bot.learning.episodic.episodes import Trace
from membot import UsageError, export_memory, open_memory
from membot.knowledge.contents import periods_in
from membot.knowledge.growth import describe_growth, open_series
from memory import (
    Channel,
    ContextualEffectiveness,
    EpisodicMemory,
    FusionART,
    ReplayFalcon,
    Use,
    ValueMemory,
    states_of,
    to_bytes,
)

STORED = Path(__file__).parents[2] / "stored"
ODD = '=1+1</title><script>alert("x")</script>'


def table(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def saved(path, memories, kind="Mine"):
    path.write_bytes(to_bytes(kind, states_of(memories)))
    return path


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out = tmp_path_factory.mktemp("growth")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("membot.comparison.outputs.write_outputs", lambda *_: None)
        return membot.compare("membot", runs=2, trials=4, map="DM-Courtyard", jobs=1, save_memories_every=2, out=out)


@pytest.mark.parametrize("file", sorted(STORED.glob("version-*/*.memory")), ids=lambda file: "/".join(file.parts[-2:]))
def test_the_files_of_both_releases_give_a_page_and_tables_that_say_what_their_knowledge_does(file, tmp_path):
    export_memory(file, tmp_path / "page.html", tmp_path)
    knowledge, page = open_memory(file).knowledge, (tmp_path / "page.html").read_text(encoding="utf-8")
    assert [row["then"] for row in table(tmp_path / "rules.csv")] == [rule["then"] for rule in knowledge["rules"]]
    assert ('class="box' in page) == (file.stem != "darwinbot")
    assert page.count('class="route ') == len(knowledge.get("episodes", []))
    if "episodes" in knowledge:
        assert len(table(tmp_path / "events.csv")) == sum(episode["events"] for episode in knowledge["episodes"])
        rules = [(row["option"], round(float(row["value"]), 1)) for row in table(tmp_path / "categories-weapons.csv")]
        assert rules == [(rule["weapon"], rule["value"]) for rule in knowledge["weapons"]]


def test_a_users_own_memories_are_drawn_in_their_units_and_their_names_stay_text(tmp_path, page):
    rules = ReplayFalcon({ODD: {"low": -10, "high": 30}, "wet": None}, [ODD, "stay"])
    for warmth in 0.25, 0.375:
        rules.learn([warmth, 1], 0, 1, None)
    values, art = ValueMemory(1, 2), FusionART([Channel(3, name=ODD)])
    values.learn([0.5], 1, -2.5)
    art.learn([[0.1, 0.2, 0.3]])
    diary = EpisodicMemory(["x", "y", "episode"])
    diary.store((1, 2, 7))
    diary.close()
    file = saved(tmp_path / "own.memory", {"../rules": rules, "../Rules": values, ODD: art, "diary": diary}, ODD)
    written = export_memory(file, tmp_path / "page.html", tmp_path / "tables")
    assert {path.parent for path in written[1:]} == {tmp_path / "tables"}
    (rule,) = table(tmp_path / "tables/categories-rules.csv")
    assert [rule[key] for key in ("option", f"'{ODD} low", f"'{ODD} high", "evidence")] == [f"'{ODD}", "0", "5", "2"]
    assert table(tmp_path / "tables/categories-rules-2.csv")[0]["value"] == "-2.5"
    assert table(tmp_path / "tables/events.csv") == [
        {"episode_number": "0", "event": "0", "x": "1", "y": "2", "episode": "7"}
    ]
    page.goto((tmp_path / "page.html").as_uri())
    assert ODD in page.inner_text("h1")
    assert f"{ODD}: 0 to 5" in page.locator(".box title").first.text_content()
    assert [page.locator(each).count() for each in (".box", ".route", "script")] == [3, 1, 1]


def test_a_maps_name_in_a_file_is_never_opened_but_a_map_that_is_given_is_drawn(tmp_path):
    terrace, bot = STORED / "version-2" / "terrace.yaml", MemBot()
    bot.episodes.memory.store(Trace(bot.episodes.names.maps.number(str(terrace)), *[0] * 19))
    bot.episodes.memory.close()
    file, page = saved(tmp_path / "bot.memory", bot.memories, "membot"), tmp_path / "page.html"
    for given in None, str(terrace):
        export_memory(file, page, map=given, overwrite=True)
        assert ("<polygon" in page.read_text(encoding="utf-8")) == bool(given)


def test_the_contexts_are_dated_by_episode(tmp_path):
    memory = ContextualEffectiveness(1, lambda event: None)
    for effect in [0.1] * 20 + [0.8] * 20 + [0.1] * 20:
        for _ in range(5):
            memory.add(Use(0, 0.5, 1, effect))
        memory.end_episode()
    periods = periods_in(open_memory(saved(tmp_path / "own.memory", {"bait": memory})))
    assert [(each.context, each.first, each.last, each.returned) for each in periods] == [
        (0, 1, 20, False),
        (1, 21, 40, False),
        (0, 41, 60, True),
    ]


def test_nothing_is_replaced_unasked_and_a_refusal_writes_nothing(tmp_path):
    file = tmp_path / "bot.memory"
    file.write_bytes(content := (STORED / "version-1" / "rlbot.memory").read_bytes())
    (tmp_path / "rules.csv").write_text("mine")
    with pytest.raises(UsageError, match=r"rules\.csv exists already"):
        export_memory(file, tmp_path / "page.html", tmp_path)
    with pytest.raises(UsageError, match="the memory file itself"):
        export_memory(file, file, overwrite=True)
    with pytest.raises(UsageError, match="give it a folder"):
        export_memory(file, csv=file, overwrite=True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "bot.memory": content,
        "rules.csv": b"mine",
    }
    export_memory(file, csv=tmp_path, overwrite=True)
    assert table(tmp_path / "rules.csv")


def test_a_run_keeps_a_copy_every_so_many_trials_and_plays_as_it_would_without(results):
    memories = results.folder / "memories"
    assert sorted(file.name for file in memories.glob("*.memory")) == ["membot-001.memory", "membot-002.memory"]
    series = open_series(memories / "growth" / "membot-001")
    assert (list(series.files), series.sizes()["episodes"]) == ([2, 4], [2, 4])
    assert series.files[4].read_bytes() == (memories / "membot-001.memory").read_bytes()
    assert re.search(r"Trial +procedural +weapons .* episodes\n +2 .* 2\n +4 .* 4$", describe_growth(series))
    plain = membot.compare("membot", runs=2, trials=4, map="DM-Courtyard", jobs=1, save=False)
    assert plain["membot"].runs[0].trial_ends == results["membot"].runs[0].trial_ends
    with pytest.raises(UsageError, match=r"such as .*membot-001"):
        open_series(memories)


@pytest.mark.parametrize("width", [1280, 390])
def test_the_page_of_a_series_steps_through_its_trials_offline(results, page, tmp_path, width):
    run, asked = results.folder / "memories/growth/membot-001", []
    export_memory(run, tmp_path / "page.html", tmp_path)
    page.set_viewport_size({"width": width, "height": 720})
    page.on("request", lambda request: asked.append(request.url))
    page.goto((tmp_path / "page.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    sizes = {(row["trial"], row["memory"]): int(row["size"]) for row in table(tmp_path / "growth.csv")}
    for position, trial in ("0", "2"), ("1", "4"):
        page.fill(".slider input", position)
        assert page.inner_text(".slider output") == trial
        assert page.locator("[data-trial]:visible [data-name=procedural] .box").count() == sizes[trial, "procedural"]
    page.select_option("#episodes select", "1")
    assert page.locator(".route:visible").get_attribute("data-episode") == "1"
    assert all(url.startswith(("file:", "data:")) for url in asked)


def test_overwriting_results_deletes_their_copies_but_none_that_has_changed(tmp_path, monkeypatch):
    monkeypatch.setattr("membot.comparison.outputs.write_outputs", lambda *_: None)
    options = {"runs": 2, "trials": 2, "map": "DM-Courtyard", "jobs": 1, "out": tmp_path}
    membot.compare("rlbot", save_memories_every=1, **options)
    run = tmp_path / "memories/growth/rlbot-001"
    with pytest.raises(UsageError, match="which this comparison reads"):
        membot.compare(f"rlbot,memory={run / 'trial-0001.memory'}", overwrite=True, **options)
    (run / "trial-0001.memory").write_bytes(b"mine")
    membot.compare("rlbot", overwrite=True, **options)
    assert {file.name: file.read_bytes() for file in tmp_path.glob("memories/**/*.memory")} == {
        "trial-0001-edited.memory": b"mine"
    }

"""What the viewer says, and whether it can be read, on a desktop and on a phone."""

import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue

import pytest
from structlog.testing import capture_logs

import membot
from bot import MemBotPlusPlus
from mapdata import load_map
from membot import RunPlan, play_duel, write_viewer
from membot.viewer.live import LiveViewer
from tests.membot.viewer.test_browser import expect_in_view, press
from tests.support.flag_matches import Idle, Runner
from tests.support.recorded_matches import match, play, record

PHONE, DESKTOP = {"width": 390, "height": 720}, {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def six_bots(tmp_path_factory):
    path = tmp_path_factory.mktemp("teams") / "a.rec"
    plan = RunPlan("DM-Courtyard", trials=4, game="team-deathmatch", team_size=3)
    run = play_duel("advancebot", plan=plan, record=path)
    assert re.findall("< (TES|KIL|DIE) ", path.read_text(encoding="utf-8"))[-1] != "TES"
    return run, write_viewer(path).as_uri()


@pytest.fixture(scope="module")
def flags(tmp_path_factory):
    path = tmp_path_factory.mktemp("flags") / "a.rec"
    play_duel(Runner, Idle, RunPlan("CTF-Crossing", trials=1, game="capture-the-flag", team_size=1), record=path)
    return write_viewer(path).as_uri()


@pytest.fixture(scope="module")
def recalling(tmp_path_factory):
    """A page of membot++ over two connections, in the second of which it recalls the first."""

    def act(player):
        play(player.receive, lambda _: player.kills + player.deaths >= 3)
        player.recorder.note("closed")
        player.flush()
        play(player.receive, lambda _: player.kills + player.deaths >= 7, seed=2)

    path = tmp_path_factory.mktemp("recall") / "a.rec"
    path.write_text(record(MemBotPlusPlus(1), "membot++", act)[1], encoding="utf-8")
    return write_viewer(path).as_uri()


def test_nothing_covers_the_map(page, six_bots):
    page.goto(six_bots[1])
    page.evaluate("seek(match.frames.findIndex((frame) => frame.players.length >= 3))")
    assert page.locator("#sight li").count() >= 3
    for size in DESKTOP, PHONE:
        page.set_viewport_size(size)
        covering = page.evaluate("""() => [...document.querySelectorAll("body *")].filter((each) => {
            const [a, b] = [each, byId("view")].map((element) => element.getBoundingClientRect());
            const overlaps = a.left < b.right && b.left < a.right && a.top < b.bottom - 1 && b.top < a.bottom - 1;
            return overlaps && !each.contains(byId("view"));
        }).map((each) => each.outerHTML)""")
        assert covering == []


def test_a_team_deathmatch_ends_with_its_result(page, six_bots):
    run, url = six_bots
    page.goto(url)
    press(page, "End")
    red, blue = (int(page.text_content(f"#{team}-score")) for team in ("red", "blue"))
    assert red - blue == sum(run.outcomes)  # a suicide costs its own team a point, and wins the other team a trial


def test_a_long_reason_for_a_gun_wraps(page, tmp_path):
    why = json.dumps({"behaviour": "engage", "gun": "minigun", "gun_reason": "since it has the range " * 5})
    path = match().save(tmp_path / "a.rec", lambda text: re.sub("# why .*", f"# why {why}", text, count=1))
    page.goto(write_viewer(path).as_uri())
    assert page.text_content("#gun").count("range") == 5
    assert page.evaluate("(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth)(byId('gun'))")


def test_on_a_phone_nothing_moves_as_a_flag_changes_hands(page, flags):
    page.set_viewport_size(PHONE)
    page.goto(flags)
    seen = page.evaluate("""() => match.frames.map((_, index) => {
        if (index % 8) return null;
        seek(index);
        const tops = ["view", "play", "follow"].map((id) => byId(id).getBoundingClientRect().top);
        return [byId("red-flag").textContent + byId("blue-flag").textContent, tops.join()];
    }).filter(Boolean)""")
    states, places = map(set, zip(*seen, strict=True))
    assert (len(states), len(places)) == (2, 1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_legend_has_the_marks_of_the_game_that_is_shown(page, flags, six_bots):
    for url, has_flags in (flags, True), (six_bots[1], False):
        page.goto(url)
        marks = set(page.locator(".legend li:visible").all_text_contents())
        assert {"mate", "line to its goal", "projectile", "adrenaline", "view", "path, by behaviour"} <= marks
        assert ({"flag", "base"} <= marks) == has_flags


def test_each_choice_has_a_line_and_a_phone_shows_them_with_the_map(page, recalling):
    page.set_viewport_size(PHONE)
    page.goto(recalling)
    page.evaluate("seek(match.frames.findIndex(({ rule }) => /not in a fight.*Item.*Enemy/s.test(rule)))")
    assert page.locator("#rule b").all_text_contents() == ["Choice ", "Item ", "Enemy "]
    for part in "#view", "#rule", "#recall", "#play":
        expect_in_view(page.locator(part))
    reason, controls = page.locator("#recall").bounding_box(), page.locator("footer").bounding_box()
    assert reason["y"] + reason["height"] <= controls["y"]


def test_a_recalled_episode_leads_to_the_moment_when_the_enemy_came_into_sight(page, recalling):
    page.goto(recalling)
    recalled = page.evaluate("""() => {
        const rejoined = match.frames.find(({ news }) => news.some(([kind]) => kind === "link")).time;
        return match.frames.filter(({ episode }) => episode !== null).map(({ time, episode_time: then }) => {
            const [before, at] = [-1, 0].map((step) => match.frames[match.indexAt(then) + step]);
            const isSighting = at.time === then && !before.players.length && at.players.length > 0;
            return [isSighting, then < rejoined && rejoined <= time];
        });
    }""")
    assert all(is_sighting for is_sighting, _ in recalled)
    assert {from_the_first_match for _, from_the_first_match in recalled} == {False, True}

    page.evaluate("seek(match.frames.findLastIndex(({ episode }) => episode !== null))")
    start, when = press(page), re.match(r"That was at (\S+), \d+ s earlier", page.text_content("#recall-text"))[1]
    page.click("#recall-link")
    assert page.text_content("#clock").startswith(when)
    assert "rival" in page.text_content("#sight")
    page.go_back()
    page.wait_for_selector(f"#tick:text-matches('tick {start} ')")


def test_an_episode_from_before_the_recording_has_no_link(page, tmp_path):
    why = '# why {"behaviour":"engage","episode":3,"episode_time":[1,5.0]}'
    page.goto(write_viewer(match().save(tmp_path / "a.rec", lambda text: re.sub("# why .*", why, text))).as_uri())
    assert page.inner_text("#recall-text") == "That was before this recording began."
    assert not page.is_visible("#recall-link")


@pytest.mark.parametrize(("version", "reason"), [(1, "IF .* THEN engage WITH"), (2, "best for the trip: shield")])
def test_the_reasons_of_stored_recordings_are_shown(page, tmp_path, version, reason):
    stored = Path(__file__).parents[2] / "stored" / f"version-{version}" / "match.rec.gz"
    page.goto(write_viewer(stored, tmp_path / "a.html").as_uri())
    shown = page.evaluate("match.frames.map((_, index) => (panel.draw(index), byId('rule').textContent))")
    assert any(re.match(reason, text) for text in shown)


@contextmanager
def unused_port():
    """Holds a port on which nothing listens."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@contextmanager
def watching(page, monkeypatch, command, *arguments, **options):
    """Runs a command with --watch on another thread, and opens its page."""
    urls, enter = SimpleQueue(), LiveViewer.__enter__
    monkeypatch.setattr(LiveViewer, "__enter__", lambda self: (enter(self), urls.put(self.url))[0])
    with ThreadPoolExecutor(1) as pool:
        pool.submit(command, *arguments, watch=True, **options)
        page.goto(urls.get(timeout=30))
        yield


def test_a_bot_that_sleeps_is_blamed_and_not_the_server(page, monkeypatch):
    woken = threading.Event()

    class Sleeper(membot.Bot):
        def decide(self, tick):
            woken.wait(30)
            raise KeyboardInterrupt

    with watching(page, monkeypatch, membot.duel, Sleeper, "collector"):
        page.wait_for_selector("#notice:text-matches('^a bot has not answered for . s$')")
        woken.set()


@pytest.mark.parametrize(
    ("command", "port", "cure"),
    [(membot.play, "port", "--host and --port"), (membot.observe, "observer_port", "--host and --observer-port")],
)
def test_with_no_server_the_page_gives_the_cause_and_the_cure(page, monkeypatch, command, port, cure):
    stop = threading.Event()
    with (
        unused_port() as number,
        watching(page, monkeypatch, command, "collector", stop=stop, seconds=30, **{port: number}),
    ):
        page.wait_for_selector(f"#trouble:text-matches('{number}.*{cure}')")
        stop.set()


def test_watching_with_another_maps_floors_gives_the_error_of_replay(page):
    with capture_logs() as logs, LiveViewer(level=load_map("DM-Foundry")) as watch:
        for line in match().text.splitlines():
            watch.feed(line)
        page.goto(watch.url)
        page.wait_for_selector("#trouble:text-matches('not played on DM-Foundry.*Name its own map')")
        assert [entry["cause"] for entry in logs] == [page.text_content("#trouble")]

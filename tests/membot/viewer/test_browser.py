"""The viewer in headless Chromium. Without one these are skipped, except where CI is set."""

import os
import re
import shutil
from importlib.util import find_spec

import pytest

from membot import write_viewer
from membot.viewer.live import LiveViewer
from tests.support.recorded_matches import HOSTILE_NAME, as_capture, match

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path or not find_spec("playwright"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs playwright, and chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 1000, "height": 700}), []
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def show(page, tmp_path):
    return lambda *change: page.goto(write_viewer(match().save(tmp_path / "a.rec", *change)).as_uri())


def press(page, *keys):
    """The tick that is shown afterwards."""
    for key in keys:
        page.keyboard.press(key)
    return int(page.text_content("#tick").split()[1])


def picture(page):
    return page.evaluate("document.getElementById('view').toDataURL()")


def test_keys_step_through_a_match(page, show):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    show()
    player, first_picture = match().player, picture(page)
    assert press(page, "ArrowLeft") == 1
    assert press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft") == 3
    assert picture(page) != first_picture
    assert press(page, "End", "ArrowRight") == player.ticks
    assert (page.text_content("#kills"), page.text_content("#deaths")) == (str(player.kills), str(player.deaths))

    first_kill_or_death = re.search("< (KIL|DIE) ", match().text).start()
    assert press(page, "Home", "n") == match().text.count("< END ", 0, first_kill_or_death)
    assert re.search("Killed|[Dd]ied", page.text_content("#news"))
    linked = press(page)
    page.reload()
    assert press(page) == linked
    assert all(url.startswith(("file:", "data:")) for url in requests)


def test_it_plays_pauses_and_seeks(page, show):
    show()
    press(page, "ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown", "f", "g", "Space")
    assert page.input_value("#speed") == "4"
    page.wait_for_function("Number(document.getElementById('tick').textContent.split(' ')[1]) > 3")
    paused = press(page, "Space")
    page.evaluate("new Promise(done => setTimeout(done, 200))")
    assert (press(page), page.text_content("#play")) == (paused, "Play")
    page.click("#timeline", position={"x": page.locator("#timeline").bounding_box()["width"] - 1, "y": 30})
    assert press(page) == match().player.ticks


def test_each_tick_shows_why(page, show):
    why = (
        '# why {"behaviour":"escape","gun":"minigun","rule":"IF it rains THEN escape","value":0.556,'
        '"exploring":true,"ranking":[["link gun",40],["minigun",31.5]]}'
    )
    show(lambda text: re.sub("# why .*", why, text, count=1))
    assert page.text_content("#behaviours [aria-current=true]") == "escape"
    assert page.text_content("#rule").strip() == "IF it rains THEN escape WITH value 0.556"
    assert page.text_content("#exploring") == "exploring"
    assert page.locator("#ranking li").all_text_contents() == ["link gun40.0", "minigun31.5"]
    assert page.text_content("#ranking .chosen span") == "minigun"


def test_hostile_names_appear_as_text(page, show):
    show(lambda text: re.sub(r"\b(hero|rival)\b|(?<=Level )[^}]*|(?<=\"rule\":\")[^\"]*", HOSTILE_NAME, text))
    assert [page.text_content(part) for part in ("#name", "#map")] == [HOSTILE_NAME] * 2
    assert HOSTILE_NAME in page.text_content("#rule")
    press(page, "End")
    assert HOSTILE_NAME in page.text_content("#news")
    assert page.locator("script").count() == 2


def test_a_cut_capture_with_no_handshake_still_plays(page, show):
    show(lambda text: as_capture(text[text.index("0.000 < BEG") : text.rindex("0.000 < END")]))
    assert press(page, "End") == match().player.ticks - 1
    assert "cut short" in page.text_content("#notice")
    assert "no reasons" in page.text_content("#rule")


def test_the_live_view_follows_play_and_says_when_it_ends(page):
    lines = match().text.splitlines()
    with LiveViewer() as watch:
        page.goto(watch.url)
        page.wait_for_selector("#notice:has-text('waiting')")
        for key in "ArrowRight", "n", "Space", "End":  # with no frame yet
            page.keyboard.press(key)
        for line in lines:
            watch.feed(line)
        last = match().player.ticks - 1
        page.wait_for_selector(f"#tick:text-is('tick {last} of {last}')")
    page.wait_for_selector("#notice:has-text('stopped')")

"""The viewer in headless Chromium."""

import json
import re

import pytest

from membot import write_viewer
from membot.viewer.live import LiveViewer
from tests.support import document_lines as wire
from tests.support.recorded_matches import HOSTILE_NAME, as_capture, match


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
    assert page.locator("#behaviours li").count() == 0
    assert page.evaluate("behaviourColour(match.frames[0]) === colour('unknown')")


def test_a_gun_with_no_ranking_has_its_reason_and_its_own_ammunition(page, show):
    def change(text):
        why = '# why {"behaviour":"<b>hide</b>","gun":"assault rifle (alt)","gun_reason":"chance"}'
        return re.sub("# why .*", why, text, count=1)

    show(change)
    assert page.text_content("#gun") == "assault rifle (alt), by chance"
    assert page.text_content("#weapon") == "assault rifle (alt), ammo 4"
    assert page.text_content("#behaviours [aria-current=true]") == "<b>hide</b>"
    assert page.evaluate("new Set([...behaviourColours.values(), colour('unknown')]).size - behaviourColours.size") == 1


def test_a_low_window_shows_every_enemy_the_best_gun_and_the_chosen_one(page, show):
    ranking = json.dumps([[f"gun {number}", 20 - number] for number in range(12)])
    why = f'# why {{"behaviour":"engage","gun":"gun 11","ranking":{ranking}}}'
    enemies = "".join(f"0.000 < {wire.plr(f'Map.Bot{number}')}\n" for number in range(5))
    show(lambda text: re.sub("# why .*", why, text, count=1).replace("0.000 < END", enemies + "0.000 < END", 1))
    rows = [*page.locator("#sight li").all(), page.locator("#ranking li").first, page.locator("#ranking .chosen")]
    assert len(rows) >= 7
    for row in rows:
        expect_in_view(row)


def test_a_long_rule_is_shown_down_to_its_value(page, show):
    condition = "health is middling, and the enemy just lost from sight, and has a picked-up weapon with ammo"
    rule = f"IF {condition} THEN collect items (7 steps; 28 for IF the enemy just lost from sight)"
    show(lambda text: re.sub("# why .*", f'# why {{"behaviour":"engage","rule":"{rule}","value":0.5}}', text, count=1))
    expect_in_view(page.get_by_text("value 0.500"))


def expect_in_view(locator):
    from playwright.sync_api import expect

    expect(locator).to_be_in_viewport(ratio=0.95)


def test_clicks_reach_any_event_and_go_into_the_address(page, show):
    show()
    page.locator("#news li").last.click()
    at_event = press(page)
    expect_in_view(page.locator("#news li[aria-current]"))
    page.reload()
    assert press(page) == at_event > 1
    page.click("#timeline", position={"x": 400, "y": 30})
    at_click = press(page)
    page.reload()
    assert press(page) == at_click != at_event
    page.focus("#follow")
    press(page, "Space")
    assert (page.get_attribute("#follow", "aria-pressed"), page.text_content("#play")) == ("true", "Play")


def test_items_on_two_storeys_are_drawn_apart(page, show):
    items = [wire.inv(f"Base{z}", (0, 0, z), "XWeapons.FlakCannonPickup") for z in (30, 400)]
    show(lambda text: text.replace("0.000 < EINV", "".join(f"0.000 < {line}\n" for line in items) + "0.000 < EINV"))
    drawn = page.evaluate("""() => {
        const calls = [], pen = new Proxy({}, {get: (_, name) => (...args) => calls.push([name, ...args])});
        drawItems(pen, {point: () => [0, 0]}, match.frames[0]);
        return calls.filter(([name]) => ["translate", "fill", "stroke"].includes(name)).slice(-4);
    }""")
    assert [call[0] for call in drawn] == ["translate", "fill", "translate", "stroke"]
    assert drawn[0] != drawn[2]


def test_a_phone_can_do_it_all_by_touch(browser, tmp_path):
    with browser.new_context(viewport={"width": 390, "height": 720}, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        page.goto(write_viewer(match().save(tmp_path / "a.rec")).as_uri())
        touch, whole_map = context.new_cdp_session(page), picture(page)
        assert page.is_visible(".legend")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        for part in "#timeline", "#view":
            page.evaluate("scrollTo(0, 0)")
            box = page.locator(part).bounding_box()
            for step, kind in enumerate(["touchStart", *["touchMove"] * 5, "touchEnd"]):
                points = [{"x": 250, "y": box["y"] + box["height"] - 9 - 20 * step}] * (kind != "touchEnd")
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            page.wait_for_function("scrollY > 0")
            assert (press(page), picture(page)) == (1, whole_map)
        page.click("#zoom-in")
        page.wait_for_function("before => document.getElementById('view').toDataURL() !== before", arg=whole_map)
        page.click("#next")
        assert re.search("Killed|[Dd]ied", page.text_content("#news [aria-current]"))


def test_the_live_view_says_how_things_stand_and_picks_up_after_a_restart(page):
    def says(words):
        page.wait_for_selector(f"#notice:text-matches('{words}')")

    def feed(some):
        for line in some:
            watch.feed(line)

    lines, ticks = match().text.splitlines(), match().player.ticks
    ends = [number for number, line in enumerate(lines) if " < END" in line]
    with LiveViewer() as watch:
        page.goto(watch.url)
        says("waiting")
        assert [page.locator(bar).bounding_box()["width"] for bar in ("#health-bar", "#armour-bar")] == [0, 0]
        for key in "ArrowRight", "n", "Space", "End":  # with no frame yet
            page.keyboard.press(key)
        feed(lines[: ends[2]])
        says("^live$")
        page.click("#play")
        feed(lines[ends[2] : ends[42]])
        says("^1[01] s behind$")
        page.click("#catch-up")
        says("^live$")
        feed(["# closed null"])
        page.reload()
        says("the server is gone")
        feed(lines[ends[42] :])
    page.wait_for_selector(f"#tick:text-is('tick {ticks} of {ticks}')")
    says("stopped")
    with LiveViewer(watch.port) as watch:
        feed(lines[: ends[5]])
        page.wait_for_selector("#tick:text-is('tick 4 of 4')")

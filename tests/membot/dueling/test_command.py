"""`membot duel` between bots: its run, its files, its drawings, and the page that pauses it."""

import json
import signal
import socket
import time
from bdb import BdbQuit
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest

import membot
from bot import BUILT_IN
from bot.drawing import LONGEST_TEXT, MOST_MARKS, Marks
from gamebots_client import Recording
from membot import UsageError
from membot.errors import FailureError
from membot.viewer.frames import FrameMaker

MARKUP = "</script><img src=x onerror=alert(1)>\n"


class Artist(BUILT_IN["advancebot"]):
    def decide(self, tick):
        tick.draw.line(tick.location, (0, 0, 0), "red")
        tick.draw.text(tick.location, MARKUP * 9)
        for wrong in None, (1, 2), (0, 0, float("nan")), "far":
            tick.draw.point(wrong)
        for n in range(MOST_MARKS if tick.time < 1 else 0):
            tick.draw.point((n, 0, 0))
        return super().decide(tick)


def test_it_plays_the_first_run_of_a_comparison_in_the_world_that_is_named():
    plan = membot.plan_runs(1, ["DM-Courtyard"], 7, trials=2, world="B")[0]
    result = membot.duel("veteran", "collector", trials=2, seed=7, world="B")
    assert result.run == membot.play_duel("veteran", "collector", plan)
    assert str(result).startswith(f"veteran {result.run.outcomes.count(1)}, collector ")


def test_drawing_changes_no_play_and_reaches_the_viewer_within_its_limits(tmp_path, page):
    path = tmp_path / "artist.rec"
    runs = [
        membot.duel(Artist, trials=1, record=path),
        membot.duel(Artist, trials=1),
        membot.duel("advancebot", trials=1),
    ]
    assert runs[0].run == runs[1].run == runs[2].run
    membot.assert_replays(path, Artist)
    frames = [frame for _, frame in filter(None, map(FrameMaker().take, Recording(path)))]
    assert (len(frames[0].marks.shown), frames[0].marks.left_out) == (MOST_MARKS, 6)
    line, text = frames[20].marks.shown
    assert (line.places, line.colour, frames[20].marks.left_out) == ((frames[20].place, (0, 0, 0)), "red", 4)
    assert text.text == (MARKUP.replace("\n", " ") * 9)[:LONGEST_TEXT]
    page.add_init_script("CanvasRenderingContext2D.prototype.fillText = (text) => (window.texts ??= []).push(text)")
    page.goto(membot.write_viewer(path).as_uri())
    assert {text.text, "6 of the bot's marks are left out"} <= set(page.evaluate("texts"))


@pytest.mark.parametrize("note", [None, [], {"shown": [["line", [], "red"]]}, {"shown": [["blob", [[0, 0, 0]], ""]]}])
def test_a_damaged_drawing_draws_nothing(note):
    assert Marks.from_note(note) == Marks()


def test_ctrl_c_keeps_what_was_learned_and_the_next_duel_adds_to_it(tmp_path):
    class Interrupts(BUILT_IN["advancebot"]):
        def decide(self, tick):
            if self.trials_ended == 2 and not hasattr(self, "sent"):
                self.sent = signal.raise_signal(signal.SIGINT)
            return super().decide(tick)

    path, steps = tmp_path / "my.memory", [0]
    for _ in range(2):
        result = membot.duel(Interrupts, f"rlbot,memory={path}")
        assert (result.stopped, len(result.run.outcomes)) == (True, 2)
        assert membot.open_memory(path).knowledge == result.run.opponent_knowledge
        steps.append(sum(rule["visits"] for rule in result.run.opponent_knowledge["rules"]))
    assert steps[0] < steps[1] < steps[2]


def test_a_bot_that_raises_is_named_with_its_error():
    class Broken(membot.Bot):
        def decide(self, tick):
            return 1 / 0

    with pytest.raises(FailureError, match=r"(?s)Broken crashed after 0 trials.*ZeroDivisionError"):
        membot.duel("veteran", Broken)


def test_leaving_the_debugger_is_no_crash():
    class Debugged(membot.Bot):
        def decide(self, tick):
            raise BdbQuit

    assert "Stopped after 0 trials" in str(membot.duel(Debugged))


def test_mistakes_are_refused_before_play(tmp_path):
    (kept := tmp_path / "kept.rec").write_text("mine")
    for call, words in [
        (membot.duel, "Name a bot"),
        (lambda: membot.duel("human", "Human"), "Only one side"),
        (lambda: membot.duel("human,label=Ann"), "takes no keys"),
        (lambda: membot.duel("veteran", game_port=4000), "in which `human` plays"),
        (lambda: membot.duel("veteran", record=kept), "--overwrite"),
        (lambda: membot.duel(f"rlbot,memory={tmp_path}/a", f"rlbot,memory={tmp_path}/a"), "named twice"),
        (lambda: membot.compare(["human"], out=tmp_path / "out"), "only in `membot duel human`"),
        (lambda: membot.play("human"), "only in `membot duel human`"),
        (lambda: membot.play_duel("veteran", "human"), "only in `membot duel human`"),
    ]:
        with pytest.raises(UsageError, match=words):
            call()
    assert kept.read_text() == "mine"


def test_only_our_own_page_pauses_and_steps_a_watched_match():
    times, leaving = [], []

    class Timed(BUILT_IN["advancebot"]):
        def decide(self, tick):
            times.append(tick.time)
            if leaving:
                raise KeyboardInterrupt
            return super().decide(tick)

    def ask(method, path, **headers):
        connection = HTTPConnection("127.0.0.1", port, timeout=10)
        connection.request(method, path, headers={"Origin": f"http://127.0.0.1:{port}"} | headers)
        with connection.getresponse() as response:
            return response.status, response.read()

    def ticks_after(least):
        """Waits for that many ticks, and then for as long as two more would take."""
        deadline = time.monotonic() + 30
        while len(times) < least and time.monotonic() < deadline:
            time.sleep(0.01)
        time.sleep(0.5)
        return len(times)

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(membot.duel, Timed, "veteran", watch_port=port)
        try:
            ticks_after(1)
            for headers in {"Origin": "http://example.test"}, {"Origin": ""}, {"Host": "example.test"}:
                assert ask("POST", "/pause", **headers)[0] == 403
            ask("POST", "/pause")
            paused_at = ticks_after(0)
            assert ticks_after(0) == paused_at
            ask("POST", "/step")
            assert ticks_after(paused_at + 1) == paused_at + 1
            ours, theirs = (json.loads(ask("GET", f"/{player}/frames?after=0")[1]) for player in (0, 1))
            assert ours["paused"] and ask("GET", "/2/")[0] == 404
            assert ours["chunks"][0]["columns"]["others"]["values"][-1][0][2] == "veteran"
            assert theirs["chunks"][0]["columns"]["name"]["values"][0] == "veteran"
        finally:
            leaving.append(True)
            ask("POST", "/play")
        assert playing.result().stopped

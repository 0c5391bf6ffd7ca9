"""The first-person game: its surfaces, its server, and a short match in Chromium."""

import json
import random
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import pytest
from websockets import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import membot
from arena.world.geometry import along, any_direction
from gamebots_client import Recording
from membot.dueling.game.server import REPLACED, GameServer
from membot.dueling.game.surfaces import surfaces_of

STORED = Path(__file__).parents[2] / "stored" / "version-2"
# An L-shaped floor, of which one arm is a slope.
NAVMESH = """v 0 0 0\nv 1500 0 0\nv 1500 1500 0\nv 0 1500 0\nv 3000 0 300\nv 3000 1500 300\nv 1500 3000 0\nv 0 3000 0
p 0 1 2 3\np 1 4 5 2\np 3 2 6 7\n"""


@pytest.mark.parametrize("name", ["DM-Foundry", STORED / "terrace.yaml", STORED / "courtyard.survey", "navmesh"])
def test_the_surfaces_are_where_the_arena_stops_a_shot(name, tmp_path):
    if name == "navmesh":
        (name := tmp_path / "DM-Slope.navmesh").write_text(NAVMESH)
    level, rng = membot.open_map(name), random.Random(0)
    fans = [(each[0], each[n], each[n + 1]) for _, each in surfaces_of(level) for n in range(1, len(each) - 1)]
    first, second, third = np.array(fans).transpose(1, 0, 2)
    u, v = second - first, third - first
    normals, eyes = np.cross(u, v), [point.location for point in level.starts]
    for eye in rng.choices(eyes, k=100):
        ray = any_direction(rng)
        facing, offset = -normals @ ray, eye - first
        across = np.cross(offset, ray)
        with np.errstate(all="ignore"):  # Moller and Trumbore's test, of the front faces alone
            a, b, far = (np.sum(x * y, axis=1) / facing for x, y in ((v, across), (-u, across), (offset, normals)))
            met = (facing > 0) & (a >= 0) & (b >= 0) & (a + b <= 1) & (far > 0)
        assert far[met].min() == pytest.approx(level.space.trace(eye, along(eye, ray, 1e5))[0] * 1e5, abs=1)


def open_socket(port, **options):
    return connect(f"ws://127.0.0.1:{port}/socket", **{"origin": f"http://127.0.0.1:{port}", "proxy": None} | options)


def wait_until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_other_sites_pages_and_other_files_are_refused():
    def status(path, **headers):
        connection = HTTPConnection("127.0.0.1", server.port, timeout=10)
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            return response.status

    with GameServer() as server:
        assert [status(path) for path in ("/", "/main.js", "/../server.py", "/none.js")] == [200, 200, 404, 404]
        assert status("/", Host="example.test") == 403
        assert status("/socket", Host="example.test", Origin="http://example.test") == 403
        for origin in None, "null", "http://example.test", f"http://127.0.0.1:{server.port + 1}":
            with pytest.raises(InvalidStatus, match="403"):
                open_socket(server.port, origin=origin)


def test_the_game_pauses_when_its_page_is_replaced_or_goes_wrong():
    play = json.dumps({"type": "pause", "paused": False})
    with GameServer() as server, open_socket(server.port) as first:
        server.send("level", 1)
        first.send(play)
        wait_until(server.playing.is_set)
        with open_socket(server.port) as second:
            assert second.recv(10) == first.recv(10) == '["level",1]' and not server.playing.is_set()
            with pytest.raises(ConnectionClosed, match=str(REPLACED)):
                first.recv(10)
            second.send(play)
            wait_until(server.playing.is_set)
            second.send('{"type": "look", "pitch": 0, "yaw": 1e300}')
            wait_until(lambda: not server.playing.is_set())


@contextmanager
def person_against_a_witness(**options):
    """Yields the game's port, the opponent's ticks so far, and the duel's future. The duel is stopped afterwards."""
    ticks, leaving = [], []

    class Witness(membot.Bot):
        def decide(self, tick):
            ticks.append(tick)
            if leaving:
                raise KeyboardInterrupt
            return []

        def knowledge(self):
            return {"findings": [{"about": "enemy", "text": "<b>jumps</b>", "evidence": 3}]}

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(membot.duel, "human", Witness, game_port=port, **options)
        wait_until(is_listening)
        try:
            yield port, ticks, playing
        finally:
            leaving.append(True)
            if not playing.done():
                with open_socket(port, max_queue=None) as last:
                    last.send(json.dumps({"type": "pause", "paused": False}))
                    playing.result(30)


def test_a_person_plays_by_keys_and_mouse_in_a_browser(page, tmp_path):
    (room := tmp_path / "DM-Cell.yaml").write_text(
        "{version: 1, rooms: [{x: [-300, 300], y: [-100, 100], z: [0, 300]}], starts: [[-150, 0], [150, 0]]}"
    )
    requests, path = [], tmp_path / "me.rec"
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 240, "height": 160})  # the renderer is software
    with person_against_a_witness(map=str(room), trials=1, record=path) as (port, ticks, playing):
        page.goto(f"http://127.0.0.1:{port}/")
        page.press("#play", "Enter")
        wait_until(lambda: ticks)
        page.keyboard.press("Space")
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # a headless tab is never hidden
        page.wait_for_selector("#play")
        time.sleep(0.2)
        seen = len(ticks)
        time.sleep(0.5)
        assert len(ticks) == seen
        page.press("#play", "Enter")
        page.wait_for_selector("#play", state="hidden")
        page.keyboard.down("w")
        page.mouse.down()
        page.wait_for_selector("#learned")
        assert page.text_content("#title") == "You 1, Witness 0" and "<b>jumps</b>" in page.text_content("#learned")
        assert playing.result(30).run.trial_details[0]["weapon"] == "assault_rifle"
    assert all(url.startswith(f"http://127.0.0.1:{port}/") for url in requests)
    words = {entry.value.partition(" ")[0] for entry in Recording(path) if isinstance(entry.value, str)}
    assert {"HELLO_OBSERVER", "MYINV", "JUMP", "SHOOT", "KIL"} <= words
    assert membot.summarise_recording(path).kills == 1

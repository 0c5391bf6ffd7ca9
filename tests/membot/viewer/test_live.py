import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

from membot import UsageError
from membot.viewer.live import LiveViewer
from tests.support.recorded_matches import match


def get(watch, path, **headers):
    with closing(HTTPConnection("127.0.0.1", watch.port, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()


def test_only_the_latest_frames_are_kept_and_only_new_ones_are_sent():
    with LiveViewer(kept=20) as watch:

        def after(tick):
            answer = json.loads(get(watch, f"/frames?after={tick}")[1])
            return answer["last"], [(chunk["count"], bool(chunk["scene"])) for chunk in answer["chunks"]]

        assert after(0) == (0, [])
        for line in match().text.splitlines():
            watch.feed(line)
        last = match().player.ticks - 1
        assert after(0) == after(last - 20) == after(last + 1) == (last, [(20, True)])
        assert after(last - 3) == (last, [(3, False)])
        assert after(last) == (last, [])


def test_it_answers_only_to_loopback_names_and_its_two_paths():
    with LiveViewer() as watch:
        assert watch.url.startswith("http://127.0.0.1:")
        assert get(watch, "/")[0] == get(watch, "/", Host=f"localhost:{watch.port}")[0] == 200
        for host in "other.example", "localhost.example", "127.0.0.1.example:80":
            assert get(watch, "/", Host=host)[0] == get(watch, "/frames?after=0", Host=host)[0] == 403
        assert get(watch, "/live.py")[0] == get(watch, "/frames?after=x")[0] == 404


def test_a_port_in_use_is_a_clear_error():
    with LiveViewer() as watch, pytest.raises(UsageError, match=str(watch.port)):
        LiveViewer(watch.port)

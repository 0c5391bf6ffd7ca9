"""Measures `membot replay` on a recording of one hour and on one of ten, and the frame rate of the hour's page.

python -m scripts.benchmarks.replay [--hours 10] [--folder DIR]

The hour is a real match in the arena. The long recording is that match over again, as so many connections.
"""

import argparse
import gzip
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from arena import Arena
from bot import AdvanceBot, MemBot, Player
from gamebots_client import Recorder
from mapdata import load_map
from membot.bots.spec import bot_spec

HOUR = 3600
_PLAY_FOR_FIVE_SECONDS = """async () => {
  const stamps = [await new Promise(requestAnimationFrame)];
  while (stamps.at(-1) - stamps[0] < 5000) stamps.push(await new Promise(requestAnimationFrame));
  return stamps.length / 5;
}"""


def record_hour(path: Path) -> None:
    arena, bot = Arena(load_map("DM-Foundry"), seed=1), MemBot(1)
    with Recorder(path, bot_spec("membot").header(bot, "membot"), lambda: arena.time) as recorder:
        arena.attach(Player(bot, "membot", recorder=recorder).receive)
        arena.attach(Player(AdvanceBot(2), "advancebot").receive)
        end = arena.time + HOUR
        while arena.time < end:
            arena.step()


def repeat(hour: Path, times: int, path: Path) -> None:
    header, _, body = gzip.decompress(hour.read_bytes()).partition(b"\n")
    path.write_bytes(gzip.compress(header + b"\n") + gzip.compress(body, 1) * times)


def measure(*arguments: object) -> str:
    """The command's CPU time and peak resident memory, start-up included."""
    command = [sys.executable, "-m", "membot", "replay", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    seconds = peak = 0.0
    while process.poll() is None:
        with suppress(psutil.Error):
            seconds, peak = sum(process.cpu_times()[:2]), max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed: {process.communicate()[0].decode()}")
    return f"{seconds:.1f} s, {peak / 2**20:.0f} MiB"


def measure_page(html: Path) -> str:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 860})
        page.goto(html.as_uri())
        figures = [f"opens in {page.evaluate('performance.now()') / 1000:.1f} s"]
        page.keyboard.press("Space")
        for speed in "1", "64":
            page.select_option("#speed", speed)
            figures.append(f"{page.evaluate(_PLAY_FOR_FIVE_SECONDS):.0f} frames a second at {speed}x")
        return ", ".join(figures)


def benchmark(folder: Path, hours: int) -> None:
    hour, long = folder / "1.rec.gz", folder / f"{hours}.rec.gz"
    record_hour(hour)
    if hours > 1:
        repeat(hour, hours, long)
    for path in dict.fromkeys([hour, long]):
        html = path.with_suffix(".html")
        print(f"{path.name}, {path.stat().st_size / 1e6:.1f} MB")
        print("  summary ", measure(path), flush=True)
        print("  --html  ", measure(path, "--html", html), f"-> {html.stat().st_size / 1e6:.1f} MB")
        if path == hour:
            print("  --learn ", measure(path, "--learn", "--memory", folder / "learned.mem"))
            print("  --csv   ", measure(path, "--csv", folder / "ticks.csv"))
            print("  --check ", measure(path, "--check"))
            print("  the page", measure_page(html), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--hours", type=int, default=10, help="the length of the long recording")
    parser.add_argument("--folder", type=Path, help="keep the files in a new folder of this name")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.folder:
            arguments.folder.mkdir()
        benchmark((arguments.folder or Path(scratch)).resolve(), arguments.hours)


if __name__ == "__main__":
    main()

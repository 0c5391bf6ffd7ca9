"""This benchmark measures how quickly the first-person game draws a frame and answers a key.

    python -m scripts.benchmarks.browser_game [--browser /usr/bin/chromium] [--map DM-Foundry] [--presses 30]

It plays `membot duel human` in headless Chromium, which draws in software, and taps forward and back in turn. The page
is timed from outside: its frames, its WebSocket and the camera that it gives to WebGL are wrapped before it loads.
"""

import argparse
import re
import shutil
import subprocess
import sys
import time
from statistics import median, quantiles

import psutil
from playwright.sync_api import Page, sync_playwright

from bot import Bot, Tick
from gamebots_client import Command
from scripts.studies.common import table

SIZES = (1280, 720), (320, 180)
_PROBE = """
window.times = { frame: [], script: [], arena: [], picture: [] };
let [pressedAt, place, camera, lastFrame] = [{}, "", "", 0];
const stillFor = (window.stillFor = { arena: 0, picture: 0 });  // snapshots and frames
const note = (name, changed) => {
  stillFor[name] = changed ? 0 : stillFor[name] + 1;
  if (!changed) return;
  if (pressedAt[name]) times[name].push(performance.now() - pressedAt[name]);
  delete pressedAt[name];
};
addEventListener("keydown", (event) => {
  if (event.code.startsWith("Key")) pressedAt = { arena: event.timeStamp, picture: event.timeStamp };
});
const [request, Socket] = [requestAnimationFrame, WebSocket];
window.requestAnimationFrame = (draw) => request((now) => {
  const began = performance.now();
  draw(now);
  times.script.push(performance.now() - began);
  if (now > lastFrame) times.frame.push(now - lastFrame);
  lastFrame = now;
});
window.WebSocket = class extends Socket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ data }) => {
      const [before, now] = [place, (place = String(JSON.parse(data)[1].me?.at))];
      note("arena", now !== before);
    });
  }
};
const gl = WebGL2RenderingContext.prototype, setMatrix = gl.uniformMatrix4fv;
gl.uniformMatrix4fv = function (location, transpose, matrix) {
  if (matrix[3] || matrix[7]) {  // only the camera's has perspective
    note("picture", camera !== (camera = String(matrix)));
  }
  setMatrix.call(this, location, transpose, matrix);
};
"""
_TITLES = {
    "frame": "A frame",
    "script": "The page's script, for a frame",
    "arena": "From a key to the arena's answer",
    "picture": "From a key to the frame that shows it",
}


class Statue(Bot):
    """This opponent stands still, so that nothing but the keys moves the person."""

    def decide(self, tick: Tick) -> list[Command]:
        return []


def processor_seconds() -> float:
    """Return the processor time that the browser and the duel have used. Other load hardly changes it."""
    return sum(sum(process.cpu_times()[:2]) for process in psutil.Process().children(recursive=True))


def measure(page: Page, presses: int) -> list[str]:
    """Return the median and the 90th percentile of each time, and the mean processor time a frame, in milliseconds."""
    page.press("#play", "Enter")
    page.wait_for_selector("#play", state="hidden")
    began = processor_seconds()
    for number in range(presses):
        time.sleep(0.007 * number)  # so that each key falls on another part of a step
        page.keyboard.press("ws"[number % 2], delay=100)
        at_rest = "stillFor.arena > 10 && stillFor.picture > 4"
        page.wait_for_function(f"times.picture.length > {number} && {at_rest}", polling=50)
    times = page.evaluate("times")
    cells = [f"{median(times[name]):.1f} ({quantiles(times[name], n=10)[-1]:.1f})" for name in _TITLES]
    return [*cells, f"{1000 * (processor_seconds() - began) / len(times['frame']):.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--browser", default=shutil.which("chromium"))
    parser.add_argument("--map", default="DM-Foundry")
    parser.add_argument("--presses", type=int, default=30)
    options, results = parser.parse_args(), []
    duel = [sys.executable, "-m", "membot", "duel", "human", "--map", options.map, "--against", f"{__file__}:Statue"]
    with subprocess.Popen(duel, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as game:
        try:
            url = next(found[0] for line in game.stderr or () if (found := re.search(r"http://[0-9.:]+/", line)))
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=options.browser)
                for width, height in SIZES:
                    with browser.new_page(viewport={"width": width, "height": height}, bypass_csp=True) as page:
                        page.add_init_script(_PROBE)
                        page.goto(url)
                        results.append(measure(page, options.presses))
        finally:
            game.terminate()
    heading = ["Milliseconds: median (90th percentile)", *(f"{width} by {height}" for width, height in SIZES)]
    titles = [*_TITLES.values(), "Processor time for a frame, mean"]
    print(table(heading, [list(row) for row in zip(titles, *results, strict=True)]))


if __name__ == "__main__":
    main()

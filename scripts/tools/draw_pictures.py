"""Take the pictures of the report and the viewer that the manual shows: python -m scripts.tools.draw_pictures

This plays the comparison that the README names, which takes a few minutes of processor time, and one short duel. It
needs the `dev` extra and Chromium. The pictures replace those in docs/images/.
"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import membot
from scripts.studies.common import SEED, finished

IMAGES = Path(__file__).parents[2] / "docs" / "images"
WIDTH, REPORT_HEIGHT, VIEWER_HEIGHT = 1280, 1000, 720


def report_address(folder: Path) -> str:
    """Play the README's comparison, and return the address of its report."""
    print(membot.compare("membot++", "membot", runs=48, seed=SEED, out=folder / "results"))
    return (folder / "results" / "report.html").as_uri()


def viewer_address(folder: Path) -> str:
    """Record a duel, and return the address of its viewer at a moment of a fight that a rule decided."""
    recording, page = folder / "duel.rec", folder / "duel.html"
    plan = membot.RunPlan("DM-Foundry", SEED, trials=5)
    finished(membot.play_duel("membot++,trained=true", "veteran", plan, record=recording))
    membot.write_viewer(recording, page)
    fights = (row for row in membot.recording_rows(recording) if row["enemy_in_sight"] and row["dealt"])
    tick = [row["tick"] for row in fights if str(row["rule"]).startswith("IF ") and not row["outcome"]][-1]
    return f"{page.as_uri()}#tick={tick}"


def photograph(address: str, height: int, picture: Path) -> None:
    """Save the top of a page as Chromium draws it."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": height})
        page.goto(address)
        page.wait_for_timeout(1000)  # the viewer unpacks its match after the page has loaded
        page.screenshot(path=picture)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        photograph(viewer_address(Path(folder)), VIEWER_HEIGHT, IMAGES / "viewer.png")
        photograph(report_address(Path(folder)), REPORT_HEIGHT, IMAGES / "report.png")


if __name__ == "__main__":
    main()

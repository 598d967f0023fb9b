"""python -m benchmarks.live SITE: a search in Chromium against the desktop's, and Stop's delay."""

import sys
import time
from pathlib import Path

from playwright.sync_api import Page

import trsat_lib as ts
from tests.live.visiting import in_browser, new_cell, visit
from tests.support.hard_tiles import hard_system
from trsat_lib.tiling import gallery

from .report import publish, seconds

REPEATS = 3
_SETUP = """
import trsat_lib as ts
from trsat_lib.tiling import gallery
from trsat_lib.viz.frame import slices
from trsat_lib.viz.widgets.search import LiveSearch
encoder = ts.tiling_encoder(gallery.jeandel_rao())
"""
_STOP = """search => new Promise(resolve => {
    const started = performance.now();
    search.querySelector("[name=stop]").click();
    const look = () => search.innerText.includes("The search was stopped")
        ? resolve((performance.now() - started) / 1000) : setTimeout(look, 5);
    look();
})"""


def chromium_time(page: Page) -> float:
    assert page.context.browser is not None
    processes = page.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    return float(sum(process["cpuTime"] for process in processes["processInfo"]))


def search_in_browser(page: Page) -> float:
    started = chromium_time(page)
    assert in_browser(page, "ts.solve(encoder, length=1275).status") == "sat"
    return chromium_time(page) - started


def stop_delay(page: Page, rows: int, method: str, phase: str) -> float:
    search = new_cell(page, f"LiveSearch(hard, rows={rows}, method={method!r})").locator(".trsat")
    delays = []
    for repeat in range(REPEATS):
        search.locator("[name=start]").click()
        search.locator(".phase", has_text=phase).wait_for()
        time.sleep(0.3 * repeat)
        delays.append(search.evaluate(_STOP))
    return float(max(delays))


def main(site: Path) -> None:
    encoder, hard = ts.tiling_encoder(gallery.jeandel_rao()), hard_system()
    rules = list(hard.tiles), sorted(hard.horizontal), sorted(hard.vertical), "t0", "t1"
    desktop = seconds(lambda: ts.solve(encoder, length=1275), REPEATS)
    with visit(site) as (page, _):
        in_browser(page, "0", f"{_SETUP}hard = ts.TilingSystem{rules}")
        browser = min(search_in_browser(page) for _ in range(REPEATS))
        row = "Jeandel–Rao, 1,275 letters", f"{desktop:.2f}", f"{browser:.2f}"
        header = ["Search", "Desktop (s)", "Chromium (s)", "Ratio"]
        publish("live search", header, [[*row, f"{browser / desktop:.1f}"]])

        in_browser(page, "0", "slices._suspend = lambda: False")  # as in any browser
        cases = [
            (199, "sat", "encoding"),
            (80, "sat", "solving"),  # nearly the largest formula that a browser takes
            (5, "enumeration", "enumerating"),
        ]
        delays = [[case[2], case[0], f"{stop_delay(page, *case):.2f}"] for case in cases]
        publish("live stop", ["Phase", "Rows", "Stop answers in (s)"], delays)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

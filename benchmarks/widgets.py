"""How fast the tour's widgets answer in Chromium, from the click to the next drawn frame."""

import statistics
import tempfile
from pathlib import Path

import trsat_lib as ts
from tests.support.hard_tiles import hard_system
from tools.browser import TOUR, cell_point, in_kernel, running, settle

from .report import publish

CLICKS, STOPS = 21, 7

# The browser's own clock runs from the click to the frame after `node` has the awaited text.
_ARM = """(node, awaited) => {
    const before = node.textContent;
    const done = () => awaited ? node.textContent.includes(awaited) : node.textContent !== before;
    window.trsatLatency = new Promise((resolve) => {
        let clicked;
        addEventListener("pointerdown", (event) => (clicked = event.timeStamp), { once: true });
        new MutationObserver((_, observer) => {
            if (!done()) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - clicked)));
        }).observe(node, { childList: true, characterData: true, subtree: true });
    });
}"""


def latency(point, watched, awaited=None):
    watched.evaluate(_ARM, awaited)
    watched.page.mouse.click(*point)
    milliseconds = watched.page.evaluate("window.trsatLatency")
    settle(watched.page)
    return milliseconds


def ask(search, rows):
    search.locator("[name=size]").fill(str(rows))
    search.locator("[name=start]").click()
    settle(search.page)


def repaints(builder, search, rows):
    """Each click spoils another cell of a Jeandel–Rao tiling. The explorer and search follow."""
    search.locator("[name=example]").select_option("Jeandel–Rao")
    ask(search, rows)
    search.get_by_text("sat: a witness").wait_for()
    times = []
    for click in range(CLICKS):
        row, column = 7 + click // 7, click % 7
        word = in_kernel(builder.page, "' '.join(builder.word)").split()
        brush = "t1" if word[row * (row + 1) // 2 + column] == "t6" else "t6"
        builder.locator(f".brushes [title={brush}]").click()
        settle(builder.page)
        times.append(latency(cell_point(builder, row, column), builder.locator(".encoder")))
        builder.locator("[name=undo]").click()
        settle(builder.page)
    return times


def stops(search, rows, phase):
    """Stop comes a little later each time."""
    times = []
    for attempt in range(STOPS):
        ask(search, rows)
        if phase == "encoding":  # its long part follows the propagation
            search.locator(".phase", has_text="propagating").wait_for()
        search.locator(".phase", has_text=phase).wait_for()
        search.page.wait_for_timeout(130 * attempt)
        box = search.locator("[name=stop]").bounding_box()
        if phase not in search.locator(".phase").inner_text():
            raise RuntimeError(f"The search left the phase {phase} before Stop. Use more rows.")
        point = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        times.append(latency(point, search.locator(".answer"), "stopped"))
    return times


def measure():
    with running(TOUR) as page, tempfile.TemporaryDirectory() as folder:
        builder, _, search = (page.locator(".trsat").nth(index) for index in range(3))
        for rows in 10, 50:
            yield f"Click to repaint, {rows} rows", repaints(builder, search, rows)
        ts.save(hard_system(), Path(folder, "hard.json"))
        builder.locator("[name=file]").fill(str(Path(folder, "hard.json")))
        builder.locator("[name=load]").click()
        settle(page)
        for rows, phase in (199, "encoding"), (60, "solving"), (199, "solving"):
            yield f"Stop while {phase}, 48 tiles, {rows} rows", stops(search, rows, phase)


if __name__ == "__main__":
    rows = [
        (what, len(times), round(statistics.median(times)), round(max(times)))
        for what, times in measure()
    ]
    publish("widgets", ["Action", "Tries", "Median (ms)", "Slowest (ms)"], rows)

"""`Background` as in a browser that cannot suspend a call, here under the desktop's asyncio."""

import asyncio
import subprocess
import sys
import threading

import pytest

import trsat_lib as ts
from trsat_lib.errors import TrsatError
from trsat_lib.tiling import gallery
from trsat_lib.viz import browser
from trsat_lib.viz.frame import slices
from trsat_lib.viz.frame.background import Background
from trsat_lib.viz.frame.view import View
from trsat_lib.viz.widgets.search import LiveSearch


@pytest.fixture(autouse=True)
def in_a_browser(monkeypatch):
    monkeypatch.setattr(browser, "IN_BROWSER", True)
    monkeypatch.setattr(slices, "SECONDS_PER_SLICE", 0.001)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0)


def test_an_endless_search_leaves_the_loop_free_and_stops():
    async def visit():
        search = LiveSearch(gallery.wrong_corner())
        search.start()
        await until(lambda: search.progress.get("ruled_out"))
        assert search.running
        assert "trsat-search" not in [thread.name for thread in threading.enumerate()]
        search.stop()
        await until(lambda: not search.running)
        return search.result

    result = asyncio.run(visit())
    assert result.status == "unknown"
    assert "stopped" in result.reason


def test_waiting_runs_the_slices_and_gives_the_plain_search_s_witness():
    async def visit():
        search = LiveSearch(gallery.staircase(), rows=5)
        search.start()
        return search.wait()

    expected = ts.solve(ts.tiling_encoder(gallery.staircase()), length=15)
    assert asyncio.run(visit()).word == expected.word is not None


def test_new_work_begins_when_the_earlier_has_ended_and_its_error_shows():
    log, view = [], View()

    def first(cancel):
        log.append("first begins")
        while not cancel.is_set():
            yield
        log.append("first ends")

    def second(cancel):
        log.append("second begins")
        yield
        raise TrsatError("Too long.")

    async def visit():
        worker = Background(view)
        worker.start(first)
        await until(lambda: log)
        worker.start(second)
        await until(lambda: not worker.running)

    asyncio.run(visit())
    assert log == ["first begins", "first ends", "second begins"]
    assert view.error == "Too long."


def endless(cancel):
    return ts.solve(ts.tiling_encoder(gallery.wrong_corner()), cancel=cancel, timeout=30)


def endless_second_step(cancel):
    yield
    endless(cancel)


@pytest.mark.parametrize("work", [endless, endless_second_step])
def test_work_that_does_not_yield_is_ended_with_a_sentence(monkeypatch, work):
    monkeypatch.setattr(slices, "SECONDS_UNSTOPPABLE", 0.05)
    view = View()

    async def visit():
        worker = Background(view)
        worker.start(work)
        await until(lambda: not worker.running)

    asyncio.run(visit())
    assert view.error.startswith("This browser cannot stop this search")


def test_the_main_widgets_need_no_matplotlib():
    code = """
import sys
sys.modules["matplotlib"] = sys.modules["PIL"] = None
from trsat_lib.viz import browser
browser.IN_BROWSER = True
from trsat_lib.tiling import gallery
from trsat_lib.viz.display import view
from trsat_lib.viz.widgets.builder import TilingBuilder
from trsat_lib.viz.widgets.explorer import AttentionExplorer
from trsat_lib.viz.widgets.search import LiveSearch
del sys.modules["matplotlib"]
builder = TilingBuilder(gallery.checkerboard(), "a ba")
for widget in builder, AttentionExplorer(builder), LiveSearch(builder):
    assert "application/vnd.jupyter.widget-view+json" in widget._repr_mimebundle_()[0]
view(builder.system), view(builder.encoder)
assert "matplotlib" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)

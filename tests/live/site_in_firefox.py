"""A short visit to the live tour in Firefox. `.ci/live` builds the site, and runs this file.

All tests share one page, and the last one reloads it. That does not wait for a second kernel.
"""

import os
from base64 import b64decode
from pathlib import Path

import pytest

from tests.live.firefox import firefox_tab
from tests.live.serving import served
from tests.live.visiting import (
    assert_the_tour_ran,
    in_browser,
    wait_for_the_kernel,
    wait_for_the_notebook,
)
from tests.support.hands import NOTEBOOK
from tools.browser import run_all, run_cell


@pytest.fixture(scope="module")
def tab():
    site = Path(os.environ["TRSAT_LIVE_SITE"])
    with served(site.parent) as host, firefox_tab(f"{host}/{site.name}/") as tab:
        wait_for_the_kernel(tab)
        run_all(tab)
        yield tab


def test_all_of_the_tour_runs(tab):
    assert_the_tour_ran(tab)


def test_painting_a_tile_and_following_a_head(tab):
    builder, explorer = tab.widget("TilingBuilder("), tab.widget("AttentionExplorer(")
    builder.expect(".encoder", "accepts")
    builder.click_cell(2, 1)
    builder.expect(".encoder", "rejects")
    explorer.click("button", "H violated")
    explorer.click("[name=head] option", "below")
    explorer.click_cell(1, 1)
    explorer.expect(".sentence", "Position 3 (row 1, column 1) attends to position 5")
    builder.click("button", "Eraser")
    builder.expect("[aria-pressed=true]", "Eraser")


def test_one_search_finds_a_word_and_stop_ends_another(tab):
    search, endless = tab.widget("LiveSearch(builder"), tab.widget("LiveSearch(wrong_corner")
    search.click("[name=start]")
    search.expect(".answer", "sat: a witness")
    endless.click("[name=start]")
    endless.expect(".ruled", "1 to")
    endless.click("[name=stop]")
    endless.expect(".answer", "The search was stopped")
    failures = "from trsat_lib.viz.frame.view import FAILURES"
    assert in_browser(tab, "list(map(repr, FAILURES))", failures) == []


def test_an_edit_and_progress_survive_a_reload(tab):
    answer = 'check("0.2", lambda: "a ba aaa")  # my answer'
    tab.evaluate(f"source => {{ {NOTEBOOK}.addCell({{ cell_type: 'code', source }}) }}", answer)
    run_cell(tab, answer)
    tab.wait_for_function("!window.jupyterapp.shell.currentWidget.model.dirty")  # with no Save
    tab.driver.refresh()
    wait_for_the_notebook(tab)
    assert tab.evaluate(f"{NOTEBOOK}.cells.at(-1).source") == answer
    read = "name => window.jupyterapp.serviceManager.contents.get(name, { content: true })"
    assert b64decode(tab.evaluate(read, ".trsat-progress")["content"]).split() == [b"0.2"]

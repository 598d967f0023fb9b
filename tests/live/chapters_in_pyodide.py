"""The chapters in the site's kernel, against the outputs that the desktop stored.

`in_pyodide.mjs` runs this file. Node has no stack switching, so a search must yield to be stopped.
"""

import json
import re
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from tests.live import stand_ins
from trsat_lib.course.live import kernel
from trsat_lib.exercises.catalogue import chapters, exercises_of
from trsat_lib.viz.frame import background
from trsat_lib.viz.frame.view import FAILURES, View
from trsat_lib.viz.widgets.search import LiveSearch

NOTEBOOKS = [
    *sorted(Path("/site/files").glob("*.ipynb")),
    Path("/checkout/lecture/one_lecture.ipynb"),
]
_TEXTS = "text/plain", "text/html", "text/latex", "text/markdown"
_SECONDS_TO_SEARCH = 0.5


@pytest.fixture(scope="module")
def shell():
    stand_ins.install()
    with redirect_stdout(sys.stdout), redirect_stderr(sys.stderr):  # the kernel takes them over
        from pyodide_kernel import ipython_shell
    ipython_shell.InteractiveTB.set_mode("Plain")
    ipython_shell.send_comm = lambda *_: None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            kernel, "_fetch", lambda name: Path("/site/static/pyodide", name).read_bytes()
        )
        kernel.prepare()
    return ipython_shell


def text_of(printed, bundles):
    """All but the times."""
    parts = [printed, *("".join(bundle.get(kind, "")) for bundle in bundles for kind in _TEXTS)]
    return re.sub(r"\d+(\.\d+)? m?s\b", "TIME", "\n".join(filter(None, parts)))


def stored_text(cell):
    printed = "".join("".join(output.get("text", "")) for output in cell["outputs"])
    return text_of(printed, [output["data"] for output in cell["outputs"] if "data" in output])


def run(shell, cell):
    """The cell's value and its text, in which a traceback counts."""
    bundles, printed = [], StringIO()
    shell.displayhook.publish_execution_result = lambda _count, data, _: bundles.append(data)
    shell.display_pub.display_data_callback = lambda data, *_: bundles.append(data)
    shell.kernel._parent_header = {"metadata": {"cellId": cell["id"]}}
    shell._last_traceback = None
    with redirect_stdout(printed), redirect_stderr(printed):
        value = shell.run_cell("".join(cell["source"]), store_history=True).result
    if shell._last_traceback:
        printed.write("\n".join(shell._last_traceback["traceback"]))
    return value, text_of(printed.getvalue(), bundles)


def search_for_a_moment(widget):
    """Press every button but Stop, and give the errors that the widget shows."""
    if isinstance(widget, LiveSearch):
        widget.act("start")
        widget.wait(_SECONDS_TO_SEARCH)
        yield widget.error
    elif hasattr(widget, "background"):
        for control in widget.state["controls"]:
            if control["kind"] == "button" and control["name"] != "stop":
                widget.press(control["name"])
                widget.background.wait(_SECONDS_TO_SEARCH)
                yield widget.error
    background.stop_all()
    yield widget.error


@pytest.mark.parametrize("notebook", NOTEBOOKS[1:], ids=lambda path: path.stem)
def test_cells_say_what_they_say_on_the_desktop(notebook, shell, tmp_path, monkeypatch):
    """Not the tour, which draws in another way in a browser, and is tested in one."""
    monkeypatch.chdir(tmp_path)
    shell.reset()
    FAILURES.clear()
    cells = [cell for cell in json.loads(notebook.read_bytes())["cells"] if "outputs" in cell]
    widgets = []
    for cell in cells:
        value, text = run(shell, cell)
        if "nbval-ignore-output" not in cell["metadata"].get("tags", []) or shell._last_traceback:
            assert text == stored_text(cell), "".join(cell["source"])
        widgets += [value] if isinstance(value, View) else []
    assert [error for widget in widgets for error in search_for_a_moment(widget) if error] == []
    assert list(FAILURES) == []


@pytest.mark.parametrize("chapter", chapters(), ids="{:02}_".format)
def test_solutions_pass(chapter, shell):
    for exercise in exercises_of(chapter).values():
        assert exercise.solution()
        if exercise.judge:
            exercise.require(exercise.answer)

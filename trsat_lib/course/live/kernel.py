"""Runs in the browser: it fetches packages when they are imported, and explains what cannot run."""

import importlib
import io
import json
import symtable
import sys
import sysconfig
import zipfile
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from IPython.core.getipython import get_ipython

from trsat_lib.viz.browser import why_not_here

from .messages import send_as_json


class OnDemand:
    """The last resort of `import`, so that the tour does not wait for other chapters' packages."""

    def __init__(self, fetch: Callable[[str], bytes], folder: str) -> None:
        self._fetch, self._folder = fetch, folder
        self._wheels: dict[str, str] = json.loads(fetch("on-demand.json"))

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._wheels:
            return None
        with zipfile.ZipFile(io.BytesIO(self._fetch(self._wheels[name]))) as wheel:
            wheel.extractall(self._folder)
        importlib.invalidate_caches()
        return PathFinder.find_spec(name, [self._folder])


def _fetch(name: str) -> bytes:
    """An import cannot await, so this request blocks. The kernel's worker may, unlike a page."""
    import js
    import pyodide_js

    request = js.XMLHttpRequest.new()
    request.open("GET", pyodide_js.lockfileBaseUrl + name, False)
    request.responseType = "arraybuffer"
    request.send()
    if request.status != 200:
        raise ConnectionError(f"The site did not send {name}. Run the cell again.")
    return bytes(request.response.to_bytes())


class Excuses:
    """A sentence, not a traceback, for a cell that cannot run and for those that need it."""

    def __init__(self, shell: Any) -> None:
        self._cell = ""
        self._unmade: dict[str, str] = {}  # the names of such cells, each with the reason
        shell.events.register("pre_run_cell", self._note)
        kinds = ImportError, MemoryError, NameError, OSError, RuntimeError
        shell.set_custom_exc(kinds, self._show)

    def _note(self, run: Any) -> None:
        self._cell = run.raw_cell

    def _show(
        self, shell: Any, kind: type, error: Any, traceback: object, tb_offset: int | None = None
    ) -> None:
        reason = sentence = why_not_here(error)
        if isinstance(error, NameError) and (reason := self._unmade.get(error.name or "")):
            sentence = f"{error.name} comes from a cell that could not run: {reason}"
        if reason:
            self._unmade |= dict.fromkeys(_names_made(shell.transform_cell(self._cell)), reason)
            error._render_traceback_ = lambda: [sentence]
        shell.showtraceback((kind, error, traceback), tb_offset=tb_offset)


def _names_made(code: str) -> list[str]:
    with suppress(SyntaxError):  # such as `await` outside a function, which IPython allows
        symbols = symtable.symtable(code, "cell", "exec").get_symbols()
        return [each.get_name() for each in symbols if each.is_assigned() or each.is_imported()]
    return []


def prepare() -> None:
    if (shell := get_ipython()) is not None:
        Excuses(shell)
        send_as_json(shell)
    sys.meta_path.append(OnDemand(_fetch, sysconfig.get_path("purelib")))

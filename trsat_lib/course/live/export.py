"""Writes the live site to a folder, with the same care as the export of pages."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from trsat_lib.course.console import say
from trsat_lib.course.export import left_out_line, notebooks_in, write_site
from trsat_lib.course.html.chapter import read_chapter
from trsat_lib.course.html.withheld import publishable
from trsat_lib.course.workbook import chapters

from .site import build

_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}


def export_live(folder: Path, source: Path | None = None, pyodide: str | None = None) -> None:
    """Publish the notebooks in `source`, or else the workbook's.

    `pyodide` is a folder or an address with Pyodide's distribution; by default, its public host.
    """
    left_out: Counter[str] = Counter()
    paths = chapters() if source is None else notebooks_in(source)
    notebooks = {path.name: public_notebook(path, left_out) for path in paths}
    site, lacking = build(notebooks, pyodide)
    write_site(folder, site)
    say(left_out_line(left_out))
    for file in sorted(folder.glob("files/*")):
        if file.name not in notebooks:
            say(f"{file} is not from these notebooks. Delete it, unless you mean to publish it.")
    if lacking:
        say(
            f"That copy of Pyodide lacks {' and '.join(lacking)}, so cells that need them will "
            "not run. The tour will. For all chapters, leave out --pyodide."
        )
    megabytes = sum(map(len, site.values())) / 1e6
    say(f"Put {folder} ({megabytes:.0f} MB) on a static host. To try it here, run")
    say(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')


def public_notebook(path: Path, left_out: Counter[str]) -> dict[str, Any]:
    """Without its private parts, and without its metadata, where widgets store what they showed."""
    read_chapter(path, [path])  # it refuses what is no notebook
    notebook = json.loads(path.read_bytes())
    cells = [
        {
            key: value
            for key, value in cell.items()
            if key != "outputs" or cell["cell_type"] == "code"
        }
        for cell in publishable(notebook["cells"], path.name, left_out)
    ]
    return {**notebook, "cells": cells, "metadata": {"kernelspec": _KERNEL}}

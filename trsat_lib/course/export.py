"""`trsat export`: the workbook as linked pages and slide decks that work without a network."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from trsat_lib.errors import TrsatError
from trsat_lib.files.text import write_atomically

from .console import say
from .html import formulas, prose
from .html.chapter import Chapter, read_chapter
from .workbook import chapters

# One line "digest name" for each file written here. No other file is ever replaced.
RECORD = ".trsat-exported"


def export(folder: Path, source: Path | None = None) -> Path:
    """Write the notebooks in `source`, or else the workbook's, to `folder`. It gives the index.

    It prints what it left out, the formulas that it could not set, and pages that are left over.
    """
    notebooks = chapters() if source is None else notebooks_in(source)
    book = [read_chapter(notebook, notebooks) for notebook in notebooks]
    contents = _site(book)
    write_site(folder, contents)
    for line in _report(book):
        say(line)
    for page in sorted([*folder.glob("pages/*.html"), *folder.glob("slides/*.html")]):
        if page.relative_to(folder).as_posix() not in contents:
            say(f"{page} is not from these notebooks. Delete it, unless you mean to publish it.")
    return folder / "index.html"


def _report(book: list[Chapter]) -> Iterator[str]:
    yield left_out_line(sum((chapter.left_out for chapter in book), Counter[str]()))
    for chapter in book:
        for formula in chapter.unset:
            yield f"{chapter.file} shows a formula as LaTeX, in a box: {formula}"


def left_out_line(left_out: Counter[str]) -> str:
    counts = ", ".join(f"{count} × {kind}" for kind, count in left_out.items())
    return f"Left out: {counts or 'nothing'}."


def notebooks_in(source: Path) -> list[Path]:
    try:
        found = sorted(path for path in source.glob("[!.]*.ipynb") if path.is_file())
    except OSError as error:
        raise TrsatError(f"Cannot read {source}: {error.strerror}.") from None
    if not found:
        raise TrsatError(f"{source} is not a folder with notebooks. Name the one that holds them.")
    return found


def _site(book: list[Chapter]) -> dict[str, bytes]:
    package = f"{__package__}.html"
    templates = Environment(
        loader=PackageLoader(package), autoescape=True, undefined=StrictUndefined
    )
    texts = {
        "index.html": templates.get_template("index.html").render(book=book),
        "static/code.css": prose.code_styles(),
    }
    for previous, chapter, following in zip([None, *book], book, [*book[1:], None], strict=False):
        for kind in "pages", "slides":
            texts[f"{kind}/{chapter.file}"] = templates.get_template(f"{kind}.html").render(
                chapter=chapter, previous=previous, following=following
            )
    static = {f"static/{f.name}": f.read_bytes() for f in (files(package) / "static").iterdir()}
    encoded = {name: text.encode(errors="replace") for name, text in texts.items()}
    return encoded | static | {"static/STIXTwoMath.ttf": formulas.font()}


def write_site(folder: Path, contents: dict[str, bytes]) -> None:
    try:
        _write(folder, contents)
    except OSError as error:
        raise TrsatError(
            f"Cannot export to {folder}: {error.strerror}. Name a folder that you own."
        ) from None


def _write(folder: Path, contents: dict[str, bytes]) -> None:
    record = folder / RECORD
    ours = set(record.read_text("utf-8", "replace").splitlines()) if record.exists() else set()
    ours |= {_line(name, content) for name, content in contents.items()}
    for name in contents:
        if (folder / name).exists() and _line(name, (folder / name).read_bytes()) not in ours:
            raise TrsatError(
                f"{folder / name} was written or changed by someone else, so nothing was exported. "
                "Move that file away, or name another folder."
            )
    # The record goes first, so that an interrupted export can be repeated.
    listing = "".join(f"{line}\n" for line in sorted(ours)).encode(errors="replace")
    for name, content in ({RECORD: listing} | contents).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)


def _line(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()} {name}"

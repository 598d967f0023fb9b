"""HTML in which users' text stays text."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

__all__ = ["Markup", "Table", "bold", "caution", "escape", "verdict"]

_CELL = "padding:2px 10px;text-align:left;font-size:15px"


class Table:
    """Rows of values that show as a table. Cells are escaped unless they are `Markup`."""

    def __init__(self, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
        self.header, self.rows = list(header), [list(row) for row in rows]

    def __html__(self) -> Markup:
        def line(cells: Sequence[object], tag: str) -> Markup:
            cell = Markup(f'<{tag} style="{_CELL}">{{}}</{tag}>')
            return Markup("<tr>{}</tr>").format(Markup().join(map(cell.format, cells)))

        body = Markup().join(line(row, "td") for row in self.rows)
        # JupyterLab would otherwise typeset a tile named $x$.
        table = '<table class="tex2jax_ignore mathjax_ignore" style="margin-left:0">'
        return Markup(table + "<thead>{}</thead><tbody>{}</tbody></table>").format(
            line(self.header, "th"), body
        )

    def _repr_html_(self) -> str:
        return str(self.__html__())

    def __repr__(self) -> str:
        return "\n".join(" | ".join(map(str, row)) for row in [self.header, *self.rows])


def bold(text: object) -> Markup:
    return Markup("<b>{}</b>").format(text)


def verdict(good: bool, text: object) -> Markup:
    """A line with a tick or a cross, so that colour is not the only cue."""
    kind, sign = ("good", "✓") if good else ("bad", "✗")
    return Markup('<p class="verdict {}">{} {}</p>').format(kind, sign, text)


def caution(text: object) -> Markup:
    """A line for an outcome that deserves no tick, though it is not plainly wrong."""
    return Markup('<p class="verdict bad">⚠ {}</p>').format(text)

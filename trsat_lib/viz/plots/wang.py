"""Wang tiles drawn large, with the colour of every edge written on it."""

from collections.abc import Callable, Sequence

from matplotlib.axes import Axes
from matplotlib.patches import Polygon, Rectangle

from trsat_lib.errors import TrsatError, one_of
from trsat_lib.model.words import WordLike, read_word
from trsat_lib.tiling.octant import cell_of
from trsat_lib.tiling.system import Edges, TilingSystem
from trsat_lib.viz.plots.edges import edge_palette
from trsat_lib.viz.style import GREY, INK, Picture, ink_on, picture, plain, tile_colour

Palette = Callable[[str], str]

MOST_ACROSS, MOST_ROWS = 8, 5

# Where each of `Edges` lies, with rows running downwards.
_DIRECTIONS = (1, 0), (0, -1), (-1, 0), (0, 1)


def draw_wang(axes: Axes, x: float, y: float, edges: Edges, palette: Palette) -> None:
    """One tile of side 1, centred on (x, y). It needs about an inch."""
    for (dx, dy), colour in zip(_DIRECTIONS, edges, strict=True):
        corners = [(x, y), *((x + (dx + s * dy) / 2, y + (dy + s * dx) / 2) for s in (1, -1))]
        axes.add_patch(Polygon(corners, fc=palette(colour), ec=GREY, lw=0.6))
        label = axes.text(x + 0.31 * dx, y + 0.34 * dy, plain(colour), ha="center", va="center")
        label.set(size=11, color=ink_on(palette(colour)), in_layout=False)
    axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, ec=INK, lw=1.5, zorder=2))


def draw_wang_row(
    axes: Axes, system: TilingSystem, names: Sequence[str], palette: Palette, gap: float = 0
) -> None:
    """The tiles side by side, each above its name."""
    edges = _edges(system)
    for index, name in enumerate(names):
        x = index * (1 + gap)
        draw_wang(axes, x, 0, edges[one_of(name, edges, "tile")], palette)
        axes.text(x, 0.58, plain(name), ha="center", va="top", size=12, family="monospace")
    axes.set(xlim=(-0.55, (len(names) - 1) * (1 + gap) + 0.55), ylim=(0.85, -0.55), aspect="equal")
    axes.set_axis_off()


def plot_wang_tiles(
    system: TilingSystem, names: WordLike, palette: Palette | None = None
) -> Picture:
    """Up to eight loose tiles of a system."""
    chosen = read_word(names, system.tiles, MOST_ACROSS)
    figure = picture(f"the Wang tiles {' '.join(chosen)}", min(9, 1.35 * len(chosen)), 1.7)
    draw_wang_row(figure.subplots(), system, chosen, palette or _by_name(system), gap=0.15)
    return figure


def plot_wang_tiling(
    system: TilingSystem, word: WordLike, palette: Palette | None = None
) -> Picture:
    """A triangle of up to five rows."""
    letters, edges = read_word(word, system.tiles), _edges(system)
    rows = cell_of(len(letters))[0] + 1
    if rows > MOST_ROWS:
        raise TrsatError(f"Edges are legible in {MOST_ROWS} rows, not {rows}. Use plot_tiling.")
    figure = picture(f"a triangle of Wang tiles with {rows} rows", rows + 0.6, max(rows, 1.5))
    axes = figure.subplots()
    for position, tile in enumerate(letters, 1):
        row, column = cell_of(position)
        draw_wang(axes, column, row, edges[tile], palette or _by_name(system))
    axes.set(xlim=(-0.55, rows - 0.45), ylim=(rows - 0.45, -0.55), aspect="equal")
    axes.set(xticks=[], yticks=range(rows), ylabel="row")
    axes.spines[:].set_visible(False)
    return figure


def _edges(system: TilingSystem) -> dict[str, Edges]:
    if (edges := system.edges) is None:
        raise TrsatError("These tiles have no edge colours. Use TilingSystem.from_wang.")
    return edges


def _by_name(system: TilingSystem) -> Palette:
    colours = sorted({colour for sides in _edges(system).values() for colour in sides})
    as_in_the_widgets = edge_palette(system)
    return lambda colour: as_in_the_widgets.get(colour) or tile_colour(colours.index(colour))

"""Lemmas 2 and 6: where a head looks."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from trsat_lib.errors import whole_number
from trsat_lib.model import Trace
from trsat_lib.tiling.octant import Cell, cell_of
from trsat_lib.viz.plots.triangle import draw_cells, outline
from trsat_lib.viz.style import (
    BLUE,
    FONT_SIZE,
    GREY,
    INK,
    ORANGE,
    PALE,
    SKY,
    VERMILION,
    Picture,
    ink_on,
    legend_below,
    picture,
    plain,
)
from trsat_lib.workbook.ch04_rows_and_columns.plots import draw_scores, score_keys

MAX_ARROWS = 36
MAX_LABELLED = 10
_WEIGHT_COLOURS = LinearSegmentedColormap.from_list("weights", ["#f4f4f4", BLUE])


def draw_weights(axes: Axes, trace: Trace, layer: int, head: int | str) -> None:
    """A row of attention weights for each query. On short words they are written as fractions."""
    length = len(trace.word)
    heat = trace.heat_map(layer, head)
    extent = (0.5, length + 0.5, length + 0.5, 0.5)
    axes.imshow(np.sqrt(heat), cmap=_WEIGHT_COLOURS, vmin=0, vmax=1, extent=extent)
    for i in range(1, length + 1) if length <= MAX_LABELLED else ():
        for j, weight in enumerate(trace.weights(layer, head, i), 1):
            if weight:
                colour = ink_on(BLUE) if weight > Fraction(1, 2) else INK
                axes.text(j, i, str(weight), ha="center", va="center", size=11, color=colour)
    axes.set(xlabel="key position j", ylabel="query position i")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))


def plot_weights(traces: Mapping[str, Trace], layer: int = 1, head: int | str = 1) -> Picture:
    """One head's attention weights in each of these titled traces."""
    count = whole_number(len(traces), "The number of traces", 1, 3)
    figure = picture("attention weights: " + "; ".join(traces), min(9, 4.2 * count), 3.8)
    panels = figure.subplots(1, count, squeeze=False)[0]
    for axes, (title, trace) in zip(panels, traces.items(), strict=True):
        draw_weights(axes, trace, layer, head)
        axes.set_title(plain(title), size=FONT_SIZE)
    return figure


def plot_address(trace: Trace, position: int, address: Fraction) -> Picture:
    """The first head's scores from one query, around its address, beside all its weights."""
    length = len(trace.word)
    figure = picture(f"the scores and weights of a head whose address is {address}", 9, 3.9)
    tent, weights = figure.subplots(1, 2, width_ratios=[1.4, 1])
    left, right, peak = -2.5, length + 3.5, float(address)
    draw_scores(tent, trace.scores(1, 1, position), trace.attended(1, 1, position), (-length, 0))
    corners = np.array(sorted([left, peak, right]))
    tent.plot(corners, -abs(corners - peak), ":", color=BLUE)
    line = tent.axvline(peak, color=VERMILION, lw=1.5, label="the address")
    if not left < peak < right:
        edge, side, text = (left, "left", "← {:g}") if peak < 0 else (right, "right", "{:g} →")
        tent.text(edge, 0, text.format(peak), ha=side, va="center", c=VERMILION, size=FONT_SIZE)
    for start, end in (left, 0.5), (length + 0.5, right):
        tent.axvspan(start, end, color=PALE, lw=0)
    tent.set(xlim=(left, right), xlabel="key position j (grey: outside the word)")
    tent.set_title(f"Query {position} has the address {float(address):g}", size=FONT_SIZE)
    draw_weights(weights, trace, 1, 1)
    weights.add_patch(
        Rectangle((0.5, position - 0.5), length, 1, fill=False, ec=VERMILION, lw=2, clip_on=False)
    )
    weights.set_title("Every query's weights", size=FONT_SIZE)
    legend_below(figure, [line, *score_keys()])
    return figure


def draw_arrows(
    axes: Axes, trace: Trace, layer: int, head: int | str, chosen: int | None, inches: float
) -> None:
    """The triangle of positions, with an arrow from each query, or the chosen one, to its keys."""
    length = whole_number(len(trace.word), "The length of a word drawn with arrows", 1, MAX_ARROWS)
    positions = range(1, length + 1)
    targets = trace.attended(layer, head, chosen) if chosen else []
    colours = [ORANGE if j == chosen else SKY if j in targets else PALE for j in positions]
    draw_cells(axes, colours, positions, inches * 0.8)
    for i in [chosen] if chosen else positions:
        for j in trace.attended(layer, head, i):
            _hop(axes, cell_of(i), cell_of(j), bold=chosen is not None)


def _hop(axes: Axes, source: Cell, target: Cell, bold: bool) -> None:
    """Straight to a neighbour, curved to a cell further off, and a dashed outline to itself."""
    if source == target:
        outline(axes, source, VERMILION, "dashed")
        return
    near = abs(source[0] - target[0]) + abs(source[1] - target[1]) == 1
    bend = 0 if near or source[0] != target[0] else 0.3
    style = {
        "arrowstyle": "-|>",
        "color": BLUE if near else GREY,
        "lw": 2.2 if near or bold else 1.1,
        "shrinkA": 9,
        "shrinkB": 8,
        "connectionstyle": f"arc3,rad={bend}",
    }
    axes.annotate("", target[::-1], source[::-1], arrowprops=style, zorder=5)


def _hop_keys() -> list[Artist]:
    return [
        Line2D([], [], color=BLUE, lw=2.2, label="to a neighbour"),
        Line2D([], [], color=GREY, lw=1.1, label="further off"),
        Patch(fill=False, ec=VERMILION, ls="dashed", lw=2, label="to itself"),
    ]


def plot_octant_attention(
    trace: Trace, layer: int = 3, heads: Sequence[int | str] | None = None
) -> Picture:
    """The octant with a layer's attention arrows, a panel a head. The default fits Theorem 1."""
    trace.head(layer, 1)  # refuses a layer that is missing or has no heads
    names = trace.encoder.layers[layer - 1].head_names if heads is None else heads
    count = whole_number(len(names), "The number of heads to draw", 1, 3)
    inches = min(3.6, 9 / count - 0.4)
    description = f"a triangle with the attention arrows of {', '.join(map(str, names))}"
    figure = picture(description, min(9, 4.4 * count), inches + 0.9)
    for axes, name in zip(figure.subplots(1, count, squeeze=False)[0], names, strict=True):
        draw_arrows(axes, trace, layer, name, None, inches)
        axes.set_title(plain(name), size=FONT_SIZE + 1)
    return figure


def plot_neighbour(trace: Trace, layer: int, position: int) -> Picture:
    """Where the layer's first head looks from one position, and from all."""
    figure = picture(f"where position {position} looks in the triangle, and all others", 9, 4.3)
    one, every = figure.subplots(1, 2)
    draw_arrows(one, trace, layer, 1, position, 3.3)
    draw_arrows(every, trace, layer, 1, None, 3.3)
    one.set_title(f"From position {position}", size=FONT_SIZE)
    every.set_title("From every position", size=FONT_SIZE)
    keys = [Patch(fc=ORANGE, label="query"), Patch(fc=SKY, label="its keys")]
    legend_below(figure, [*keys, *_hop_keys()])
    return figure

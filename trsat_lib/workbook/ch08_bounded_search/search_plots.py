"""Bounded search: the size of a bound, folded tables and the race."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from matplotlib.ticker import FuncFormatter, NullLocator

from trsat_lib.decide.results import Result
from trsat_lib.model import Trace
from trsat_lib.tiling.octant import cell_of
from trsat_lib.tiling.system import Pair
from trsat_lib.viz.plots.triangle import arrow, draw_cells
from trsat_lib.viz.style import (
    BLUE,
    FONT_SIZE,
    GREY,
    ORANGE,
    PALE,
    VERMILION,
    Picture,
    picture,
    plain,
)

_RUNNERS = {"enumeration": (VERMILION, "s", "enumeration"), "sat": (BLUE, "o", "SAT search")}
_WORK = {"words tried": "s-", "clauses": "o-", "positions forced": "^--"}
_LEAST_SECONDS = 0.001  # quicker laps are drawn here, where they still show


class Lap(NamedTuple):
    """One method's answer for one length."""

    method: str
    length: int
    result: Result


def plot_bound_sizes(digits: int = 20) -> Picture:
    """The largest bound that fits in so many characters."""
    figure = picture("the longest word to guess, for a unary and for a binary bound", 7, 3.4)
    axes, sizes = figure.subplots(), range(1, digits + 1)
    axes.semilogy(sizes, [2**s - 1 for s in sizes], "s-", color=VERMILION, label="binary")
    axes.semilogy(sizes, sizes, "o-", color=BLUE, label="unary")
    axes.set(xlabel="characters spent on the bound", ylabel="letters to guess")
    axes.set_xticks(range(0, digits + 1, 5))
    axes.legend(fontsize=FONT_SIZE, frameon=False)
    return figure


def plot_possible(triangles: Mapping[str, Sequence[Collection[str]]]) -> Picture:
    """How many letters are still possible in each cell of these titled triangles."""
    figure = picture("the number of possible letters in each cell", 4.2 * len(triangles), 4)
    panels = figure.subplots(1, len(triangles), squeeze=False)[0]
    for axes, (title, cells) in zip(panels, triangles.items(), strict=True):
        counts = [len(letters) for letters in cells]
        draw_cells(axes, [PALE if count == 1 else ORANGE for count in counts], counts, 3.2)
        axes.set_title(f"{plain(title)}: letters still possible", size=FONT_SIZE)
    return figure


def plot_tables(
    trace: Trace, position: int, tables: Mapping[str, Collection[Pair]], layer: int = 3
) -> Picture:
    """Where each named head looks from a position, and the pairs of letters that raise a flag."""
    figure = picture(f"the flags at position {position} as tables over two letters", 9, 3.4)
    where, *charts = figure.subplots(1, 1 + len(tables), squeeze=False)[0]
    length, alphabet = len(trace.word), trace.encoder.alphabet
    draw_cells(where, [PALE] * length, [f"w{i}" for i in range(1, length + 1)], 2.4)
    where.set_title("the unknown word", size=FONT_SIZE)
    names = list(map(plain, alphabet))
    for axes, (head, raised) in zip(charts, tables.items(), strict=True):
        (key,) = trace.attended(layer, head, position)
        arrow(where, cell_of(position), cell_of(key))
        flags = [[int((a, b) in raised) for b in alphabet] for a in alphabet]
        axes.imshow(flags, cmap="Oranges", vmin=0, vmax=3)
        for y, line in enumerate(flags):
            for x, flag in enumerate(line):
                weight = "normal" if flag else "bold"
                axes.text(x, y, str(flag), ha="center", va="center", size=11, weight=weight)
        axes.set_xticks(range(len(names)), names)
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel=f"w{key}", ylabel=f"w{position}")
        axes.set_title(f"through head “{plain(head)}”", size=FONT_SIZE)
    return figure


def _work_counter(lap: Lap) -> str | None:
    """What measures this lap's work. If propagation settles the word, there are no clauses."""
    return next((counter for counter in _WORK if lap.result.counters.get(counter)), None)


def plot_race(laps: Sequence[Lap], letters: int, longest: int, patience: float) -> Picture:
    """Work and time against length, for an alphabet of so many `letters`. A cross gave up."""
    figure = picture("enumeration against the SAT search: work and seconds by length", 9, 3.6)
    work, time = figure.subplots(1, 2)
    lengths = range(1, min(longest, 40) + 1)
    everything = [float(letters) ** min(n, 12 / math.log10(max(letters, 2))) for n in lengths]
    work.plot(lengths, everything, ":", color=GREY, label="all words")
    for method, (colour, marker, name) in _RUNNERS.items():
        mine = [lap for lap in laps if lap.method == method]
        done = [lap for lap in mine if lap.result.status != "unknown"]
        for counter, style in _WORK.items():
            if counted := [lap for lap in done if _work_counter(lap) == counter]:
                counts = [lap.result.counters[counter] for lap in counted]
                work.plot([lap.length for lap in counted], counts, style, c=colour, label=counter)
        seconds = [max(lap.result.seconds, _LEAST_SECONDS) for lap in done]
        time.plot([lap.length for lap in done], seconds, marker + "-", color=colour, label=name)
        for lap in mine[len(done) :]:
            time.plot(lap.length, patience, "X", color=colour, ms=13)
    time.axhline(patience, color=GREY, linestyle="--", linewidth=1, label="time limit")
    work.set(yscale="log", ylim=(0.5, 1e9), ylabel="count")
    time.set(yscale="log", ylim=(0.7 * _LEAST_SECONDS, 3 * max(patience, 10)), ylabel="seconds")
    for axes, corner in (work, "upper right"), (time, "lower right"):
        axes.set(xscale="log", xlim=(0.8, 1.3 * longest), xlabel="letters in the word")
        axes.legend(fontsize=11, loc=corner, handlelength=1.3, handletextpad=0.4, borderaxespad=0)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:g}"))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_minor_locator(NullLocator())
    time.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{y:g}"))
    return figure

"""Verdicts, explanations and the training of a small model."""

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction

from matplotlib.axes import Axes
from matplotlib.patches import Ellipse, Patch
from matplotlib.ticker import MaxNLocator

from trsat_lib.decide.explain import Explanation
from trsat_lib.decide.results import letters
from trsat_lib.decide.verify import Verdict
from trsat_lib.errors import TrsatError, cut
from trsat_lib.model import Encoder, Trace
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
    picture,
    plain,
    tile_colour,
)

MAX_SPELT = 40
MAX_DRAWN = 300
MAX_DRAWN_CANDIDATES = 4

_MOST_NAMED_COLOURS = 5
_COMPACT = {"frameon": False, "handlelength": 1, "handletextpad": 0.4, "columnspacing": 1}


def plot_claims() -> Picture:
    """Where the counterexamples to "accepts only" and "accepts all" lie."""
    figure = picture("the accepted words and the matching words, as overlapping sets", 9, 3.2)
    axes = figure.subplots()
    for middle, colour, style, name in (
        (-1.25, SKY, "solid", "accepted by $T$"),
        (1.25, ORANGE, "dashed", "matching $R$"),
    ):
        axes.add_patch(Ellipse((middle, 0), 6.2, 2.4, fc=(colour, 0.3), ec=INK, ls=style, lw=1.5))
        axes.text(1.6 * middle, 1.35, name, ha="center", size=FONT_SIZE + 2)
    for x, label in (
        (-3.05, "refutes\n“accepts only”"),
        (0, "no fault"),
        (3.05, "refutes\n“accepts all”"),
    ):
        axes.text(x, 0, label, ha="center", va="center", size=FONT_SIZE + 1)
    axes.set(xlim=(-4.6, 4.6), ylim=(-1.3, 1.7))
    axes.set_axis_off()
    return figure


def plot_scope(ruled_out: range, all_lengths: bool = False) -> Picture:
    """The lengths at which a search has proved that there is no counterexample."""
    figure = picture("the lengths that have no counterexample", 9, 1.3)
    _draw_scope(figure.subplots(), len(ruled_out), all_lengths)
    return figure


def plot_verdict(encoder: Encoder, verdict: Verdict, layer: int = 1, head: int = 1) -> Picture:
    """The proof's scope; or the counterexample, with what one head attends to in it."""
    word = verdict.word
    if word is None:
        return plot_scope(verdict.ruled_out, verdict.all_lengths)
    if len(word) > MAX_DRAWN or not any(each.heads for each in encoder.layers):
        figure = picture(f"a counterexample of {letters(len(word))}", 9, 1.3)
        _draw_scope(figure.subplots(), len(word) - 1, False, fails=True)
        return figure
    trace = encoder.trace(word)
    figure = picture(f"attention on a counterexample of {letters(len(word))}", 9, 3.2)
    left, right = figure.subplots(1, 2, width_ratios=[2.1, 1])
    _draw_last_query(left, trace, layer, head)
    extent = (0.5, len(word) + 0.5, len(word) + 0.5, 0.5)
    heat = trace.heat_map(layer, head)
    image = right.imshow(heat, "Blues", vmin=0, vmax=abs(heat).max() or 1, extent=extent)
    figure.colorbar(image, shrink=0.8).ax.tick_params(labelsize=11)
    right.set(xlabel="key $j$", ylabel="query $i$")
    right.set_title("all weights", size=FONT_SIZE)
    for axis in right.xaxis, right.yaxis:
        axis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
    return figure


def _draw_scope(axes: Axes, proved: int, all_lengths: bool, fails: bool = False) -> None:
    """Not to scale, since the lengths have no end."""
    end = 1.0 if all_lengths else 0.55 if proved else 0.0
    ticks = {0.0: "1", 1.0: "∞"}
    if end:
        axes.barh(0, end, color=BLUE)
        axes.text(end / 2, 0, "✓ no counterexample", c="white", ha="center", va="center", size=14)
    if not all_lengths:
        ticks[end] = f"{max(proved, 1):,}"
        axes.barh(0, 1 - end, left=end, color=VERMILION if fails else PALE)
        label = f"✗ one of {letters(proved + 1)}" if fails else "? nothing is proved"
        axes.text((1 + end) / 2, 0, label, c=INK, ha="center", va="center", size=14)
    axes.set(xlim=(0, 1), yticks=[], xlabel="letters in the word (not to scale)")
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.spines["left"].set_visible(False)


def _draw_last_query(axes: Axes, trace: Trace, layer: int, head: int) -> None:
    word, positions = trace.word, range(1, len(trace.word) + 1)
    weights = list(map(float, trace.weights(layer, head, len(word))))
    colours = [tile_colour(trace.encoder.alphabet.index(letter)) for letter in word]
    spelt = len(word) <= MAX_SPELT
    axes.bar(positions, weights, color=colours, ec=INK, lw=0.8 if spelt else 0)
    if spelt:
        labels = [cut(letter, 8) for letter in word]
        crowded = len(word) * max(map(len, labels)) > 54 and max(map(len, labels)) > 1
        axes.set_xticks(positions, list(map(plain, labels)), rotation=90 * crowded, size=11)
    else:
        axes.set_xlabel("key $j$")
        _name_colours(axes, dict(zip(word, colours, strict=True)))
    spare = max(0.6, (7 - len(word)) / 2)
    axes.set(xlim=(1 - spare, len(word) + spare), ylabel="weight")
    axes.set_title(
        f"what the last position attends to (layer {layer}, head {head})", size=FONT_SIZE
    )


def _name_colours(axes: Axes, colours: Mapping[str, str]) -> None:
    keys = [Patch(fc=colours[letter], label=plain(cut(letter, 8))) for letter in sorted(colours)]
    if len(keys) > _MOST_NAMED_COLOURS:
        more = len(keys) - _MOST_NAMED_COLOURS + 1
        keys[-more:] = [Patch(fc="none", label=f"{more} more")]
    axes.margins(y=0.3)
    axes.legend(handles=keys, loc="upper center", ncols=len(keys), fontsize=11, **_COMPACT)


def plot_subsets(candidates: Sequence[str], explanation: Explanation) -> Picture:
    """All sets of candidates. Those at or above one of the explanation's causes are marked."""
    if not 1 <= len(candidates) <= MAX_DRAWN_CANDIDATES:
        raise TrsatError(f"A drawing takes 1 to {MAX_DRAWN_CANDIDATES} candidates.")
    figure = picture("the sets of candidates, and which of them force rejection", 9, 4.6)
    axes, causes = figure.subplots(), [set(cause.letters) for cause in explanation.causes]
    places: dict[tuple[str, ...], tuple[float, float]] = {}
    for size in range(len(candidates) + 1):
        level = list(itertools.combinations(candidates, size))
        places |= {s: ((index + 0.5) / len(level), size) for index, s in enumerate(level)}
    for small, large in itertools.combinations(places, 2):
        if len(large) == len(small) + 1 and set(small) < set(large):
            # From edge to edge, since a line that passed behind a box would seem to end in it.
            (x, low), (to, high) = places[small], places[large]
            ends = low + _half_height(small), high - _half_height(large)
            axes.plot((x, to), ends, c="#999999", lw=1, zorder=1)
    for subset, place in places.items():
        minimal, forces = set(subset) in causes, any(cause <= set(subset) for cause in causes)
        names = ("\n" if len(subset) == 2 else ", ").join(cut(name, 7) for name in subset) or "∅"
        box = {"boxstyle": "round", "fc": "#f7d9a0" if forces else "white", "ec": GREY}
        axes.annotate(
            plain(("✗ " if forces else "") + names),
            place,
            ha="center",
            va="center",
            size=12,
            bbox=box | ({"ec": INK, "lw": 3} if minimal else {}),
        )
    axes.set(xlim=(0, 1), ylim=(-0.3, len(candidates) + 0.3))
    axes.set_title(
        "✗: forces rejection.   Thick frame: minimal, so an explanation.", size=FONT_SIZE
    )
    axes.set_axis_off()
    return figure


def _half_height(subset: Sequence[str]) -> float:
    """A pair's box has two lines of text."""
    return 0.27 if len(subset) == 2 else 0.14


def plot_training(
    losses: Sequence[float], alphabet: Sequence[str], weights: Mapping[str, Sequence[float]]
) -> Picture:
    """The loss at each step, and rows of weights that have one number for each letter."""
    figure = picture("the falling loss, and the learnt weights", 9, 3.2)
    first, *rest = figure.subplots(1, 1 + len(weights), width_ratios=[1.5] + [1] * len(weights))
    first.plot(losses, lw=2)
    first.set(xlabel="step", ylabel="loss", ylim=(0, None))
    for axes, (kind, numbers) in zip(rest, weights.items(), strict=True):
        colours = list(map(tile_colour, range(len(numbers))))
        bars = axes.bar(list(map(plain, alphabet)), numbers, color=colours, ec=INK)
        axes.bar_label(bars, [f"{x:.1f}".replace("-", "−") for x in numbers], size=12, padding=3)
        axes.axhline(0, c=INK, lw=1)
        if axes is not rest[0]:
            axes.sharey(rest[0])
        axes.set(yticks=[], ymargin=0.15)
        axes.spines["left"].set_visible(False)
        axes.set_title(plain(kind), size=FONT_SIZE)
    return figure


def plot_scores(
    curves: Mapping[str, Sequence[float | Fraction]], bar: float, label: str, trained: int = 0
) -> Picture:
    """Each curve holds the scores at 1, 2, … letters. Training saw up to `trained`."""
    figure = picture(f"the score against the {label}", 9, 3.6)
    axes = figure.subplots()
    if trained:
        axes.axvspan(0.5, trained + 0.5, color=PALE, label="lengths seen in training")
    for (name, scores), style in zip(curves.items(), itertools.cycle(["-", "o", "s"])):
        axes.plot(range(1, len(scores) + 1), list(map(float, scores)), style, label=plain(name))
    axes.axhline(bar, c=INK, ls="dashed", label="accepted from here up")
    axes.set(xlabel=plain(label), ylabel="score", xmargin=0.02)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(fontsize=12, loc="best")
    return figure

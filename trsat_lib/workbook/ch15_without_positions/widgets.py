"""A typed equation, its encoder at work on a word, and a live search for a solution."""

import threading
from collections.abc import Sequence
from functools import partial

from trsat_lib.constructions.polynomial_encoder import (
    PADDING,
    name_of,
    padded_terms,
    polynomial_encoder,
)
from trsat_lib.constructions.polynomial_text import read_equation
from trsat_lib.decide.results import Progress, Result, lengths_text, letters
from trsat_lib.decide.runtime.monitor import Search
from trsat_lib.decide.solve import solving
from trsat_lib.errors import TrsatError, one_of
from trsat_lib.model import Encoder
from trsat_lib.model.trace import Trace
from trsat_lib.model.words import Word, read_word, written
from trsat_lib.viz.frame.background import Background
from trsat_lib.viz.frame.lab import Lab, Scene, button, choice, text
from trsat_lib.viz.markup import Markup, bold, verdict

from .plots import plot_product

LONGEST = 1_000
SECONDS = 60

# How often each variable's letter may come in a sorted word, as a regular expression says it.
_REPEATS = {"all words": None, "sorted words": "*", "sorted words, every count ≥ 1": "+"}


class EquationLab(Lab):
    """Type an equation and a word, and follow one term through the layers. Search runs `solve`.

    `among` is "all words", "sorted words" or "sorted words, every count ≥ 1". A search ends at
    words of 1,000 letters, or after a minute.
    """

    def __init__(
        self, equation: str = "x·y = 6", word: str | None = None, *, among: str = "all words"
    ) -> None:
        self.background = Background(self)
        self.result: Result | None = None
        self._status = ""
        polynomial = read_equation(equation)
        super().__init__(
            text("equation", "Equation", equation),
            text("word", "Word", _each_once(polynomial.variables) if word is None else word),
            choice("term", "Term", list(map(name_of, padded_terms(polynomial)))),
            choice("among", "Search among", list(_REPEATS), one_of(among, _REPEATS, "search")),
            button("search", "Search"),
            button("stop", "Stop"),
        )

    def changed(self, name: str) -> None:
        if name in ("equation", "among"):
            self.background.stop()
            self.result, self._status = None, ""
        if name == "equation":
            polynomial = read_equation(self.values["equation"])
            self.set_controls(choice("term", "Term", list(map(name_of, padded_terms(polynomial)))))
            try:
                read_word(self.values["word"], [*polynomial.variables, PADDING], LONGEST)
            except TrsatError:  # its letters were the variables of another equation
                self.values["word"] = _each_once(polynomial.variables)

    def press_search(self) -> None:
        encoder = polynomial_encoder(self.values["equation"])
        self.result, self._status = None, "Searching…"
        self.background.start(partial(self._search, encoder, _REPEATS[self.values["among"]]))

    def press_stop(self) -> None:
        self.background.stop()
        self._status = self._status.replace("Searching…", "Stopped, with no answer.")

    def scene(self) -> Scene:
        equation = self.values["equation"]
        encoder, polynomial = polynomial_encoder(equation), read_equation(equation)
        trace = encoder.trace(read_word(self.values["word"], encoder.alphabet, LONGEST))
        terms = padded_terms(polynomial)
        followed = {name_of(product): product for product in terms}[self.values["term"]]
        means = trace.pooled(len(encoder.layers), 1, 1)
        summands = "".join(
            f" {'−' if coefficient < 0 else '+'} {abs(coefficient)} × {means[name_of(product)]}"
            for product, coefficient in terms.items()
        )
        working = Markup("P = {}. The output is 1{} = <b>{}</b>.").format(
            polynomial, summands, trace.output
        )
        status = [bold(self._status)] if self._status else []
        return Scene(plot_product(trace, followed), status, [working, _verdict(trace)])

    def _search(
        self, encoder: Encoder, repeat: str | None, cancel: threading.Event
    ) -> Search[None]:
        def report(progress: Progress) -> None:
            with self.lock:
                if progress.ruled_out and not cancel.is_set():
                    self._status = f"Searching… {self._none_of(progress.ruled_out)}"
                    self.show_above(bold(self._status))

        result = yield from solving(
            encoder,
            max_length=LONGEST,
            within=repeat and _sorted_words(encoder.alphabet[:-1], repeat),
            method=repeat and "enumeration",  # sorted words are few
            timeout=SECONDS,
            progress=report,
            cancel=cancel,
        )
        with self.lock:
            if not cancel.is_set():
                self._finish(result)

    def _finish(self, result: Result) -> None:
        self.result = result
        if result.word is not None:
            self.values["word"], self.error = written(result.word), ""
            size = letters(len(result.word))
            self._show(f"Among {self.values['among']}, a shortest accepted one has {size}.")
        elif result.status == "unsat":
            self._show(f"{self._none_of(result.ruled_out)} About longer words this says nothing.")
        else:
            self._show(f"Unknown. {result.reason}")

    def _none_of(self, lengths: range) -> str:
        return f"Among {self.values['among']}, none of {lengths_text(lengths)} is accepted."

    def _show(self, status: str) -> None:
        self._status = status
        self.redraw()


def _each_once(variables: Word) -> str:
    return written([*variables, PADDING])


def _sorted_words(variables: Sequence[str], repeat: str) -> str:
    """One word for each choice of counts. Padding is needed only where all of them are 0."""
    blocks = " ".join(variable + repeat for variable in variables)
    if not variables:
        return PADDING
    return f"{blocks} | {PADDING}" if repeat == "*" else blocks


def _verdict(trace: Trace) -> Markup:
    counts = [f"{name} = {trace.word.count(name)}" for name in trace.encoder.alphabet[:-1]]
    said = "Accepted: P is 0" if trace.accepted else "Rejected: P is not 0"
    return verdict(trace.accepted, f"{said}{' at ' * bool(counts)}{', '.join(counts)}.")

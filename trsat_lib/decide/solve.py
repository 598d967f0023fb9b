"""Does the encoder accept any word?"""

from collections.abc import Callable, Mapping
from dataclasses import replace

from trsat_lib.arithmetic import FixedWidth, Ints
from trsat_lib.errors import InternalError, TrsatError, one_of, shown
from trsat_lib.interrupts import checked_by
from trsat_lib.model import Encoder
from trsat_lib.model.words import Word, word_of, written
from trsat_lib.trained.transformer import Transformer

from . import trained
from .backends import METHODS as METHODS
from .backends.automatic import Automatic
from .backends.automaton.search import AutomatonSearch
from .backends.method import Method
from .results import Outcome, Progress, Result, accepted_word_result
from .runtime.monitor import (
    MAX_STATES,
    Flag,
    GaveUp,
    Monitor,
    Search,
    Stopped,
    Unsupported,
    finished,
)
from .runtime.objective import Objective
from .runtime.query import Language, Query
from .runtime.race import race
from .simplify import simplified
from .spot_check import spot_check

# The automaton search runs alone for this many pauses: a few tenths of a second.
HEAD_START = 100


def solve(
    encoder: Encoder | Transformer,
    length: int | None = None,
    max_length: int | None = None,
    within: Language | None = None,
    timeout: float | None = None,
    method: str | None = None,
    *,
    pinned: Mapping[int, str] | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: Flag | None = None,
    max_states: int = MAX_STATES,
) -> Result:
    """Search for a word that the encoder accepts, or prove that there is none.

    Without `length` or `max_length`, all lengths count. That question is undecidable, so the
    search may not end: give a `timeout`. All lengths can be ruled out only if the encoder has a
    fixed-width arithmetic and positions that repeat, or if `within` has finitely many words.

    Args:
        encoder: An `Encoder`, or a `Transformer`, which needs a bound on the length. The search
            reads its weights, and nothing else.
        length: Look only at words of exactly this many letters.
        max_length: Look at words of 1 to this many letters. The word found is a shortest one,
            unless a `Transformer`'s result has a `note` that says otherwise.
        within: A regular expression, a `Specification` or a `Dfa` that the word must match.
        timeout: Seconds after which the answer is "unknown".
        method: Leave it out for the best that applies. Or name one:
            "folding" takes encoders whose attention scores depend on no letter;
            "general" takes exact arithmetic with "hardmax" or "leftmost" attention;
            "enumeration" runs the encoder on one word after another;
            "sat", named after the SAT solver, is the first of these three that applies;
            "automaton" takes fixed width with a periodic embedding, and covers all lengths.
            A `Transformer` has "enumeration"; "count vectors", one word for each count of
            letters, where order does not matter; "bounds", on many words at once, for one layer;
            and "hill-climbing", which changes letters to improve a word, and proves nothing.
        pinned: Letters that the word must have, by their position from 1, as in `{1: "b"}`.
        progress: A function that is called with a `Progress` event several times a second.
        cancel: A `threading.Event`. Once it is set, the answer is "unknown".
        max_states: How many states the automaton search may build before it gives up.

    Returns:
        A `Result`. Its `status` is "sat", with a `word` that the forward pass has accepted;
        "unsat", which is proved; or "unknown", with a `reason`.

    Raises:
        TrsatError: An argument is wrong, or the method named cannot take this encoder.
        InternalError: The forward pass contradicts the search. That is a bug in trsat.

    Example:
        >>> import trsat_lib as ts
        >>> encoder = ts.formula_encoder("a & X(b & X b)", ["a", "b"])
        >>> result = ts.solve(encoder, max_length=10)
        >>> result.status, result.word
        ('sat', ('a', 'b', 'b'))
        >>> ts.solve(encoder, max_length=10, within="a* b?")
        <unsat: No word of 1 to 10 letters that fits the question is accepted.>
    """
    search = solving(
        encoder,
        length,
        max_length,
        within,
        timeout,
        method,
        pinned=pinned,
        progress=progress,
        cancel=cancel,
        max_states=max_states,
    )
    return finished(search)


def solving(
    encoder: Encoder | Transformer,
    length: int | None = None,
    max_length: int | None = None,
    within: Language | None = None,
    timeout: float | None = None,
    method: str | None = None,
    *,
    pinned: Mapping[int, str] | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: Flag | None = None,
    max_states: int = MAX_STATES,
) -> Search[Result]:
    """`solve` as a generator, for a caller with other work to do. Close it to abandon it."""
    monitor = Monitor(timeout, cancel, progress, max_states)
    if isinstance(encoder, Transformer):
        search = trained.solving(encoder, length, max_length, within, pinned, monitor, method)
        return (yield from search)
    if method is not None:
        one_of(method, METHODS, "method")
    try:
        with checked_by(monitor.stop_if_due):
            query = Query.of(encoder, length, max_length, within, pinned)
    except Stopped as why:
        return Result("unknown", None, method or "sat", str(why), seconds=monitor.seconds)
    outcome = yield from deciding(query, Objective([encoder]), monitor, method)
    return as_result(outcome, query, method)


def deciding(
    query: Query, objective: Objective, monitor: Monitor, method: str | None = None
) -> Search[Outcome]:
    """A query's way from the weights to the checked word. Every question takes it."""
    monitor.method, incomplete = method or "sat", ""
    try:
        with checked_by(monitor.stop_if_due):
            simple_query, simple_objective = _with_simplified_weights(query, objective)
            methods, incomplete = _chosen_methods(simple_query, simple_objective, monitor, method)
        searches = [each.shortest_word() for each in methods]
        found = yield from monitor.supervising(race(searches, monitor, HEAD_START))
        # The checks use the user's own weights, so they cover the simplification too.
        if found is None:
            yield from monitor.supervising(spot_check(query, objective, monitor))
            return _proof(query, monitor)
        with checked_by(monitor.check):
            word = _checked_witness(found, query, objective, monitor)
        return replace(_outcome("sat", monitor), word=word)
    except Unsupported as why:
        raise TrsatError(f"{why} Leave out method= to use another.") from None
    except GaveUp as why:
        cause = " ".join([*monitor.given_up, str(why)])
        incomplete = incomplete if query.longest is None else ""
        return replace(_outcome("unknown", monitor), cause=cause, incomplete=incomplete)


def _with_simplified_weights(query: Query, objective: Objective) -> tuple[Query, Objective]:
    encoders = [simplified(encoder) for encoder in objective.encoders]
    return replace(query, encoder=encoders[0]), Objective(encoders, objective.wanted)


def _chosen_methods(
    query: Query, objective: Objective, monitor: Monitor, name: str | None
) -> tuple[list[Method], str]:
    """The methods to run in turn and, if none of them is complete, words that say why."""
    if name is not None:
        named = METHODS[name](query, objective, monitor)
        return [named], "" if named.complete else "This method tries one length at a time"
    by_length = Automatic(query, objective, monitor)
    try:
        complete = AutomatonSearch(query, objective, monitor)
    except Unsupported as why:
        rounded = all(isinstance(each.arithmetic, FixedWidth) for each in objective.encoders)
        incomplete = "Here the lengths can only be tried one at a time"
        return [by_length], f"{why} {incomplete}" if rounded else incomplete
    monitor.method = "automaton"
    return [complete, by_length], ""


def _checked_witness(found: Ints, query: Query, objective: Objective, monitor: Monitor) -> Word:
    monitor.enter("checking")
    word = word_of(found.tolist(), query.encoder.alphabet)
    verdicts = tuple(encoder.accepts(word) for encoder in objective.encoders)
    if not (query.admits(found) and verdicts in objective.wanted):
        problem = f"the {monitor.method} search gave a false witness, {shown(written(word))}."
        raise InternalError(problem, word)
    return word


def _proof(query: Query, monitor: Monitor) -> Outcome:
    proof = replace(_outcome("unsat", monitor), nothing_fits=next(query.lengths(), None) is None)
    if query.longest is not None:
        return proof
    # How far the rounds had come when they proved it for all lengths is an accident.
    return replace(proof, all_lengths=True, ruled_out=range(1, query.encoder.max_length + 1))


def _outcome(status: str, monitor: Monitor) -> Outcome:
    return Outcome(
        status, monitor.method, monitor.ruled_out, monitor.seconds, dict(monitor.counters)
    )


def as_result(outcome: Outcome, query: Query, method: str | None = None) -> Result:
    """The outcome of a search for an accepted word, in words. `method` is the one asked for."""
    result = accepted_word_result(outcome, bool(query.pinned) or query.within is not None)
    if method == "sat" and outcome.method == "enumeration" and not outcome.nothing_fits:
        return result.noting(
            'This encoder has no SAT encoding here, so method="sat" fell back on enumeration.'
        )
    return result

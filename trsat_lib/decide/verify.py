"""Verification as satisfiability: a property holds iff no counterexample is found (Section 3)."""

from collections.abc import Callable
from dataclasses import replace

from trsat_lib.errors import TrsatError, one_of, shown
from trsat_lib.interrupts import checked_by
from trsat_lib.model import Encoder
from trsat_lib.model.encoder import require_encoder
from trsat_lib.trained.transformer import Transformer

from . import trained
from .exactly import either_error
from .results import Progress
from .runtime.monitor import MAX_STATES, Flag, Monitor, Search, Stopped, finished
from .runtime.objective import DIFFERENT, REJECTED, Objective
from .runtime.query import Language, Query, inside_and_outside
from .solve import METHODS, deciding
from .vacuity import vacuity_note
from .verdicts import PROVED, agreement_verdict, claim_verdict
from .verdicts import Verdict as Verdict

CLAIMS = ("only", "all")  # "exactly" is both


def verify(
    encoder: Encoder | Transformer,
    language: Language,
    max_length: int | None = None,
    timeout: float | None = None,
    *,
    accepts: str = "only",
    within: Language | None = None,
    method: str | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: Flag | None = None,
    max_states: int = MAX_STATES,
) -> Verdict:
    """Prove a claim about the words that the encoder accepts, or find a counterexample.

    Args:
        encoder: The `Encoder` or `Transformer` that the claim is about.
        language: A regular expression, a `Specification` or a `Dfa`.
        max_length: Only words up to this length count. Without it all do, and the search may not
            end unless the encoder has a fixed width and positions that repeat. A `Transformer`
            needs it.
        timeout: Seconds after which the answer is "unknown".
        accepts: The claim. "only": every accepted word is in the language. "all": every word of
            the language is accepted. "exactly": both.
        within: A second language. Only its words count, such as those with a start token.
        method, progress, cancel, max_states: As for `solve`.

    Returns:
        A `Verdict`. Its `status` is "holds", which is proved; "fails", with a
        counterexample as `word`; or "unknown". Its `note` warns if a shorter counterexample may
        exist, or if the claim holds only because nothing is accepted or nothing matches.

    Raises:
        TrsatError: An argument is wrong.
        InternalError: The forward pass contradicts the search. That is a bug in trsat.

    Example:
        >>> import trsat_lib as ts
        >>> encoder = ts.formula_encoder("F(a & X b)", ["a", "b"])
        >>> ts.verify(encoder, ".* b .*", max_length=8)
        <holds: Every accepted word of 1 to 8 letters matches.>
        >>> ts.verify(encoder, ".* b .*", max_length=8, accepts="all")
        <fails: b (1 letter) matches, but is rejected.>
    """
    search = verifying(
        encoder,
        language,
        max_length,
        timeout,
        accepts=accepts,
        within=within,
        method=method,
        progress=progress,
        cancel=cancel,
        max_states=max_states,
    )
    return finished(search)


def verifying(
    encoder: Encoder | Transformer,
    language: Language,
    max_length: int | None = None,
    timeout: float | None = None,
    *,
    accepts: str = "only",
    within: Language | None = None,
    method: str | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: Flag | None = None,
    max_states: int = MAX_STATES,
) -> Search[Verdict]:
    """`verify` as a generator, for a caller with other work to do. Close it to abandon it."""
    monitor = Monitor(timeout, cancel, progress, max_states)
    claim = one_of(accepts, PROVED, "claim")
    if not isinstance(language, Language):
        raise TrsatError(
            "Give the property as a regular expression, such as '(a b)*', or as a Specification, "
            f"not {shown(language)}."
        )
    if isinstance(encoder, Transformer):
        search = trained.verifying(encoder, language, max_length, claim, within, monitor, method)
        return (yield from search)
    if method is not None:
        one_of(method, METHODS, "method")
    try:
        with checked_by(monitor.stop_if_due):
            query = Query.of(encoder, max_length=max_length, within=within)
            inside, outside = inside_and_outside(
                language, query.within, encoder.alphabet, query.longest
            )
    except Stopped as why:
        return _unanswered(why, monitor, method)
    # A counterexample is accepted and lies outside the language, or the other way round.
    errors = {
        "only": (replace(query, within=outside), Objective([encoder])),
        "all": (replace(query, within=inside), Objective([encoder], REJECTED)),
    }
    if claim == "exactly":
        outcome = yield from either_error([errors["only"], errors["all"]], monitor, method)
    else:
        outcome = yield from deciding(*errors[claim], monitor, method)
    accepted = outcome.word is not None and outside.accepts(outcome.word)
    verdict = claim_verdict(outcome, claim, accepted, restricted=within is not None)
    if claim != "only":
        return verdict
    subject = "The encoder accepts no" + (" fitting" if within is not None else "")
    return (yield from _noting_vacuity(verdict, query, subject, monitor))


def equivalent(
    first: Encoder | Transformer,
    second: Encoder | Transformer,
    max_length: int | None = None,
    timeout: float | None = None,
    *,
    within: Language | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: Flag | None = None,
    max_states: int = MAX_STATES,
) -> Verdict:
    """Prove that two encoders accept the same words, or find one on which they differ.

    Args:
        first, second: Two `Encoder`s, whose arithmetics may differ, or two `Transformer`s. They
            have the same letters, in any order.
        max_length: Only words up to this length count. Without it all do, and the search may not
            end unless both encoders have a fixed width and positions that repeat. `Transformer`s
            need it.
        timeout: Seconds after which the answer is "unknown".
        within: A regular expression, a `Specification` or a `Dfa`. Only its words count.
        progress, cancel, max_states: As for `solve`.

    Returns:
        A `Verdict`. Its `status` is "holds", which is proved; "fails", with a `word` that only
        one of them accepts, a shortest one unless the verdict says otherwise; or "unknown".

    Raises:
        TrsatError: The encoders have different letters, or an argument is wrong.
        InternalError: The forward pass contradicts the search. That is a bug in trsat.

    Example:
        >>> import trsat_lib as ts
        >>> some_a = ts.formula_encoder("F a", ["a", "b"])
        >>> ts.equivalent(some_a, ts.formula_encoder("!G b", ["a", "b"]), max_length=8)
        <holds: They agree on every word of 1 to 8 letters.>
        >>> ts.equivalent(some_a, ts.formula_encoder("a", ["a", "b"]), max_length=8)
        <fails: ba (2 letters) is accepted only by the first encoder.>
    """
    monitor = Monitor(timeout, cancel, progress, max_states)
    if isinstance(first, Transformer) or isinstance(second, Transformer):
        return finished(trained.comparing(first, second, max_length, within, monitor))
    unshared = set(require_encoder(first).alphabet) ^ set(require_encoder(second).alphabet)
    if unshared:
        raise TrsatError(
            f"Only one encoder has the letter {shown(min(unshared))}. Give both the same alphabet."
        )
    Query.of(second, max_length=max_length)
    try:
        with checked_by(monitor.stop_if_due):
            query = Query.of(first, max_length=max_length, within=within)
    except Stopped as why:
        return _unanswered(why, monitor)
    return finished(_agree(query, second, monitor))


def _agree(query: Query, second: Encoder, monitor: Monitor) -> Search[Verdict]:
    """A counterexample is accepted by one of the query's encoder and the second."""
    outcome = yield from deciding(query, Objective([query.encoder, second], DIFFERENT), monitor)
    first_accepts = not (outcome.word and second.accepts(outcome.word))
    verdict = agreement_verdict(outcome, first_accepts, restricted=query.within is not None)
    if outcome.nothing_fits:
        return verdict
    matching = "" if query.within is None else " matching"
    # They agree, so if the first accepts nothing, neither does the second.
    return (yield from _noting_vacuity(verdict, query, f"Both accept no{matching}", monitor))


def _unanswered(why: Stopped, monitor: Monitor, method: str | None = None) -> Verdict:
    """For a stop that came while the question's own automata were being built."""
    return Verdict("unknown", None, method or "sat", str(why), seconds=monitor.seconds)


def _noting_vacuity(
    verdict: Verdict, query: Query, subject: str, monitor: Monitor
) -> Search[Verdict]:
    if verdict.status != "holds":
        return verdict
    note = yield from vacuity_note(query, subject, monitor)
    return replace(verdict, seconds=monitor.seconds).noting(note)

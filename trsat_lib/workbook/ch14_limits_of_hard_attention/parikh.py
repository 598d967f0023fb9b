"""Parikh images: the letter counts of a regular language, as a finite union of linear sets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import add, sub
from typing import NamedTuple

from trsat_lib.errors import TrsatError
from trsat_lib.interrupts import checkpoint
from trsat_lib.languages.dfa import Dfa
from trsat_lib.languages.regex import regex_dfa
from trsat_lib.model.words import MAX_PERIODIC_LETTERS, Word, WordLike, alphabet_of, read_word

Vector = tuple[int, ...]

MAX_STATES = 200
MAX_LINEAR_SETS = 200
MAX_STEPS = 1_000_000
SIMPLIFY = "Use an expression with fewer letters, fewer stars or shorter repeats."


class Linear(NamedTuple):
    """The vectors base + λ₁·periods[0] + λ₂·periods[1] + …, for natural numbers λ."""

    base: Vector
    periods: tuple[Vector, ...] = ()

    def __repr__(self) -> str:
        return " + ".join([str(self.base), *(f"{period}·ℕ" for period in self.periods)])


@dataclass(frozen=True, repr=False)
class Semilinear:
    """A union of linear sets. Entry k of a vector counts `alphabet[k]`."""

    alphabet: Word
    parts: tuple[Linear, ...]

    def __contains__(self, vector: Sequence[int]) -> bool:
        if len(vector) != len(self.alphabet):
            raise TrsatError(f"Give one count for each of the {len(self.alphabet)} letters.")
        return any(Algebra().spans(periods, minus(vector, base)) for base, periods in self.parts)

    def __repr__(self) -> str:
        return "\n∪ ".join(map(repr, self.parts)) or "∅"


def plus(left: Sequence[int], right: Sequence[int]) -> Vector:
    return tuple(map(add, left, right))


def minus(left: Sequence[int], right: Sequence[int]) -> Vector:
    return tuple(map(sub, left, right))


def parikh_vector(word: WordLike, alphabet: Iterable[str]) -> Vector:
    """How often each letter occurs."""
    letters = alphabet_of(alphabet)
    return tuple(map(read_word(word, letters, MAX_PERIODIC_LETTERS).count, letters))


def parikh_image(regex: str, alphabet: Iterable[str]) -> Semilinear:
    """The count vectors of the words that match, the empty word included.

    The union can grow exponentially. Past `MAX_STATES`, `MAX_LINEAR_SETS` or `MAX_STEPS`, the
    expression is refused.
    """
    dfa = regex_dfa(regex, alphabet_of(alphabet))
    if len(dfa) > MAX_STATES:
        raise TrsatError(
            f"The expression's automaton has {len(dfa):,} states, past the limit of {MAX_STATES} "
            f"for a Parikh image. {SIMPLIFY}"
        )
    return Semilinear(dfa.alphabet, tuple(_by_eliminating_states(dfa)))


def _by_eliminating_states(dfa: Dfa) -> list[Linear]:
    """Kleene's construction of an expression, with each edge labelled by its image instead."""
    algebra, zero, start, end = Algebra(), (0,) * len(dfa.alphabet), -1, -2
    edges: dict[tuple[int, int], list[Linear]] = {(start, 0): [Linear(zero)]}
    for state, targets in enumerate(dfa.moves.tolist()):
        if dfa.accepting[state]:
            edges[state, end] = [Linear(zero)]
        for letter, target in enumerate(targets):
            algebra.spend(len(zero))
            unit = (*zero[:letter], 1, *zero[letter + 1 :])
            edges.setdefault((state, target), []).append(Linear(unit))

    remaining = list(range(len(dfa)))
    while remaining:
        sources: dict[int, list[int]] = {state: [] for state in [*remaining, end]}
        sinks: dict[int, list[int]] = {state: [] for state in [*remaining, start]}
        for source, sink in edges:
            if source != sink:
                sources[sink].append(source)
                sinks[source].append(sink)
        state = min(reversed(remaining), key=lambda s: len(sources[s]) * len(sinks[s]))
        remaining.remove(state)
        into = {source: edges.pop((source, state)) for source in sources[state]}
        out_of = {sink: edges.pop((state, sink)) for sink in sinks[state]}
        loop = edges.pop((state, state), [])
        loops = algebra.star(loop, zero) if out_of else []
        for source, before in into.items():
            looped = algebra.concatenation(before, loops)
            for sink, after in out_of.items():
                through = algebra.concatenation(looped, after)
                edges[source, sink] = algebra.union([*edges.get((source, sink), []), *through])
    return edges.get((start, end), [])


class Algebra:
    """What |, concatenation and * do to Parikh images. It gives up after `MAX_STEPS`."""

    def __init__(self) -> None:
        self._steps = 0
        self._spanned: dict[tuple[tuple[Vector, ...], Vector], bool] = {}

    def spend(self, steps: int) -> None:
        checkpoint()
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TrsatError(
                f"The Parikh image takes over {MAX_STEPS:,} steps to work out; its description can "
                f"grow exponentially. {SIMPLIFY}"
            )

    def concatenation(self, first: Sequence[Linear], second: Sequence[Linear]) -> list[Linear]:
        self.spend(len(first) * len(second))
        return self.union(
            Linear(plus(a.base, b.base), a.periods + b.periods) for a in first for b in second
        )

    def star(self, parts: Sequence[Linear], zero: Vector) -> list[Linear]:
        """Order does not matter, so each part is used not at all, or else some number of times."""
        result = [Linear(zero)]
        for base, periods in parts:
            used = self.union([Linear(zero), Linear(base, (*periods, base))])
            result = self.concatenation(result, used)
        return result

    def union(self, parts: Iterable[Linear]) -> list[Linear]:
        """The same vectors, in fewer and simpler parts where that is easy to see."""
        waiting = sorted(set(map(self._trimmed, parts)), key=_simplest_first, reverse=True)
        kept: list[Linear] = []
        while waiting:
            part = waiting.pop()
            for other in kept:
                if both := self._merged(other, part) or self._merged(part, other):
                    if both != other:
                        kept.remove(other)
                        waiting.append(both)
                    break
            else:
                kept.append(part)
            if len(kept) > MAX_LINEAR_SETS:
                raise TrsatError(
                    f"The Parikh image grows past {MAX_LINEAR_SETS} linear sets. {SIMPLIFY}"
                )
        return sorted(kept, key=_simplest_first)

    def contains(self, large: Linear, small: Linear) -> bool:
        """Whether it is plain from bases and periods that one set lies within the other."""
        self.spend(2 + len(large.base) // 4)
        step = minus(small.base, large.base)
        return min(step) >= 0 and all(self.spans(large.periods, v) for v in (step, *small.periods))

    def spans(self, periods: tuple[Vector, ...], vector: Vector) -> bool:
        """Whether the vector is a sum of periods."""
        if (periods, vector) not in self._spanned:
            self._spanned[periods, vector] = self._search(periods, vector)
        return self._spanned[periods, vector]

    def _search(self, periods: tuple[Vector, ...], vector: Vector) -> bool:
        seen, stack = {vector}, [vector] if min(vector) >= 0 else []
        while stack:
            rest = stack.pop()
            if not any(rest):
                return True
            self.spend((1 + len(periods)) * (1 + len(rest) // 8))
            # Some period must supply the first letter that is still missing.
            letter = next(k for k, count in enumerate(rest) if count)
            for smaller in (minus(rest, period) for period in periods if period[letter]):
                if min(smaller) >= 0 and smaller not in seen:
                    seen.add(smaller)
                    stack.append(smaller)
        return False

    def _trimmed(self, part: Linear) -> Linear:
        """Without periods that are sums of others."""
        needed: tuple[Vector, ...] = ()
        self.spend(1 + len(part.periods))
        for period in sorted(set(part.periods), key=lambda vector: (sum(vector), vector)):
            if not self.spans(needed, period):
                needed += (period,)
        return Linear(part.base, tuple(sorted(needed, reverse=True)))

    def _merged(self, low: Linear, high: Linear) -> Linear | None:
        """One linear set for both, if `high` lies within `low`, or continues it by one period."""
        if self.contains(low, high):
            return low
        step = minus(high.base, low.base)
        if min(step) < 0:
            return None
        continued = self._trimmed(Linear(low.base, (*low.periods, step)))
        return continued if continued.periods == high.periods else None


def _simplest_first(part: Linear) -> tuple[object, ...]:
    return sum(part.base), -len(part.periods), part

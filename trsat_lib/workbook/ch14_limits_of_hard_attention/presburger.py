"""Corollary 2: a formula of LTL(C,+) for all the words whose counts lie in a semilinear set.

The paper appeals to quantifier elimination. Here linear algebra does it: once the periods are
independent, a vector determines its multiples λ, and they must be whole and not negative.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from trsat_lib.errors import TrsatError
from trsat_lib.logic import syntax as s
from trsat_lib.model.predicates import Residue

from .parikh import MAX_LINEAR_SETS, SIMPLIFY, Algebra, Linear, Semilinear, Vector, plus

MAX_RESIDUE_TUPLES = 10_000


class Constraint(NamedTuple):
    """weights · x is "=" or ">=" `constant`, or is "≡" to it modulo `modulus`."""

    weights: Vector
    relation: str
    constant: int
    modulus: int = 0

    def __repr__(self) -> str:
        modulo = f" (mod {self.modulus})" if self.modulus else ""
        return f"{self.weights}·x {self.relation} {self.constant}{modulo}"


def counting_formula(image: Semilinear) -> s.Formula:
    counts = [s.Count(">", s.Letter(letter)) for letter in image.alphabet]
    return s.any_of(
        s.all_of(constraint_formula(constraint, counts) for constraint in constraints(part))
        for part in independent(image.parts)
    )


def independent(parts: Sequence[Linear]) -> list[Linear]:
    """The same vectors, as linear sets whose periods are linearly independent."""
    algebra = Algebra()
    waiting: dict[tuple[Vector, ...], set[Vector]] = {}  # bases, by their periods
    for base, periods in parts:
        waiting.setdefault(tuple(filter(any, periods)), set()).add(base)
    done: list[Linear] = []
    while waiting:
        periods = max(waiting, key=len)
        bases = waiting.pop(periods)
        algebra.spend(len(periods) ** 2 * (1 + len(next(iter(bases)))) ** 2)
        _, relations = _eliminated(periods)
        if not relations:
            for base in sorted(bases):
                if not any(algebra.contains(other, Linear(base, periods)) for other in done):
                    done.append(Linear(base, periods))
            continue
        # If Σ αₚ·p = 0, trade the periods with α > 0 for the others until one has under α left.
        signed = ([sign * a for a in _whole(row)[0]] for row in relations for sign in (1, -1))
        relation = min(signed, key=_branching)
        for index, (period, alpha) in enumerate(zip(periods, relation, strict=True)):
            for times in range(alpha):
                algebra.spend(len(bases))
                shifted = (plus(base, [times * p for p in period]) for base in bases)
                waiting.setdefault(periods[:index] + periods[index + 1 :], set()).update(shifted)
    if len(done) > MAX_LINEAR_SETS:
        raise TrsatError(
            f"With independent periods, the Parikh image has over {MAX_LINEAR_SETS} linear sets. "
            f"{SIMPLIFY}"
        )
    return sorted(done)


def _branching(relation: Sequence[int]) -> tuple[int, int]:
    traded = [alpha for alpha in relation if alpha > 0]
    return len(traded), sum(traded)


def constraints(part: Linear) -> Iterator[Constraint]:
    """What says of natural numbers x that they lie in a linear set with independent periods."""
    base, periods = part
    multiples, leftovers = _eliminated([[p[k] for p in periods] for k in range(len(base))])
    if len(multiples) != len(periods):
        raise TrsatError("The periods are not independent. Apply independent(...) first.")
    for row in leftovers:
        weights, _ = _whole(row)
        yield Constraint(weights, "=", _dot(weights, base))
    for row in multiples:
        weights, scale = _whole(row)  # scale·λ = weights · (x − base)
        constant = _dot(weights, base)
        if constant > 0 or min(weights) < 0:
            yield Constraint(weights, ">=", constant)
        if scale > 1:
            yield Constraint(weights, "≡", constant % scale, scale)


def constraint_formula(constraint: Constraint, counts: Sequence[s.Count]) -> s.Formula:
    """A predicate reads a single count, so a congruence of a sum goes through all the residues."""
    weights, relation, constant, modulus = constraint
    terms = [(weight, count) for weight, count in zip(weights, counts, strict=True) if weight]
    if not modulus:
        terms.sort(key=lambda term: term[0] < 0)
        return s.Comparison(tuple(terms), relation, ((constant, None),))
    terms = [(weight, count) for weight, count in terms if weight % modulus]
    moduli = [modulus // math.gcd(weight, modulus) for weight, _ in terms]
    if math.prod(moduli) > MAX_RESIDUE_TUPLES:
        raise TrsatError(
            f"A congruence for the Parikh image has over {MAX_RESIDUE_TUPLES:,} tuples of residues "
            f"to try. {SIMPLIFY}"
        )
    return s.any_of(
        s.all_of(
            s.Numerical(Residue(m, r), count)
            for m, r, (_, count) in zip(moduli, residues, terms, strict=True)
        )
        for residues in itertools.product(*map(range, moduli))
        if _dot([weight for weight, _ in terms], residues) % modulus == constant
    )


def _eliminated(matrix: Sequence[Sequence[int]]) -> tuple[list[list[Fraction]], ...]:
    """The combinations of rows that Gauss–Jordan elimination makes: with pivots, and zero."""
    width, rank = len(matrix[0]) if matrix else 0, 0
    rows = [
        [*map(Fraction, row), *(Fraction(k == index) for k in range(len(matrix)))]
        for index, row in enumerate(matrix)
    ]
    for column in range(width):
        found = next((k for k in range(rank, len(rows)) if rows[k][column]), None)
        if found is not None:
            chosen = rows.pop(found)
            pivot = [entry / chosen[column] for entry in chosen]
            rows = [[a - row[column] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
            rows.insert(rank, pivot)
            rank += 1
    return [row[width:] for row in rows[:rank]], [row[width:] for row in rows[rank:]]


def _whole(row: Sequence[Fraction]) -> tuple[Vector, int]:
    """The least multiple of the row that is whole, and the factor."""
    scale = math.lcm(*(entry.denominator for entry in row))
    return tuple(int(entry * scale) for entry in row), scale


def _dot(left: Sequence[int], right: Sequence[int]) -> int:
    return sum(a * b for a, b in zip(left, right, strict=True))

"""Proposition 5: a formula of LTL(Mon) whose words have a given Parikh image.

The paper reaches the language w₀ w₁* … wᵣ* through AC⁰, which yields no formula. This one is ours.
"""

from collections.abc import Sequence

from trsat_lib.errors import TrsatError
from trsat_lib.logic import syntax as s
from trsat_lib.model.predicates import Residue
from trsat_lib.model.words import Word

from .parikh import SIMPLIFY, Linear, Semilinear


def blocks_of(part: Linear, alphabet: Sequence[str]) -> list[Word]:
    """w₀, w₁, …: the base and each period, spelt with the letters in order."""
    if any(sum(vector) > s.MAX_DEPTH for vector in (part.base, *part.periods)):
        raise TrsatError(
            f"A base or period of the Parikh image has over {s.MAX_DEPTH} letters, and each takes "
            f"a layer. {SIMPLIFY}"
        )
    return [
        tuple(letter for letter, count in zip(alphabet, vector, strict=True) for _ in range(count))
        for vector in (part.base, *part.periods)
    ]


def blocks_formula(first: Sequence[str], *repeated: Sequence[str]) -> s.Formula:
    """The non-empty words of first · repeated[0]* · repeated[1]* ⋯."""
    rest: s.Formula = s.FALSE  # from here to the end, the word consists of the later blocks
    for block in reversed([block for block in repeated if block]):
        starts, leaves = _starts(block), _leaves(block, rest)
        if len(block) == 1:
            runs: list[s.Formula] = [s.Until(starts, leaves)]
        else:
            # Copies of a block start at positions that agree modulo its length.
            marks = (s.Numerical(Residue(len(block), r)) for r in range(len(block)))
            runs = [s.And((m, s.Until(s.Implies(m, starts), s.And((m, leaves))))) for m in marks]
        rest = s.any_of([rest, *runs])
    return _leaves(first, rest) if first else rest


def ordered_formula(image: Semilinear) -> s.Formula:
    """One block language for each linear set."""
    return s.any_of(blocks_formula(*blocks_of(part, image.alphabet)) for part in image.parts)


def _starts(block: Sequence[str]) -> s.Formula:
    return s.all_of(_later(s.Letter(letter), steps) for steps, letter in enumerate(block))


def _leaves(block: Sequence[str], rest: s.Formula) -> s.Formula:
    """One copy of the block starts here, and after it comes the end or `rest`."""
    after = s.LAST if rest == s.FALSE else s.Or((s.LAST, s.Next(rest)))
    return s.And((_starts(block), _later(after, len(block) - 1)))


def _later(formula: s.Formula, steps: int) -> s.Formula:
    for _ in range(steps):
        formula = s.Next(formula)
    return formula

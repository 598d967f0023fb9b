"""Barceló, Kozachinskiy, Lin and Podolskii's Proposition 5 and Corollary 2, as encoders."""

from collections.abc import Callable, Iterable

from trsat_lib.constructions.formula_encoder import formula_encoder
from trsat_lib.errors import TrsatError, shown
from trsat_lib.logic import syntax as s
from trsat_lib.model import Encoder
from trsat_lib.model.predicates import Prime, PythonPredicate
from trsat_lib.model.words import Word, alphabet_of

from .blocks import ordered_formula
from .parikh import SIMPLIFY, Semilinear, parikh_image
from .presburger import counting_formula


def parikh_encoder(regex: str, alphabet: Iterable[str]) -> Encoder:
    """Proposition 5: unique hard attention for a language with the expression's letter counts."""
    return _encoder(ordered_formula, parikh_image(regex, alphabet))


def permutation_encoder(regex: str, alphabet: Iterable[str]) -> Encoder:
    """Corollary 2: average hard attention for all rearrangements of the words that match."""
    return _encoder(counting_formula, parikh_image(regex, alphabet))


def _encoder(describe: Callable[[Semilinear], s.Formula], image: Semilinear) -> Encoder:
    try:
        return formula_encoder(describe(image), image.alphabet)
    except s.TooLarge as error:
        # Its advice is about a formula, which the user never wrote.
        raise TrsatError(
            "The expression is compiled by way of a formula for its Parikh image, and that formula "
            f"{error.excess}. {SIMPLIFY}"
        ) from None


def prime_length_encoder() -> Encoder:
    """Proposition 5: aᵏ for prime k. It is the embedding that knows the primes, not the weights."""
    before_prime = {"before_prime": lambda k: Prime().holds(k + 1, k + 1)}
    return formula_encoder("F(last & before_prime)", ["a"], predicates=before_prime)


def symmetric_encoder(member: Callable[[Word], object], alphabet: Iterable[str]) -> Encoder:
    """Corollary 2: any language over two letters in which the order of letters does not matter.

    `member` is asked only about the sorted words aᵏbⁿ⁻ᵏ. Its answers go into the embedding, which
    therefore sees the length: an extension of Sälzer, Alsmann and Lange's model.
    """
    letters = alphabet_of(alphabet)
    if len(letters) != 2:
        raise TrsatError(f"Give two letters, not {len(letters)}: one count must decide the other.")
    if not callable(member):
        raise TrsatError(f"member must be a function of a word, not {shown(member)}.")
    a, b = letters
    theta = PythonPredicate("member", lambda k, n: member((a,) * k + (b,) * (n - k)))
    return formula_encoder(s.Numerical(theta, s.Count(">", s.Letter(a))), letters)

"""Drills: questions to work out by hand, whose answer is one number."""

from collections.abc import Callable
from fractions import Fraction

from .attempt import Attempt
from .exercise import Exercise
from .feedback import Wrong
from .shapes import expect_number


def _on_rounding(given: object) -> str:
    """Advice for a number that looks like a rounded decimal, whatever the right answer is."""
    number = expect_number(given)
    is_decimal = number.denominator > 1 and abs(number * 10**6 - round(number * 10**6)) < 1e-6
    if is_decimal and not isinstance(given, Fraction):
        return " If you rounded it, write the exact fraction instead, as numerator/denominator."
    return ""


def number_drill(
    key: str, title: str, hint: str, explanation: str, answer: Callable[[], int | Fraction]
) -> Exercise:
    """A wrong attempt is not told the right number, so that the learner can try again."""

    def judge(attempt: Attempt) -> str:
        given = attempt()
        # Python's 2/3 is a float, and should pass for the fraction.
        if abs(expect_number(given) - answer()) > Fraction(1, 10**12):
            raise Wrong(f'That is not it.{_on_rounding(given)} Try again, or run hint("{key}").')
        return f"It is {answer()}."

    return Exercise(key, title, 1, (hint,), explanation, answer, judge)

from fractions import Fraction

import numpy as np
import pytest

from trsat_lib.exercises.drills import number_drill

DRILL = number_drill("0.z", "A share", "Count.", "Five of seven.", lambda: Fraction(5, 7))


@pytest.mark.parametrize("given", [Fraction(5, 7), 5 / 7, np.float64(5) / 7, lambda: 10 / 14])
def test_the_number_passes_in_any_shape(given):
    assert DRILL.check(given).status == "passed"


@pytest.mark.parametrize("given", [0.714, 0, 7 / 5, "many", [5, 7], 10**400])
def test_another_is_wrong_and_the_answer_is_kept_back(given):
    feedback = DRILL.check(given)
    assert (feedback.status, "5/7" in feedback.message) == ("wrong", False)


def test_the_stub_is_not_attempted():
    assert DRILL.check(...).status == "not attempted"


@pytest.mark.parametrize(
    ("given", "advised"),
    [(0.714, True), (0.3, True), (5, False), (5.0, False), (4 / 7, False), (Fraction(1, 2), False)],
)
def test_only_a_decimal_is_told_to_write_a_fraction(given, advised):
    assert ("fraction" in DRILL.check(given).message) == advised

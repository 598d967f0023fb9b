from fractions import Fraction
from itertools import product

from tests.support.exercises import assert_wrong_answers_fail
from trsat_lib import Specification
from trsat_lib.exercises import check
from trsat_lib.exercises.catalogue import find


def lead(step=lambda lead, letter: lead + (1 if letter == "a" else -1)):
    return Specification(0, step, lambda lead: lead == 0)


def cost(table, word, guess):
    pairs = [column[letter] for column, letter in zip(table, word, strict=True)]
    return sum(u * (v - guess) for u, v in pairs)


def test_the_drills_have_the_numbers_of_their_solutions():
    assert find("16.a").answer() == Fraction(47, 12)
    ys = [3 + Fraction(step, 8) for step in range(17)]
    relus = [(max(y - 1, 0), max(y - 4, 0), max(4 - y, 0)) for y in ys]
    corners = product(*map(set, zip(*relus, strict=True)))
    assert find("16.b").answer() == min(2 * p - 3 * q - r + 5 for p, q, r in corners) == 5
    assert min(2 * p - 3 * q - r + 5 for p, q, r in relus) == 8


def test_the_least_cost_is_that_of_enumeration():
    exercise = find("16.3")
    small = [case for case in exercise.cases if len(case[0]) <= 5]
    assert len(small) > 10
    for table, guess, k in small:
        words = [word for word in product("ab", repeat=len(table)) if word.count("b") == k]
        assert exercise.answer(table, guess, k) == min(cost(table, word, guess) for word in words)


def test_an_error_may_be_written_with_powers():
    find("16.2").require("a^28 b a^9 b a^12 b")


def test_wrong_answers_fail():
    def unconstrained(table, guess, k):
        return sum(min(u * (v - guess) for u, v in column.values()) for column in table)

    def shallow(depth, letter):
        depth = depth + (1 if letter == "a" else -1) if depth >= 0 else -1
        return depth if depth <= 8 else -1

    wrong = {
        "16.a": [(Fraction(21, 5), "not it")],
        "16.b": [(8, "not it")],
        "16.1": [
            (lambda: lead(), "ba must be rejected"),
            (lambda: lead(shallow), f"{'a' * 9}{'b' * 9} must be accepted"),
            (lambda: "(a b)*", "Expected a Specification"),
        ],
        "16.2": [
            ("b^27 a", "three a's, but has 1"),
            ("aaabbb", "right on this word"),
            ("a^60 b^9", "only 64 positions"),
        ],
    }
    assert_wrong_answers_fail(16, wrong)
    assert find("16.3").check(unconstrained).status == "wrong"


def test_a_failing_table_of_a_few_columns_is_shown_whole():
    exercise = find("16.3")

    def wrong_from_five_columns(table, guess, k):
        return exercise.answer(table, guess, k) + (len(table) >= 5)

    message = check("16.3", wrong_from_five_columns).message
    assert message.count("'a':") == message.count("'b':") == 5

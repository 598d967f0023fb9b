import pytest

import trsat_lib as ts
from tests.support.exercises import assert_wrong_answers_fail
from trsat_lib.constructions.heads import not_above_zero
from trsat_lib.exercises.catalogue import find
from trsat_lib.logic.meaning import truth_row
from trsat_lib.logic.parser import parse
from trsat_lib.model.wiring import coordinates, head, layer
from trsat_lib.workbook.ch12_temporal_logic.exercises import scores_from_five, until_row


def plain_look_back(norm):
    x = coordinates(["1", "i", "i^2", "bit"])
    products = [(2 * (x["i"] - x["1"]), x["i"]), (x["1"], -x["i^2"])]
    return layer(x, [head(x, products, {"bit": x["bit"]}, norm=norm)], lambda own, found: found)


def fixed_penalty(penalty, score=None):
    x = coordinates(["1", "2^i", "4^i", "waits"])
    return head(x, [(2 * x["2^i"], x["2^i"]), (x["1"], -x["4^i"] - penalty * x["waits"])], x, score)


def test_wrong_answers_fail():
    assert_wrong_answers_fail(
        12,
        {
            "12.a": [([1, 1, 0, 1, 0, 1, 1, 0], "position 3"), ("1100011", "8 numbers")],
            "12.b": [([0, 9, 16, 21, 24, 25, 24], "position 1")],
            "12.1": [
                ("a & G(a -> X b) & G(b -> X a)", "rejects ab,"),
                ("G(a <-> even)", "accepts a,"),
                ("#>(a) = #>(b)", "LTL(Mon)"),
                ("X" * 20 + "a", "budget"),
                ("a &", "Column 4"),
            ],
            "12.2": [
                (plain_look_back("leftmost"), "On the bits 1, position 0 gets 1"),
                (plain_look_back("hardmax"), "leftmost"),
            ],
            "12.4": [
                (fixed_penalty(1), "waits = 01,"),
                (fixed_penalty(10**9), "peaks at"),
                (fixed_penalty(1, not_above_zero()), "score network"),
            ],
        },
    )


def test_the_drills_have_the_rows_that_the_definition_and_the_weights_give():
    assert truth_row(parse("a U X c", "abc"), "abcabaac") == until_row()
    trace = ts.formula_encoder("X a", "ab").trace("a" * 7)
    assert trace.scores(1, "[a at i+1]", 6) == scores_from_five()


@pytest.mark.parametrize(
    "typed",
    [
        "11000110",
        "1 1 0 0 0 1 1 0",
        "[1,1,0,0,0,1,1,0]",
        11000110,
        [bit == "1" for bit in "11000110"],
    ],
)
def test_a_row_may_be_typed_in_any_usual_way(typed):
    assert find("12.a").check(typed).status == "passed"

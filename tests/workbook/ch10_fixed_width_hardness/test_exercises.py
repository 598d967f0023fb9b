import trsat_lib as ts
from tests.support.exercises import assert_wrong_answers_fail
from trsat_lib.exercises.catalogue import find
from trsat_lib.model.wiring import function, relu
from trsat_lib.tiling.gallery import checkerboard
from trsat_lib.workbook.ch10_fixed_width_hardness.boards import board
from trsat_lib.workbook.ch10_fixed_width_hardness.exercises import find_lasso, only_length


def test_plausible_mistakes_get_a_counterexample():
    def in_format(make):
        return lambda m: only_length(m).over(make(m))

    wrong = {
        "10.a": [(number, "That is not it") for number in (7 / 16, 1.5, 45 / 32)],
        "10.b": [((4, 1), "never comes again"), ((0, 8), "ends at 7/2")],
        "10.1": [
            (lambda start, update: (0, sum(find_lasso(start, update))), "= (2, 1)"),
            (lambda start, update: (find_lasso(start, update)[0], 1), "= (0, 8)"),
            (lambda start, update: [2, 1], "= (0, 8)"),
        ],
        "10.2": [
            (lambda m: function(lambda i: relu(i - m), 1), "position 3"),
            (lambda m: function(lambda i: relu(i - m + 1) - relu(i - m), 1), "position 1"),
        ],
        "10.3": [
            (
                in_format(lambda m: ts.FixedPoint(m.bit_length(), 0)),
                "length 2. Q1.0 (nearest, saturate) stores its last position as 1",
            ),
            (in_format(lambda m: ts.FixedPoint(m.bit_length() + 1, 0, overflow="wrap")), "accepts"),
            (in_format(lambda m: ts.EXACT), "at most 3 bits"),
        ],
        "10.4": [
            (lambda n: ts.FixedPoint(7, 6, "down"), "wrongly accepts 65 letters"),
            (lambda n: ts.FixedPoint(5, 3, "up"), "Round down"),
            (lambda n: ts.FixedPoint(5, 8, "down", "wrap"), "wrongly accepts"),
        ],
    }
    assert_wrong_answers_fail(10, wrong)


def test_the_drills_answer_is_what_the_encoder_computes():
    trace = ts.tiling_encoder(checkerboard(), last_row=4).trace(board(28))
    assert find("10.a").answer() == trace.vector(4, 28)["violations"] == 23 / 16

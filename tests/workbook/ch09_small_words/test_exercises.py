import trsat_lib as ts
from tests.support.exercises import assert_wrong_answers_fail
from trsat_lib.workbook.ch09_small_words.exercises import patient, three_as


def test_wrong_answers_fail():
    right = three_as()
    periodic = ts.PeriodicEmbedding({"a": [1], "b": [0]}, [[0], [1]])
    assert_wrong_answers_fail(
        9,
        {
            "9.a": [
                ("abbbaa", "states at the two ends"),
                ("abbaaa", "states at the two ends"),
                ("ba", "Take one block"),
                ("abbabbaa", "Take one block"),
            ],
            "9.b": [(36, "That is not it"), (73, "That is not it")],
            "9.1": [
                (lambda k: "aab", "b does not win"),
                (lambda k: "a" * 300 + "b" * 301, "rejects your word"),
                (lambda k: "b" * 7 + "a" * 6, "Q2.2 rejects"),
            ],
            "9.2": [
                (right.over(ts.EXACT), "exact"),
                (right.over(ts.FixedPoint(7, 0, "up")), "the budget is 5"),
                (right.over(ts.FixedPoint(4, 0, "down")), "rejects aaa, with the output -2"),
                (right.over(ts.FixedPoint(4, 0, "up", "wrap")), "rejects aaa" + "b" * 13),
                (patient(), "must be a and b"),
            ],
            "9.3": [
                (right, "aaa, of only 3 letters"),
                (right.over(ts.FixedPoint(4, 0, "down")), "no word of any length"),
                (ts.Encoder(periodic, [], right.output).over(right.arithmetic), "positions"),
                (ts.Encoder(right.embedding, [], right.output).over(right.arithmetic), "one layer"),
            ],
        },
    )

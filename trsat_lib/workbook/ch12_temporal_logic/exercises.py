"""Chapter 12: logic in unique hard attention."""

import re

from trsat_lib.exercises.attempt import Attempt
from trsat_lib.exercises.exercise import Exercise
from trsat_lib.exercises.far import beyond, run_on
from trsat_lib.exercises.feedback import Wrong
from trsat_lib.exercises.shapes import expect
from trsat_lib.model import Head, Layer
from trsat_lib.model.wiring import Coordinates, coordinates, head, layer, relu

from .drills import row_judge
from .formula_judges import (
    expect_bilinear,
    language_judge,
    maximisers,
    words,
)


def until_row() -> list[int]:
    return [1, 1, 0, 0, 0, 1, 1, 0]


def scores_from_five() -> list[int]:
    return [0, 11, 20, 27, 32, 35, 36]


def alternating() -> str:
    return "a & G(a -> X b) & G(b -> last | X a)"


def _nearly_alternating(k: int) -> list[str]:
    slips = "", "a", "b", "aa", "bb", "ba"
    return ["ab" * k + slip + "ab" * after for slip in slips for after in (0, k)]


def yesterday() -> Layer:
    x = coordinates(["1", "i", "i^2", "bit"])
    products = [(2 * (x["i"] - x["1"]), x["i"]), (x["1"], -x["i^2"])]
    back = head(x, products, {"bit": x["bit"]}, norm="leftmost")

    def combine(own: Coordinates, found: Coordinates) -> dict:
        return {"yesterday": relu(found["bit"] - relu(1 - own["i"]))}

    return layer(x, [back], combine)


def _judge_yesterday(attempt: Attempt) -> str:
    built = expect(attempt(), Layer)
    if (built.inputs, built.combine.outputs) != (4, 1):
        shape = f"{built.inputs} to {built.combine.outputs}"
        raise Wrong(f"The layer must map 4 coordinates to 1, but maps {shape}.")
    if len(built.heads) != 1 or built.heads[0].norm != "leftmost":
        raise Wrong('Use exactly one head, with norm="leftmost".')
    expect_bilinear(built.heads[0], ["1", "i", "i^2", "bit"])
    for word in [*words("01", 5), "1101001110" * 6]:
        trace = run_on(built, [[1, i, i * i, int(bit)] for i, bit in enumerate(word)])
        for i, value in enumerate(trace.coordinate(1, built.names[0])):
            if value != int(("0" + word)[i]):
                raise Wrong(
                    f"On the bits {word}, position {i} gets {value} instead of {('0' + word)[i]}."
                )
    far = beyond(built)
    for bit in 0, 1:
        positions = [0, 1, far - 2, far - 1, far, far + 1]
        vectors = [[1, i, i * i, bit if i == far - 1 else 1 - bit] for i in positions]
        value = run_on(built, vectors).coordinate(1, built.names[0])[positions.index(far)]
        if value != bit:
            raise Wrong(f"Position {far:,} gets {value}, although the bit before it is {bit}.")
    return "Right on all sequences of up to 5 bits, on one of 60, and at a far position."


def latest_stop() -> Head:
    x = coordinates(["1", "2^i", "4^i", "waits"])
    products = [(2 * x["2^i"], x["2^i"]), (x["1"], -x["4^i"]), (x["4^i"], -x["waits"])]
    return head(x, products, x, norm="leftmost")


def _judge_latest_stop(attempt: Attempt) -> str:
    built = expect_bilinear(expect(attempt(), Head), ["1", "2^i", "4^i", "waits"])
    for rest in ["", *words("01", 5), "1" * 70 + "0", "1" * 35 + "0" + "1" * 35]:
        waits = "0" + rest
        vectors = [[1, 2**i, 4**i, int(bit)] for i, bit in enumerate(waits)]
        for i, best in enumerate(maximisers(built, vectors)):
            if best != [wanted := waits.rindex("0", 0, i + 1)]:
                raise Wrong(
                    f"With waits = {waits}, the score from position {i} peaks at {best}, "
                    f"not at {wanted} alone."
                )
    far = 72 + beyond(built).bit_length()
    positions = [0, 1, far - 1, far, far + 1]
    for stop in 0, 1, far - 1, far:
        vectors = [[1, 2**i, 4**i, int(i not in (0, stop, far + 1))] for i in positions]
        best = [positions[j] for j in maximisers(built, vectors)[positions.index(far)]]
        if rivals := [j for j in best if j != stop]:
            raise Wrong(
                f"From position {far} the latest stop is {stop}, but {rivals[0]} scores as much "
                "or more."
            )
    return "Right on all sequences of up to 6 bits, on two of 72, and at a far position."


EXERCISES = [
    Exercise(
        "12.a",
        "A row by hand",
        1,
        ("Write down the row of X c first.", "Then fill in the Until from right to left."),
        """`X c` is true at 1 and 6, so the Until is true there. Positions 0 and 5 hold an `a` and
        stand just before these, so it is true there too. Positions 2 and 4 hold no `a`, and so
        fail. The `a` at 3 inherits the failure at 4. At 7, `X c` is false and nothing follows.""",
        until_row,
        row_judge(until_row()),
    ),
    Exercise(
        "12.b",
        "Scores by hand",
        1,
        ("The query wants position k = 6.",),
        """With k = i + 1 = 6, the score of key j is 12j − j². It peaks at j = 6.""",
        scores_from_five,
        row_judge(scores_from_five()),
    ),
    Exercise(
        "12.1",
        "Alternation",
        1,
        ("Say what comes first, and what follows each letter.", "X is false at the last position."),
        """The word starts with a. Every a needs a b next, which also keeps a from being last. A b
        is last, or has an a next. With predicates, `G(a <-> even) & F(last & b)` works too.""",
        alternating,
        language_judge(
            lambda word: bool(re.fullmatch("(ab)+", word)),
            "ab",
            8,
            _nearly_alternating,
            counting=False,
            most=15,
        ),
    ),
    Exercise(
        "12.2",
        "Yesterday",
        2,
        (
            "Look up the position k = i − 1. Where does that land for i = 0?",
            "relu(1 − i) is 1 at position 0, and 0 elsewhere.",
        ),
        """The look-up of −1 lands on position 0, which would fetch its own bit. Unlike the last
        position, the first can recognise itself without attention, so no Lemma 1 is needed.""",
        yesterday,
        _judge_yesterday,
    ),
    Exercise(
        "12.4",
        "Since",
        3,
        (
            "Place position j at 2ʲ. How far from 2ⁱ is the past, and how far the future?",
            "The squared distances now go up to 4ⁱ, so a penalty of 1 is too small.",
            "The penalty can be a product of something from the query and something from the key.",
        ),
        r"""Up to a constant, the score is $-(2^i - 2^j)^2 - 4^i\,\text{waits}_j$. A stop $j \le i$
        costs less than $4^i$, and the less the later it is. A key $j > i$ is at least $2^i$ away,
        so it costs at least $4^i$, as does every key that waits.""",
        latest_stop,
        _judge_latest_stop,
    ),
    Exercise(
        "12.5",
        "Until by ties",
        2,
        ("For which keys is the score exactly 0?",),
        r"""The score is at most 0, with equality iff $\frac1{i+1} - \frac1{j+1} \ge g_j$. The left
        side is below 1, so that needs $g_j = 0$, and then it says $j \ge i$. So the maximisers are
        all the stops from $i$ on. The last position is one, and the leftmost is the first stop.

        Hardmax averages over all of them. For $\mathbf F\,a$ on `ab`, both positions are stops, and
        position 0 gets $\frac12$. The chapter's score has one maximiser, so it serves both norms;
        and it is a bare inner product, as the paper's model demands.""",
    ),
]

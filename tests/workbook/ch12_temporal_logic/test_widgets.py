import itertools

import pytest

import trsat_lib as ts
from tests.support.labs import notes
from trsat_lib.constructions.formula_encoder import Compiler
from trsat_lib.workbook.ch12_temporal_logic.widgets import (
    FormulaWorkbench,
    NearestStop,
)


def click(lab, axes, x, y):
    figure = lab.picture()
    across, up = figure.transFigure.inverted().transform(
        figure.axes[axes].transData.transform((x, y))
    )
    lab.act("click", x=across, y=1 - up)


def test_the_workbench_follows_typing_and_clicks():
    bench = FormulaWorkbench("G(a -> X b)", "abbaab")
    assert "fails at position 0; [verdict] is 0" in notes(bench)
    assert "From i = 0 the head attends to j = 3" in notes(bench)
    click(bench, 0, 4, 2)
    assert "<code>X b</code>" in notes(bench)
    bench.set(head=next(o for o in bench.state["controls"][-1]["options"] if "i+1" in o))
    assert "From i = 4 the head attends to j = 5 and brings 1" in notes(bench)
    bench.set(word="ab", construction="Lemma 1 as printed")
    assert "✗ X b is 1 at position 1, but should be 0" in notes(bench)


def test_the_workbench_shows_errors_in_place_of_answers_and_recovers():
    bench = FormulaWorkbench("a", "a" * 30)
    bench.set(formula="a U")
    assert "Column 4" in bench.error
    assert not bench.image
    assert not notes(bench)
    bench.set(formula="#<(a) >= 30 | " + "X " * 14 + "b")
    assert not bench.error
    assert "Every coordinate equals its meaning" in notes(bench)
    bench.set(word="a" * 41)
    assert "40 letters" in bench.error


def test_the_workbench_takes_own_letters_predicates_and_compilers():
    class NeverWaits(Compiler):
        def holds_until(self, name, left, right):
            return self.until(name, lambda x: 0, right)

    bench = FormulaWorkbench(
        'F("<b>$x_" & late)',
        "go <b>$x_",
        ["go", "<b>$x_"],
        predicates={"late": lambda k: k > 0},
        construction=NeverWaits,
    )
    assert "✗" in notes(bench)
    assert "<b>" not in notes(bench)
    with pytest.raises(ts.TrsatError, match="construction"):
        FormulaWorkbench(construction="other")


def test_nearest_stop():
    lab = NearestStop()
    assert "Position 4 picks 6" in notes(lab)
    lab.set(places="1/(i+1)")
    assert "picks 3, in the past, and gets 1; the truth is 0" in notes(lab)
    lab.set(word="ba")
    assert "Position 1 picks 1" in notes(lab)
    lab.set(formula="X a")
    assert "outermost" in lab.error


def test_the_nearest_stop_takes_the_chapters_worked_example():
    lab = NearestStop("a U b", "caabaca", i=1)
    assert "Position 1 picks 3, the first stop from here on, and gets 1" in notes(lab)
    lab.set(i=4)
    assert "Position 4 picks 5, the first stop from here on, and gets 0" in notes(lab)


@pytest.mark.parametrize(
    ("formula", "word", "letters", "outcome"),
    [
        ("G(p -> F q)", "ppq", "abpq", "holds"),
        ("GFp", "pq³", "abpq", "fails"),
        ("G(req -> F ack)", "req idle", ["a", "b", "req", "ack", "idle"], "fails"),
        ("G(req -> F ack)", "abbaab", ["a", "b", "req", "ack"], "holds"),
        ("F 1", "000", "ab10", "fails"),
        ("N U E", "NNE", "abNE", "holds"),
        ("F(p & q)", "{p} {} {q, p}", ["{}", "{p}", "{q}", "{p,q}"], "holds"),
        ("F(p & q)", [{"p"}, {"q"}], ["{}", "{p}", "{q}", "{p,q}"], "fails"),
    ],
)
def test_the_workbench_takes_its_letters_from_what_is_typed(formula, word, letters, outcome):
    bench = FormulaWorkbench(formula, word)
    assert bench.compiled.encoder.alphabet == tuple(letters)
    assert f"equals its meaning. The formula {outcome} at position 0" in notes(bench)


def test_the_workbench_points_out_slips_and_clashes():
    bench = FormulaWorkbench("F lats", "ab")
    assert "Not in the word, so false everywhere: lats." in notes(bench)
    bench.set(formula="F(a & b)")
    assert "type the word as sets" in notes(bench)
    bench.set(word="{a,b}")
    assert "as sets" not in notes(bench)
    bench.set(formula="pUq")
    assert "spaces round U" in bench.error


@pytest.mark.parametrize("length", [4, 12, 13, 40])
def test_a_dot_means_true_and_labels_stand_apart_at_every_length(length):
    word = ("abb" * 14)[:length]
    figure = FormulaWorkbench("X a", word).picture()
    dots = [line for line in figure.axes[0].lines if line.get_marker() == "o"]
    assert list(dots[0].get_xdata()) == [i for i in range(length) if word[i] == "a"]
    assert [text.get_text() for text in figure.legends[0].texts] == ["true", "false"]
    for axes in figure.axes:
        boxes = [label.get_window_extent() for label in axes.get_xticklabels()]
        assert all(left.x1 < right.x0 for left, right in itertools.pairwise(boxes))


def test_hidden_rows_are_counted_and_can_be_reached():
    def marks():
        return [text.get_text() for text in bench.picture().axes[0].texts]

    bench = FormulaWorkbench("X " * 16 + "a", "ab")
    assert marks() == ["▲ 6 more rows"]
    click(bench, 0, 0, -1)
    assert bench.values["row"].startswith("6. ")
    assert marks() == ["▼ 6 more rows"]

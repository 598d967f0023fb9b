from matplotlib.colors import same_color

from trsat_lib.viz.style import BLUE, GREY
from trsat_lib.workbook.ch05_attending_by_address.widgets import AddressDial, NeighbourFinder


def notes(lab):
    return " ".join(lab.state["below"])


def test_the_dial_shows_a_look_up_a_tie_and_both_ends():
    lab = AddressDial()
    assert "4.25: the head attends to position 4" in notes(lab)
    lab.set(b=1.5)
    assert "positions 4 and 5 get 1/2 each" in notes(lab)
    assert "pooled position is 4.5" in notes(lab)
    lab.set(b=12)
    assert "nearest end, position 8" in notes(lab)
    assert "best score is -7" in notes(lab)
    lab.set(a=-2, b=-4)
    assert "nearest end, position 1" in notes(lab)


def test_the_finder_reaches_the_cell_below_and_the_mirror_image():
    lab = NeighbourFinder()
    lab.set(row=1)
    assert "attends to position 12" in notes(lab)
    lab.clicked(0, 0.2, 4.1)
    lab.redraw()
    assert "Position 11 (row 4, column 0) has the address 16: outside the word" in notes(lab)
    lab.set(column=-2, constant=0)
    assert "attends to position 15" in notes(lab)


def test_the_chosen_arrow_has_the_colour_that_the_legend_gives_it():
    lab = NeighbourFinder()
    for constant, colour in (1, BLUE), (2, GREY):
        lab.set(constant=constant)
        texts = lab.picture().axes[0].texts
        (arrow,) = [text.arrow_patch for text in texts if hasattr(text, "arrow_patch")]
        assert same_color(arrow.get_edgecolor(), colour)

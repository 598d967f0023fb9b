import pytest
from matplotlib.colors import to_hex

import trsat_lib as ts
from trsat_lib.tiling.gallery import checkerboard, jeandel_rao
from trsat_lib.tiling.system import Edges
from trsat_lib.viz.plots.edges import edge_colours
from trsat_lib.viz.plots.wang import plot_wang_tiles, plot_wang_tiling

ODD = ts.TilingSystem.from_wang({"$x_": Edges("r", "$t^", "l", "b")}, "$x_", "$x_")


def test_each_colour_is_written_on_its_side_and_stays_text():
    figure = plot_wang_tiles(ODD, ["$x_"])
    at = {label.get_text(): label.get_position() for label in figure.axes[0].texts}
    assert at["l"][0] < 0 < at["r"][0]
    assert at[r"\$t^"][1] < 0 < at["b"][1]
    assert figure.axes[0].yaxis_inverted()
    assert figure.png().startswith(b"\x89PNG")


def test_an_edge_has_the_paint_that_the_widgets_give_it():
    system = jeandel_rao()
    for tile in system.tiles:
        wedges = plot_wang_tiles(system, [tile]).axes[0].patches[:4]
        painted = [to_hex(wedge.get_facecolor()).upper() for wedge in wedges]
        assert painted == edge_colours(system)[tile]


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(ts.TrsatError, match="legible in 5 rows"):
        plot_wang_tiling(ODD, ["$x_"] * 21)
    with pytest.raises(ts.TrsatError, match="no edge colours"):
        plot_wang_tiling(checkerboard(), "a")

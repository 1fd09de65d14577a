import pytest

from stresstyp_db import Database

LONG_NAME = "pilot-" + "with-a-very-long-name-" * 8


@pytest.mark.parametrize("plot", ["plot_types", "plot_volume", "plot_iterations"])
def test_a_long_name_leaves_the_axes_their_size(fresh_db, plot):
    db = Database(fresh_db)
    db.run("random", system=[4, 5], runs=1, name=LONG_NAME)
    figure = getattr(db, plot)()
    figure.draw_without_rendering()
    axes, legend = figure.axes[0].get_window_extent(), figure.legends[0].get_window_extent()
    assert axes.width > 0.8 * figure.bbox.width
    assert axes.height / figure.dpi > 2.7
    assert 0 <= legend.x0 < legend.x1 <= figure.bbox.width


def test_a_learner_that_never_succeeds_has_a_line_at_zero(fresh_db):
    db = Database(fresh_db)
    db.run("edpl", system=33, runs=1, max_iterations=100)
    (line,) = db.plot_iterations().axes[0].lines
    assert line.get_xydata().tolist() == [[1, 0], [100, 0]]

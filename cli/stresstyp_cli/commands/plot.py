from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stresstyp_cli.options import DatabaseOption, ExperimentOption, ExperimentsArgument
from stresstyp_db.opening import open_store

if TYPE_CHECKING:
    from matplotlib.figure import Figure

app = typer.Typer(help="Draw a figure, fit to print.", no_args_is_help=True)

ImageOption = Annotated[Path, typer.Option("--output", metavar="FILE", help="A .png, .svg or .pdf file.")]


def _draw(db: Path | None, output: Path, figure: Callable[..., "Figure"], *arguments: object) -> None:
    from stresstyp_db.presentation.plots.canvas import image_format, save_figure

    image_format(output)
    with open_store(db) as store:
        save_figure(figure(store, *arguments), output)


@app.command()
def curve(
    output: ImageOption,
    system: Annotated[
        str | None, typer.Argument(metavar="[SYSTEM]", help="The target; none for an experiment on a word list.")
    ] = None,
    experiment: ExperimentOption = "edpl",
    repeat: Annotated[int, typer.Option(metavar="N", min=1, max=2**62, help="Which of its runs.")] = 1,
    db: DatabaseOption = None,
) -> None:
    """Replay a run and draw its parameter probabilities over time."""
    from stresstyp_db.presentation.plots.curve import plot_curve

    _draw(db, output, plot_curve, system, experiment, repeat)


@app.command()
def types(output: ImageOption, experiments: ExperimentsArgument = None, db: DatabaseOption = None) -> None:
    """Draw success by type and learner."""
    from stresstyp_db.presentation.plots.outcomes import plot_types

    _draw(db, output, plot_types, experiments)


@app.command()
def iterations(output: ImageOption, experiments: ExperimentsArgument = None, db: DatabaseOption = None) -> None:
    """Draw the share of runs that have learned by each iteration."""
    from stresstyp_db.presentation.plots.outcomes import plot_iterations

    _draw(db, output, plot_iterations, experiments)


@app.command()
def volume(output: ImageOption, experiments: ExperimentsArgument = None, db: DatabaseOption = None) -> None:
    """Draw success against P-volume."""
    from stresstyp_db.presentation.plots.outcomes import plot_volume

    _draw(db, output, plot_volume, experiments)

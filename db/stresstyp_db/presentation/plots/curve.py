"""One run's grammar over time."""

from typing import TYPE_CHECKING, Annotated

from stresstyp.errors import StresstypError
from stresstyp.experiments.settings import RUNS
from stresstyp.theories.dresher_kaye.parameters import PARAMETERS
from stresstyp_db.declarations import Argument, Option, question
from stresstyp_db.presentation.plots.canvas import COLOURS, line_style, new_figure, tidy, wrapped
from stresstyp_db.questions.common import ExperimentOption
from stresstyp_db.questions.lookup import SystemName, find_experiment, find_system
from stresstyp_db.store import Store

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from stresstyp_db.questions.replay import Curve


@question
def plot_curve(
    store: Store,
    system: Annotated[SystemName | None, Argument("The target; none for an experiment on a word list.")] = None,
    experiment: ExperimentOption = "edpl",
    repeat: Annotated[int, Option("Which of its runs.", low=1, high=RUNS.highest)] = 1,
) -> "Figure":
    """Replay a run and draw its grammar over time."""
    from stresstyp_db.questions.replay import replay

    stored = find_experiment(store, experiment, word_list=system is None)
    if system is None and not stored.experiment.inputs.data:
        raise StresstypError("Name the system whose run to draw, as in: stresstyp plot curve 13")
    target = None if system is None else find_system(store, system)
    (curve,) = replay(store, stored, target, [repeat])
    figure = _rankings(curve) if "parameters" not in stored.experiment.learner.modules else _parameters(curve)
    outcome = f"{'converged after' if curve.converged else 'not converged in'} {curve.iterations[-1]:,} iterations"
    subject = f"system {target}" if target else "its word list"
    figure.suptitle(wrapped(f"{stored.name} on {subject}, repeat {repeat}: {outcome}"), fontsize=10)
    return figure


def _parameters(curve: "Curve") -> "Figure":
    """A panel each: eleven lines in one could not be told apart, least of all in grey."""
    figure = new_figure(4.2)
    panels = figure.subplots(3, 4, sharex=True).ravel()
    for axes, (name, values, _), chances in zip(panels, PARAMETERS, curve.grammars.T, strict=False):
        axes.axhline(0.5, color="0.85", linewidth=0.6)
        axes.plot(curve.iterations, chances, color=COLOURS[0], linewidth=1)
        axes.set(xscale="log", ylim=(-0.05, 1.05), yticks=[0, 0.5, 1])
        axes.set_title(f"P({name} = {values[1]})", fontsize=8)
        axes.minorticks_off()
        tidy(axes).tick_params(labelsize=7, labelleft=axes in panels[::4])
    panels[-1].remove()
    panels[-5].tick_params(labelbottom=True)
    figure.supxlabel("Iterations", fontsize=9)
    return figure


def _rankings(curve: "Curve") -> "Figure":
    from stresstyp.theories.tesar_smolensky import CONSTRAINTS

    figure = new_figure(4.2)
    axes = figure.subplots()
    for index in curve.grammars[-1].argsort()[::-1]:
        axes.plot(curve.iterations, curve.grammars[:, index], label=CONSTRAINTS[index], **line_style(index))
    axes.set(xscale="log", xlabel="Iterations", ylabel="Ranking value")
    figure.legend(loc="outside right center", fontsize=8, frameon=False)
    tidy(axes)
    return figure

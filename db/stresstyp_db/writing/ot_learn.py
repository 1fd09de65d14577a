"""`ot learn`: the GLA on a user's tableaux."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from stresstyp.errors import StresstypError, named
from stresstyp.ot.settings import GradualSettings, require_whole
from stresstyp_db.answers import Answer
from stresstyp_db.declarations import Option, question
from stresstyp_db.files import replacing
from stresstyp_db.guards import note_input, protecting_inputs
from stresstyp_db.questions.ot_rank import FileArgument, PairsOption
from stresstyp_db.store import Store

MAX_RUNS = 1000
MAX_GENERATED_FREQUENCIES = 5_000_000

Location = Path | str


@question(sections=("rankings", "pairwise", "frequencies"))
def ot_learn(
    store: Store,
    file: FileArgument,
    pairs: PairsOption = None,
    *,
    steps: Annotated[int, Option("Data to hear in each run.")] = GradualSettings.steps,
    runs: Annotated[int, Option("Runs to make. The tables give their means.")] = 1,
    seed: Annotated[int, Option("The same seed gives the same runs.")] = GradualSettings.seed,
    rule: Annotated[str, Option("The update rule: symmetric, or Magri's calibrated.")] = GradualSettings.rule,
    plasticity: Annotated[float, Option("The plasticity at the first step.")] = GradualSettings.plasticity,
    final_plasticity: Annotated[float, Option("The plasticity at the last step.")] = GradualSettings.final_plasticity,
    noise: Annotated[float, Option("The standard deviation of the evaluation noise.")] = GradualSettings.noise,
    initial: Annotated[
        Mapping[str, float] | None, Option("Start a constraint elsewhere than at 100.", "NAME=VALUE", example="Max=50")
    ] = None,
    plot: Annotated[Location | None, Option("Draw the best run's ranking history as .png, .svg or .pdf.")] = None,
    save: Annotated[Location | None, Option("Write the best run's grammar for Praat.")] = None,
) -> Answer:
    """Learn a stochastic OT grammar with the Gradual Learning Algorithm.

    It needs no database. Where there is one, the runs and the tableaux are stored in it.
    """
    from stresstyp.readers.praat import encode_grammar
    from stresstyp.readers.tableaux import read_tableaux

    settings = GradualSettings(steps, plasticity, final_plasticity, noise, rule.strip().lower(), seed, initial or {})
    tableaux = read_tableaux(file, pairs)
    require_whole("number of runs", runs, 1, min(MAX_RUNS, MAX_GENERATED_FREQUENCIES // len(tableaux.rows())))
    _check_destinations([plot, save], [file, pairs, store.path])
    if plot is not None:
        from stresstyp_db.presentation.plots.canvas import image_format

        image_format(Path(plot))
    # Asked now, so that a file that is not our database is refused before the work.
    has_database = not store.is_blank()

    from stresstyp.ot.gradual import GradualLearner
    from stresstyp_db.questions.ot_summary import Summary

    learner = GradualLearner(tableaux, settings)
    summary = Summary(tableaux, settings, [learner.run(repeat) for repeat in range(1, runs + 1)])
    best, notes = summary.best, []
    if save is not None and best.status == "diverged":
        raise StresstypError(f"{' '.join(summary.verdicts())} To see the results, leave out {named('save')}.")
    if plot is not None:
        from stresstyp_db.presentation.plots.canvas import save_figure
        from stresstyp_db.presentation.plots.ot_history import draw_history

        save_figure(draw_history(tableaux.constraints, settings.steps, best), Path(plot))
    if save is not None:
        with replacing(Path(save)) as scratch:
            scratch.write_bytes(encode_grammar(tableaux, best.values.tolist(), f"GLA run status: {best.status}"))
    if runs > 1:
        notes += [f"{path} has run {best.repeat}, the best fit." for path in (plot, save) if path is not None]
    if not has_database:
        notes.append(f"Not stored: there is no database at {store.path}.")
    elif not store.is_writable():
        notes.append(f"Not stored: {store.path} is read-only.")
    else:
        from stresstyp_db.writing.ot_runs import store_runs

        with store.writing() as connection:
            dataset = store_runs(connection, str(file), tableaux, settings, summary.runs)
        notes.append(f"Stored in {store.path}: see ot_runs where dataset_id = {dataset}.")
    return summary.answer(notes)


def _check_destinations(destinations: list[Location | None], sources: list[Location | None]) -> None:
    with protecting_inputs(*destinations):
        for source in filter(None, sources):
            note_input(source)

import unicodedata
from pathlib import Path
from typing import Annotated

import typer

from stresstyp.errors import StresstypError
from stresstyp.ot.settings import GradualSettings
from stresstyp_cli.options import answers
from stresstyp_db.answers import Answer
from stresstyp_db.store import Store

app = typer.Typer(help="Learn Optimality Theory grammars from your own tableaux.", no_args_is_help=True)

FileArgument = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", help="OTSoft tableaux as text, CSV or xlsx; a Praat OTGrammar; or example:r-dropping."
    ),
]
PairsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The PairDistribution that goes with a Praat OTGrammar.")
]


def _read_initial(assignments: list[str]) -> dict[str, float]:
    values = {}
    for assignment in assignments:
        name, equals, value = unicodedata.normalize("NFC", assignment).rpartition("=")
        try:
            values[name.strip()] = float(value if equals else "")
        except ValueError:
            raise StresstypError(f"Cannot read --initial '{assignment}'. Write it like 'Max=50'.") from None
    return values


@app.command("learn")
@answers
def learn_command(
    store: Store,
    file: FileArgument,
    pairs: PairsOption = None,
    steps: Annotated[int, typer.Option(metavar="N", help="Data to hear in each run.")] = GradualSettings.steps,
    runs: Annotated[int, typer.Option(metavar="N", help="Runs to make. The tables give their means.")] = 1,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same runs.")] = GradualSettings.seed,
    rule: Annotated[
        str, typer.Option(metavar="NAME", help="The update rule: symmetric, or Magri's calibrated.")
    ] = GradualSettings.rule,
    plasticity: Annotated[
        float, typer.Option(metavar="X", help="The plasticity at the first step.")
    ] = GradualSettings.plasticity,
    final_plasticity: Annotated[
        float, typer.Option(metavar="X", help="The plasticity at the last step.")
    ] = GradualSettings.final_plasticity,
    noise: Annotated[
        float, typer.Option(metavar="X", help="The standard deviation of the evaluation noise.")
    ] = GradualSettings.noise,
    initial: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Start a constraint elsewhere than at 100. May be repeated."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the ranking history as .png, .svg or .pdf.")
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the grammar for Praat.")] = None,
) -> Answer:
    """Learn a stochastic OT grammar with the Gradual Learning Algorithm.

    It needs no database. Where there is one, the runs and the tableaux are stored in it.
    """
    from stresstyp_db.writing.ot_learn import ot_learn

    return ot_learn(
        store,
        file,
        pairs,
        runs=runs,
        steps=steps,
        seed=seed,
        rule=rule,
        plasticity=plasticity,
        final_plasticity=final_plasticity,
        noise=noise,
        initial=_read_initial(initial or []),
        plot=plot,
        save=save,
    )


@app.command("rank")
@answers
def rank_command(file: FileArgument, pairs: PairsOption = None) -> Answer:
    """Rank constraints by Recursive Constraint Demotion.

    Each input must have one winner. The answer is the strata, or the rows that conflict.
    """
    from stresstyp_db.questions.ot_rank import ot_rank

    return ot_rank(file, pairs)

from pathlib import Path
from typing import Annotated, Any

import typer

from stresstyp.experiments.experiment import PAPER_RUNS
from stresstyp.learners import LEARNERS
from stresstyp_cli.filters import with_filters
from stresstyp_cli.options import answers
from stresstyp_cli.progress import JobsOption, SchedulerOption, watched
from stresstyp_db.answers import Table
from stresstyp_db.questions.selection import Filters
from stresstyp_db.store import Store

Counts = list[int] | None
Numbers = list[float] | None


def _swept(explanation: str) -> Any:
    return typer.Option(metavar="N", help=f"{explanation} Repeat it to sweep.")


@answers
@with_filters
def command(
    store: Store,
    filters: Filters,
    learners: Annotated[
        list[str],
        typer.Argument(metavar="LEARNER...", help=f"Any of {', '.join(LEARNERS)}.", autocompletion=lambda: LEARNERS),
    ],
    runs: Annotated[int, typer.Option(metavar="N", help="Runs on each system, counting those stored.")] = PAPER_RUNS,
    seed: Annotated[Counts, _swept("The random seed. Default: 0.")] = None,
    rate: Annotated[Numbers, _swept("The learning rate. The paper's is 0.1.")] = None,
    samples: Annotated[Counts, _swept("The EDPL's samples for each setting. Default: 50.")] = None,
    batch: Annotated[Counts, _swept("The NPL's pseudo-batch size.")] = None,
    patience: Annotated[Numbers, _swept("The surprise at which edpl-restart first restarts. Default: 4.")] = None,
    max_iterations: Annotated[Counts, _swept("The most data that a run hears.")] = None,
    noise: Annotated[Numbers, _swept("The share of tokens with a random specification's stress.")] = None,
    syllable_weights: Annotated[
        str | None, typer.Option(metavar="CV=1,CVC=1,CVV=4", help="Each syllable type's relative frequency.")
    ] = None,
    length_weights: Annotated[
        str | None, typer.Option(metavar="1=5,2=10,...", help="Each length's share of tokens; others get none.")
    ] = None,
    frequencies: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table with the columns word and count.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Learn this word list, as identify reads it, not the systems.")
    ] = None,
    primary_only: Annotated[
        bool, typer.Option("--primary-only", help="The word list leaves secondary stress out.")
    ] = False,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The experiment's name. Default: from its settings.")
    ] = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> Table:
    """Run learners on the systems, by default under the paper's protocol.

    Only missing runs are made, so after an interruption the same command finishes the job.
    """
    with watched() as progress:
        from stresstyp_db.writing.runner import run

        return run(
            store,
            learners,
            runs=runs,
            seed=seed,
            rate=rate,
            samples=samples,
            batch=batch,
            patience=patience,
            max_iterations=max_iterations,
            noise=noise,
            syllable_weights=syllable_weights,
            length_weights=length_weights,
            frequencies=frequencies,
            data=data,
            primary_only=primary_only,
            name=name,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
            **filters,
        )

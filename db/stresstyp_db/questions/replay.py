"""Learning curves are not stored: a run is made again, and must end as it did."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stresstyp import StresstypError, __version__
from stresstyp.errors import NotFoundError, named
from stresstyp.experiments.batches import GRAMMAR_COLUMNS
from stresstyp.experiments.training import Trainer
from stresstyp.learners.kernels.compiled import Floats, Integers
from stresstyp_db.questions.lookup import Stored, find_experiment, runs_of
from stresstyp_db.store import Store

CONTINUITY_RUNS = 5


class Curve(NamedTuple):
    converged: bool
    iterations: Integers
    grammars: Floats
    """[point, parameter]: the grammar after each of `iterations`."""


def replay(store: Store, stored: Stored, system_id: int | None, repeats: Sequence[int]) -> list[Curve]:
    query = f"SELECT converged, iterations, {', '.join(GRAMMAR_COLUMNS)} FROM {runs_of(system_id)}"
    rows = []
    for repeat in repeats:
        found = store.rows(f"{query} AND repeat = :repeat", system=system_id, name=stored.name, repeat=repeat)
        if not found:
            raise NotFoundError(
                f"{stored.name} has no repeat {repeat} on {f'system {system_id}' if system_id else 'its word list'}. "
                "Make it with stresstyp run, or choose another.",
                "repeat",
            )
        rows += found

    trainer = Trainer(stored.experiment)
    outcomes = trainer.run(system_id, repeats, recording=True)
    stops = trainer.schedule(recording=True).stops
    curves = []
    for run, (converged, iterations, *grammar) in enumerate(rows):
        same_end = (converged, iterations) == (outcomes.converged[run], outcomes.iterations[run])
        if not same_end or (None not in grammar and not np.array_equal(grammar, outcomes.grammars[run])):
            version = store.value("SELECT version FROM experiments WHERE name = :name", name=stored.name)
            raise StresstypError(
                f"Repeat {repeats[run]} of {stored.name} does not replay to its stored outcome. It was made by "
                f"stresstyp {version} and this is {__version__}: use that version, or a new {named('name')}."
            )
        reached = stops <= iterations
        curves.append(Curve(bool(converged), stops[reached], outcomes.history[run, reached]))
    return curves


def require_continuity(store: Store, name: str) -> None:
    """Before adding to an experiment that another version began, check that this one makes the same runs."""
    if store.value("SELECT version FROM experiments WHERE name = :name", name=name) == __version__:
        return
    longest = store.rows(
        """SELECT system_id, repeat, iterations FROM runs WHERE experiment = :name
        UNION ALL SELECT NULL, repeat, iterations FROM data_runs WHERE experiment = :name
        ORDER BY iterations DESC LIMIT :count""",
        name=name,
        count=CONTINUITY_RUNS,
    )
    for system_id, repeat, _ in longest:
        replay(store, find_experiment(store, name, word_list=True), system_id, [repeat])

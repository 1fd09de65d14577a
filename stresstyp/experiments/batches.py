"""The unit of work that threads and cluster workers share. It takes and returns only plain values."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stresstyp import StresstypError, __version__
from stresstyp.experiments.endings import endings
from stresstyp.experiments.experiment import Experiment
from stresstyp.experiments.protocol import Outcomes
from stresstyp.experiments.tasks import Task, specification_probabilities
from stresstyp.experiments.training import Trainer
from stresstyp.theories.dresher_kaye.parameters import NAMES
from stresstyp.typology.systems import typology

GRAMMAR_COLUMNS = tuple(f"p_{name}" for name in NAMES)
ENDING_COLUMNS = ("final_system_id", "final_probability", "final_specification_id")
_PREPARING = threading.Lock()


class Batch(NamedTuple):
    definition: str
    system_id: int | None
    """None for an experiment on a word list."""
    repeats: Sequence[int]
    version: str = __version__


Columns = dict[str, list[object]]


@lru_cache(maxsize=4)
def _trainer(definition: str) -> Trainer:
    return Trainer(Experiment.from_definition(definition))


def run_batch(batch: Batch) -> Columns:
    """The batch's runs, as the columns in which they are stored."""
    if batch.version != __version__:
        raise StresstypError(f"A worker has stresstyp {__version__}, not {batch.version}. Install the same version.")
    # One at a time, or every thread would compute the typology for itself.
    with _PREPARING:
        trainer = _trainer(batch.definition)
        task = trainer.task(batch.system_id)
        typology()
    outcomes = trainer.run(batch.system_id, batch.repeats, task=task)
    columns: Columns = {
        "repeat": list(batch.repeats),
        "converged": outcomes.converged.tolist(),
        "iterations": outcomes.iterations.tolist(),
    }
    if "parameters" not in trainer.experiment.learner.modules:
        return columns | {"system_id": [batch.system_id] * len(batch.repeats), "ranking": _rankings(outcomes)}
    final = endings(outcomes, trainer.experiment.learner.independent)
    # SQLite stores NaN as null.
    columns.update(zip(ENDING_COLUMNS, (column.tolist() for column in final), strict=True))
    columns.update(zip(GRAMMAR_COLUMNS, outcomes.grammars.T.tolist(), strict=True))
    if batch.system_id is None:
        return columns | {"accuracy": _accuracies(trainer, task, outcomes)}
    return columns | {"system_id": [batch.system_id] * len(batch.repeats)}


def _accuracies(trainer: Trainer, task: Task, outcomes: Outcomes) -> list[object]:
    """The share of the tokens that each final grammar is expected to stress as they were heard."""
    if trainer.experiment.learner.independent:
        errors = (specification_probabilities(task.sizes, outcomes.grammars) * task.error_rates).sum(axis=1)
    else:
        errors = task.error_rates[outcomes.specifications]
    return list(np.clip(1 - errors, 0, 1).round(12).tolist())


def _rankings(outcomes: Outcomes) -> list[object]:
    from stresstyp.theories.tesar_smolensky import CONSTRAINTS

    return [
        " >> ".join(f"{CONSTRAINTS[c]} {values[c]:.3f}" for c in np.argsort(-values, kind="stable"))
        for values in outcomes.grammars
    ]

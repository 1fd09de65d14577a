"""Which system a final grammar stands for."""

from typing import NamedTuple

import numpy as np

from stresstyp.experiments.protocol import Outcomes
from stresstyp.experiments.tasks import specification_probabilities
from stresstyp.learners.kernels.compiled import Floats, Integers
from stresstyp.typology.systems import typology


class Endings(NamedTuple):
    systems: Integers
    """The likeliest under each grammar, which need not be the system of its likeliest specification."""
    probabilities: Floats
    specifications: Integers
    """The likeliest within that system."""


def system_probabilities(specifications: Floats) -> Floats:
    """Sum [run, specification] by system; system n is column n - 1."""
    order = np.argsort(typology().system_ids, kind="stable")
    starts = np.cumsum([0, *(system.p_volume for system in typology().systems[:-1])])
    return np.add.reduceat(specifications[:, order], starts, axis=1)


def endings(outcomes: Outcomes, independent: bool) -> Endings:
    """Where probabilities are not the whole grammar, the learner's own choice stands, with no probability."""
    system_ids, specifications = typology().system_ids, outcomes.specifications.copy()
    probabilities = np.full(len(specifications), 1.0 if independent else np.nan)
    mixed = ((outcomes.grammars > 0) & (outcomes.grammars < 1)).any(axis=1)
    if independent and mixed.any():
        chances = specification_probabilities((2,) * outcomes.grammars.shape[1], outcomes.grammars[mixed])
        by_system = system_probabilities(chances).round(12)
        within = system_ids == by_system.argmax(axis=1, keepdims=True) + 1
        probabilities[mixed], specifications[mixed] = by_system.max(axis=1), (chances * within).argmax(axis=1)
    return Endings(system_ids[specifications], probabilities, specifications)

"""Trains the learners of rankings."""

from collections.abc import Sequence

import numpy as np

from stresstyp.experiments.experiment import Experiment
from stresstyp.experiments.parameter_training import ParameterTrainer
from stresstyp.experiments.protocol import Outcomes
from stresstyp.experiments.stress_tasks import StressTask
from stresstyp.experiments.targets import Target
from stresstyp.experiments.training import Finals, Trainer
from stresstyp.learners.kernels.compiled import Seeds
from stresstyp.theories.tesar_smolensky import CONSTRAINTS as NAMES
from stresstyp.theories.theory import CONSTRAINTS
from stresstyp.typology.systems import Typology


class RankingTrainer(Trainer):
    kind = CONSTRAINTS

    def __init__(self, experiment: Experiment, typology: Typology) -> None:
        super().__init__(experiment, typology)
        self._host = ParameterTrainer(experiment, typology)

    @property
    def labels(self) -> Sequence[str]:
        return NAMES

    def task(self, target: Target) -> StressTask:
        return self._host.task(target)

    def finals(self, target: Target, task: StressTask, outcomes: Outcomes, seeds: Seeds) -> Finals:
        return Finals(
            rankings=[
                " >> ".join(f"{self.labels[c]} {values[c]:.3f}" for c in np.argsort(-values, kind="stable"))
                for values in outcomes.grammars
            ]
        )

"""The Gradual Learning Algorithm with Robust Interpretive Parsing."""

from collections.abc import Mapping

from stresstyp.experiments.tasks.grammars import Ranking
from stresstyp.experiments.tasks.protocol import Outcomes, Schedule
from stresstyp.experiments.tasks.rankings import RankingTask
from stresstyp.learners.gla import learn_gradually
from stresstyp.learners.kernels.compiled import Seeds

GRAMMAR = Ranking("Ranking value")


def train(task: RankingTask, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    return learn_gradually(task, settings["rate"], seeds, schedule, expected=False)

"""The Gradual Learning Algorithm on metrical OT, with Expected Interpretive Parsing."""

from collections.abc import Mapping

from stresstyp.experiments.protocol import Outcomes, Schedule
from stresstyp.experiments.stress_tasks import StressTask
from stresstyp.learners.gla import learn_stress
from stresstyp.learners.kernels.compiled import Seeds


def train(task: StressTask, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    return learn_stress(task.tokens, settings["rate"], seeds, schedule, expected=True)

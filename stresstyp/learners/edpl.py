"""The Expectation Driven Parameter Learner of Nazarov & Jarosz (2021, section 5).

Without a `samples` setting, its rewards use the exact chances that the paper estimates.
"""

from collections.abc import Mapping

import numpy as np

from stresstyp.experiments.protocol import Outcomes, Schedule, blank_outcomes, check_grammar
from stresstyp.experiments.tasks import Exam, Task
from stresstyp.learners.kernels.compiled import Seeds, kernel
from stresstyp.learners.kernels.diagrams import SETTINGS, Diagrams, make_diagrams
from stresstyp.learners.kernels.expectation import UNDECIDED, count_matches, reward, unpack, update
from stresstyp.learners.kernels.lanes import load
from stresstyp.learners.kernels.random_numbers import Urn, draw


def train(task: Task, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes = blank_outcomes(len(seeds), task.parameters, schedule)
    rate, samples = settings["rate"], int(settings.get("samples", 0))
    _learn(make_diagrams(task.matches), task.urn, task.exam, rate, samples, seeds.copy(), schedule, outcomes)
    return outcomes


@kernel
def _learn(
    diagrams: Diagrams,
    urn: Urn,
    exam: Exam,
    rate: float,
    samples: int,
    streams: Seeds,
    schedule: Schedule,
    outcomes: Outcomes,
) -> None:
    scratch = np.empty(SETTINGS)
    for run in range(len(streams)):
        stream = streams[run : run + 1]
        grammar = load(UNDECIDED, 0, SETTINGS)
        for stop in range(len(schedule.stops)):
            for _ in range(outcomes.iterations[run], schedule.stops[stop]):
                matches = count_matches(grammar, diagrams, draw(stream, urn), samples, stream, scratch)
                grammar = update(grammar, reward(grammar, matches), rate)
            unpack(grammar, scratch, outcomes.grammars[run])
            if check_grammar(outcomes, run, schedule, stop, exam, stream):
                break

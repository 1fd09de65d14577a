"""Gibson & Wexler's Triggering Learning Algorithm: on an error flip one parameter, and keep it if that helps."""

from collections.abc import Mapping

from stresstyp.experiments.protocol import Outcomes, Schedule, blank_outcomes, check_specification
from stresstyp.experiments.tasks import Exam, Task
from stresstyp.learners.kernels.chain import flip_chances
from stresstyp.learners.kernels.compiled import Floats, Seeds, kernel
from stresstyp.learners.kernels.random_numbers import below, trials_until, uniform


def train(task: Task, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes = blank_outcomes(len(seeds), task.parameters, schedule)
    _walk(flip_chances(task).cumsum(axis=1), task.exam, seeds.copy(), schedule, outcomes)
    return outcomes


@kernel
def _walk(cumulative: Floats, exam: Exam, streams: Seeds, schedule: Schedule, outcomes: Outcomes) -> None:
    for run in range(len(streams)):
        stream = streams[run : run + 1]
        specification = below(stream, len(cumulative))
        # Jump from one kept flip to the next. Where no datum can cause one, the wait is endless.
        next_flip = trials_until(stream, cumulative[specification, -1])
        for stop in range(len(schedule.stops)):
            while next_flip <= schedule.stops[stop]:
                point = uniform(stream) * cumulative[specification, -1]
                parameter = 0
                while cumulative[specification, parameter] <= point:
                    parameter += 1
                specification ^= 1 << parameter
                next_flip += trials_until(stream, cumulative[specification, -1])
            if check_specification(outcomes, run, schedule, stop, exam, specification):
                break

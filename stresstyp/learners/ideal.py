"""The yardstick: keep every specification that fits all data so far, and speak with any one of them.

A datum that would leave none, as noise can, is ignored.
"""

from collections.abc import Mapping

import numpy as np

from stresstyp.experiments.protocol import TEST_SAMPLES, Outcomes, Schedule, admit_sample, blank_outcomes, note_stop
from stresstyp.experiments.tasks import Exam, Task
from stresstyp.learners.kernels.compiled import Booleans, Floats, Integers, Seeds, inlined, kernel
from stresstyp.learners.kernels.random_numbers import below, first_hearings


def train(task: Task, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes = blank_outcomes(len(seeds), task.parameters, schedule)
    _learn(task.matches, task.shares, task.exam, seeds.copy(), schedule, outcomes)
    return outcomes


@inlined
def _narrow(kept: Integers, count: int, matched: Booleans) -> int:
    """Move the first `count` specifications that match to the front, and return how many remain."""
    remaining = 0
    for place in range(count):
        if matched[kept[place]]:
            kept[remaining] = kept[place]
            remaining += 1
    return remaining or count


@inlined
def _passes(kept: Integers, count: int, exam: Exam, stream: Seeds, wrong: Integers) -> bool:
    misses = 0
    for _ in range(TEST_SAMPLES):
        misses = admit_sample(exam, kept[below(stream, count)], wrong, misses)
        if misses < 0:
            return False
    return True


@kernel
def _learn(
    matches: Booleans, shares: Floats, exam: Exam, streams: Seeds, schedule: Schedule, outcomes: Outcomes
) -> None:
    wrong = np.empty(TEST_SAMPLES, np.int64)
    for run in range(len(streams)):
        stream = streams[run : run + 1]
        order, times = first_hearings(stream, shares)
        kept = np.arange(matches.shape[1])
        count, heard = len(kept), 0
        for stop in range(len(schedule.stops)):
            while heard < len(order) and times[heard] <= schedule.stops[stop]:
                count = _narrow(kept, count, matches[order[heard]])
                heard += 1
            outcomes.specifications[run] = kept[0]
            for parameter in range(outcomes.grammars.shape[1]):
                ones = 0
                for place in range(count):
                    ones += kept[place] >> parameter & 1
                outcomes.grammars[run, parameter] = ones / count
            note_stop(outcomes, run, schedule, stop)
            if schedule.checked[stop] and _passes(kept, count, exam, stream, wrong):
                outcomes.converged[run] = True
                break

"""The ideal learner: keep every specification that fits all data so far, and speak with any one of them.

A datum that would leave none, as noise can, is ignored.
"""

from collections.abc import Mapping

import numpy as np

from stresstyp.experiments.protocol import TEST_SAMPLES, Outcomes, Schedule, admit_sample, blank_outcomes, note_stop
from stresstyp.experiments.tasks import Exam, Task
from stresstyp.learners.kernels.compiled import Floats, Integers, Seeds, inlined, kernel
from stresstyp.learners.kernels.match_sets import contains
from stresstyp.learners.kernels.random_numbers import below, first_hearings
from stresstyp.learners.kernels.spaces import Space


def train(task: Task, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes = blank_outcomes(len(seeds), task.columns, schedule)
    classes = np.arange(len(task.sets.rows)) if task.classes is None else np.array(task.classes, np.int64)
    _learn(task.data, task.shares, classes, task.exam, seeds.copy(), schedule, outcomes)
    return outcomes


@inlined
def _narrow(kept: Integers, exam: Exam, datum: int) -> int:
    """Move the specifications that match to the front, and return how many remain."""
    remaining = 0
    for specification in kept:
        if contains(exam.members, datum, exam.rows[specification]):
            kept[remaining] = specification
            remaining += 1
    return remaining or len(kept)


@inlined
def _note_shares(kept: Integers, space: Space, grammar: Floats) -> None:
    for column, setting in enumerate(space.columns):
        having = 0
        for specification in kept:
            having += space.settings[specification] >> setting & 1
        grammar[column] = having / len(kept)


@inlined
def _passes(kept: Integers, exam: Exam, stream: Seeds, wrong: Integers) -> bool:
    misses = 0
    for _ in range(TEST_SAMPLES):
        misses = admit_sample(exam, kept[below(stream, len(kept))], wrong, misses)
        if misses < 0:
            return False
    return True


@inlined
def _representative(kept: Integers, classes: Integers, counts: Integers) -> int:
    """The lowest specification of the class that has kept most; of classes that tie, the lowest."""
    for specification in kept:
        counts[classes[specification]] += 1
    best = kept[0]
    for specification in kept:
        this, leading = classes[specification], classes[best]
        if counts[this] > counts[leading] or (counts[this] == counts[leading] and this < leading):
            best = specification
    for specification in kept:
        counts[classes[specification]] = 0
    return int(best)


@kernel
def _learn(
    data: Integers,
    shares: Floats,
    classes: Integers,
    exam: Exam,
    streams: Seeds,
    schedule: Schedule,
    outcomes: Outcomes,
) -> None:
    wrong, counts = np.empty(TEST_SAMPLES, np.int64), np.zeros(classes.max() + 1, np.int64)
    for run in range(len(streams)):
        stream = streams[run : run + 1]
        order, times = first_hearings(stream, shares)
        everything = np.arange(len(classes))
        count, heard, noted = len(everything), 0, 0
        for stop in range(len(schedule.stops)):
            while heard < len(order) and times[heard] <= schedule.stops[stop]:
                count = _narrow(everything[:count], exam, data[order[heard]])
                heard += 1
            kept = everything[:count]
            if count != noted:
                _note_shares(kept, exam.space, outcomes.grammars[run])
                outcomes.specifications[run], noted = _representative(kept, classes, counts), count
            note_stop(outcomes, run, schedule, stop)
            if schedule.checked[stop] and _passes(kept, exam, stream, wrong):
                outcomes.converged[run] = True
                break

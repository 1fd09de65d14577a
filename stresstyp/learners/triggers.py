"""Fodor's exhaustive learner: a datum fixes each setting on which all its analyses agree.

A setting stays fixed for good. A parameter that is not yet fixed takes either value with equal chance.
"""

from collections.abc import Mapping

import numpy as np

from stresstyp.experiments.protocol import Outcomes, Schedule, blank_outcomes, check_grammar
from stresstyp.experiments.tasks import Exam, Task
from stresstyp.learners.kernels.compiled import Booleans, Floats, Seeds, kernel
from stresstyp.learners.kernels.random_numbers import first_hearings

OPEN = 0.5


def train(task: Task, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes = blank_outcomes(len(seeds), task.parameters, schedule)
    outcomes.grammars[:] = OPEN
    _learn(agreed_settings(task), task.shares, task.exam, seeds.copy(), schedule, outcomes)
    return outcomes


def agreed_settings(task: Task) -> Floats:
    """[datum, parameter]: the value that all analyses of the datum have, or 0.5 if they differ or there is none."""
    agreed = np.empty((len(task.matches), task.parameters))
    _find_agreement(task.matches, agreed)
    return agreed


@kernel
def _find_agreement(matches: Booleans, agreed: Floats) -> None:
    for datum in range(len(matches)):
        ones = zeros = 0
        for specification in range(matches.shape[1]):
            ones |= specification if matches[datum, specification] else 0
            zeros |= ~specification if matches[datum, specification] else 0
        for parameter in range(agreed.shape[1]):
            one, zero = ones >> parameter & 1, zeros >> parameter & 1
            agreed[datum, parameter] = OPEN if one == zero else one


@kernel
def _learn(agreed: Floats, shares: Floats, exam: Exam, streams: Seeds, schedule: Schedule, outcomes: Outcomes) -> None:
    for run in range(len(streams)):
        stream, grammar = streams[run : run + 1], outcomes.grammars[run]
        order, times = first_hearings(stream, shares)
        heard = 0
        for stop in range(len(schedule.stops)):
            while heard < len(order) and times[heard] <= schedule.stops[stop]:
                for parameter in range(len(grammar)):
                    if grammar[parameter] == OPEN:
                        grammar[parameter] = agreed[order[heard], parameter]
                heard += 1
            if check_grammar(outcomes, run, schedule, stop, exam, stream):
                break

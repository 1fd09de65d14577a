"""This project's extension of the EDPL: learn boldly, and start afresh when surprised too often.

The EDPL fails by settling on a rival that errs on a few words. Here each datum adds the grammar's chance of
missing it to a running surprise. Past the learner's patience, the grammar is redrawn. Every restart makes
the learner a little more patient and its rate a little nearer the paper's, so under noise, which never stops
surprising, restarts die away and it turns into the exact EDPL.
"""

from collections.abc import Mapping

import numpy as np

from stresstyp.experiments.protocol import Outcomes, Schedule, blank_outcomes, check_grammar
from stresstyp.experiments.tasks import Exam, Task
from stresstyp.learners.kernels.compiled import Seeds, inlined, kernel
from stresstyp.learners.kernels.diagrams import SETTINGS, Diagrams, make_diagrams
from stresstyp.learners.kernels.expectation import SCALE, UNDECIDED, count_matches, reward, unpack, update
from stresstyp.learners.kernels.lanes import Lanes, lane, load, swap_pairs
from stresstyp.learners.kernels.random_numbers import Urn, draw, thirty_two_uniforms

CALM_RATE = 0.1
CALMING = 1.02


def train(task: Task, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes = blank_outcomes(len(seeds), task.parameters, schedule)
    rate, patience = settings["rate"], settings["patience"]
    _learn(make_diagrams(task.matches), task.urn, task.exam, rate, patience, seeds.copy(), schedule, outcomes)
    return outcomes


@inlined
def _opinionated_grammar(stream: Seeds) -> Lanes:
    """Each value weighs a uniform number to the fourth power. From near 0.5 it would find the same rival."""
    weights = 1.0 - thirty_two_uniforms(stream)
    weights = (weights * weights) * (weights * weights)
    return weights / (weights + swap_pairs(weights)) * SCALE


@kernel
def _learn(
    diagrams: Diagrams,
    urn: Urn,
    exam: Exam,
    first_rate: float,
    patience: float,
    streams: Seeds,
    schedule: Schedule,
    outcomes: Outcomes,
) -> None:
    scratch = np.empty(SETTINGS)
    for run in range(len(streams)):
        stream = streams[run : run + 1]
        grammar, surprise, calm = load(UNDECIDED, 0, SETTINGS), 0.0, 1.0
        for stop in range(len(schedule.stops)):
            for _ in range(outcomes.iterations[run], schedule.stops[stop]):
                matches = count_matches(grammar, diagrams, draw(stream, urn), 0, stream, scratch)
                grammar = update(grammar, reward(grammar, matches), CALM_RATE + (first_rate - CALM_RATE) / calm)
                surprise += 1.0 - lane(matches, SETTINGS - 1)
                if surprise > patience * calm:
                    grammar, surprise, calm = _opinionated_grammar(stream), 0.0, calm * CALMING
            unpack(grammar, scratch, outcomes.grammars[run])
            if check_grammar(outcomes, run, schedule, stop, exam, stream):
                break

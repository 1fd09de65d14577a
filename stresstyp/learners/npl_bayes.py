"""The NPL with a Bayesian update: a value's chance is its share of all its parameter's rewards so far.

That is the mean of a Dirichlet posterior. The prior is worth as many rewards as the parameter has values, so
with even chances it is uniform.
"""

from collections.abc import Mapping

import numpy as np

from stresstyp.experiments.protocol import Outcomes, Schedule, blank_outcomes
from stresstyp.experiments.tasks import ConvergenceTest, Task
from stresstyp.learners.kernels.compiled import Seeds, inlined, kernel
from stresstyp.learners.kernels.lanes import Blocks, aligned_rows, load, make_blocks, store
from stresstyp.learners.kernels.reinforcement import (
    CERTAIN,
    Sampler,
    check_row,
    draw_bits,
    halves,
    high_halves,
    make_sampler,
    move_row,
    random_points,
    reward_sample,
)

ONE_REWARD = 2 * CERTAIN
Counts = tuple[Seeds, Seeds]
"""[row, lane]: the rewards so far, of the even lanes and of the odd ones."""


def train(task: Task, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes, sampler = blank_outcomes(len(seeds), task.columns, schedule), make_sampler(task, seeds)
    prior = np.round(sampler.start * sampler.sizes * ONE_REWARD)
    even, odd = (aligned_rows(len(seeds), len(prior) // 2, np.uint64) for _ in range(2))
    even[:], odd[:] = prior[0::2], prior[1::2]
    _learn(sampler, task.test, (even, odd), make_blocks([len(prior) // 2]), schedule, outcomes)
    return outcomes


@inlined
def _step(sampler: Sampler, going: int, counts: Counts, half: Blocks, heard: int) -> None:
    even_totals, odd_totals = halves(load(sampler.sizes, 0, sampler.blocks) + heard)
    for row in range(going):
        even, odd = halves(random_points(sampler, row))
        even = even * even_totals - load(counts[0], row, half)
        odd = odd * odd_totals - load(counts[1], row, half)
        reward_sample(sampler, row, high_halves(even, odd))
    for row in range(going):
        even, odd = halves(load(sampler.rewards, row, sampler.blocks))
        store(counts[0], row, load(counts[0], row, half) + even * (ONE_REWARD // CERTAIN))
        store(counts[1], row, load(counts[1], row, half) + odd * (ONE_REWARD // CERTAIN))


@kernel
def _learn(
    sampler: Sampler, test: ConvergenceTest, counts: Counts, half: Blocks, schedule: Schedule, outcomes: Outcomes
) -> None:
    start, going = 0, len(sampler.runs)
    for stop in range(len(schedule.stops)):
        for heard in range(start, schedule.stops[stop]):
            draw_bits(sampler, going)
            _step(sampler, going, counts, half, heard)
        start = schedule.stops[stop]
        for row in range(going - 1, -1, -1):
            for column in range(outcomes.grammars.shape[1]):
                count = (counts[1] if column % 2 else counts[0])[row, column // 2]
                outcomes.grammars[sampler.runs[row], column] = count / ONE_REWARD / (start + sampler.sizes[column])
            if check_row(sampler, row, outcomes, schedule, stop, test):
                going -= 1
                move_row(sampler, counts, going, row)
        if not going:
            break

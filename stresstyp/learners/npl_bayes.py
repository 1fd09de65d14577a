"""The NPL with a Bayesian update: a value's chance is its share of all its parameter's rewards so far.

That is the mean of a Dirichlet posterior. The prior is worth as many rewards as the parameter has values, so
with even chances it is uniform.
"""

from collections.abc import Mapping

import numpy as np

from stresstyp.experiments.protocol import Outcomes, Schedule, blank_outcomes
from stresstyp.experiments.tasks import Exam, Task
from stresstyp.learners.kernels.compiled import Seeds, kernel
from stresstyp.learners.kernels.lanes import Blocks, aligned_rows, load, make_blocks, store
from stresstyp.learners.kernels.reinforcement import (
    CERTAIN,
    Sampler,
    draw_bits,
    halves,
    high_halves,
    make_sampler,
    pause,
    random_points,
    reward_sample,
    unconverged,
)

ONE_REWARD = 2 * CERTAIN


def train(task: Task, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes, sampler = blank_outcomes(len(seeds), task.columns, schedule), make_sampler(task, seeds)
    prior = np.round(sampler.start * sampler.sizes * ONE_REWARD)
    counts = aligned_rows(2 * len(seeds), len(prior) // 2, np.uint64)
    counts[0::2], counts[1::2] = prior[0::2], prior[1::2]
    _learn(sampler, task.exam, counts, make_blocks([len(prior) // 2]), schedule, outcomes)
    return outcomes


@kernel
def _learn(sampler: Sampler, exam: Exam, counts: Seeds, half: Blocks, schedule: Schedule, outcomes: Outcomes) -> None:
    """A run has two rows of `counts`, for its even and its odd lanes."""
    start = 0
    for stop, end in enumerate(schedule.stops):
        runs = unconverged(outcomes)
        if not len(runs):
            break
        for heard in range(start, end):
            even_totals, odd_totals = halves(load(sampler.sizes, 0, sampler.blocks) + heard)
            draw_bits(sampler, runs)
            for run in runs:
                even, odd = halves(random_points(sampler, run))
                even = even * even_totals - load(counts, 2 * run, half)
                odd = odd * odd_totals - load(counts, 2 * run + 1, half)
                reward_sample(sampler, run, high_halves(even, odd))
            for run in runs:
                even, odd = halves(load(sampler.rewards, run, sampler.blocks))
                store(counts, 2 * run, load(counts, 2 * run, half) + even * (ONE_REWARD // CERTAIN))
                store(counts, 2 * run + 1, load(counts, 2 * run + 1, half) + odd * (ONE_REWARD // CERTAIN))
        start = end
        for run in runs:
            for column in range(outcomes.grammars.shape[1]):
                count = counts[2 * run + column % 2, column // 2]
                outcomes.grammars[run, column] = count / ONE_REWARD / (end + sampler.sizes[column])
            pause(outcomes, run, schedule, stop, exam, sampler.streams)

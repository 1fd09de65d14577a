"""The NPL with a Bayesian update: a value's chance is its share of all its parameter's rewards so far.

That is the mean of a Dirichlet posterior. The prior is worth as many rewards as the parameter has values, so
with even chances it is uniform.
"""

from collections.abc import Mapping

import numpy as np

from stresstyp.experiments.protocol import Outcomes, Schedule, blank_outcomes
from stresstyp.experiments.tasks import Exam, Task
from stresstyp.learners.kernels.compiled import Seeds, inlined, kernel
from stresstyp.learners.kernels.lanes import Lanes, aligned_rows, load, store, widen
from stresstyp.learners.kernels.reinforcement import (
    CERTAIN,
    Sampler,
    draw_bits,
    make_sampler,
    pause,
    random_points,
    rewards,
    try_sample,
    unconverged,
)

ONE_REWARD = 2 * CERTAIN


def train(task: Task, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes, sampler = blank_outcomes(len(seeds), task.columns, schedule), make_sampler(task, seeds)
    counts = aligned_rows(len(seeds), len(sampler.start), np.uint64)
    counts[:] = np.round(sampler.start * sampler.sizes * ONE_REWARD)
    _learn(sampler, task.exam, counts, schedule, outcomes)
    return outcomes


@inlined
def _sample(sampler: Sampler, run: int, counts: Seeds, totals: Lanes) -> Lanes:
    return widen(random_points(sampler, run)) * widen(totals) < load(counts, run, sampler.blocks)


@kernel
def _learn(sampler: Sampler, exam: Exam, counts: Seeds, schedule: Schedule, outcomes: Outcomes) -> None:
    start = 0
    for stop, end in enumerate(schedule.stops):
        runs = unconverged(outcomes)
        if not len(runs):
            break
        for heard in range(start, end):
            totals = load(sampler.sizes, 0, sampler.blocks) + heard
            draw_bits(sampler, runs)
            for run in runs:
                try_sample(sampler, run, _sample(sampler, run, counts, totals))
            for run in runs:
                reward = widen(rewards(sampler, run, _sample(sampler, run, counts, totals)))
                store(counts, run, load(counts, run, sampler.blocks) + reward + reward)
        start = end
        for run in runs:
            for column in range(outcomes.grammars.shape[1]):
                outcomes.grammars[run, column] = counts[run, column] / ONE_REWARD / (end + sampler.sizes[column])
            pause(outcomes, np.int64(run), schedule, stop, exam, sampler.streams)

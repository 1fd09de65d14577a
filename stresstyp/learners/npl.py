"""Yang's Naive Parameter Learner (Nazarov & Jarosz 2021, section 4), plain or with pseudo-batches.

Rounding is toward the reward, so a probability that keeps falling reaches exactly 0, and one that keeps rising 1.
"""

from collections.abc import Mapping

import numpy as np

from stresstyp.experiments.protocol import Outcomes, Schedule, blank_outcomes
from stresstyp.experiments.tasks import Exam, Task
from stresstyp.learners.kernels.compiled import Seeds, inlined, kernel
from stresstyp.learners.kernels.lanes import (
    Lanes,
    aligned_rows,
    block_sums,
    load,
    next_in_block,
    reinterpret,
    store,
    where,
)
from stresstyp.learners.kernels.reinforcement import (
    CERTAIN,
    Sampler,
    Words,
    all_binary,
    draw_bits,
    make_sampler,
    pause,
    random_points,
    rewards,
    try_sample,
    unconverged,
)


def train(task: Task, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes, sampler = blank_outcomes(len(seeds), task.columns, schedule), make_sampler(task, seeds)
    chances, counters = (aligned_rows(len(seeds), len(sampler.start), np.uint32) for _ in range(2))
    chances[:] = np.round(sampler.start * CERTAIN)
    retained = round((1 - settings["rate"]) * 2**32)
    _learn(sampler, task.exam, retained, int(settings["batch"]), chances, counters, schedule, outcomes)
    return outcomes


@inlined
def _times(values: Lanes, fraction: int) -> Lanes:
    """values * fraction / 2^32, rounded down."""
    pairs, low = reinterpret(values, np.uint64), np.uint64(0xFFFFFFFF)
    factor = np.uint64(fraction) & low
    return reinterpret((((pairs & low) * factor) >> 32) | (((pairs >> 32) * factor) & ~low), np.uint32)


@inlined
def _moved(chances: Lanes, reward: Lanes, retained: int) -> Lanes:
    """Equation (7): the distance to the reward shrinks by the learning rate."""
    rising = chances < reward
    distance = _times(where(rising, reward - chances, chances - reward), retained)
    return where(rising, reward - distance, reward + distance)


@inlined
def _count(sampler: Sampler, run: int, reached: Lanes, counters: Words, batch: int) -> Lanes:
    """Move the pseudo-batch counters. Returns the lanes of the parameters that are due an update.

    The sampled value's counter moves by 1, and the others share the opposite move. Counters are multiplied by the
    number of those others, to stay whole. The lanes are unsigned, and wrap around below 0.
    """
    sizes = load(sampler.sizes, 0, sampler.blocks)
    sampled = where(reached, sizes, 0)
    steps, sign = sampled - next_in_block(sampled, sampler.blocks) - 1, 1 - 2 * np.int64(sampler.missed[run])
    counts = load(counters, run, sampler.blocks) + steps * sign
    if all_binary(sampler):
        # The first value's counter is minus the second's, so one comparison finds both ends.
        due = counts + (batch - 1) >= 2 * batch - 1
    else:
        # As above, the only lane of a binary parameter also stands for its first value.
        own = where(steps >= sizes, 0 - counts, counts) * sign
        full = where(own - (sizes - 1) * batch < CERTAIN, sizes, 0)
        due = block_sums(where(steps >= sizes, where(sizes < 3, full, 0), full), sampler.blocks) >= 1
    store(counters, run, where(due, 0, counts))
    return due


@kernel
def _learn(
    sampler: Sampler,
    exam: Exam,
    retained: int,
    batch: int,
    grammars: Words,
    counters: Words,
    schedule: Schedule,
    outcomes: Outcomes,
) -> None:
    start = 0
    for stop, end in enumerate(schedule.stops):
        runs = unconverged(outcomes)
        if not len(runs):
            break
        # All runs take each stage of a step together, so the processor never waits for one run's last result.
        for _ in range(start, end):
            draw_bits(sampler, runs)
            for run in runs:
                try_sample(sampler, run, random_points(sampler, run) >> 1 < load(grammars, run, sampler.blocks))
            for run in runs:
                chances = load(grammars, run, sampler.blocks)
                reached = random_points(sampler, run) >> 1 < chances
                moved = _moved(chances, rewards(sampler, run, reached), retained)
                if batch > 1:
                    moved = where(_count(sampler, run, reached, counters, batch), moved, chances)
                store(grammars, run, moved)
        start = end
        for run in runs:
            for column in range(outcomes.grammars.shape[1]):
                outcomes.grammars[run, column] = grammars[run, column] / CERTAIN
            pause(outcomes, np.int64(run), schedule, stop, exam, sampler.streams)

"""Yang's Naive Parameter Learner (Nazarov & Jarosz 2021, section 4): plain, pseudo-batch or Bayesian.

Without a `rate` setting it is Bayesian: each probability is the mean of a Beta(1, 1) prior updated by its
rewards. A lane holds one parameter's chance of its second value, in units of 2^-31. Both values get the same
arithmetic, and a probability that keeps falling reaches exactly 0.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stresstyp.experiments.protocol import Outcomes, Schedule, blank_outcomes, check_grammar
from stresstyp.experiments.tasks import Exam, Task
from stresstyp.learners.kernels.compiled import Seeds, inlined, kernel
from stresstyp.learners.kernels.lanes import Lanes, aligned_rows, bits, choose, load, reinterpret, store
from stresstyp.learners.kernels.random_numbers import sixteen_integers

LANES = 16
CERTAIN = 2**31
Words = NDArray[np.uint32]


class Runs(NamedTuple):
    """The runs still going, a row each."""

    numbers: NDArray[np.int64]
    streams: Seeds
    chances: Words
    counters: Words
    """Pseudo-batch counters or, for the Bayesian learner, one more than the rewards so far."""
    luck: Words
    rewarded: Words


def train(task: Task, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes = blank_outcomes(len(seeds), task.parameters, schedule)
    bayesian = "rate" not in settings
    chances, counters, luck = (aligned_rows(len(seeds), LANES, np.uint32) for _ in range(3))
    chances[:], counters[:] = CERTAIN // 2, bayesian
    runs = Runs(np.arange(len(seeds)), seeds.copy(), chances, counters, luck, np.zeros(len(seeds), np.uint32))
    errors = np.ceil(np.minimum(task.error_rates, 1) * CERTAIN).astype(np.uint32)
    retained = round((1 - settings.get("rate", 1)) * 2**32)
    _learn(errors, task.exam, bayesian, retained, int(settings.get("batch", 0)), runs, schedule, outcomes)
    return outcomes


@inlined
def _times(values: Lanes, fraction: int) -> Lanes:
    """values * fraction / 2^32, rounded down."""
    pairs, low = reinterpret(values, np.uint64), np.uint64(0xFFFFFFFF)
    factor = np.uint64(fraction) & low
    return reinterpret((((pairs & low) * factor) >> 32) | (((pairs >> 32) * factor) & ~low), np.uint32)


@inlined
def _draw(runs: Runs, going: int) -> None:
    for row in range(going):
        store(runs.luck, row, sixteen_integers(runs.streams, row))


@inlined
def _reward(runs: Runs, row: int, sampled: int, errors: Words) -> None:
    """Note, as bits, the parameters whose second value is rewarded: (8) in the paper.

    The learner only sees whether its sample matches, so one draw against the sample's error rate
    stands exactly for drawing a word and parsing it. The last lane is spare, and supplies that draw.
    """
    missed = runs.luck[row, LANES - 1] >> 1 < errors[np.uint64(sampled & (len(errors) - 1))]
    runs.rewarded[row] = sampled ^ -int(missed)


@inlined
def _moved(chances: Lanes, rewarded: int, retained: int) -> Lanes:
    """Equation (7): the distance to the reward shrinks by the learning rate."""
    distance = _times(choose(rewarded, CERTAIN - chances, chances), retained)
    return choose(rewarded, CERTAIN - distance, distance)


@inlined
def _linear_step(runs: Runs, going: int, errors: Words, retained: int, batch: int) -> None:
    for row in range(going):
        _reward(runs, row, bits(load(runs.luck, row, LANES) >> 1 < load(runs.chances, row, LANES)), errors)
    for row in range(going):
        chances, rewarded = load(runs.chances, row, LANES), runs.rewarded[row]
        moved = _moved(chances, rewarded, retained)
        if batch > 1:
            counters = load(runs.counters, row, LANES)
            counters = choose(rewarded, counters + 1, counters - 1)
            # Unsigned, so one comparison finds both batch and -batch.
            waiting = counters + (batch - 1) < 2 * batch - 1
            store(runs.counters, row, choose(waiting, counters, 0))
            moved = choose(waiting, chances, moved)
        store(runs.chances, row, moved)


@inlined
def _bayesian_step(runs: Runs, going: int, errors: Words, heard: int) -> None:
    for row in range(going):
        counts = load(runs.counters, row, LANES)
        _reward(runs, row, bits(_times(load(runs.luck, row, LANES), heard + 2) < counts), errors)
    for row in range(going):
        counts = load(runs.counters, row, LANES)
        store(runs.counters, row, choose(runs.rewarded[row], counts + 1, counts))


@kernel
def _learn(
    errors: Words,
    exam: Exam,
    bayesian: bool,
    retained: int,
    batch: int,
    runs: Runs,
    schedule: Schedule,
    outcomes: Outcomes,
) -> None:
    going, start = len(runs.numbers), 0
    for stop, end in enumerate(schedule.stops):
        if not going:
            break
        # All runs take each stage of a step together, so the processor never waits for one run's last result.
        for heard in range(start, end):
            _draw(runs, going)
            if bayesian:
                _bayesian_step(runs, going, errors, heard)
            else:
                _linear_step(runs, going, errors, retained, batch)
        start = end
        for row in range(going - 1, -1, -1):
            run = runs.numbers[row]
            for parameter in range(outcomes.grammars.shape[1]):
                outcomes.grammars[run, parameter] = (
                    runs.counters[row, parameter] / (end + 2) if bayesian else runs.chances[row, parameter] / CERTAIN
                )
            if check_grammar(outcomes, run, schedule, stop, exam, runs.streams[row : row + 1]):
                going -= 1
                runs.numbers[row], runs.streams[row] = runs.numbers[going], runs.streams[going]
                store(runs.chances, row, load(runs.chances, going, LANES))
                store(runs.counters, row, load(runs.counters, going, LANES))

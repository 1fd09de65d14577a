"""The Triggering Learning Algorithm as a Markov chain over specifications (Niyogi & Berwick 1996)."""

import numpy as np

from stresstyp.experiments.tasks import Task
from stresstyp.learners.kernels.compiled import Booleans, Floats, kernel


def flip_chances(task: Task) -> Floats:
    """[specification, parameter]: the chance that the next datum makes the TLA flip that parameter."""
    flips = np.zeros((task.matches.shape[1], task.parameters))
    _add_repairs(np.ascontiguousarray(task.matches.T), task.shares / task.parameters, flips)
    return flips


@kernel
def _add_repairs(matched: Booleans, shares: Floats, flips: Floats) -> None:
    """Sum the shares of the data that a specification misses and its neighbour matches."""
    for specification in range(len(matched)):
        for parameter in range(flips.shape[1]):
            here, there = matched[specification], matched[specification ^ 1 << parameter]
            # Most neighbours repair nothing, which this loop finds out many data at a time.
            repairs = 0
            for datum in range(len(shares)):
                repairs |= there[datum] > here[datum]
            if repairs:
                total = 0.0
                for datum in range(len(shares)):
                    total += shares[datum] * (there[datum] > here[datum])
                flips[specification, parameter] = total

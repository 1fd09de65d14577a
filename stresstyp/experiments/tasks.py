"""All that a domain-general learner knows: binary parameters, and which specifications match each datum."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stresstyp.errors import StresstypError
from stresstyp.learners.kernels.compiled import Booleans, Floats, kernel
from stresstyp.learners.kernels.random_numbers import Urn, fill_urn

# The vector kernels have 16 lanes, and one of them draws the datum.
MAX_PARAMETERS = 15


class Exam(NamedTuple):
    """What the convergence test needs. No learner's update may look at it."""

    matches: Booleans
    """[tested datum, specification]"""
    correct: Booleans
    """For each specification, whether it matches every tested datum."""


@dataclass(frozen=True, eq=False)
class Task:
    """Something to learn. Bit i of a specification's number is the setting of parameter i."""

    matches: Booleans
    """[datum, specification]"""
    shares: Floats
    """How often each datum is heard; all above 0, summing to 1."""
    tested: Booleans
    """Whether each datum counts in the convergence test. Noise is heard but not tested."""

    @staticmethod
    def from_matches(
        parameters: int, data: Sequence[Collection[int]], frequencies: Sequence[float] | None = None
    ) -> "Task":
        """A task from the specifications that match each datum. Data are equally frequent by default."""
        if not 1 <= parameters <= MAX_PARAMETERS:
            raise StresstypError(f"A task has 1 to {MAX_PARAMETERS} parameters, not {parameters}.")
        matches = np.zeros((len(data), 2**parameters), np.bool_)
        for row, specifications in zip(matches, data, strict=True):
            if not all(0 <= number < len(row) for number in specifications):
                raise StresstypError(f"With {parameters} parameters, specifications run from 0 to {len(row) - 1}.")
            row[list(specifications)] = True
        weights = np.ones(len(data)) if frequencies is None else np.array(frequencies, np.float64)
        if len(weights) != len(data) or not (np.all(weights >= 0) and 0 < weights.sum() < np.inf):
            raise StresstypError("A task needs data, each with a frequency of 0 or more, not all 0.")
        heard = weights > 0
        return Task(matches[heard], weights[heard] / weights.sum(), heard[heard])

    @property
    def parameters(self) -> int:
        return int(self.matches.shape[1]).bit_length() - 1

    @cached_property
    def urn(self) -> Urn:
        return fill_urn(self.shares)

    @cached_property
    def exam(self) -> Exam:
        matches = self.matches[self.tested]
        return Exam(matches, np.logical_and.reduce(matches, axis=0))

    @cached_property
    def error_rates(self) -> Floats:
        """For each specification, the chance that it misses the next datum; exactly 0 if it misses none."""
        return _error_rates(self.matches, self.shares)


@kernel
def _error_rates(matches: Booleans, shares: Floats) -> Floats:
    rates = np.zeros(matches.shape[1])
    for datum in range(len(shares)):
        row, share = matches[datum], shares[datum]
        for specification in range(len(rates)):
            rates[specification] += 0.0 if row[specification] else share
    return rates


def specification_probabilities(grammars: Floats) -> Floats:
    """[run, specification], given for each run each parameter's chance of its second value."""
    chances = np.ones((len(grammars), 1))
    for second in grammars.T[:, :, np.newaxis]:
        chances = np.hstack([chances * (1 - second), chances * second])
    return chances

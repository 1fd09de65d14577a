"""What failed runs lacked, read from their final grammars and their histories."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import mean, median_low
from typing import NamedTuple

import numpy as np

from stresstyp.experiments.endings import system_probabilities
from stresstyp.experiments.tasks import Task, agreed_settings, specification_probabilities
from stresstyp.learners.kernels.compiled import Floats, Integers
from stresstyp.theories.dresher_kaye.parameters import NAMES, PARAMETERS
from stresstyp.typology.analyses import widest_analyses

LOST, HELD = 0.1, 0.9
# Beyond this, one hopeless setting should count as much as another when choosing the nearest analysis.
HOPELESS = 0.01


class Failure(NamedTuple):
    repeat: int
    system: int
    probability: float | None
    specification: int
    grammar: Sequence[float]

    @property
    def settled(self) -> bool:
        return self.probability is not None and self.probability >= HELD


class Blamed(NamedTuple):
    parameter: str
    needed: str
    needed_in: int
    """Runs whose nearest right analysis has this setting."""
    lost_in: int
    open_in: int
    probability: float
    """The setting's mean final probability in those runs."""
    first_lost: int | None
    last_lost: int | None
    """The iteration from which it stayed lost. Rare words can revive a setting again and again."""
    required_by: float


class Spread(NamedTuple):
    systems: Floats
    """Each system's mean probability; system n is at n - 1."""
    error: float
    """The mean chance of missing a datum."""


def spread(failures: Sequence[Failure], task: Task) -> Spread:
    """What these final grammars say, taken together."""
    grammars = np.array([each.grammar for each in failures])
    # In slices, so that a million runs take no more memory than ten.
    slices = np.array_split(grammars, len(grammars) // 1000 + 1)
    chances = np.sum([specification_probabilities(task.sizes, part).sum(axis=0) for part in slices], axis=0) / len(
        failures
    )
    return Spread(system_probabilities(chances[np.newaxis])[0], float(chances @ task.error_rates))


def blame_settings(
    failures: Sequence[Failure], target: Sequence[int], histories: Mapping[int, tuple[Integers, Floats]], task: Task
) -> list[Blamed]:
    """The settings that runs needed and did not hold, the most often and earliest lost first.

    A system may have several analyses, so each run is measured against the one likeliest under its grammar.
    """
    analyses = [
        [
            (NAMES.index(name), PARAMETERS[NAMES.index(name)].values.index(value))
            for name, value in each.settings.items()
        ]
        for each in widest_analyses(target)
    ]
    finals, losses = defaultdict(list), defaultdict(list)
    for failure in failures:
        chances = np.array([1 - np.array(failure.grammar), failure.grammar]).T
        nearest = max(analyses, key=lambda settings: np.prod([max(chances[s], HOPELESS) for s in settings]))
        for setting in nearest:
            finals[setting].append(float(chances[setting]))
            if chances[setting] < LOST and failure.repeat in histories:
                losses[setting].append(_losses(*histories[failure.repeat], *setting))

    agreed = agreed_settings(task)
    blamed = [
        Blamed(
            NAMES[bit],
            PARAMETERS[bit].values[value],
            len(chances_at_end),
            sum(chance < LOST for chance in chances_at_end),
            sum(LOST <= chance < HELD for chance in chances_at_end),
            mean(chances_at_end),
            median_low(first for first, _ in losses[bit, value]) if losses[bit, value] else None,
            median_low(last for _, last in losses[bit, value]) if losses[bit, value] else None,
            float(task.shares[(agreed[:, bit] == value) & task.tested].sum()),
        )
        for (bit, value), chances_at_end in finals.items()
        if min(chances_at_end) < HELD
    ]
    return sorted(blamed, key=lambda each: (-each.lost_in, each.first_lost or np.inf, each.probability))


def _losses(iterations: Integers, grammars: Floats, bit: int, value: int) -> tuple[int, int]:
    lost = (grammars[:, bit] if value else 1 - grammars[:, bit]) < LOST
    falls = iterations[lost & ~np.append(False, lost[:-1])]
    return int(falls[0]), int(falls[-1])


def count_local_optima(failures: Sequence[Failure], task: Task) -> int:
    """The settled runs whose final specification is wrong, yet errs no less after any one change."""
    rates, flips = task.error_rates, 1 << np.arange(task.parameters)
    ends = (each.specification for each in failures if each.settled and not task.exam.correct[each.specification])
    # Equal error rates may differ in their last digits, having been summed over different words.
    return sum(bool(rates[end ^ flips].min() >= rates[end] * (1 - 1e-9)) for end in ends)

"""Whether a predictor ranks attested units above the others, within strata: van Elteren's test, and its AUC.

Plain Python, so that `report` starts quickly.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

from stresstyp.learnability.statistics import Z_95

Stratum = Sequence[tuple[float, int]]
"""Each unit's predictor, and its outcome: 0 if it is unattested, and otherwise a small whole number."""

SCORE_STEPS = 120
"""Ranks are scaled to so many whole steps in each stratum, which keeps the exact distribution small."""
EXACT_BITS = 4e9
"""About the work of a tenth of a second. Past it there are enough attested units for the normal approximation."""


class Area(NamedTuple):
    """The area under the ROC curve, with its 95% interval if it has one."""

    auc: float | None = None
    low: float | None = None
    high: float | None = None


class Significance(NamedTuple):
    p: float | None
    """None if no stratum has units that differ in both the predictor and the outcome."""
    exact: bool
    attested: int
    """How many attested units lie in such strata. The test has no other evidence."""


def area(strata: Sequence[Stratum]) -> Area:
    """Of two units in one stratum, the chance that the better attested has the higher predictor; ties count half.

    A pair weighs the difference in its outcomes, over its stratum's size plus one. The interval is on the
    logit scale, from the jackknife over units. That is too narrow where the attested units happen to tie, so the
    error is at least that under shuffling, scaled as a proportion's is.
    """
    # For each unit, its pairs' weight in favour less that against, and their whole weight.
    pairs, shuffled = [], 0.0
    for stratum in strata:
        by_outcome: dict[int, list[float]] = defaultdict(list)
        for value, outcome in sorted(stratum):
            by_outcome[outcome].append(value)
        if len(by_outcome) < 2:
            continue
        ordered = sorted(value for value, _ in stratum)
        shuffled += (
            _variance([(_lead(value, ordered), outcome) for value, outcome in stratum]) / (len(stratum) + 1) ** 2
        )
        for value, outcome in stratum:
            lead = sum((outcome - other) * _lead(value, values) for other, values in by_outcome.items())
            weight = sum(abs(outcome - other) * len(values) for other, values in by_outcome.items())
            pairs.append((lead / (len(stratum) + 1), weight / (len(stratum) + 1)))
    if not pairs:
        return Area()
    leads, weights = (math.fsum(each) / 2 for each in zip(*pairs, strict=True))
    auc = (1 + leads / weights) / 2
    if not shuffled or math.isclose(abs(leads), weights) or any(math.isclose(own, weights) for _, own in pairs):
        return Area(auc)
    without = [(1 + (leads - lead) / (weights - weight)) / 2 for lead, weight in pairs]
    mean = math.fsum(without) / len(without)
    error = math.sqrt(math.fsum((each - mean) ** 2 for each in without) * (len(without) - 1) / len(without))
    error = max(error, math.sqrt(shuffled * auc * (1 - auc)) / weights)
    logit, margin = math.log(auc / (1 - auc)), Z_95 * error / (auc * (1 - auc))
    return Area(auc, *((1 + math.tanh(end / 2)) / 2 for end in (logit - margin, logit + margin)))


def _lead(value: float, ordered: Sequence[float]) -> int:
    """How many of these are lower than the value, less how many are higher."""
    return bisect_left(ordered, value) + bisect_right(ordered, value) - len(ordered)


def significance(strata: Sequence[Stratum]) -> Significance:
    """The two-sided test of the sum of outcome times rank, over all ways to shuffle outcomes within strata."""
    scored = [
        each for each in map(_scored, strata) if all(len(set(side)) > 1 for side in zip(*each, strict=True)) and each
    ]
    if not scored:
        return Significance(None, True, 0)
    attested = sum(outcome > 0 for stratum in scored for _, outcome in stratum)
    observed = sum(score * outcome for stratum in scored for score, outcome in stratum)
    means = (Fraction(sum(x for x, _ in each) * sum(y for _, y in each), len(each)) for each in scored)
    expected = sum(means, Fraction())
    distance = abs(observed - expected)
    arrangements = math.prod(map(_arrangements, scored))
    width = arrangements.bit_length() + 1
    if width * sum(map(_work, scored)) > EXACT_BITS:
        return Significance(
            2 * NormalDist(0, math.sqrt(sum(map(_variance, scored)))).cdf(-float(distance)), False, attested
        )
    sums = math.prod(_sums(stratum, width) for stratum in scored)

    def from_sum(lowest: int) -> int:
        # A number's digits in base b add up to its remainder by b - 1.
        return (sums >> width * max(lowest, 0)) % ((1 << width) - 1)

    extreme = from_sum(math.ceil(expected + distance)) + arrangements - from_sum(math.floor(expected - distance) + 1)
    return Significance(min(1.0, extreme / arrangements), True, attested)


def _scored(stratum: Stratum) -> list[tuple[int, int]]:
    ordered = sorted(value for value, _ in stratum)
    half = SCORE_STEPS // 2
    return [(half + round(half * _lead(value, ordered) / (len(ordered) + 1)), outcome) for value, outcome in stratum]


def _outcomes(stratum: Stratum) -> Counter[int]:
    return Counter(outcome for _, outcome in stratum if outcome)


def _arrangements(stratum: Stratum) -> int:
    counts = _outcomes(stratum).values()
    return math.perm(len(stratum), sum(counts)) // math.prod(map(math.factorial, counts))


def _work(stratum: Stratum) -> int:
    counts = _outcomes(stratum)
    states = math.prod(count + 1 for count in counts.values())
    return len(stratum) * states * len(counts) * SCORE_STEPS * sum(counts.elements())


def _variance(stratum: Stratum) -> float:
    size = len(stratum)
    spreads = (sum(each * each for each in side) - sum(side) ** 2 / size for side in zip(*stratum, strict=True))
    return float(math.prod(spreads) / (size - 1))


def _sums(stratum: Sequence[tuple[int, int]], width: int) -> int:
    """In how many arrangements the statistic has each value: the nth digit, of `width` bits, counts those of sum n.

    Multiplying two such numbers then gives the distribution over both strata.
    """
    counts = _outcomes(stratum)
    ways = {tuple(counts.values()): 1}
    for score, _ in stratum:
        for left, sums in list(ways.items()):
            for place, outcome in enumerate(counts):
                if left[place]:
                    rest = (*left[:place], left[place] - 1, *left[place + 1 :])
                    ways[rest] = ways.get(rest, 0) + (sums << width * score * outcome)
    return ways[(0,) * len(counts)]

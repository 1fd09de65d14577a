"""The statistics behind `report` and `compare`, computed from counts."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% score interval, which stays sound at 0% and 100%."""
    centre = (successes + Z_95**2 / 2) / (trials + Z_95**2)
    margin = Z_95 * math.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4) / (trials + Z_95**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def median_of_counts(counts: Sequence[tuple[int, int]]) -> float | None:
    """The median, given each value with how often it occurs, in rising order."""
    total, so_far, middle = sum(count for _, count in counts), 0, []
    for value, count in counts:
        middle += [value for place in ((total - 1) // 2, total // 2) if so_far <= place < so_far + count]
        so_far += count
    return sum(middle) / 2 if middle else None


def somers_d(groups: Iterable[tuple[int, int, int]]) -> float | None:
    """Somers' D of a value given success, from (value, successes, failures). None if either never occurs.

    Over all pairs of a success and a failure, it is the share in which the success has the larger value,
    less the share in which it has the smaller.
    """
    merged: dict[int, tuple[int, int]] = {}
    for value, successes, failures in groups:
        before = merged.get(value, (0, 0))
        merged[value] = before[0] + successes, before[1] + failures
    balance = lower_successes = lower_failures = 0
    for _, (successes, failures) in sorted(merged.items()):
        balance += successes * lower_failures - failures * lower_successes
        lower_successes += successes
        lower_failures += failures
    pairs = lower_successes * lower_failures
    return balance / pairs if pairs else None


@lru_cache(maxsize=4096)
def fisher_p(first: tuple[int, int], second: tuple[int, int]) -> float:
    """Fisher's two-sided exact test on two (successes, trials) pairs."""
    from scipy.stats import fisher_exact

    return float(fisher_exact([[successes, trials - successes] for successes, trials in (first, second)]).pvalue)


def chance_of_so_few(first: tuple[int, int], second: tuple[int, int]) -> float:
    """Fisher's one-sided test that the first rate is lower, for small counts. It spares `report` SciPy's import."""
    successes, ways = first[0] + second[0], math.comb
    fewer = sum(ways(first[1], own) * ways(second[1], successes - own) for own in range(first[0] + 1))
    return fewer / ways(first[1] + second[1], successes)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction, which bounds the chance of any false alarm whatever the tests' dependence."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def rounded(value: float, digits: int = 4) -> float:
    """To significant digits, so that a small share or p-value never shows as 0."""
    return float(f"{value:.{digits}g}")

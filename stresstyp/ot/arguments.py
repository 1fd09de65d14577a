"""Ranking arguments: the comparisons of a winner with a loser that say all there is to say of a language's rankings.

It is plain Python on sets of constraints as bits, so that a quick question loads no NumPy.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Condition(NamedTuple):
    """Some constraint that prefers the winner must dominate all that prefer the loser."""

    prefer_winner: int
    prefer_loser: int


def compare(winner: Sequence[int], loser: Sequence[int]) -> Condition:
    pairs = list(enumerate(zip(winner, loser, strict=True)))
    return Condition(
        sum(1 << place for place, (own, other) in pairs if own < other),
        sum(1 << place for place, (own, other) in pairs if own > other),
    )


def members(bits: int) -> list[int]:
    return [place for place in range(bits.bit_length()) if bits >> place & 1]


def consistent(conditions: Sequence[Condition]) -> bool:
    """Whether some ranking meets them all, by Recursive Constraint Demotion."""
    while conditions:
        demoted = 0
        for _, losers in conditions:
            demoted |= losers
        unexplained = [each for each in conditions if not each.prefer_winner & ~demoted]
        if len(unexplained) == len(conditions):
            return False
        conditions = unexplained
    return True


def irredundant(conditions: Iterable[Condition]) -> list[Condition]:
    """Enough of these for the rest to follow, none of which follows from the others. The first are preferred."""
    kept = [each for each in dict.fromkeys(conditions) if each.prefer_loser]
    for condition in kept[::-1]:
        others = [each for each in kept if each != condition]
        denials = (Condition(1 << loser, condition.prefer_winner) for loser in members(condition.prefer_loser))
        if not any(consistent([*others, denial]) for denial in denials):
            kept = others
    return kept

"""A set of specifications, told as a few analyses in which irrelevant settings are left open."""

from collections.abc import Collection
from typing import NamedTuple

from stresstyp.theories.dresher_kaye.parameters import PARAMETERS, SPECIFICATION_COUNT

_FLIPS = tuple(1 << bit for bit in range(len(PARAMETERS)))
_WITH_FIRST_VALUE = {flip: int(("0" * flip + "1" * flip) * (SPECIFICATION_COUNT // flip // 2), 2) for flip in _FLIPS}


class Analysis(NamedTuple):
    """The specifications that equal `lowest` on every parameter whose bit is not in `open_bits`."""

    lowest: int
    open_bits: int

    @property
    def size(self) -> int:
        return 1 << self.open_bits.bit_count()

    @property
    def settings(self) -> dict[str, str]:
        """The settings that matter."""
        return {
            name: values[self.lowest >> bit & 1]
            for bit, (name, values, _) in enumerate(PARAMETERS)
            if not self.open_bits >> bit & 1
        }

    @property
    def members(self) -> int:
        """Its specifications, as an integer with a bit for each."""
        members = 1 << self.lowest
        for flip in _FLIPS:
            members |= members << flip if self.open_bits & flip else 0
        return members


def _as_bits(specifications: Collection[int]) -> int:
    return sum(1 << specification for specification in specifications)


def widest_analyses(specifications: Collection[int]) -> list[Analysis]:
    """Analyses within the set that cannot open one more parameter (Quine's prime implicants)."""
    widest = []
    # For each choice of open parameters, the `lowest` of every analysis within the set, as bits.
    level = {0: _as_bits(specifications)}
    while level:
        wider = {}
        for open_bits, within in level.items():
            stuck = within
            for flip in _FLIPS:
                if not open_bits & flip and (paired := within & within >> flip & _WITH_FIRST_VALUE[flip]):
                    wider[open_bits | flip] = paired
                    stuck &= ~(paired | paired << flip)
            while stuck:
                widest.append(Analysis(stuck.bit_length() - 1, open_bits))
                stuck ^= 1 << widest[-1].lowest
        level = wider
    return sorted(widest)


def compact(specifications: Collection[int]) -> list[Analysis]:
    """A short list of analyses, widest first, that together are exactly the set. They may overlap."""
    candidates = {analysis: analysis.members for analysis in widest_analyses(specifications)}
    chosen = []
    uncovered = _as_bits(specifications)
    while uncovered:
        best = max(candidates, key=lambda analysis: ((candidates[analysis] & uncovered).bit_count(), analysis.size))
        chosen.append(best)
        uncovered &= ~candidates[best]
    return sorted(chosen, key=lambda analysis: (-analysis.size, analysis))

"""Tesar & Smolensky's (2000) metrical grammar, under the names that Praat gives its constraints."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from stresstyp.ot.tableaux import Marks
from stresstyp.phonology.feet import Foot
from stresstyp.phonology.words import MAIN, SECONDARY, UNSTRESSED, read_word

CONSTRAINTS = (
    "WSP",
    "FtNonfinal",
    "Iambic",
    "Parse",
    "FootBin",
    "WFL",
    "WFR",
    "Main-L",
    "Main-R",
    "AFL",
    "AFR",
    "Nonfinal",
)
WEIGHTS = (
    *("".join(weights) for length in range(2, 6) for weights in product("LH", repeat=length)),
    "L" * 6,
    "L" * 7,
)
WORDS = tuple(read_word(weights) for weights in WEIGHTS)
CAVEAT = (
    f"The OT learners hear only Tesar & Smolensky's {len(WORDS)} words and converge when the noiseless "
    "ranking stresses them all correctly; both the word set and the criterion differ from the paper's, "
    "so their figures are not directly comparable with the other learners'."
)


class Candidate(NamedTuple):
    feet: tuple[Foot, ...]
    main: Foot

    def stress(self, length: int) -> str:
        digits = [UNSTRESSED] * length
        for foot in self.feet:
            digits[foot.head] = MAIN if foot == self.main else SECONDARY
        return "".join(digits)


class MetricalTableau(NamedTuple):
    word: str
    candidates: tuple[Candidate, ...]
    stresses: tuple[str, ...]
    """What can be heard of each candidate."""
    marks: Marks


def _footings(start: int, length: int) -> Iterator[tuple[Foot, ...]]:
    """Every way to build feet of one or two syllables from `start` on, leaving any syllables unfooted."""
    if start == length:
        yield ()
        return
    yield from _footings(start + 1, length)
    feet = [Foot(start, start, start)]
    if start + 1 < length:
        feet += [Foot(start, start + 1, start), Foot(start, start + 1, start + 1)]
    for foot in feet:
        for rest in _footings(foot.last + 1, length):
            yield (foot, *rest)


def violations(weights: str, candidate: Candidate) -> tuple[int, ...]:
    feet, main = candidate
    end = len(weights) - 1
    heads = [foot.head for foot in feet]
    return (
        weights.count("H") - [weights[head] for head in heads].count("H"),  # WSP: unstressed heavies
        sum(foot.head == foot.last for foot in feet),  # FtNonfinal
        sum(foot.head != foot.last for foot in feet),  # Iambic
        len(weights) - sum(foot.last - foot.first + 1 for foot in feet),  # Parse
        sum(weights[foot.first : foot.last + 1] == "L" for foot in feet),  # FootBin
        feet[0].first != 0,  # WFL: the word starts with a foot
        feet[-1].last != end,  # WFR
        main.first,  # Main-L: syllables between the main foot and the edge
        end - main.last,  # Main-R
        sum(foot.first for foot in feet),  # AFL: the same for all feet
        sum(end - foot.last for foot in feet),  # AFR
        feet[-1].last == end,  # Nonfinal: the last syllable is unfooted
    )


@cache
def _candidates(length: int) -> tuple[tuple[Candidate, ...], tuple[str, ...]]:
    candidates = tuple(Candidate(feet, main) for feet in _footings(0, length) for main in feet)
    return candidates, tuple(candidate.stress(length) for candidate in candidates)


@cache
def metrical_tableaux() -> tuple[MetricalTableau, ...]:
    tableaux = []
    for weights, word in zip(WEIGHTS, WORDS, strict=True):
        candidates, stresses = _candidates(len(weights))
        marks = np.array([violations(weights, candidate) for candidate in candidates], np.int16)
        tableaux.append(MetricalTableau(word, candidates, stresses, marks))
    return tuple(tableaux)

"""Ranks the systems by their fit to a word list."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stresstyp.phonology.outputs import Outputs
from stresstyp.phonology.words import main_stress_only, word_length
from stresstyp.readers.word_list import Entry, WordList
from stresstyp.typology.systems import System, Typology

# Of the words of two or more syllables: every system gets a monosyllable right.
GOOD_FIT = 0.9


class Fit(NamedTuple):
    system: System
    matched: float


class Separator(NamedTuple):
    """A word shape on which tied systems disagree."""

    word: str
    systems_by_stress: dict[str, list[int]]
    needs_secondary: bool
    """It helps only if secondary stress is recorded, which it was not in the list."""


@dataclass(frozen=True)
class Identification:
    ranking: list[Fit]
    """Every system, by fit, then by larger P-volume, then by id. Amounts are sums of counts."""
    total: float
    polysyllabic_share: float | None
    """The best fit on words of two or more syllables, or None if the list has none."""
    exceptions: list[tuple[Entry, str]]
    """The entries that the first system misses, each with the stress that it gives."""
    separators: list[Separator]
    tied_alike: bool
    """The tied systems agree on every word shape in the list, and not just in their score."""

    @property
    def tied(self) -> list[System]:
        return [fit.system for fit in self.ranking if fit.matched == self.ranking[0].matched]

    @property
    def fits_well(self) -> bool:
        return self.polysyllabic_share is not None and self.polysyllabic_share >= GOOD_FIT


def identify(typology: Typology, word_list: WordList) -> Identification:
    words, stresses, amounts = zip(*word_list.tally(), strict=True)
    counts = np.array(amounts)
    columns = {word: column for column, word in enumerate(dict.fromkeys(words))}
    outputs = typology.system_outputs(list(columns))
    if word_list.primary_only:
        outputs = _without_secondary_stress(outputs)
    numbers = {pattern: number for number, pattern in enumerate(outputs.patterns)}
    heard = np.array([numbers.get(stress, -1) for stress in stresses])
    places = np.array([columns[word] for word in words])

    fits = [Fit(one, _sum(counts[outputs.codes[one.id - 1, places] == heard])) for one in typology.systems]
    ranking = sorted(fits, key=lambda fit: (-fit.matched, -fit.system.p_volume, fit.system.id))
    tied = [fit.system.id - 1 for fit in ranking if fit.matched == ranking[0].matched]
    best = dict(zip(columns, outputs.stresses(tied[0]), strict=True))
    long = np.array([len(stress) > 1 for stress in stresses])
    right = outputs.codes[tied[0], places] == heard
    return Identification(
        ranking,
        _sum(counts),
        _sum(counts[long & right]) / _sum(counts[long]) if long.any() else None,
        [(one, best[one.word]) for one in word_list.entries if one.count and best[one.word] != one.stress],
        separating_words(typology, [row + 1 for row in tied], word_list.primary_only),
        bool((outputs.codes[tied] == outputs.codes[tied[0]]).all()),
    )


def _sum(counts: NDArray[np.float64]) -> float:
    """Whole numbers stay whole. Other sums are rounded, so that 0.1 + 0.2 ties with 0.3."""
    total = fsum(counts.tolist())
    return int(total) if total.is_integer() else float(f"{total:.14g}")


def _without_secondary_stress(outputs: Outputs) -> Outputs:
    numbers: dict[str, int] = {}
    erased = map(main_stress_only, outputs.patterns)
    renumbering = np.array([numbers.setdefault(pattern, len(numbers)) for pattern in erased], np.int32)
    return Outputs(outputs.words, tuple(numbers), renumbering[outputs.codes])


def _columns_by_length(typology: Typology) -> list[NDArray[np.intp]]:
    lengths = np.array([word_length(word) for word in typology.outputs.words])
    return [np.flatnonzero(lengths == length) for length in np.unique(lengths)]


def separating_words(typology: Typology, system_ids: Sequence[int], primary_only: bool = False) -> list[Separator]:
    """A few word shapes, as short as can be, that together tell all these systems apart."""
    full = typology.outputs._replace(codes=typology.outputs.codes[[number - 1 for number in system_ids]])
    groups = np.zeros(len(system_ids), np.int64)
    separators = []
    for outputs in (_without_secondary_stress(full), full) if primary_only else (full,):
        for columns in _columns_by_length(typology):
            while groups.max() + 1 < len(system_ids):
                # Each system's group so far, paired with its stress on each candidate word.
                pairs = groups[:, np.newaxis] * len(outputs.patterns) + outputs.codes[:, columns]
                splits = np.count_nonzero(np.diff(np.sort(pairs, axis=0), axis=0), axis=0)
                if splits.max() == groups.max():
                    break
                groups = np.unique(pairs[:, splits.argmax()], return_inverse=True)[1]
                column = columns[splits.argmax()]
                by_stress: dict[str, list[int]] = {}
                for number, code in zip(system_ids, outputs.codes[:, column], strict=True):
                    by_stress.setdefault(outputs.patterns[code], []).append(number)
                separators.append(Separator(full.words[column], by_stress, primary_only and outputs is full))
    return separators

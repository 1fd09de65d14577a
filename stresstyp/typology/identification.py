"""What a word list says of its language, and whether another way to read the list would say something else."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stresstyp.errors import StresstypError
from stresstyp.phonology.words import SECONDARY
from stresstyp.readers.word_lists.word_list import WordList
from stresstyp.typology.fitting import Booleans, Fit, fit
from stresstyp.typology.systems import Typology

GOOD_FIT = 0.9
RULE_WITH_EXCEPTIONS = 0.75
FEWEST_WORDS = 2
# Other readings are tried on about this many entries.
TRIAL_ENTRIES = 3_000


class Grade(IntEnum):
    NO_WINNER = 0
    POOR = 1
    WITH_EXCEPTIONS = 2
    GOOD = 3

    @staticmethod
    def of(share: float) -> "Grade":
        return Grade(1 + (share >= RULE_WITH_EXCEPTIONS) + (share >= GOOD_FIT))


class Alternative(NamedTuple):
    """The list read another way, set against the chosen reading on the same entries."""

    changes: Mapping[str, str]
    changed: int
    """How many entries get another shape or stress."""
    fit: Fit
    chosen: Fit
    gained: int
    lost: int
    """The entries that only its first system gets right, and those that only the chosen reading's does."""
    customary: bool
    """Whether custom speaks for the chosen reading."""

    @property
    def clearly_better(self) -> bool:
        """It mends a third of the errors or more, and more entries than chance would."""
        net = self.gained - self.lost
        mends = self.fit.share - self.chosen.share >= max((1 - self.chosen.share) / 3, 0.01)
        return mends and net > 0 and net**2 >= 2 * (self.gained + self.lost) and self.fit.share >= RULE_WITH_EXCEPTIONS

    @property
    def differs(self) -> bool:
        """Whether it leads to another answer."""
        own, other = Grade.of(self.fit.share), Grade.of(self.chosen.share)
        if self.clearly_better or max(own, other) is Grade.POOR:
            return self.clearly_better
        if self.customary and self.fit.share < self.chosen.share:
            return False
        same = self.chosen.first in self.fit.tied and self.fit.first in self.chosen.tied
        return not same or (own > other and self.fit.share - self.chosen.share >= 0.02)


@dataclass(frozen=True)
class Identification:
    words: WordList
    fit: Fit

    @cached_property
    def bearing(self) -> int:
        """How many entries bear on the question."""
        return int(self.words.sizes[self.fit.scored].sum())

    @cached_property
    def monosyllables(self) -> int:
        return int(self.words.sizes[[len(stress) == 1 for _, stress in self.words.patterns]].sum())

    @property
    def out_of_reach(self) -> int:
        """How many entries the theory cannot stress."""
        return int(self.words.sizes.sum()) - self.monosyllables - self.bearing

    @property
    def grade(self) -> Grade:
        if self.words.mostly_unreadable or self.bearing < max(FEWEST_WORDS, self.out_of_reach):
            return Grade.NO_WINNER
        return Grade.of(self.fit.share)

    @property
    def has_secondary_stress(self) -> bool:
        return any(SECONDARY in stress for _, stress in self.words.patterns)

    @cached_property
    def trial(self) -> WordList:
        """The entries on which other readings are tried."""
        return self.words.sampled(TRIAL_ENTRIES)

    @cached_property
    def alternatives(self) -> list[Alternative]:
        """Each other notation that the list allows, and each other criterion of weight, that changes any entry."""
        return list(self._alternatives()) if self.bearing else []

    def _alternatives(self) -> Iterator[Alternative]:
        trial, predictions = self.trial, self.fit.predictions
        others = [*trial.other_notations(), *((changes, True) for changes in trial.other_weights())]
        if not trial.primary_only and predictions.has_main_stress:
            others.append(({"primary_only": "yes"}, True))
        # Long words are slow to parse, and readings seldom differ on them alone.
        quick = trial.counted.sum() > 200 and 2 * self._is_long(trial).sum() < trial.counted.sum()
        for changes, customary in others:
            try:
                other = trial.reread(changes)
            except StresstypError:
                continue
            changed = trial.differences(other)
            if changed or "primary_only" in changes:
                used = ~(self._is_long(trial) | self._is_long(other)) if quick else np.ones_like(trial.counted)
                (chosen, was_right), (found, is_right) = self._fit(trial, used), self._fit(other, used)
                gained, lost = int((is_right & ~was_right).sum()), int((was_right & ~is_right).sum())
                if found.total:
                    yield Alternative(changes, changed, found, chosen, gained, lost, customary)

    def _is_long(self, words: WordList) -> Booleans:
        is_stored = self.fit.predictions.is_always_stored
        return words.among(np.array(["." in word and not is_stored(word) for word, _ in words.patterns], np.bool_))

    def _fit(self, words: WordList, used: Booleans) -> tuple[Fit, Booleans]:
        """On these entries; and which of them the first system gets right."""
        used = used & words.counted
        counts = np.bincount(words.numbers[used], words.source.counts[used], len(words.patterns))
        own = self.fit.predictions
        found = fit(own.typology, words.patterns, counts.tolist(), words.primary_only, own.completed)
        return found, words.among(found.scored & ~found.missed) & used


def identify(typology: Typology, words: WordList) -> Identification:
    return Identification(words, fit(typology, words.patterns, words.totals, words.primary_only))

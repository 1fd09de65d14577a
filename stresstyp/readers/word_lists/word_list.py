"""A word list under one reading: the shape, the stress and the count of each entry, or why it has none."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import compress
from math import fsum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stresstyp.errors import StresstypError, named
from stresstyp.phonology.words import MAIN, MAX_SYLLABLES, SECONDARY, UNSTRESSED, main_stress_only
from stresstyp.progress import report_progress
from stresstyp.readers.word_lists.alphabets import Orthography
from stresstyp.readers.word_lists.entries import MAX_CHARACTERS, Entries
from stresstyp.readers.word_lists.notation import REDUCED_VOWELS, Decision, Notation
from stresstyp.readers.word_lists.parsing import Numbers, Parser, last_letters
from stresstyp.readers.word_lists.stress_column import AmbiguousStressError, StressColumn
from stresstyp.readers.word_lists.syllables import Syllabifier
from stresstyp.readers.word_lists.symbols import (
    ACUTE,
    BREVE,
    CONSONANTS,
    DIACRITICS,
    GRAVE,
    VOWELS,
    WEIGHTLESS,
    composed,
)
from stresstyp.readers.word_lists.transcription import Transcriber

# Every system must parse every distinct shape, so this bounds the work.
MAX_SYLLABLES_IN_SHAPES = 1_000_000
SAMPLE_SIZE = 10_000


class Entry(NamedTuple):
    line: int
    text: str
    word: str
    stress: str
    count: float  # type: ignore[assignment]  # hides tuple.count, which nobody needs here


class Unreadable(NamedTuple):
    line: int
    text: str
    reason: str


class WordList:
    """Entries under one reading. `patterns` are the distinct pairs of a shape and a stress."""

    def __init__(
        self,
        source: Entries,
        notation: Notation,
        orthography: Orthography | None = None,
        primary_only: bool = False,
        need_stress: bool = True,
    ) -> None:
        self.source, self.notation, self.orthography = source, notation, orthography
        self.primary_only, self.need_stress = primary_only, need_stress
        self.sample = source.sample(SAMPLE_SIZE)
        if source.stresses is not None:
            notation.choose("stress_marks", Decision, "none", "a column holds the stress")
        self._transcribe = Transcriber(notation, source.heading, orthography)
        self.standard_sample = self._transcribe("".join(self.sample.blocks))
        self._syllabifier = Syllabifier(notation, self.standard_sample)
        if notation["alphabet"] == "shapes" and notation["heavy"] in ("sonorant-codas", "full-vowels"):
            raise StresstypError(f"{named('heavy')} {notation['heavy']} needs segments, but the list has only shapes.")
        self._parser = Parser(self._syllabifier)
        parsed, endings = [], []
        for block in source.blocks:
            text = (
                self.standard_sample if len(source.blocks) == 1 and self.sample is source else self._transcribe(block)
            )
            parsed.append(self._parser.parse(text))
            self.limit_shapes(MAX_SYLLABLES_IN_SHAPES)
            endings.append(last_letters(text, "ˈˌ.012" + (ACUTE + GRAVE) * (notation["stress_marks"] == "accents")))
            if len(source.blocks) > 1:
                report_progress("entries", sum(len(words) for words, _ in parsed), len(source.lines))
        self.last_letters = np.concatenate(endings, axis=1)
        """[place from the end, entry], as code points."""
        self.patterns: list[tuple[str, str]] = []
        self.restored = 0
        """How many stresses got back the leading zeros that a spreadsheet had dropped."""
        self.numbers = self._number(*map(np.concatenate, zip(*parsed, strict=True)))
        """For each entry, its place in `patterns`, or the negative of its fault's number."""
        self.readable = (self.numbers >= 0) & ~np.isnan(source.counts)

    def limit_shapes(self, syllables: int) -> None:
        if self._parser.syllables > syllables:
            raise StresstypError(
                f"{self.source.name}: Its distinct stressed shapes are over the limit of {syllables:,} syllables "
                "in all. Leave out the longest words."
            )

    def _number(self, words: Numbers, faults: Numbers) -> Numbers:
        source, sound = self.source, faults == 0
        forms = list(self._parser.words())
        cells = source.stress_cells or [""]
        column = StressColumn(cells, source.stress_heading, self.notation, source.typed)
        keys = words[sound].astype(np.int64) * len(cells) + (0 if source.stresses is None else source.stresses[sound])
        distinct, places, repeats = np.unique(keys, return_inverse=True, return_counts=True)
        patterns: dict[tuple[str, str], int] = {}
        numbers = []
        for key, entries in zip(distinct.tolist(), repeats.tolist(), strict=True):
            (word, stress), cell = forms[key // len(cells)], cells[key % len(cells)]
            try:
                if not 0 < len(stress) <= MAX_SYLLABLES:
                    raise StresstypError(
                        f"it is over the limit of {MAX_SYLLABLES} syllables" if word else "it has no vowel"
                    )
                if source.stresses is not None:
                    stress, restored = column.read(cell, word)
                    self.restored += restored * entries
                numbers.append(patterns.setdefault((word, self._checked(stress)), len(patterns)))
            except AmbiguousStressError as error:
                raise StresstypError(f"{source.name}: {error.message}") from error
            except StresstypError as error:
                numbers.append(-self._parser.faults[error.message])
        self.patterns = list(patterns)
        result = -faults
        result[sound] = np.array(numbers, np.int32)[places]
        return result

    def _checked(self, stress: str) -> str:
        if not self.need_stress:
            return ""
        if stress in (UNSTRESSED, SECONDARY):
            return MAIN
        if stress.count(MAIN) != 1:
            raise StresstypError(f"it has {'more than one' if MAIN in stress else 'no'} main stress")
        return main_stress_only(stress) if self.primary_only else stress

    def sampled(self, size: int) -> "WordList":
        """About so many of its entries, read alike."""
        if len(self.numbers) <= size:
            return self
        source, notation = self.sample.sample(size), self.notation.but({})
        notation.decisions |= self.notation.decisions
        return WordList(source, notation, self.orthography, self.primary_only, self.need_stress)

    def reread(self, changes: Mapping[str, str]) -> "WordList":
        """The same entries, read with some conventions changed."""
        primary_only = self.primary_only or "primary_only" in changes
        return WordList(self.source, self.notation.but(changes), self.orthography, primary_only, self.need_stress)

    def other_notations(self) -> Iterator[tuple[dict[str, str], bool]]:
        """Each change that the list allows, and whether custom speaks against it."""
        for convention, decision in list(self.notation.decisions.items()):
            yield from (({convention: rival}, decision.customary) for rival in decision.rivals)

    def other_weights(self) -> Iterator[dict[str, str]]:
        """The usual criteria of weight that could apply, unless one was given."""
        if self.notation["heavy"]:
            return
        yield {"heavy": "nonfinal-codas"}
        if self.has_segments:
            yield {"heavy": "sonorant-codas"}
            present = (" ".join(v for v in vowels.split() if v in self.standard_sample) for vowels in REDUCED_VOWELS)
            for place, vowels in enumerate(dict.fromkeys(present)):
                if vowels or (place == 0 and BREVE in self.standard_sample):
                    yield {"heavy": "full-vowels"} | ({"reduced": vowels} if place else {})

    def differences(self, other: "WordList") -> int:
        """How many entries another reading of them gives another shape or stress, or none."""
        numbers = {pattern: number for number, pattern in enumerate(self.patterns)}
        renumbering = np.array([*(numbers.get(pattern, -2) for pattern in other.patterns), -1])
        return int((renumbering[np.maximum(other.numbers, -1)] != np.maximum(self.numbers, -1)).sum())

    def among(self, patterns: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which counted entries have one of these patterns."""
        chosen: NDArray[np.bool_] = np.append(patterns, False)[np.maximum(self.numbers, -1)]
        return self.counted & chosen

    @property
    def mostly_unreadable(self) -> bool:
        """By entries, or by their counts."""
        counts = self.source.counts
        return bool(2 * self.readable.sum() < len(counts) or 2 * counts[self.readable].sum() < np.nansum(counts))

    @property
    def unmapped(self) -> list[str]:
        """The letters that the user's orthography lacks, and that were taken for IPA."""
        return self.orthography.unmapped("".join(self.sample.blocks)) if self.orthography else []

    @property
    def ignored(self) -> list[str]:
        """The symbols that were taken for tones, and passed over."""
        return sorted(self._transcribe.ignored | {"◌" + accent for accent in self._syllabifier.ignored})

    @property
    def weightless(self) -> list[str]:
        """The marks on its vowels that add weight in some languages, and that add none here."""
        return [
            name
            for mark, name in WEIGHTLESS.items()
            if mark in self.standard_sample and re.search(f"[{VOWELS}][{DIACRITICS}]*{mark}", self.standard_sample)
        ]

    @property
    def digraphs(self) -> list[str]:
        """In a list with no special letter of the IPA, the pairs that are usually one sound in a spelling."""
        text = self.standard_sample.replace("ɡ", "g")
        if self.notation["alphabet"] != "ipa" or any(c in text for c in VOWELS + CONSONANTS if not c.isascii()):
            return []
        return [pair for pair in ("ch", "sh", "zh", "th", "ph", "kh", "ng", "qu") if pair in text]

    @cached_property
    def counted(self) -> NDArray[np.bool_]:
        """Which entries are readable and have a count above 0."""
        return self.readable & (self.source.counts > 0)

    @cached_property
    def totals(self) -> list[float]:
        """Each pattern's total count, summed exactly so that the order of rows cannot matter."""
        numbers, counts = self.numbers[self.readable], self.source.counts[self.readable]
        if counts.sum() < 2**53 and (counts % 1 == 0).all():
            return list(np.bincount(numbers, counts, len(self.patterns)).tolist())
        ends = np.cumsum(np.bincount(numbers, minlength=len(self.patterns)))
        return [fsum(amounts.tolist()) for amounts in np.split(counts[np.argsort(numbers)], ends)[:-1]]

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """How many counted entries each pattern has."""
        return np.bincount(self.numbers[self.counted], minlength=len(self.patterns))

    def tally(self) -> list[tuple[str, str, float]]:
        """Each distinct word and stress with its total count, if that is above 0, in sorted order."""
        return sorted((*pattern, total) for pattern, total in zip(self.patterns, self.totals, strict=True) if total)

    def entries(self, chosen: NDArray[np.bool_] | None = None) -> Iterator[Entry]:
        """The readable entries, or those of them that are chosen."""
        for line, text, number, count in self._rows(self.readable if chosen is None else chosen):
            yield Entry(line, text, *self.patterns[number], count)

    def unreadable(self) -> Iterator[Unreadable]:
        reasons = list(map(str, self._parser.faults))
        for line, text, number, _ in self._rows(~self.readable):
            reason = reasons[-number] if number < 0 else self.source.count_faults[line]
            if text.endswith("…") or not text:
                reason = f"it is over the limit of {MAX_CHARACTERS:,} characters" if text else "it has no transcription"
            yield Unreadable(line, text, reason)

    def _rows(self, chosen: NDArray[np.bool_]) -> Iterator[tuple[int, str, int, float]]:
        source = self.source
        for block, span in self._spans():
            if len(places := np.flatnonzero(chosen[span]) + span.start):
                texts = list(compress(unicodedata.normalize("NFC", block).split("\n"), chosen[span].tolist()))
                if source.stresses is not None:
                    cells = (source.stress_cells[number] for number in source.stresses[places].tolist())
                    texts = [f"{text} {cell}".strip() for text, cell in zip(texts, cells, strict=True)]
                columns = (array[places].tolist() for array in (source.lines, self.numbers, source.counts))
                yield from zip(next(columns), texts, *columns, strict=True)

    def _spans(self) -> Iterator[tuple[str, slice]]:
        start = 0
        for block in self.source.blocks:
            yield block, slice(start, start := start + block.count("\n"))

    def syllabified(self) -> Iterator[str]:
        """Each readable entry in IPA with its syllable breaks, or its shape if the list has no segments."""
        if not self.has_segments:
            yield from (self.patterns[number][0] for number in self.numbers[self.readable].tolist())
            return
        for block, span in self._spans():
            words = "\n".join(self._parser.syllabified(self._transcribe(block)))
            yield from compress(composed(words).split("\n"), self.readable[span].tolist())

    @property
    def has_segments(self) -> bool:
        return self.notation["alphabet"] != "shapes"

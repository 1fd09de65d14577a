"""A user's list of stressed words: `word` and `stress` columns, or an `ipa` column."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import fsum
from pathlib import Path
from typing import NamedTuple

from stresstyp.errors import StresstypError
from stresstyp.phonology.words import main_stress_only, read_stress, read_word, word_length
from stresstyp.readers.ipa import read_ipa
from stresstyp.readers.table import AmbiguousAmountError, UserTable, read_table

# Every system must parse every distinct shape, so this bounds the work.
MAX_SYLLABLES_IN_SHAPES = 500_000
MAX_COUNT = 1e15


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


@dataclass(frozen=True)
class WordList:
    entries: list[Entry]
    unreadable: list[Unreadable]
    primary_only: bool = False
    has_counts: bool = False
    restored: int = 0
    """How many stresses got back the leading zeros that a spreadsheet had dropped."""

    def tally(self) -> list[tuple[str, str, float]]:
        """Each distinct word and stress with its total count, if that is above 0, in sorted order."""
        counts = defaultdict(list)
        for entry in self.entries:
            if entry.count > 0:
                counts[entry.word, entry.stress].append(entry.count)
        return [(word, stress, fsum(amounts)) for (word, stress), amounts in sorted(counts.items())]


def read_word_list(path: Path | str, primary_only: bool = False) -> WordList:
    """Read every entry that can be read and list the others. `primary_only` erases secondary stress."""
    table = read_table(path, ("word", "stress"), ("ipa",), optional=("count",))
    columns = None if "ipa" in table.columns else _StressColumns(table)
    read_count = table.amount_reader("count") if "count" in table.columns else None
    entries, unreadable = [], []
    for line, cells in table.records:
        text = f"{cells['word']} {cells['stress']}".strip() if columns else cells["ipa"]
        try:
            count = _read_count(cells["count"], read_count) if read_count else 1.0
            word, stress = columns.read(cells["word"], cells["stress"]) if columns else read_ipa(text)
        except AmbiguousAmountError as error:
            # Skipping these would drop just the most frequent words.
            raise StresstypError(f"{path}, line {line}: {error}") from error
        except StresstypError as error:
            unreadable.append(Unreadable(line, text, str(error)))
            continue
        if primary_only:
            stress = main_stress_only(stress)
        entries.append(Entry(line, text, word, stress, count))

    if not entries:
        line, text, reason = unreadable[0]
        raise StresstypError(
            f"No entry of {path} can be read. The first, on line {line}, is '{text[:100]}': {reason.rstrip('.')}."
        )
    if not any(entry.count for entry in entries):
        raise StresstypError(f"Every readable entry of {path} has a count of 0.")
    if sum(map(word_length, {entry.word for entry in entries})) > MAX_SYLLABLES_IN_SHAPES:
        raise StresstypError(
            f"The distinct word shapes of {path} are over the limit of {MAX_SYLLABLES_IN_SHAPES:,} "
            "syllables in all. Leave out the longest words."
        )
    return WordList(entries, unreadable, primary_only, "count" in table.columns, columns.restored if columns else 0)


def _read_count(text: str, read: Callable[[str], float]) -> float:
    if not text:
        raise StresstypError("its count is empty")
    count = read(text)
    if count > MAX_COUNT:
        raise StresstypError(f"its count is over the limit of {MAX_COUNT:.0e}")
    return count


class _StressColumns:
    """Reads `word` and `stress` cells, undoing what a spreadsheet does to a stress taken for a number."""

    def __init__(self, table: UserTable) -> None:
        stresses = {record.cells["stress"] for record in table.records} - {""}
        # 1.0 is two syllables, unless the likes of 10.0 show that the column holds decimal numbers.
        self.decimals = any(re.fullmatch(r"[12]\d+[.,]0+", stress) for stress in stresses) and not any(
            re.fullmatch(r"0[.\d]*1[.\d]*|\d(\.\d){2,}", stress) for stress in stresses
        )
        # Where zeros survive, a short stress is a slip, and padding it would be a guess.
        # A workbook can mix text cells with number cells, so there only spaced digits tell.
        survivor = r"0\d*[12].*|\d([\s.\-]\d)+" if table.separator else r"\d([\s.\-]\d)+"
        self.zeros_dropped = self.decimals or not any(re.fullmatch(survivor, stress) for stress in stresses)
        self.restored = 0
        self._read = cache(self._read_once)

    def read(self, word: str, stress: str) -> tuple[str, str]:
        word, stress, restored = self._read(word, stress)
        self.restored += restored
        return word, stress

    def _read_once(self, word: str, stress: str) -> tuple[str, str, bool]:
        word = read_word(word)
        if self.decimals:
            stress = re.sub(r"^(\d+)[.,]0+$", r"\1", stress)
        elif re.fullmatch(r"\d{2,}\.0+", stress):
            raise StresstypError(f"The stress '{stress}' looks like a decimal number. Write a digit a syllable.")
        short = re.fullmatch("[12][012]*", stress) is not None and len(stress) < word_length(word)
        restore = short and self.zeros_dropped
        return word, read_stress(stress.zfill(word_length(word)) if restore else stress, word), restore

"""Reads a user's list of words, and refuses one that is of no use."""

import io
from collections.abc import Mapping
from typing import Any

from stresstyp.errors import StresstypError, named
from stresstyp.phonology.words import word_length
from stresstyp.readers.files import TableSource
from stresstyp.readers.word_lists.alphabets import Orthography
from stresstyp.readers.word_lists.entries import read_entries
from stresstyp.readers.word_lists.notation import CONVENTIONS, Decision, Notation
from stresstyp.readers.word_lists.word_list import SAMPLE_SIZE, WordList

# A server must answer in seconds.
MAX_PASTED_CHARACTERS, MAX_PASTED_SYLLABLES_IN_SHAPES = 500_000, 20_000


def read_word_list(
    source: TableSource,
    primary_only: bool = False,
    *,
    need_stress: bool = True,
    segments: TableSource | Mapping[str, str] | None = None,
    **options: Any,
) -> WordList:
    """Read every entry that can be read and list the others. `options` override what the list shows of its notation.

    `primary_only` erases secondary stress. Without `need_stress`, only shapes and counts are read.
    """
    given = {name: str(value) for name, value in options.items() if value is not None}
    for name in given.keys() & CONVENTIONS.keys():
        if given[name] not in CONVENTIONS[name].values:
            raise StresstypError(f"{named(name)} must be one of {', '.join(CONVENTIONS[name].values)}.")
    if "reduced" in given and given.setdefault("heavy", "full-vowels") != "full-vowels":
        raise StresstypError(f"{named('reduced')} goes only with {named('heavy')} full-vowels.")
    if segments is not None and given.get("alphabet", "ipa") != "ipa":
        raise StresstypError(
            f"{named('segments')} says what the words are written in, so leave out {named('alphabet')}."
        )
    notation = Notation(given)
    notation.decisions |= {
        name: Decision(given[name], "it was given") for name in ("heavy", "reduced") if name in given
    }
    orthography = None if segments is None else Orthography.read(segments)
    entries = read_entries(source, notation, need_stress)
    if len(entries.lines) > SAMPLE_SIZE:
        # The sample settles the notation, and shows at once if the list is hopeless.
        _require_entries(WordList(entries.sample(SAMPLE_SIZE), notation, orthography, primary_only, need_stress))
    words = WordList(entries, notation, orthography, primary_only, need_stress)
    _require_entries(words)
    if not words.counted.any():
        raise StresstypError(f"Every readable entry of {entries.name} has a count of 0.")
    return words


def read_pasted_list(text: str, primary_only: bool = False, **options: Any) -> WordList:
    """As `read_word_list`, within lower limits."""
    if len(text) > MAX_PASTED_CHARACTERS:
        raise StresstypError(
            f"The text is over the limit of {MAX_PASTED_CHARACTERS:,} characters. Give it to identify as a file.",
            "text",
        )
    words = read_word_list(io.StringIO(text), primary_only, **options)
    words.limit_shapes(MAX_PASTED_SYLLABLES_IN_SHAPES)
    return words


def _require_entries(words: WordList) -> None:
    name, column = words.source.name, words.notation["word_column"]
    longer = any(word_length(word) > 1 for word, _ in words.patterns)
    unmarked = words.notation["stress_marks"] == "none" and words.source.stresses is None
    if words.need_stress and unmarked and not longer and not words.readable.all():
        raise StresstypError(
            f"{name} does not show stress: few words or none in column {column} have a mark, and no column holds it. "
            f"If it does, give {named('word_column')}, {named('stress_column')} or {named('stress_marks')}. "
            f"Without stress, a list can still serve as {named('frequencies')} for stresstyp run."
        )
    if not words.readable.any():
        line, text, reason = next(words.unreadable())
        raise StresstypError(
            f"{name}: No entry can be read. The first, on line {line}, is '{text[:100]}': {reason.rstrip('.')}."
        )

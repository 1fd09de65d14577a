"""The options that say how to read a word list, and the notes that say how it was read."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from stresstyp.errors import named
from stresstyp.readers.files import Frame
from stresstyp.readers.word_lists.notation import CONVENTIONS, SCHWAS
from stresstyp_db.answers import Table, counted
from stresstyp_db.declarations import Group, Option

if TYPE_CHECKING:
    from stresstyp.readers.word_lists.word_list import WordList

MANY_UNREADABLE = 0.1

ListSource = Path | str | Frame
SegmentsOption = Annotated[
    Path | str | Mapping[str, str] | Frame | None,
    Option("A practical orthography: a table of spellings and their IPA."),
]
PrimaryOnlyOption = Annotated[bool, Option("Compare main stress only, for lists that omit secondary stress.")]


def _column(holding: str) -> object:
    return Annotated[str | int, Option(f"The heading or number of the column of {holding}.", "COLUMN")]


NOTATION_OPTIONS = Group(
    {
        "word_column": _column("words"),
        "stress_column": _column("stresses, or none"),
        "count_column": _column("counts, or none"),
        "doculect": Annotated[str, Option("In a list of several languages, the one to read, or all.")],
        **{
            name: Annotated[str, Option(about, "HOW", choices=tuple(values))]
            for name, (about, values) in CONVENTIONS.items()
        },
        "reduced": Annotated[str, Option(f"The reduced vowels, which alone are light. Default: {SCHWAS}.", "VOWELS")],
    }
)


def as_options(changes: Mapping[str, str]) -> str:
    """As the user would give them."""
    values = {name: f" '{value}'" if " " in value else f" {value}" for name, value in changes.items()}
    return " ".join(named(name) + value * (name != "primary_only") for name, value in values.items())


def meaning(changes: Mapping[str, str]) -> str:
    """What they say of the list, as a clause."""
    if "primary_only" in changes:
        return "only main stress counts"
    if "reduced" in changes:
        return f"only the reduced vowels {changes['reduced']} are light"
    return " and ".join(CONVENTIONS[name].values[value] for name, value in changes.items())


def notation_table(words: "WordList") -> Table:
    rows = (
        (named(name), value, reason, " ".join(rivals))
        for name, (value, reason, rivals, _) in words.notation.decisions.items()
    )
    return Table(("option", "value", "because", "also_possible"), rows, title="How the list was read")


def reading_notes(words: "WordList", see_unreadable: str) -> Iterator[str]:
    read, unread = int(words.readable.sum()), int((~words.readable).sum())
    source, decisions = words.source, words.notation.decisions
    told = [
        meaning({name: each.value}) for name, each in decisions.items() if name in CONVENTIONS and each.value != "none"
    ]
    yield f"Read {counted(read, 'entry', 'entries')}{', weighted by count' * source.has_counts}: {'; '.join(told)}."
    if unread:
        yield f"Left out {unread:,} that could not be read: {see_unreadable}."
    if unread > MANY_UNREADABLE * (read + unread) and not words.mostly_unreadable:
        yield "With so many left out, the rest may be untypical. Mend them first."
    if source.unused_numbers:
        yield (
            f"The numbers in column {' and '.join(source.unused_numbers[:5])} were not used. "
            f"If they are counts, give {named('count_column')}."
        )
    if words.restored:
        yield (
            f"Added leading zeros to {counted(words.restored, 'stress', 'stresses')} shorter than the word, "
            "as a spreadsheet drops them."
        )
    if words.ignored:
        yield (
            f"Passed over {' '.join(words.ignored)} as marks of tone. If they mark stress or length, "
            f"give {named('stress_marks')}, {named('macrons')} or {named('segments')}."
        )
    if weightless := words.weightless:
        yield f"A vowel's {' or '.join(weightless)} added no weight. If it should, respell it with {named('segments')}."
    if digraphs := words.digraphs:
        yield (
            f"The words may be in a spelling, but each letter was read as IPA, even in {', '.join(digraphs)}. "
            f"{named('segments')} maps a spelling to IPA."
        )
    if unmapped := words.unmapped:
        yield f"{named('segments')} does not list {' '.join(unmapped[:60])}, so these were read as IPA."

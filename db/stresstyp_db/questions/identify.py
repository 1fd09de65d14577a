"""Which system does this word list have?"""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

from stresstyp.errors import named
from stresstyp_db.answers import Answer, LazyTable, Table
from stresstyp_db.declarations import Argument, Option, question
from stresstyp_db.questions.attested import SourceOption, Sources, attestations, best_matches
from stresstyp_db.questions.notation import (
    NOTATION_OPTIONS,
    ListSource,
    PrimaryOnlyOption,
    SegmentsOption,
    as_options,
    notation_table,
    reading_notes,
)
from stresstyp_db.store import Store
from stresstyp_db.stored.theory import stored_typology

if TYPE_CHECKING:
    from stresstyp.readers.word_lists.word_list import WordList
    from stresstyp.typology.identification import Identification
    from stresstyp.typology.systems import Typology

ROWS_ON_SCREEN = 10
SECTIONS = (
    *("ranking", "separating_words", "exception_groups", "exceptions"),
    *("unreadable", "readings", "notation", "alternatives"),
)

TopOption = Annotated[
    int | None, Option("Show N systems, and all that tie for first.", low=1, on_screen=ROWS_ON_SCREEN)
]
EntriesOption = Annotated[
    int | None, Option("List N exceptions, unreadable entries and readings.", low=0, on_screen=ROWS_ON_SCREEN)
]


@question(groups=[NOTATION_OPTIONS], sections=SECTIONS)
def identify(
    store: Store,
    path: Annotated[ListSource, Argument("Stressed words, in IPA or as shapes: a table or a CLDF word list.", "FILE")],
    *,
    primary_only: PrimaryOnlyOption = False,
    top: TopOption = None,
    entries: EntriesOption = None,
    segments: SegmentsOption = None,
    source: SourceOption = None,
    **notation: Any,
) -> Answer:
    """Rank the systems by their fit to your word list.

    It works out the list's notation, says what it decided, and warns if another reading gives another answer.
    An option overrides each decision. It works without a database.
    """
    from stresstyp.readers.word_lists.reading import read_word_list

    return _answer(
        store, lambda: read_word_list(path, primary_only, segments=segments, **notation), top, entries, source
    )


@question(groups=[NOTATION_OPTIONS], sections=SECTIONS)
def identify_text(
    store: Store,
    text: Annotated[str, Argument("Stressed words, one a line, in IPA or as shapes.", label="Words", example="ˈta.mu")],
    *,
    primary_only: PrimaryOnlyOption = False,
    top: TopOption = None,
    entries: EntriesOption = None,
    segments: Annotated[str | None, Option("A spelling and its IPA on each line.", example="ng ŋ", lines=True)] = None,
    source: SourceOption = None,
    **notation: Any,
) -> Answer:
    """Rank the systems by their fit to pasted words. No file is opened, and nothing is stored."""
    from stresstyp.readers.word_lists.reading import read_pasted_list

    orthography = io.StringIO(segments) if segments and segments.strip() else None
    return _answer(
        store, lambda: read_pasted_list(text, primary_only, segments=orthography, **notation), top, entries, source
    )


def _answer(
    store: Store, read: Callable[[], "WordList"], top: int | None, entries: int | None, sources: Sources
) -> Answer:
    from stresstyp.typology import identification
    from stresstyp_db.questions.verdict import verdict

    typology, words = stored_typology(store), read()
    found, descriptions = identification.identify(typology, words), system_descriptions(store, typology)
    unread = int((~words.readable).sum())
    sections = {
        "ranking": _ranking(store, found, descriptions, top, sources),
        "separating_words": _separating_words(found),
        **_exceptions(found, entries),
        "unreadable": _listing(("line", "entry", "reason"), words.unreadable, unread, entries, "unreadable entries"),
        "readings": _readings(words, entries),
        "notation": notation_table(words),
        "alternatives": _alternatives(found),
    }
    notes = [*reading_notes(words, "see the section unreadable"), *verdict(found, descriptions)]
    return Answer(sections, notes)


def system_descriptions(store: Store, typology: "Typology") -> dict[int, str]:
    from stresstyp.typology.descriptions import descriptions

    if store.is_blank():
        return dict(enumerate(descriptions(typology), 1))
    return dict(store.rows("SELECT id, description FROM systems"))


def _ranking(
    store: Store, found: "Identification", descriptions: Mapping[int, str], top: int | None, sources: Sources
) -> Table:
    fit, blank = found.fit, store.is_blank()
    matches = {} if blank else best_matches(attestations(store, sources))
    best = {system.id for system in fit.tied} if found.grade else set()
    rows = [
        (
            *(system.id, matched, fit.total, system.id in best, system.p_volume),
            *(None if blank else system.id in matches, matches.get(system.id), descriptions[system.id]),
        )
        for system, matched in fit.ranking[: max(top, len(best)) if top else None]
    ]
    table = Table(("system_id", "matched", "total", "best", "p_volume", "attested", "match", "description"), rows)
    if len(rows) < len(fit.ranking):
        table.notes.append(
            f"These are the first {len(rows)} of {len(fit.ranking):,} systems; {named('top')} shows more."
        )
    if blank:
        table.notes.append(f"There is no database at {store.path}, so the column attested is empty.")
    return table


def _separating_words(found: "Identification") -> Table:
    from stresstyp.typology.ties import separating_words

    tied = [system.id for system in found.fit.tied] if found.grade else []
    separators = separating_words(found.fit.predictions.typology, tied, found.words.primary_only) if tied else []
    rows = (
        (word, stress, " ".join(map(str, systems)), needs_secondary)
        for word, systems_by_stress, needs_secondary in separators
        for stress, systems in systems_by_stress.items()
    )
    return Table(("word", "stress", "system_ids", "needs_secondary_stress"), rows)


def _listing(
    columns: Sequence[str], rows: Callable[[], Iterator[Sequence[Any]]], size: int, shown: int | None, what: str
) -> Table:
    """Rows about single entries. They may be millions, so they are made only if they are wanted."""
    table = LazyTable(columns, lambda: islice(rows(), shown))
    if shown is not None and shown < size:
        table.notes.append(f"These are the first {shown:,} of {size:,} {what}; {named('entries')} shows more.")
    return table


def _whole(count: float) -> float:
    return int(count) if count.is_integer() else count


def _exceptions(found: "Identification", shown: int | None) -> dict[str, Table]:
    from stresstyp.typology.exception_groups import exception_groups

    words, fit = found.words, found.fit
    missed = words.among(fit.missed & bool(found.grade))
    groups, membership = exception_groups(words, fit, missed)
    names = [*(group.shared for group in groups), None]

    def rows() -> Iterator[Sequence[Any]]:
        for (line, text, word, stress, count), group in zip(words.entries(missed), membership[missed], strict=True):
            yield line, text, word, stress, fit.predicted[word], _whole(count), names[group]

    columns = ("line", "entry", "word", "stress", "predicted", "count", "group")
    listed = _listing(columns, rows, int(missed.sum()), shown, "exceptions")
    listed.title = f"Exceptions to system {fit.first.id}"
    grouped = Table(("group", "exceptions", "of", "usual_stress", "example"), groups, title="What exceptions share")
    return {"exception_groups": grouped, "exceptions": listed}


def _readings(words: "WordList", shown: int | None) -> Table:
    def rows() -> Iterator[Sequence[Any]]:
        for (line, text, word, stress, count), syllables in zip(words.entries(), words.syllabified(), strict=True):
            yield line, text, syllables, word, stress, _whole(count)

    columns = ("line", "entry", "syllables", "word", "stress", "count")
    return _listing(columns, rows, int(words.readable.sum()), shown, "readings")


def _alternatives(found: "Identification") -> Table:
    rows = (
        (
            *(as_options(each.changes), each.changed, each.fit.first.id, len(each.fit.tied)),
            *(round(100 * each.fit.share, 2), round(100 * each.chosen.share, 2)),
        )
        for each in found.alternatives
    )
    tried = len(found.trial.numbers)
    title = "Other readings" + f", tried on a sample of {tried:,} entries" * (tried < len(found.words.numbers))
    return Table(("options", "entries_changed", "system_id", "tied", "percent", "percent_as_read"), rows, title=title)

"""Which system does this word list have?"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from stresstyp.errors import named
from stresstyp.phonology.words import SECONDARY
from stresstyp_db.answers import Answer, Table, counted
from stresstyp_db.declarations import Argument, Option, question
from stresstyp_db.questions.lookup import ATTESTING
from stresstyp_db.questions.stored_theory import stored_typology
from stresstyp_db.store import Store

if TYPE_CHECKING:
    from stresstyp.readers.word_list import WordList
    from stresstyp.typology import fitting

MANY_UNREADABLE = 0.1
SYSTEMS_ON_SCREEN = 10


@question
def identify(
    store: Store,
    path: Annotated[Path | str, Argument("A table with word and stress columns, or ipa; count is optional.", "FILE")],
    *,
    primary_only: Annotated[bool, Option("Compare main stress only, for lists that omit secondary stress.")] = False,
    top: Annotated[
        int | None,
        Option(
            f"Show N systems, and all that tie for first. Default: all, but {SYSTEMS_ON_SCREEN} on screen.",
            low=1,
        ),
    ] = None,
) -> Answer:
    """Rank the systems by their fit to your word list.

    It also gives word shapes that would break a tie, the exceptions to the best fit, and the entries that
    cannot be read. It works without a database.
    """
    from stresstyp.readers.word_list import read_word_list
    from stresstyp.typology import fitting

    word_list = read_word_list(path, primary_only)
    found = fitting.identify(stored_typology(store), word_list)
    sections = {
        "ranking": _ranking(store, found, top),
        "separating_words": Table(
            ("word", "stress", "system_ids", "needs_secondary_stress"),
            (
                (word, stress, " ".join(map(str, systems)), needs_secondary)
                for word, systems_by_stress, needs_secondary in found.separators
                for stress, systems in systems_by_stress.items()
            ),
        ),
        "exceptions": Table(
            ("line", "entry", "word", "stress", "predicted", "count"),
            (
                (line, text, word, stress, predicted, int(count) if count.is_integer() else count)
                for (line, text, word, stress, count), predicted in found.exceptions
            ),
            title=f"Exceptions to system {found.ranking[0].system.id}",
        ),
        "unreadable": Table(("line", "entry", "reason"), word_list.unreadable),
    }
    return Answer(sections, [*_reading_notes(word_list), *_verdict(word_list, found)])


def _ranking(store: Store, found: "fitting.Identification", top: int | None) -> Table:
    from stresstyp.typology.descriptions import describe

    shown = found.ranking[: max(top, len(found.tied)) if top else None]
    query = f"SELECT id, id IN (SELECT system_id FROM attestations WHERE {ATTESTING}), description FROM systems"
    stored = {} if store.is_blank() else {row[0]: (bool(row[1]), row[2]) for row in store.rows(query)}
    tied = {system.id for system in found.tied}
    rows = (
        (
            *(system.id, matched, found.total, system.id in tied, system.p_volume),
            *(stored.get(system.id) or (None, describe(system))),
        )
        for system, matched in shown
    )
    table = Table(("system_id", "matched", "total", "best", "p_volume", "attested", "description"), rows)
    if len(shown) < len(found.ranking):
        table.notes.append(
            f"These are the first {len(shown)} of {len(found.ranking)} systems; {named('top')} shows more."
        )
    if not stored:
        table.notes.append(f"There is no database at {store.path}, so the column attested is empty.")
    return table


def _reading_notes(word_list: "WordList") -> list[str]:
    read, unread = len(word_list.entries), len(word_list.unreadable)
    notes = [f"Read {counted(read, 'entry', 'entries')}{', weighted by count' if word_list.has_counts else ''}."]
    if unread:
        notes[0] += f" Left out {unread:,} that could not be read: see the section unreadable."
    if unread > MANY_UNREADABLE * (read + unread):
        notes.append("With so many left out, the rest may be untypical and the ranking wrong. Mend them first.")
    if word_list.restored:
        notes.append(
            f"Added leading zeros to {counted(word_list.restored, 'stress', 'stresses')} shorter than the word, "
            "as a spreadsheet drops them."
        )
    return notes


def _percent(share: float) -> str:
    """Never rounded up to a perfect fit."""
    return f"{share if share == 1 else min(share, 0.999):.1%}"


def _verdict(word_list: "WordList", found: "fitting.Identification") -> list[str]:
    from stresstyp.typology import fitting

    if found.polysyllabic_share is None:
        return ["The list has only monosyllables, which every system stresses alike. It identifies nothing."]
    best, matched = found.ranking[0]
    score = f"{matched:,} of {found.total:,} ({_percent(matched / found.total)})"
    if found.fits_well:
        notes = [f"System {best.id} fits best, matching {score}."]
    else:
        notes = [
            f"No system fits well. The best, {best.id}, matches {score}, and {_percent(found.polysyllabic_share)} "
            f"without monosyllables; a good fit needs {fitting.GOOD_FIT:.0%} without them."
        ]
    if others := [str(system.id) for system in found.tied[1:]]:
        how = (
            f"They agree on {'the main stress of ' if word_list.primary_only else ''}every word shape in the list"
            if found.tied_alike
            else "They have the same score but not all the same exceptions"
        )
        notes.append(
            f"It ties with {', '.join(others)}; larger P-volume comes first, which is no evidence. "
            f"{how}; the section separating_words gives shapes that tell them apart."
        )
    if not word_list.primary_only:
        if not any(SECONDARY in entry.stress for entry in word_list.entries):
            notes.append(
                f"The list marks no secondary stress. If it merely leaves it out, use {named('primary_only')}."
            )
        elif not found.fits_well:
            notes.append(f"If the list marks secondary stress only now and then, try {named('primary_only')}.")
    return notes

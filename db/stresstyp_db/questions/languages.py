"""Which languages are recorded, by which sources, and which of them does no system fit?"""

from typing import Annotated

from stresstyp.attestation.records import COMPATIBLE, MATCHES
from stresstyp.errors import NotFoundError, at_fault, did_you_mean
from stresstyp_db.answers import Table
from stresstyp_db.declarations import Argument, Option, question
from stresstyp_db.questions.common import SYSTEM
from stresstyp_db.questions.lookup import ATTESTING, SystemName, find_systems, plain_name, tidy_name
from stresstyp_db.store import Store

NO_MATCH = "none"
COMPATIBLE_NOTE = "A compatible match leaves the system open, so it does not make a system attested."

SearchArgument = Annotated[
    str | None,
    Argument(
        "Part of a language's name; case, accents and punctuation are ignored.", label="Name", example="any part of it"
    ),
]
SourceOption = Annotated[
    str | None,
    Option("Only this source's languages.", offers=lambda store: store.column("SELECT name FROM sources ORDER BY 1")),
]


@question
def languages(
    store: Store,
    search: SearchArgument = None,
    *,
    source: SourceOption = None,
    match: Annotated[str | None, Option("Only this kind of match.", "KIND", choices=(*MATCHES, NO_MATCH))] = None,
    system: Annotated[
        SystemName | None,
        Option("Only languages of this system: an id, spec:N or a language.", "SYSTEM", example=SYSTEM.example),
    ] = None,
) -> Table:
    """List languages and the systems that fit them, source by source.

    A language that no system fits has the match none.
    """
    table = store.table(
        f"""SELECT * FROM (
            SELECT language, source, match, system_id, note, citation FROM attestations
            UNION ALL SELECT language, source, '{NO_MATCH}', NULL, note, citation FROM gaps
        ) WHERE source = coalesce(:source, source) AND match = coalesce(:match, match)
        ORDER BY source, system_id""",
        source=None if source is None else find_source(store, source),
        match=match,
    )
    systems = None if system is None else find_systems(store, system)
    found = _by_name(Table(table.columns, (r for r in table.rows if systems is None or r[3] in systems)), search)
    if COMPATIBLE in found.column("match"):
        found.notes.append(COMPATIBLE_NOTE)
    if not found.rows and search:
        found.notes.append(f"No such language is listed.{did_you_mean(search, table.column('language'))}")
    found.notes += _examples_notes(store)
    return found


@question
def gaps(store: Store, search: SearchArgument = None, *, source: SourceOption = None) -> Table:
    """List the languages that the theory fails to generate.

    Each has the nearest system and a word on which that system errs.
    """
    table = store.table(
        """SELECT language, source, nearest_system_id, word, language_stress, system_stress, note
        FROM gaps WHERE source = coalesce(:source, source) ORDER BY source, number""",
        source=None if source is None else find_source(store, source),
    )
    found = _by_name(table, search)
    if None in found.column("nearest_system_id"):
        found.notes.append("WALS gives no words: its gaps mean only that no system has those codes.")
    found.notes += _examples_notes(store)
    return found


@question
def sources(store: Store) -> Table:
    """List the sources, with their languages, the systems that they attest, their gaps and whom to credit."""
    table = source_table(store)
    for record in table.records():
        if record["path"] is None and not record["languages"]:
            table.notes.append(f"{record['source']} is empty because an imported source has all its languages.")
    return table


def source_table(store: Store, name: str | None = None) -> Table:
    return store.table(
        f"""SELECT name AS source, kind,
            (SELECT count(*) FROM (
                SELECT language FROM attestations WHERE source = name
                UNION SELECT language FROM gaps WHERE source = name
            )) AS languages,
            (SELECT count(DISTINCT system_id) FROM attestations WHERE source = name AND {ATTESTING})
                AS attested_systems,
            (SELECT count(*) FROM gaps WHERE source = name) AS gaps,
            path, citation, licence
        FROM sources WHERE name = coalesce(:name, name) ORDER BY name""",
        name=name,
    )


@at_fault("source")
def find_source(store: Store, name: str) -> str:
    known: list[str] = store.column("SELECT name FROM sources")
    name = tidy_name(name)
    if name not in known:
        raise NotFoundError(
            f"There is no source '{name}'.{did_you_mean(name, known)} stresstyp attest list shows the sources."
        )
    return name


def _by_name(table: Table, search: str | None) -> Table:
    """The rows whose first column holds every word of the search, in alphabetical order."""
    plain = {name: plain_name(name) for name in {row[0] for row in table.rows}}
    words = plain_name(search or "").split() or (search or "").split()
    rows = (row for row in table.rows if all(word in plain[row[0]] or word in row[0] for word in words))
    return Table(table.columns, sorted(rows, key=lambda row: (plain[row[0]], row[0])))


def _examples_notes(store: Store) -> list[str]:
    sampled = store.column(
        """SELECT name FROM sources WHERE path IS NULL AND kind = 'acceptors'
        AND EXISTS (SELECT 1 FROM attestations WHERE source = name)"""
    )
    return [f"{name} holds only a few examples; stresstyp attest import adds a whole source." for name in sampled]

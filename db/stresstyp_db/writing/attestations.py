"""Writes a source's languages as rows of `attestations` and `gaps`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from stresstyp.attestation.records import MATCHES, Language, Miss, Source
from stresstyp_db.schema import attestation as models

Row = tuple[object, ...]


class Rows(NamedTuple):
    """A source in the column order of the three tables."""

    source: list[Row]
    attestations: list[Row]
    gaps: list[Row]


def rows_of(name: str, source: Source, path: str | None) -> Rows:
    listings: dict[tuple[str, int], list[Language]] = defaultdict(list)
    for language in source.languages:
        for system in language.systems:
            listings[language.name, system].append(language)
    # A language listed twice for one system is one attestation, with all that is said of it.
    attestations: list[Row] = [
        (
            *(system, language, name),
            min((listing.match for listing in listed), key=MATCHES.index),
            _joined(listing.note for listing in listed),
            _joined(listing.citation for listing in listed),
        )
        for (language, system), listed in listings.items()
    ]
    gaps: list[Row] = [
        (name, number, gap.name, *(gap.miss or [None] * len(Miss._fields)), gap.note, gap.citation)
        for number, gap in enumerate((one for one in source.languages if not one.systems), 1)
    ]
    return Rows([(name, source.citation, source.licence, source.kind, path)], attestations, gaps)


def _joined(texts: Iterable[str | None]) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, texts))) or None


def store_source(connection: Connection, name: str, source: Source, path: str | None) -> None:
    """Replace whatever has this name. If nothing would change, nothing is written."""
    rows = rows_of(name, source, path)
    tables = (models.Source, models.Attestation, models.Gap)
    keys = (models.Source.name, models.Attestation.source, models.Gap.source)
    stored = (connection.execute(select(t.__table__).where(key == name)) for t, key in zip(tables, keys, strict=True))
    if [set(map(tuple, result)) for result in stored] == list(map(set, rows)):
        return
    delete_source(connection, name)
    for table, new in zip(tables, rows, strict=True):
        table.insert_rows(connection, new)


def delete_source(connection: Connection, name: str) -> None:
    """Its attestations and gaps go with it."""
    connection.execute(delete(models.Source).where(models.Source.name == name))


def source_paths(connection: Connection) -> dict[str, str | None]:
    """By name, the file that each source came from, or None if it is bundled."""
    return {row.name: row.path for row in connection.execute(select(models.Source.name, models.Source.path))}

"""Imports and removes sources. Each is one transaction."""

from pathlib import Path

from stresstyp.attestation.records import WALS
from stresstyp.attestation.sources import default_name, locate, read_source
from stresstyp.errors import StresstypError
from stresstyp_db.answers import Table
from stresstyp_db.questions.languages import find_source, source_table
from stresstyp_db.questions.lookup import tidy_name
from stresstyp_db.questions.selection import attested_systems
from stresstyp_db.store import Store
from stresstyp_db.writing.attestations import delete_source, source_paths, store_source
from stresstyp_db.writing.bundled_sources import load_bundled

MAX_SOURCE_NAME_LENGTH = 200


def import_source(store: Store, path: Path | str, source: str | None = None, citation: str | None = None) -> Table:
    """Import annotations, an index of acceptors, or WALS, whole or not at all.

    The source is named after the file unless `source` names it. Importing it again replaces it.
    `citation` says whom to credit.
    """
    before = len(attested_systems(store))
    file = locate(path)
    name = _checked(default_name(file) if source is None else source)
    contents = read_source(file)
    if citation:
        contents = contents._replace(citation=citation)
    origin = str(file.resolve())
    with store.writing() as connection:
        paths = source_paths(connection)
        if source is None and paths.get(name, origin) != origin:
            raise StresstypError(
                f"There is already a source '{name}', from {paths[name] or 'the program itself'}. "
                f"To replace it, add --source '{name}'; to keep both, give --source another name."
            )
        store_source(connection, name, contents, origin)
        load_bundled(connection, restore_removed=False)
    table = source_table(store, name)
    table.notes.append(f"{'Replaced' if name in paths else 'Imported'} {name}. {_change(store, before)}")
    if others := [other for other in paths if other != name and paths[other] == origin]:
        table.notes.append(f"This file was also imported as {' and '.join(others)}.")
    if contents.kind == WALS:
        table.notes.append("WALS gives compatible matches only, which count as attested only with --compatible.")
    if table.column("gaps")[0]:
        table.notes.append("stresstyp attest gaps lists the languages that no system fits.")
    return table


def remove_source(store: Store, source: str) -> Table:
    """Remove a source with all its languages, and show what it held."""
    name = find_source(store, source)
    table = source_table(store, name)
    before = len(attested_systems(store))
    with store.writing() as connection:
        delete_source(connection, name)
        load_bundled(connection, restore_removed=False)
    table.notes.append(f"Removed {name}. {_change(store, before)}")
    if table.column("path") == [None]:
        table.notes.append("It comes with the program, so stresstyp build will bring it back.")
    return table


def _checked(name: str) -> str:
    name = tidy_name(name)
    if not (0 < len(name) <= MAX_SOURCE_NAME_LENGTH and name.isprintable()):
        raise StresstypError(f"A source's name must be 1 to {MAX_SOURCE_NAME_LENGTH} printable characters.")
    return name


def _change(store: Store, before: int) -> str:
    return f"Attested systems, over all sources: {len(attested_systems(store))} (before: {before})."

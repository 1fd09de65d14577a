"""Keeps the bundled sources in the database, without repeating what a user has imported."""

from sqlalchemy import Connection, select

from stresstyp.attestation.bundled import bundled_sources
from stresstyp.attestation.records import ACCEPTORS, Language
from stresstyp_db.schema.attestation import Attestation, Gap, Source
from stresstyp_db.writing.attestations import source_paths, store_source


def load_bundled(connection: Connection, restore_removed: bool = True) -> None:
    """Bring the bundled sources up to date. One whose name a user's import has taken is left alone."""
    paths = source_paths(connection)
    for name, source in bundled_sources().items():
        if paths.get(name) is not None or (name not in paths and not restore_removed):
            continue
        if source.kind == ACCEPTORS:
            source = source._replace(languages=_not_imported(connection, source.languages))
        store_source(connection, name, source, path=None)


def _not_imported(connection: Connection, examples: list[Language]) -> list[Language]:
    """An example gives way to an imported acceptor of the same name and outcome, whatever its source is called."""
    imported = select(Source.name).where(Source.kind == ACCEPTORS, Source.path.is_not(None))
    fits = select(Attestation.language, Attestation.system_id, Attestation.match)
    misses = select(Gap.language, Gap.nearest_system_id, Gap.word)
    known = {
        tuple(row)
        for query in (fits.where(Attestation.source.in_(imported)), misses.where(Gap.source.in_(imported)))
        for row in connection.execute(query)
    }

    def outcome(example: Language) -> set[tuple[object, ...]]:
        if example.miss:
            return {(example.name, example.miss.system, example.miss.word)}
        return {(example.name, system, example.match) for system in example.systems}

    return [example for example in examples if not outcome(example) <= known]

"""Creates the database and fills it with the typology."""

from collections.abc import Iterator
from itertools import product

from sqlalchemy import Connection

from stresstyp.phonology.words import typology_words, word_length
from stresstyp.theories.dresher_kaye.grammar import parse_weights, weigh
from stresstyp.theories.dresher_kaye.parameters import NAMES, Specification, all_specifications
from stresstyp.typology.analyses import compact
from stresstyp.typology.descriptions import describe
from stresstyp.typology.outputs import footing
from stresstyp.typology.systems import typology
from stresstyp_db.schema import typology as models
from stresstyp_db.schema.ot import OtAnalysis
from stresstyp_db.writing.bundled_sources import load_bundled
from stresstyp_db.writing.ot_analyses import store_analyses
from stresstyp_migrations.upgrade import upgrade


def complete(connection: Connection, restore_sources: bool = False) -> None:
    """Bring the schema up to date, and fill whatever is computed or bundled and is not there yet.

    A bundled source that the user removed stays away unless asked for: it changes which systems are attested.
    """
    upgrade(connection)
    first_fill = OtAnalysis.is_empty(connection)
    if models.System.is_empty(connection):
        _store_systems(connection)
        _store_outputs(connection)
        # So that any SQLite client picks good plans for the views.
        connection.exec_driver_sql("ANALYZE")
    load_bundled(connection, restore_removed=restore_sources or first_fill)
    store_analyses(connection)


def _store_systems(connection: Connection) -> None:
    known = typology()
    models.System.insert_rows(
        connection,
        (
            (s.id, s.p_volume, s.type, s.edge_class, describe(s), known.mirror(s).id, s.specifications[0])
            for s in known.systems
        ),
    )
    system_ids = known.system_ids.tolist()
    models.Specification.insert_rows(
        connection, ((number, system_ids[number], *spec) for number, spec in enumerate(all_specifications()))
    )
    models.Analysis.insert_rows(
        connection,
        (
            (system.id, number, analysis.size, *map(analysis.settings.get, NAMES))
            for system in known.systems
            for number, analysis in enumerate(compact(system.specifications), 1)
        ),
    )
    models.Distance.insert_rows(
        connection,
        (
            (one, other, words)
            for one, row in enumerate(known.distances().tolist(), 1)
            for other, words in enumerate(row, 1)
            if one != other
        ),
    )


def _store_outputs(connection: Connection) -> None:
    words = list(enumerate(typology_words(), 1))
    models.Word.insert_rows(connection, ((number, word, word_length(word)) for number, word in words))
    numbers = {word: number for number, word in words}
    examples = ((system.id, word) for system in typology().systems for word in typology().telling_words(system))
    models.Example.insert_rows(connection, ((system_id, numbers[word]) for system_id, word in examples))
    weights = [
        (qs, cvc, number, weigh(word, qs, cvc))
        for qs, cvc, (number, word) in product(("off", "on"), ("heavy", "light"), words)
    ]
    models.WordWeights.insert_rows(connection, weights)
    models.Parse.insert_rows(connection, _parses(sorted({row[-1] for row in weights})))


def _parses(weight_strings: list[str]) -> Iterator[tuple[int, str, str, str]]:
    by_footing: dict[Specification, list[tuple[str, str, str]]] = {}
    for number, spec in enumerate(all_specifications()):
        stand_in = footing(spec)
        if stand_in not in by_footing:
            parses = ((weights, parse_weights(weights, stand_in)) for weights in weight_strings)
            by_footing[stand_in] = [(weights, parse.stress, str(parse)) for weights, parse in parses]
        yield from ((number, *row) for row in by_footing[stand_in] if spec.qs == "on" or "H" not in row[0])

"""Fills `ot_analyses`."""

from sqlalchemy import Connection

from stresstyp.ot.representability import Analyst
from stresstyp.theories.tesar_smolensky import WORDS
from stresstyp.typology.systems import typology
from stresstyp_db.schema.ot import OtAnalysis


def store_analyses(connection: Connection) -> None:
    if not OtAnalysis.is_empty(connection):
        return
    known, analyst = typology(), Analyst()
    columns = [known.outputs.words.index(word) for word in WORDS]
    rows = []
    for system, codes in zip(known.systems, known.codes[:, columns].tolist(), strict=True):
        ranking = analyst.find_ranking([known.outputs.patterns[code] for code in codes])
        rows.append((system.id, ranking is not None, ranking and " >> ".join(ranking)))
    OtAnalysis.insert_rows(connection, rows)

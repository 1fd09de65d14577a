"""The languages, and the sources that they come from."""

from fastapi import Response

from stresstyp.attestation.records import COMPATIBLE, MATCHES
from stresstyp_db.answers import Table
from stresstyp_db.declarations import Option, Parameter
from stresstyp_db.questions.languages import COMPATIBLE_NOTE, NO_MATCH, languages
from stresstyp_db.store import Store
from stresstyp_web import public
from stresstyp_web.asking import ParameterError, ask, take
from stresstyp_web.pages.visit import Visit

ROWS_ON_A_PAGE = 500


def languages_page(visit: Visit) -> Response:
    with visit.trying():
        page = take(visit.given, Parameter("page", int, Option(""))).get("page", 1)
        found = ask(languages, visit.store, visit.given)
        starts = range(0, len(found.rows) or 1, ROWS_ON_A_PAGE)
        if not 1 <= page <= len(starts):
            raise ParameterError(["page"], f"The pages go from 1 to {len(starts)}.")
        rows = found.rows[starts[page - 1] :][:ROWS_ON_A_PAGE]
        visit.show(found=found, table=Table(found.columns, rows), page=page, pages=len(starts), filters=visit.given)
    return visit.render("languages.html", sources=public.sources(visit.store), matches=[*MATCHES, NO_MATCH])


def attesting_languages(store: Store, system: int) -> tuple[Table, int]:
    """A system's languages with their citations, and how many more matches are only compatible."""
    found = languages(store, system=system)
    rows = [row for row, match in zip(found.rows, found.column("match"), strict=True) if match != COMPATIBLE]
    notes = (note for note in found.notes if note != COMPATIBLE_NOTE)
    return Table(found.columns, rows, notes), len(found.rows) - len(rows)

"""For those who ask their own questions: the SQL console, and the API's reference."""

from fastapi import Response

from stresstyp_db.answers import Table
from stresstyp_db.questions.cookbook import recipes
from stresstyp_web import api, public
from stresstyp_web.asking import ask, read
from stresstyp_web.endpoints import DESCRIPTION, OUTPUT
from stresstyp_web.pages.visit import Visit

ROWS_ON_THE_PAGE = 1_000


def console_page(visit: Visit) -> Response:
    with visit.trying():
        if visit.given.keys() - {"q", "param"} or visit.given.get("q"):
            result = ask(visit.site.sql, visit.store, visit.given)
            visit.show(total=len(result.rows), table=Table(result.columns, result.rows[:ROWS_ON_THE_PAGE]))
    schema = public.schema(visit.store)
    columns: dict[str, list[tuple[str, str]]] = {}
    for relation, column, about in schema["columns"].rows:
        columns.setdefault(relation, []).append((column, about))
    return visit.render(
        "console.html", relations=schema["relations"].rows, columns=columns, recipes=recipes(), limits=visit.site.limits
    )


def api_page(visit: Visit) -> Response:
    read(visit.given)
    return visit.render(
        "api.html",
        endpoints=api.endpoints(visit.site),
        output=OUTPUT,
        description=DESCRIPTION,
        limits=visit.site.limits,
    )

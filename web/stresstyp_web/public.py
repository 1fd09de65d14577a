"""The questions that the web must put differently, because they would write or would show a local path."""

from typing import Annotated

from stresstyp.errors import at_fault
from stresstyp_db.answers import Answer, Table
from stresstyp_db.declarations import Argument, OneOrMore, Option, listed, question
from stresstyp_db.questions import languages
from stresstyp_db.questions.experiments import summarise_runs
from stresstyp_db.questions.lookup import typology_experiments
from stresstyp_db.questions.sql import read_params
from stresstyp_db.questions.sql import schema as explain
from stresstyp_db.questions.traps import QUERY as TRAPS_QUERY
from stresstyp_db.schema.relations import ADDED_COLUMN, PRIVATE_COLUMNS
from stresstyp_db.sql.sandbox import Sandbox
from stresstyp_db.store import Store
from stresstyp_web.tables import without


@question
def traps(store: Store) -> Table:
    """List the stored exact solutions of the Triggering Learning Algorithm."""
    table = store.table(TRAPS_QUERY)
    if len(table.rows) < (total := store.value("SELECT count(*) FROM systems")):
        table.notes.append(f"{len(table.rows)} of {total} systems are solved. Solve the rest with: stresstyp traps")
    return table


@question
def sources(store: Store) -> Table:
    """List the sources of attestations, with their citations and licences."""
    return without(languages.sources(store), PRIVATE_COLUMNS["sources"])


@question
def schema(store: Store, relation: Annotated[str | None, Argument("Only this relation.")] = None) -> Answer:
    """Explain each relation that SQL can read, and its columns."""
    answer = explain(store, relation)
    columns = answer["columns"]
    shown = (row for row in columns.rows if PRIVATE_COLUMNS.get(row[0]) != row[1] and row[2] != ADDED_COLUMN)
    return Answer(answer.sections | {"columns": Table(columns.columns, shown)})


@question
def outcomes(store: Store) -> Table:
    """Sum up how each experiment did on the typology."""
    return summarise_runs(store, typology_experiments(store))


@question
def sql(
    store: Store,
    sandbox: Sandbox,
    q: Annotated[str, Argument("The query.", label="Query")],
    param: Annotated[OneOrMore[str], Option("NAME=VALUE, the value of $NAME in the query.")] = None,
) -> Table:
    """Answer one read-only query in DuckDB's dialect, within the server's limits."""
    params = read_params(listed(param), q)
    with at_fault("q"):
        return sandbox.query(store.path, q, params)

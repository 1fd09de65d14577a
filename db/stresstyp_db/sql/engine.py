"""A DuckDB connection on which a relation appears when a query first needs it."""

import glob
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from stresstyp.errors import StresstypError, did_you_mean
from stresstyp.theories.dresher_kaye.parameters import SPECIFICATION_COUNT
from stresstyp_db.answers import Table
from stresstyp_db.sql.copies import OFFLINE, Copies, copy_statement, quoted
from stresstyp_db.store import Store

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

FETCH_ROWS = 50_000
SPECIFICATIONS_IN_A_COPY = 256
BOOKKEEPING = ("alembic_version", "stamps")
READ_ONLY = "stresstyp sql only reads: give one SELECT, WITH, FROM, PIVOT, DESCRIBE or SUMMARIZE query."

_MISSING_TABLE = re.compile(r"Table with name (.*?) does not exist")
_MISSING_COLUMN = re.compile(r'(?:Referenced column|does not have a column named|Column) "?([^"\s]+)"?')
_CASTS_STRESS = re.compile(r"stress\W*::|cast\s*\([\w.\" ]*stress", re.IGNORECASE)
_LISTS_RELATIONS = re.compile(
    r"\b(show\s+(all\s+)?tables|information_schema|duckdb_\w+|sqlite_master)\b", re.IGNORECASE
)


class Engine:
    copies_outputs = True
    """That view is so large that reading a copy is ten times as fast as joining afresh."""

    def __init__(self, store: Store, **config: Any) -> None:
        query = "SELECT name, iif(type = 'view', sql, NULL) FROM sqlite_master WHERE type IN ('table', 'view')"
        self._definitions = {name: view for name, view in store.rows(query) if name not in BOOKKEEPING}
        self._waiting = {name for name in self._definitions if not name.startswith("sqlite_")}
        self._store, self._copies = store, Copies(store)
        # A query that outgrows memory would otherwise spill into the working folder.
        spill = str(self._copies.folder / f"spill-{os.urandom(4).hex()}")
        self.connection = duckdb.connect(config=OFFLINE | {"temp_directory": spill} | config)

    def attach(self, table: str, files: list[Path]) -> None:
        paths = ", ".join(quoted(glob.escape(str(path))) for path in files)
        self.connection.execute(f"CREATE VIEW {table} AS FROM read_parquet([{paths}], hive_partitioning = false)")

    def provide(self, relation: str) -> None:
        if relation not in self._waiting:
            return
        self._waiting.remove(relation)
        view = self._definitions[relation]
        if not view:
            self.attach(relation, self._copies.files(relation))
        elif relation == "outputs" and self.copies_outputs:
            firsts = range(0, SPECIFICATION_COUNT, SPECIFICATIONS_IN_A_COPY)
            writers = [partial(self._copy_outputs, view, first) for first in firsts]
            self.attach(relation, self._copies.view_files(relation, view, writers))
        else:
            self.execute(view)

    def _copy_outputs(self, definition: str, first: int, path: Path) -> None:
        """A few specifications at a time, because DuckDB would hold the whole join in memory."""
        rows = f"FROM ({definition.partition(' AS ')[2]}) WHERE specification_id BETWEEN $first AND $last"
        bounds = {"first": first, "last": first + SPECIFICATIONS_IN_A_COPY - 1}
        self.execute(copy_statement(rows, path), bounds)

    def execute(self, statement: str, parameters: Mapping[str, object] | None = None) -> duckdb.DuckDBPyConnection:
        """Only DuckDB knows which names in a query are relations, so let it ask for each."""
        while True:
            try:
                return self.connection.execute(statement, parameters)
            except duckdb.CatalogException as error:
                missing = _MISSING_TABLE.search(str(error))
                if not missing or missing[1].lower() not in self._waiting:
                    raise
                self.provide(missing[1].lower())

    def query(self, text: str, parameters: Mapping[str, object] | None = None) -> "QueryResult":
        try:
            statement = self._single_query(text)
            if _LISTS_RELATIONS.search(statement):
                for relation in sorted(self._waiting):
                    self.provide(relation)
            # As a subquery it can only read: DuckDB allows COPY and the like at the top level alone.
            source = f"FROM (\n{statement}\n)"
            described = self.execute(f"DESCRIBE {source}", parameters).fetchall()
            self._refuse_stress_as_number(source, parameters)
            # Sums are 128-bit, which pandas and R would turn into floats.
            columns = (
                f"#{place}{'::BIGINT' * (kind == 'HUGEINT')} AS {quoted(name, chr(34))}"
                for place, (name, kind, *_) in enumerate(described, 1)
            )
            names = [name for name, *_ in described]
            return QueryResult(names, self.connection, f"SELECT {', '.join(columns)} {source}", parameters)
        except duckdb.Error as error:
            raise StresstypError(self._explain(error)) from error

    def _refuse_stress_as_number(self, source: str, parameters: Mapping[str, object] | None) -> None:
        """Beside a number DuckDB silently makes the stress 0010 equal to 10."""
        if re.search(r"stress|natural", source, re.IGNORECASE) and not _CASTS_STRESS.search(source):
            ((_, plan),) = self.execute(f"EXPLAIN (FORMAT JSON) {source}", parameters).fetchall()
            if re.search(r"CAST\(stress AS (\w*INT|DOUBLE|DECIMAL)", plan):
                raise StresstypError(
                    "This compares stress with a number, so 0010 would equal 10. Quote it, as in stress = '010', "
                    "or read your file's as text: read_csv('mine.csv', types = {'stress': 'VARCHAR'})."
                )

    def _single_query(self, text: str) -> str:
        statements = self.connection.extract_statements(text)
        if len(statements) != 1:
            raise StresstypError(f"There are {len(statements)} statements here. {READ_ONLY}")
        if statements[0].type.name not in ("SELECT", "MULTI"):
            raise StresstypError(READ_ONLY)
        encoded = bytearray(text.encode())
        for position, kind in duckdb.tokenize(text):
            if kind == duckdb.token_type.operator and encoded[position] == ord(";"):
                encoded[position] = ord(" ")
        return encoded.decode()

    def _explain(self, error: duckdb.Error) -> str:
        from stresstyp_db.schema.relations import relations

        message = _message(error)
        if "must be at the top level" in message:
            return READ_ONLY
        if table := _MISSING_TABLE.search(message):
            return f"There is no relation {table[1]}.{did_you_mean(table[1], relations())} See stresstyp schema."
        if isinstance(error, duckdb.BinderException) and (column := _MISSING_COLUMN.search(message)):
            used = [name for name in relations() if name not in self._waiting]
            known = {c for name in used for c in self._store.column("SELECT name FROM pragma_table_info(:n)", n=name)}
            if column[1] not in known and "Candidate" not in message:
                return f"There is no column {column[1]} there.{did_you_mean(column[1], known)} See stresstyp schema."
        return message.strip()


def _message(error: Exception) -> str:
    if isinstance(error, duckdb.ParserException):
        return str(error)
    # The query was run from the second line of its wrapper.
    return re.sub(r"^LINE (\d+):", lambda line: f"LINE {int(line[1]) - 1}:", str(error), flags=re.MULTILINE)


@contextmanager
def _while_running() -> Iterator[None]:
    """Arrow passes DuckDB's errors on as OSError."""
    try:
        yield
    except OverflowError as error:
        raise StresstypError("A value in the result is out of range. Cast it to VARCHAR.") from error
    except (duckdb.Error, OSError) as error:
        raise StresstypError(_message(error)) from error


class QueryResult(Table):
    """Rows that stay in DuckDB until they are read."""

    def __init__(
        self,
        columns: Sequence[str],
        connection: duckdb.DuckDBPyConnection,
        query: str,
        parameters: Mapping[str, object] | None,
    ) -> None:
        super().__init__(columns, ())
        self._execute = partial(connection.execute, query, parameters)
        self._relation = partial(connection.sql, query, params=parameters or None)

    @cached_property
    def rows(self) -> list[Sequence[Any]]:
        return list(self.stream())

    @_while_running()
    def stream(self) -> Iterator[Sequence[Any]]:
        fetch = _while_running()(partial(self._execute().fetchmany, FETCH_ROWS))
        # The first rows at once, so that most errors come before any output.
        return chain(fetch(), chain.from_iterable(iter(fetch, [])))

    @_while_running()
    def to_arrow(self) -> "pa.RecordBatchReader":
        import pyarrow as pa

        reader = self._relation().to_arrow_reader(FETCH_ROWS)

        def batches() -> Iterator["pa.RecordBatch"]:
            with _while_running():
                yield from reader

        return pa.RecordBatchReader.from_batches(reader.schema, batches())

    @_while_running()
    def to_frame(self) -> "pd.DataFrame":
        frame: pd.DataFrame = self._relation().df()
        return frame

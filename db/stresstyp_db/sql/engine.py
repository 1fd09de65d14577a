"""A DuckDB connection on which a relation appears when a query first needs it."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from typing import Any, TypeVar

import duckdb

from stresstyp.errors import StresstypError, did_you_mean
from stresstyp_db.guards import is_protecting, note_input
from stresstyp_db.locations import SQL_SCHEMAS, theories_beside
from stresstyp_db.opening import open_store
from stresstyp_db.sql.catalog import Catalog
from stresstyp_db.sql.copies import Copies
from stresstyp_db.sql.duck import connect, interruptibly
from stresstyp_db.sql.results import QueryResult
from stresstyp_db.sql.stress_type import refuse_stress_as_number
from stresstyp_db.store import Store, quoted_name

READ_ONLY = "stresstyp sql only reads: give one SELECT, WITH, FROM, PIVOT, DESCRIBE or SUMMARIZE query."

_MISSING_TABLE = re.compile(r"Table with name (.*?) does not exist")
_MISSING_SCHEMA = re.compile(r'does not exist because schema "(?:memory\.)?(.*?)" does not exist')
_MISSING_COLUMN = re.compile(r'(?:Referenced column|does not have a column named|Column) "?([^"\s]+)"?')
_LISTS_RELATIONS = re.compile(
    r'\b(show\s+(all\s+)?tables(\s+from\s+"?(?P<theory>[\w-]+))?|information_schema|duckdb_\w+|sqlite_master)\b',
    re.IGNORECASE,
)

Result = TypeVar("Result")


class Engine:
    catalog_class = Catalog

    def __init__(self, store: Store, **config: Any) -> None:
        # A query that outgrows memory would otherwise spill into the working folder.
        spill = str(Copies(store).folder / f"spill-{os.urandom(4).hex()}")
        self.connection = connect(**{"temp_directory": spill} | config)
        self.catalog = self.catalog_class(store, self.connection)
        self._catalogs = [self.catalog]
        self._text = ""
        self._logs_reads = is_protecting()
        if self._logs_reads:
            self.connection.execute("CALL enable_logging('FileSystem', storage = 'memory')").fetchall()

    def rows(self, statement: str, parameters: Mapping[str, object] | None = None) -> list[Any]:
        """Only DuckDB knows which names in a query are relations, so let it ask for each."""
        while True:
            try:
                return interruptibly(self.connection, lambda: self.connection.execute(statement, parameters).fetchall())
            except duckdb.CatalogException as error:
                if schema := _MISSING_SCHEMA.search(str(error)):
                    self._add_theory(schema[1].lower())
                elif not (table := _MISSING_TABLE.search(str(error))) or not self._provide(table[1]):
                    raise

    def _add_theory(self, name: str) -> None:
        own = self.catalog.store
        if name in (catalog.schema for catalog in self._catalogs):
            raise StresstypError(f"Write a relation of that theory as {quoted_name(name)}.systems.")
        if name == own.value("SELECT name FROM theory"):
            store = own
        elif path := (beside := theories_beside(own.path)).get(name):
            store = self._opened.enter_context(closing(open_store(path, name)))
        else:
            advice = did_you_mean(name, beside) or f" Make it with: stresstyp build --theory {name}"
            raise StresstypError(f"No database of the theory {name} lies beside this one.{advice}")
        with store.explaining():
            self._catalogs.append(self.catalog_class(store, self.connection, name))

    def _named_in(self, relation: str) -> list[Catalog]:
        """The other theories whose relation the query names. DuckDB's error does not say in which it looked."""
        gap = r'"?(?:\s|/\*.*?\*/|--[^\n]*)*'
        return [
            catalog
            for catalog in self._catalogs[1:]
            if re.search(rf'(?is)(?<![\w-]){catalog.schema}{gap}\.{gap}"?{re.escape(relation)}(?!\w)', self._text)
        ]

    def _provide(self, name: str) -> bool:
        for catalog in (*self._named_in(name), self.catalog):
            with catalog.store.explaining():
                if catalog.provide(name):
                    return True
        return False

    def _provide_all(self, schema: str) -> None:
        if schema not in SQL_SCHEMAS:
            self._add_theory(schema)
        catalog = self._catalogs[-1]
        for relation in catalog.listed():
            # A user's broken view must not hide the rest.
            with suppress(StresstypError):
                catalog.provide(relation)

    def query(self, text: str, parameters: Mapping[str, object] | None = None) -> QueryResult:
        """Once it is bound it reads only copies, so the other theories' files are closed again."""
        self._text = text
        with ExitStack() as self._opened:
            return self._bound(text, parameters or {})

    def _bound(self, text: str, parameters: Mapping[str, object]) -> QueryResult:
        try:
            statement = self._single_query(text)
            self._check_parameters(text, parameters)
            if listing := _LISTS_RELATIONS.search(statement):
                self._provide_all((listing["theory"] or "main").lower())
            # As a subquery it can only read: DuckDB allows COPY and the like at the top level alone.
            source = f"FROM (\n{statement}\n)"
            described = self.rows(f"DESCRIBE {source}", parameters or None)
            self.note_inputs()
        except duckdb.Error as error:
            raise StresstypError(self._explain(error)) from error
        refuse_stress_as_number(self.connection, self._catalogs, source, parameters)
        # Sums are 128-bit, which pandas and R would turn into floats.
        columns = (
            f"#{place}{'::BIGINT' * (kind == 'HUGEINT')} AS {quoted_name(name)}"
            for place, (name, kind, *_) in enumerate(described, 1)
        )
        return QueryResult([name for name, *_ in described], self, f"SELECT {', '.join(columns)} {source}", parameters)

    def attempt(self, work: Callable[[], Result]) -> Result:
        """Run part of a query. Arrow passes DuckDB's errors on as OSError."""
        try:
            return interruptibly(self.connection, work)
        except OverflowError as error:
            raise StresstypError("A value in the result is out of range. Cast it to VARCHAR.") from error
        except (duckdb.Error, OSError) as error:
            raise StresstypError(self._explain(error)) from error

    def note_inputs(self) -> None:
        """Tell the guard on outputs which files DuckDB has opened."""
        if self._logs_reads:
            opened = "SELECT DISTINCT path FROM duckdb_logs_parsed('FileSystem') WHERE op = 'OPEN'"
            for (path,) in self.connection.cursor().execute(opened).fetchall():
                note_input(path)

    def _single_query(self, text: str) -> str:
        encoded = bytearray(text.encode())
        statements = self.connection.extract_statements(text)
        if len(statements) != 1:
            raise StresstypError(f"There are {len(statements)} statements here. {READ_ONLY}")
        if statements[0].type.name not in ("SELECT", "MULTI"):
            raise StresstypError(READ_ONLY)
        for position, kind in duckdb.tokenize(text):
            if kind == duckdb.token_type.operator and encoded[position] == ord(";"):
                encoded[position] = ord(" ")
        return encoded.decode()

    def _check_parameters(self, text: str, parameters: Mapping[str, object]) -> None:
        wanted = {name.lower() for name in self.connection.extract_statements(text)[0].named_parameters}
        given = {name.lower() for name in parameters}
        for name in sorted(wanted - given):
            raise StresstypError(f"The query needs a value for ${name}.", "params", "param")
        for name in sorted(given - wanted):
            raise StresstypError(f"The query has no ${name}.{did_you_mean(name, wanted)}", "params", "param")

    def _explain(self, error: Exception) -> str:
        message = str(error)
        if isinstance(error, duckdb.ParserException):
            for name in theories_beside(self.catalog.store.path):
                if "-" in name and f"{name}." in self._text.lower():
                    return f'Quote the name of a theory that has a hyphen, as in "{name}".systems.'
        else:
            # The query was run from the second line of its wrapper.
            message = re.sub(r"(?m)^LINE (\d+):", lambda line: f"LINE {int(line[1]) - 1}:", message)
        if "must be at the top level" in message:
            return READ_ONLY
        for catalog in self._catalogs:
            if str(catalog.copies.folder) in message and ".parquet" in message:
                catalog.copies.discard()
                return f"A copy in {catalog.copies.folder} was damaged, and has been removed. Ask again."
        if table := _MISSING_TABLE.search(message):
            for other in self._named_in(table[1]):
                if table[1].lower() not in other.names:
                    near = did_you_mean(table[1], other.names.values())
                    advice = f"{near} See stresstyp schema --theory {other.schema}."
                    return f"{other.schema} has no relation {table[1]}.{advice}"
            near = did_you_mean(table[1], self.catalog.names.values())
            return f"There is no relation {table[1]}.{near} See stresstyp schema."
        if isinstance(error, duckdb.BinderException) and (column := _MISSING_COLUMN.search(message)):
            known = {name for each in self._catalogs for used in each.provided for name, _ in each.store.columns(used)}
            if column[1] not in known and "Candidate" not in message:
                return f"There is no column {column[1]} there.{did_you_mean(column[1], known)} See stresstyp schema."
        return message.strip()

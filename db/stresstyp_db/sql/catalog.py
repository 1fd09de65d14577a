"""The relations of one database as a DuckDB schema, each set up when a query first needs it."""

import glob
import re
import sqlite3
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from stresstyp.errors import StresstypError
from stresstyp_db.schema.relations import relations
from stresstyp_db.sql.copies import Copies
from stresstyp_db.sql.duck import interruptibly, quoted
from stresstyp_db.sql.rows import INCOMING, select_rows
from stresstyp_db.store import Store, quoted_name

BOOKKEEPING = ("alembic_version", "stamps")
ROWS_AT_ONCE = 100_000


class Catalog:
    def __init__(self, store: Store, connection: DuckDBPyConnection, schema: str = "main") -> None:
        self.store, self.connection, self.schema = store, connection, schema
        self.copies = Copies(store)
        listed = store.rows("SELECT name, type, sql FROM sqlite_master WHERE type IN ('table', 'view')")
        self._explained = relations(store)
        self._views = {name: sql for name, kind, sql in listed if kind == "view" and name in self._explained}
        self.names = {name.lower(): name for name, *_ in listed if name not in BOOKKEEPING and name[:7] != "sqlite_"}
        """Each relation's name, by its lower case."""
        self.provided: list[str] = []
        self._run(f"CREATE SCHEMA IF NOT EXISTS {quoted_name(schema)}")

    def is_users(self, relation: str) -> bool:
        """Whether another program made it. Nothing then tells when it changes, so it is never cached."""
        return relation not in self._views and relation not in self.copies.stamped

    def listed(self) -> list[str]:
        """Without the tables that only store what the others show, or that this kind of theory leaves empty."""
        return [name for name in self.names.values() if name in self._explained or self.is_users(name)]

    def qualified(self, relation: str) -> str:
        return f"memory.{quoted_name(self.schema)}.{quoted_name(relation)}"

    def provide(self, name: str) -> bool:
        """Whether there was such a relation, still to be set up."""
        relation = self.names.get(name.lower())
        if relation is None or relation in self.provided:
            return False
        if self.is_users(relation):
            self._load(relation)
        elif relation not in self._views:
            self.attach(relation)
        else:
            self._run(f"CREATE VIEW {self.qualified(relation)} AS {self._select(relation)}")
        self.provided.append(relation)
        return True

    def attach(self, table: str) -> None:
        paths = ", ".join(quoted(glob.escape(str(path))) for path in self.copies.files(table))
        # A column that the user added may have another type in each part.
        options = "hive_partitioning = false, union_by_name = true"
        self._run(f"CREATE VIEW {self.qualified(table)} AS FROM read_parquet([{paths}], {options})")

    def _run(self, statement: str, parameters: object = None) -> None:
        interruptibly(self.connection, lambda: self.connection.execute(statement, parameters).fetchall())

    def _hidden(self, label: str) -> str:
        """A name for a table that SHOW TABLES does not list. No theory's name has a space."""
        self._run('CREATE SCHEMA IF NOT EXISTS "loaded rows"')
        return f'memory."loaded rows".{quoted_name(f"{self.schema} {label}")}'

    def _select(self, view: str) -> str:
        """The view's query, with all that it reads in place: otherwise DuckDB would look in another schema."""
        for relation in sorted(self.store.relations_under(view) - {view}):
            self.provide(relation)
        return re.split(r"(?i)\sAS\s", self._views[view], maxsplit=1)[1]

    def _load(self, relation: str) -> None:
        """SQLite reads it, since a view is in SQLite's dialect, where even `/` and LIKE mean something else."""
        try:
            rows = self._loaded(relation, self.store.columns(relation))
        except sqlite3.OperationalError as error:
            raise StresstypError(f"SQLite cannot read your {relation}: {error}.") from error
        self._run(f"CREATE VIEW {self.qualified(relation)} AS {rows}")

    def _loaded(self, relation: str, columns: Sequence[tuple[str, str]]) -> str:
        """Take these columns into memory, and give the query that reads them."""
        parts: list[str] = []
        names = ", ".join(quoted_name(name) for name, _ in columns)
        cursor = self.store.execute(f"SELECT {names} FROM {quoted_name(relation)}")
        while (rows := cursor.fetchmany(ROWS_AT_ONCE)) or not parts:
            selected, values = select_rows(self.connection, columns, rows)
            parts.append(self._hidden(f"{relation} {len(parts)}"))
            self._run(f"CREATE TABLE {parts[-1]} AS {selected}", values)
        self.connection.unregister(INCOMING)
        return f"FROM {' UNION ALL FROM '.join(parts)}"

"""The relations of one database as a DuckDB schema, each set up when a query first needs it."""

import glob
import re
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path

from duckdb import DuckDBPyConnection

from stresstyp.errors import StresstypError
from stresstyp_db.schema.relations import relations
from stresstyp_db.sql.copies import Copies
from stresstyp_db.sql.duck import copy_statement, interruptibly, quoted
from stresstyp_db.sql.rows import select_rows
from stresstyp_db.store import Store, quoted_name

BOOKKEEPING = ("alembic_version", "stamps")
OUTPUTS_IN_A_COPY = 850_000
USERS_ROWS_AT_ONCE = 100_000


class Catalog:
    copies_outputs = True
    """That view is so large that reading a copy is ten times as fast as joining afresh."""

    def __init__(self, store: Store, connection: DuckDBPyConnection, schema: str = "main") -> None:
        self.store, self.connection, self.schema = store, connection, schema
        self.copies = Copies(store)
        listed = store.rows("SELECT name, type, sql FROM sqlite_master WHERE type IN ('table', 'view')")
        own = relations(store)
        self._views = {name: sql for name, kind, sql in listed if kind == "view" and name in own}
        self.names = {name.lower(): name for name, *_ in listed if name not in BOOKKEEPING and name[:7] != "sqlite_"}
        """Each relation's name, by its lower case."""
        self.provided: list[str] = []

    def is_users(self, relation: str) -> bool:
        """Whether another program made it. Nothing then tells when it changes, so it is never cached."""
        return relation not in self._views and relation not in self.copies.stamped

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
            self.attach(relation, self.copies.files(relation))
        elif relation == "outputs" and self.copies_outputs and not any(map(self.is_users, self._under(relation))):
            self.attach(relation, self.copies.view_files(relation, self._under(relation), self._output_writers()))
        else:
            self._run(f"CREATE VIEW {self.qualified(relation)} AS {self._select(relation)}")
        self.provided.append(relation)
        return True

    def attach(self, table: str, files: list[Path]) -> None:
        paths = ", ".join(quoted(glob.escape(str(path))) for path in files)
        # A column that the user added may have another type in each part.
        options = "hive_partitioning = false, union_by_name = true"
        self._run(f"CREATE VIEW {self.qualified(table)} AS FROM read_parquet([{paths}], {options})")

    def _run(self, statement: str, parameters: object = None) -> None:
        interruptibly(self.connection, lambda: self.connection.execute(statement, parameters).fetchall())

    def _under(self, view: str) -> set[str]:
        return self.store.relations_under(view) - {view}

    def _select(self, view: str) -> str:
        """The view's query, with all that it reads in place: otherwise DuckDB would look in another schema."""
        for relation in sorted(self._under(view)):
            self.provide(relation)
        return re.split(r"(?i)\sAS\s", self._views[view], maxsplit=1)[1]

    def _output_writers(self) -> list[Callable[[Path], None]]:
        """A few specifications at a time, because DuckDB would hold the whole join in memory."""

        def write(first: int, path: Path) -> None:
            joined = f"memory.{quoted_name(self.schema)}.joined_outputs"
            self._run(f"CREATE VIEW {joined} AS {self._select('outputs')}")
            rows = f"FROM {joined} WHERE specification_id BETWEEN {first} AND {first + step - 1}"
            self._run(copy_statement(rows, path))
            self._run(f"DROP VIEW {joined}")

        low, high = (self.store.value(f"SELECT {end}(id) FROM specifications") or 0 for end in ("min", "max"))
        step = OUTPUTS_IN_A_COPY // (self.store.value("SELECT count(*) FROM words") or 1) + 1
        return [partial(write, first) for first in range(low, high + 1, step)]

    def _load(self, relation: str) -> None:
        """SQLite reads it, since a view is in SQLite's dialect, where even `/` and LIKE mean something else."""
        parts: list[str] = []
        self._run("CREATE SCHEMA IF NOT EXISTS loaded_rows")
        try:
            columns = self.store.columns(relation)
            cursor = self.store.execute(f"SELECT * FROM {quoted_name(relation)}")
            while (rows := cursor.fetchmany(USERS_ROWS_AT_ONCE)) or not parts:
                selected, values = select_rows(columns, rows)
                parts.append(f"loaded_rows.{quoted_name(f'{self.schema} {relation} {len(parts)}')}")
                self._run(f"CREATE TABLE {parts[-1]} AS {selected}", values)
        except sqlite3.OperationalError as error:
            raise StresstypError(f"SQLite cannot read your {relation}: {error}.") from error
        self._run(f"CREATE VIEW {self.qualified(relation)} AS FROM {' UNION ALL FROM '.join(parts)}")

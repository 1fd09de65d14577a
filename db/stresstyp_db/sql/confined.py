"""An engine for strangers' SQL: it reads our relations and nothing else.

Run as a module, it is one of the sandbox's workers.
"""

import json
import os
import pickle
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from queue import SimpleQueue
from threading import Thread
from typing import Any, cast

import pyarrow
from duckdb import DuckDBPyConnection
from pyarrow import dataset

from stresstyp.errors import StresstypError
from stresstyp_db.answers import Table
from stresstyp_db.locations import SQL_SCHEMAS
from stresstyp_db.opening import open_store
from stresstyp_db.schema.relations import PRIVATE_COLUMNS
from stresstyp_db.sql.catalog import Catalog
from stresstyp_db.sql.copies import MANY_RUNS
from stresstyp_db.sql.engine import Engine
from stresstyp_db.sql.rows import kind_of
from stresstyp_db.sql.sandbox import Job, Limits, Reply
from stresstyp_db.store import Store, quoted_name

THREADS = 2
# What Python, Arrow and DuckDB take before any query, with room for the result.
OVERHEAD_MB = 768
TABLE_FUNCTIONS = ("generate_series", "json_each", "json_tree", "range", "repeat", "unnest")
INTERNAL_SCHEMAS = {*SQL_SCHEMAS, "loaded rows"} - {"main", "memory", "temp"}
LEFT_OUT = "column_left_out"
INTERNAL_VIEW = re.compile(r"(duckdb|pg|pragma|sqlite)_.*")
INTERNAL_FUNCTION = re.compile(
    r"(duckdb|pg|pragma)_.*|current_(?!date|time|localtime).*|json_(de)?serialize_.*"
    r"|format_type|get_block_size|getvariable|in_search_path|stats|write_log"
)


class ConfinedCatalog(Catalog):
    def __init__(self, store: Store, connection: DuckDBPyConnection, schema: str = "main") -> None:
        super().__init__(store, connection, schema)
        # The owner's own tables and views are private, and a view could show a private column.
        self.names = {lower: name for lower, name in self.names.items() if not self.is_users(name)}
        self.words: set[str] | None = None
        """The query's words, while it may get by with the columns of `runs` that they name."""

    def attach(self, table: str) -> None:
        """Arrow reads the files, so that DuckDB needs no access to any. Very many runs are streamed, not loaded."""
        many = table == "runs" and self.store.value("SELECT total(runs) FROM tallies") >= MANY_RUNS
        if many and self.words and not self.copies.is_current(table):
            self._attach_named_columns(table, self.words)
            return
        copies = dataset.dataset([str(path) for path in self.copies.files(table)], format="parquet")
        shown = [name for name, _ in self._public_columns(table)]
        copies = copies.replace_schema(pyarrow.schema([copies.schema.field(name) for name in shown]))
        incoming = f"{self.schema} {table}"
        self.connection.register(incoming, copies)
        # DuckDB has no statistics for a dataset, and without them it joins `outputs` in a ruinous order.
        self._run(
            f"CREATE OR REPLACE {'VIEW' if many else 'TABLE'} {self.qualified(table)} AS FROM {quoted_name(incoming)}"
        )
        if not many:
            self.connection.unregister(incoming)

    def _public_columns(self, table: str) -> list[tuple[str, str]]:
        """Not a path, nor a column that the owner added."""
        explained = self._explained.get(table)
        return [
            (name, declared)
            for name, declared in self.store.columns(table)
            if name != PRIVATE_COLUMNS.get(table) and (explained is None or name in explained.columns)
        ]

    def _attach_named_columns(self, table: str, words: set[str]) -> None:
        """While runs are being made every copy is out of date, and renewing them all would take the query's time.

        The columns that are left out are errors, so that no query can get a wrong value from them.
        """
        columns = self._public_columns(table)
        named = [column for column in columns if column[0].lower() in words] or [("repeat", "INTEGER")]
        selected = ", ".join(
            f"error('{LEFT_OUT}')::{kind_of(declared, ())} AS " * ((name, declared) not in named) + quoted_name(name)
            for name, declared in columns
        )
        self._run(f"CREATE VIEW {self.qualified(table)} AS SELECT {selected} FROM ({self._loaded(table, named)})")


class ConfinedEngine(Engine):
    catalog_class = ConfinedCatalog

    def __init__(self, store: Store, memory_mb: int) -> None:
        super().__init__(store, memory_limit=f"{memory_mb}MB", threads=THREADS, temp_directory="")
        self.connection.execute("SET enable_external_access = false; SET lock_configuration = true")

    def first_rows(self, text: str, parameters: Mapping[str, object], most: int) -> Table:
        catalog = cast(ConfinedCatalog, self.catalog)
        words = set(re.findall(r"\w+|\*", re.sub(r"\(\s*\*\s*\)", "", text.lower())))
        catalog.words = words if "select" in words and "*" not in words else None
        result = self.query(text, parameters)
        try:
            return Table(result.columns, islice(result.stream(), most))
        except StresstypError as error:
            if LEFT_OUT not in str(error) or "runs" not in catalog.provided:
                raise
        catalog.words = None
        catalog.attach("runs")
        return Table(result.columns, islice(result.stream(), most))

    def _single_query(self, text: str) -> str:
        if "\0" in text:
            raise StresstypError("A query cannot hold a NUL character.")
        statement = super()._single_query(text)
        # DuckDB's own syntax tree has each name as DuckDB will read it, however it was quoted or escaped.
        ((tree,),) = self.connection.execute("SELECT json_serialize_sql(?)", [statement]).fetchall()
        try:
            unreadable = json.loads(tree, object_hook=_check_node)["error"]
        except RecursionError:
            raise StresstypError("This query is nested too deeply.") from None
        if unreadable:
            raise StresstypError(
                "This query cannot be checked, so it was not run. "
                "A PIVOT must list its values here, as in ON experiment IN ('edpl', 'random')."
            )
        return statement


def _check_node(node: dict[str, Any]) -> dict[str, Any]:
    kind = node.get("type")
    if kind == "TABLE_FUNCTION" and (name := node["function"].get("function_name", "").lower()) not in TABLE_FUNCTIONS:
        raise _refusal(name, f" The table functions allowed are {', '.join(TABLE_FUNCTIONS)}.")
    if INTERNAL_FUNCTION.fullmatch(name := node.get("function_name", "").lower()):
        raise _refusal(name)
    if kind == "BASE_TABLE":
        *schemas, name = (part.lower() for part in node["qualified_name"]["path"])
        if INTERNAL_VIEW.fullmatch(name) or INTERNAL_SCHEMAS.intersection(schemas):
            raise _refusal(".".join([*schemas, name]))
    if kind == "SHOW_REF" and not node.get("query") and node.get("table_name", "").strip('"').lower() != "tables":
        raise _refusal("this SHOW")
    return node


def _refusal(name: str, advice: str = "") -> StresstypError:
    return StresstypError(f"SQL from the web reads only stresstyp's relations, so it cannot use {name}.{advice}")


def _answer(job: Job, limits: Limits) -> Reply:
    try:
        with open_store(job.path) as store:
            engine = ConfinedEngine(store, limits.memory_mb)
            with engine.connection:
                result = engine.first_rows(job.query, job.params, limits.rows + 1)
    except MemoryError:
        return Reply(passed="memory")
    except StresstypError as error:
        # Only the start is looked at, since the rest may quote the query.
        if re.match("Out of Memory|[^\n]{0,60}(bad_alloc|malloc of size)", str(error)):
            return Reply(passed="memory")
        if str(error).startswith("Permission Error"):
            return Reply(error=str(_refusal("files, addresses or extensions")))
        return Reply(error=str(error))
    return Reply(passed="rows") if len(result.rows) > limits.rows else Reply(result.columns, result.rows)


def _cap_memory(megabytes: int) -> None:
    """DuckDB counts only some of what it allocates. Where the system has no such limit, its count must do."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 10**6,) * 2)


def _listen(jobs: SimpleQueue[Job]) -> None:
    """The input closes however the server ends, and then this process ends too, even in mid-query."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def work(limits: Limits) -> None:
    # Whatever a library prints must not get among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    jobs: SimpleQueue[Job] = SimpleQueue()
    Thread(target=_listen, args=(jobs,), daemon=True).start()
    _cap_memory(limits.memory_mb + OVERHEAD_MB)
    reply = Reply()  # The first says that the worker is ready.
    while True:
        message = pickle.dumps(reply)
        replies.write(message if len(message) <= limits.result_mb * 10**6 else pickle.dumps(Reply(passed="size")))
        replies.flush()
        del reply, message
        reply = _answer(jobs.get(), limits)


if __name__ == "__main__":
    work(Limits(*json.loads(sys.argv[1])))

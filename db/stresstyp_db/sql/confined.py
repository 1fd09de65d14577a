"""An engine for strangers' SQL: it reads our relations and nothing else.

Run as a module, it is one of the sandbox's workers.
"""

import json
import os
import pickle
import re
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

from duckdb import DuckDBPyConnection
from pyarrow import dataset

from stresstyp.errors import StresstypError
from stresstyp_db.opening import open_store
from stresstyp_db.sql.catalog import Catalog
from stresstyp_db.sql.copies import MANY_RUNS
from stresstyp_db.sql.engine import Engine
from stresstyp_db.sql.sandbox import PRIVATE_COLUMNS, Job, Limits, Reply
from stresstyp_db.store import Store

THREADS = 2
# What Python, Arrow and DuckDB take before any query, with room for the result.
OVERHEAD_MB = 768
TABLE_FUNCTIONS = ("generate_series", "json_each", "json_tree", "range", "repeat", "unnest")
SCHEMAS = {"main", "memory", "temp"}
INTERNAL_VIEW = re.compile(r"(duckdb|pg|pragma|sqlite)_.*")
INTERNAL_FUNCTION = re.compile(
    r"(duckdb|pg|pragma)_.*|current_(?!date|time|localtime).*|json_(de)?serialize_.*"
    r"|format_type|get_block_size|getvariable|in_search_path|stats|write_log"
)


class ConfinedCatalog(Catalog):
    copies_outputs = False

    def __init__(self, store: Store, connection: DuckDBPyConnection, schema: str = "main") -> None:
        super().__init__(store, connection, schema)
        # The owner's own tables and views are private, and a view could show a private column.
        self.names = {lower: name for lower, name in self.names.items() if not self.is_users(name)}

    def attach(self, table: str, files: list[Path]) -> None:
        """Arrow reads the files, so that DuckDB needs no access to any. Very many runs are streamed, not loaded."""
        copies = dataset.dataset([str(path) for path in files], format="parquet")
        if private := PRIVATE_COLUMNS.get(table):
            copies = copies.replace_schema(copies.schema.remove(copies.schema.get_field_index(private)))
        if table == "runs" and copies.count_rows() >= MANY_RUNS:
            self.connection.register(table, copies)
            return
        # DuckDB has no statistics for a dataset, and without them it joins `outputs` in a ruinous order.
        self.connection.register("incoming", copies)
        self.connection.execute(f"CREATE TABLE {table} AS FROM incoming")
        self.connection.unregister("incoming")


class ConfinedEngine(Engine):
    catalog_class = ConfinedCatalog

    def __init__(self, store: Store, memory_mb: int) -> None:
        super().__init__(store, memory_limit=f"{memory_mb}MB", threads=THREADS, temp_directory="")
        self.connection.execute("SET enable_external_access = false; SET lock_configuration = true")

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
        if INTERNAL_VIEW.fullmatch(name) or not SCHEMAS.issuperset(filter(None, schemas)):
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
                result = engine.query(job.query, job.params)
                rows = list(islice(result.stream(), limits.rows + 1))
    except MemoryError:
        return Reply(passed="memory")
    except StresstypError as error:
        # Only the start is looked at, since the rest may quote the query.
        if re.match("Out of Memory|[^\n]{0,60}(bad_alloc|malloc of size)", str(error)):
            return Reply(passed="memory")
        if str(error).startswith("Permission Error"):
            return Reply(error=str(_refusal("files, addresses or extensions")))
        return Reply(error=str(error))
    return Reply(passed="rows") if len(rows) > limits.rows else Reply(result.columns, rows)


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

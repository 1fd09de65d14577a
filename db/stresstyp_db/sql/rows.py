"""Takes rows from SQLite, where any column can hold any value, into DuckDB, where each has one type."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from stresstyp_db.store import quoted_name

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# SQLite's rules of affinity, in their order. They decide only for a column that has no values.
_DECLARED = {"INT|BOOL": "BIGINT", "CHAR|CLOB|TEXT": "VARCHAR", "BLOB": "BLOB", "REAL|FLOA|DOUB": "DOUBLE"}
_HELD = ((str, "VARCHAR"), (bytes, "BLOB"), (float, "DOUBLE"), (int, "BIGINT"))
_ARROW_TYPES = {"VARCHAR": "string", "BLOB": "binary", "DOUBLE": "float64", "BIGINT": "int64", "NULL": "null"}
WORTH_ARROW_CELLS = 250_000
INCOMING = "incoming rows"


def select_rows(
    connection: "DuckDBPyConnection", columns: Sequence[tuple[str, str]], rows: Sequence[Sequence[Any]]
) -> tuple[str, list[str]]:
    """A query that gives the rows, and its parameters. `columns` are names with their declared types.

    Arrow is the quicker for many rows. JSON too carries every value exactly, and spares Arrow's half second of imports.
    """
    by_column = list(zip(*rows, strict=True)) if rows else [()] * len(columns)
    kinds = {name: kind_of(declared, values) for (name, declared), values in zip(columns, by_column, strict=True)}
    if len(rows) * len(columns) >= WORTH_ARROW_CELLS:
        import pyarrow as pa

        # It refuses a column that mixes text and numbers.
        with suppress(pa.ArrowException):
            arrays = [pa.array(values, _ARROW_TYPES[k]) for values, k in zip(by_column, kinds.values(), strict=True)]
            connection.register(INCOMING, pa.table(arrays, list(kinds)))
            return f"FROM {quoted_name(INCOMING)}", []
    selected = []
    for name, kind in kinds.items():
        values_as = f"""unnest(from_json(?, '["{kind.replace("BLOB", "VARCHAR")}"]'))"""
        selected.append(f"{f'unhex({values_as})' if kind == 'BLOB' else values_as} AS {quoted_name(name)}")
    return f"SELECT {', '.join(selected)}", [json.dumps(values, default=bytes.hex) for values in by_column]


def kind_of(declared: str, values: Sequence[object]) -> str:
    held = set(map(type, values)) - {type(None)}
    kinds = [kind for python, kind in _HELD if python in held]
    kinds += [kind for marks, kind in _DECLARED.items() if re.search(marks, declared.upper())]
    return "VARCHAR" if bytes in held and len(held) > 1 else next(iter(kinds), "NULL")

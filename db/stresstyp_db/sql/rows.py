"""Takes rows from SQLite, where any column can hold any value, into DuckDB, where each has one type."""

import json
import re
from collections.abc import Sequence
from typing import Any

from stresstyp_db.store import quoted_name

# SQLite's rules of affinity, in their order. They decide only for a column that has no values.
_DECLARED = {"INT|BOOL": "BIGINT", "CHAR|CLOB|TEXT": "VARCHAR", "BLOB": "BLOB", "REAL|FLOA|DOUB": "DOUBLE"}
_HELD = ((str, "VARCHAR"), (bytes, "BLOB"), (float, "DOUBLE"), (int, "BIGINT"))


def select_rows(columns: Sequence[tuple[str, str]], rows: Sequence[Sequence[Any]]) -> tuple[str, list[str]]:
    """A DuckDB query that gives the rows, and its parameters. `columns` are names with their declared types.

    JSON carries every value exactly, and spares the half second that importing Arrow and pandas takes.
    """
    selected, parameters = [], []
    by_column = zip(*rows, strict=True) if rows else [()] * len(columns)
    for (name, declared), values in zip(columns, by_column, strict=True):
        held = set(map(type, values)) - {type(None)}
        kinds = [kind for python, kind in _HELD if python in held]
        kinds += [kind for marks, kind in _DECLARED.items() if re.search(marks, declared.upper())]
        kind = "VARCHAR" if bytes in held and len(held) > 1 else next(iter(kinds), "NULL")
        template = "unhex({})" if kind == "BLOB" else "{}"
        values_as = f"""unnest(from_json(?, '["{kind.replace("BLOB", "VARCHAR")}"]'))"""
        selected.append(f"{template.format(values_as)} AS {quoted_name(name)}")
        parameters.append(json.dumps(values, default=bytes.hex))
    return f"SELECT {', '.join(selected)}", parameters

"""The relations that users query, explained. Each subject has a TOML file in this folder."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from stresstyp.theories.dresher_kaye.parameters import PARAMETERS


class Relation(NamedTuple):
    about: str
    columns: dict[str, str]

    def explain(self, column: str) -> str:
        return self.columns.get(column) or _PARAMETER_COLUMNS[column]


_PARAMETER_COLUMNS = {name: f"{meaning}: {' or '.join(values)}" for name, values, meaning in PARAMETERS} | {
    f"p_{name}": f"The final probability of {name}={values[1]}" for name, values, _ in PARAMETERS
}


@cache
def relations() -> dict[str, Relation]:
    files = sorted(Path(__file__).parent.glob("*.toml"), key=lambda path: (path.stem != "typology", path.stem))
    return {
        name: Relation(columns.pop("about"), columns)
        for path in files
        for name, columns in tomllib.loads(path.read_text("utf-8")).items()
    }

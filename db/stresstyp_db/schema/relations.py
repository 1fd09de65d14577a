"""The relations that users query, as the database's glossary explains them."""

import re
from typing import NamedTuple

from stresstyp_db.store import Store

PRIVATE_COLUMNS = {"sources": "path", "ot_datasets": "source"}
"""By relation, the column that holds paths on its owner's machine."""
FOLDERS = r"(?s)^.*[/\\]"


def file_name(path: str) -> str:
    """Without its folders, whichever system wrote it."""
    return re.sub(FOLDERS, "", path)


ADDED_COLUMN = "Not one of stresstyp's columns"


class Relation(NamedTuple):
    about: str
    columns: dict[str, str]

    def explain(self, column: str) -> str:
        return self.columns.get(column, ADDED_COLUMN)


def relations(store: Store) -> dict[str, Relation]:
    glosses: dict[str, dict[str, str]] = {}
    for relation, name, about in store.rows("SELECT relation, name, about FROM glossary ORDER BY rowid"):
        glosses.setdefault(relation, {})[name] = about
    return {relation: Relation(columns.pop(""), columns) for relation, columns in glosses.items()}

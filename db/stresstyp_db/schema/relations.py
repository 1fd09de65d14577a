"""The relations that users query, as the database's glossary explains them."""

from typing import NamedTuple

from stresstyp_db.store import Store


class Relation(NamedTuple):
    about: str
    columns: dict[str, str]

    def explain(self, column: str) -> str:
        return self.columns.get(column, "Not one of stresstyp's columns")


def relations(store: Store) -> dict[str, Relation]:
    glosses: dict[str, dict[str, str]] = {}
    for relation, name, about in store.rows("SELECT relation, name, about FROM glossary ORDER BY rowid"):
        glosses.setdefault(relation, {})[name] = about
    return {relation: Relation(columns.pop(""), columns) for relation, columns in glosses.items()}

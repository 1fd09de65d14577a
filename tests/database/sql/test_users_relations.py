"""What users add to the SQLite file, and what befalls the copies."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from database.support import rows
from stresstyp import StresstypError
from stresstyp_db.opening import open_store
from stresstyp_db.sql import catalog
from stresstyp_db.sql.confined import ConfinedEngine
from stresstyp_db.sql.engine import Engine


def ask(path, query):
    with open_store(path) as store:
        return Engine(store).query(query).rows


def script(path, statements):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(statements)


@pytest.mark.parametrize("name", ["notes", '"my notes"', "Notes", '"a ""b"".c"', '"order"', '"Ńotes"'])
def test_a_users_table_is_never_stale(name, fresh_db):
    query = f"SELECT * FROM {name}"
    for change in (
        "CREATE TABLE {0} (id INT, note VARCHAR(9))",
        "INSERT INTO {0} VALUES (1, 'a')",
        "UPDATE {0} SET note = 'b'",
        "DROP TABLE {0}; CREATE TABLE {0} AS SELECT 2.5 AS other",
    ):
        script(fresh_db, change.format(name))
        assert ask(fresh_db, query) == rows(fresh_db, query)


def test_any_declared_type_and_any_mix_of_values(fresh_db, monkeypatch):
    monkeypatch.setattr(catalog, "ROWS_AT_ONCE", 2)
    script(
        fresh_db,
        """CREATE TABLE t (a, "b ""c" NUMERIC, d BLOB, e INT, f DATE, g AS (a * 2));
        INSERT INTO t VALUES (NULL, 1, x'00ff', 1, '2020-01-02'), (NULL, 0.1, NULL, 2, NULL),
            (9007199254740993, 9e999, x'', 'n/a', NULL)""",
    )
    assert ask(fresh_db, "FROM t") == [
        (None, 1.0, b"\0\xff", "1", "2020-01-02", None),
        (None, 0.1, None, "2", None, None),
        (9007199254740993, float("inf"), b"", "n/a", None, 18014398509481986),
    ]


def test_columns_added_to_and_dropped_from_our_tables(studied_db):
    for table in ("systems", "runs"):
        query = f"SELECT * FROM {table} WHERE {'id' if table == 'systems' else 'system_id'} = 1 ORDER BY 1, 2, 3"
        for change in (
            "",
            "ALTER TABLE {0} ADD mine INT",
            "UPDATE {0} SET mine = 7",
            "ALTER TABLE {0} DROP mine; ALTER TABLE {0} ADD mine INT",
        ):
            script(studied_db, change.format(table))
            assert ask(studied_db, query) == rows(studied_db, query)


def test_a_users_view_means_what_it_does_in_sqlite(fresh_db):
    script(
        fresh_db,
        """CREATE VIEW "my view" AS SELECT id / 2 AS half, 'A' LIKE 'a' AS same, typeof(id) FROM systems WHERE id = 3;
        CREATE TABLE gone (x); CREATE VIEW broken AS SELECT x FROM gone; DROP TABLE gone""",
    )
    assert ask(fresh_db, 'FROM "MY VIEW"') == [(1, 1, "integer")]
    assert ("my view",) in ask(fresh_db, "SHOW TABLES")
    with pytest.raises(StresstypError, match="cannot read your broken: no such table"):
        ask(fresh_db, "FROM broken")


def test_the_web_does_not_see_users_tables(fresh_db):
    script(fresh_db, "CREATE VIEW paths AS SELECT path FROM sources; ALTER TABLE words ADD remark")
    with open_store(fresh_db) as store:
        assert ConfinedEngine(store, 256).query("FROM words").columns == ("id", "form", "length")
    with open_store(fresh_db) as store, pytest.raises(StresstypError, match="no relation paths"):
        ConfinedEngine(store, 256).query("FROM paths")


@pytest.mark.parametrize(
    "damage", [lambda old: b"", lambda old: old[: len(old) // 2], lambda old: old[:40] + bytes(99) + old[139:]]
)
def test_a_damaged_copy_is_made_again(damage, fresh_db):
    before = ask(fresh_db, "FROM systems")
    (copy,) = Path(f"{fresh_db}-cache").glob("systems.*")
    made = copy.stat().st_ino
    assert (ask(fresh_db, "FROM systems"), copy.stat().st_ino) == (before, made)
    copy.write_bytes(damage(copy.read_bytes()))
    assert ask(fresh_db, "FROM systems") == before


def test_a_copy_that_the_disk_damaged_is_removed(fresh_db):
    before = ask(fresh_db, "FROM systems")
    (copy,) = Path(f"{fresh_db}-cache").glob("systems.*")
    status = copy.stat()
    copy.write_bytes(bytes(status.st_size))
    os.utime(copy, (status.st_atime, status.st_mtime))
    with pytest.raises(StresstypError, match="Ask again"):
        ask(fresh_db, "FROM systems")
    assert ask(fresh_db, "FROM systems") == before

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

COMMAND = [sys.executable, "-m", "stresstyp_cli"]


def rows(path, query, *values):
    """As any plain SQLite client sees them."""
    with closing(sqlite3.connect(path, timeout=60)) as connection, connection:
        return connection.execute(query, values).fetchall()


def all_runs(path):
    return rows(path, "SELECT * FROM runs ORDER BY experiment, system_id, repeat")


def assert_sound(path):
    assert rows(path, "PRAGMA integrity_check") == [("ok",)]
    assert rows(path, "PRAGMA foreign_key_check") == []
    counted = """SELECT experiment, system_id, converged, iterations, count(*),
        sum(converged AND (final_system_id = system_id OR final_system_id IS NULL)) FROM runs GROUP BY 1, 2, 3, 4"""
    assert rows(path, counted) == rows(path, "SELECT * FROM tallies")


def start(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **options)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.005)


def make_old_database(current, path):
    """A database of the first revision, with the rows that `current` has in its tables."""
    from sqlalchemy import create_engine

    from stresstyp_migrations.upgrade import upgrade

    engine = create_engine(f"sqlite:///{path}")
    with engine.begin() as connection:
        upgrade(connection, "0001")
    engine.dispose()
    with closing(sqlite3.connect(path)) as old, old:
        old.execute("ATTACH ? AS current", [str(current)])
        for (table,) in old.execute("SELECT name FROM main.sqlite_master WHERE type = 'table'").fetchall():
            if table not in ("alembic_version", "stamps", "tallies") and not table.startswith("sqlite_"):
                old.execute(f"INSERT INTO main.{table} SELECT * FROM current.{table}")
    return path

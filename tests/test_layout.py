import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

LAYERS = ["stresstyp", "stresstyp_migrations", "stresstyp_db", "stresstyp_web", "stresstyp_cli"]
HEAVY = ("numba", "numpy", "pandas", "scipy", "sqlalchemy", "alembic", "matplotlib", "pyarrow")


def imports(package):
    found = set()
    for path in Path(import_module(package).__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
                found |= {name.partition(".")[0] for name in names}
    return found


@pytest.mark.parametrize("package", LAYERS)
def test_imports_go_one_way(package):
    assert imports(package).isdisjoint(LAYERS[LAYERS.index(package) + 1 :])


def test_the_core_has_no_sql_and_no_terminal():
    assert imports("stresstyp").isdisjoint({"sqlite3", "sqlalchemy", "duckdb", "typer", "rich"})


def test_migrations_never_import_todays_code():
    assert imports("stresstyp_migrations").isdisjoint({"stresstyp", "stresstyp_db"})


@pytest.mark.parametrize(
    "command",
    [
        "systems --fails edpl",
        "show 13",
        "parse LL --system 4",
        "diff 1 2",
        "analyses LL 10",
        "report",
        "compare edpl random",
        "theories",
        "sql FROM\truns",
    ],
)
def test_questions_import_nothing_heavy(command, studied_db):
    arguments = [sys.executable, "-X", "importtime", "-m", "stresstyp_cli", *command.split(" "), "--db", studied_db]
    lines = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr.splitlines()
    assert {line.rpartition("|")[2].strip() for line in lines}.isdisjoint(HEAVY)

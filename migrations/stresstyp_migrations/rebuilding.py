"""Makes a table anew, since SQLite cannot alter a column. Revisions call this, so what it does must never change."""

from typing import Any

from alembic import op


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def rebuild_table(name: str, known_columns: int, *parts: Any, **options: Any) -> None:
    """Keep its rows, indexes and triggers, and any columns that users added after the `known_columns`.

    Foreign keys must be off. `parts` and `options` are as for `op.create_table`.
    """
    run = op.get_bind().exec_driver_sql
    own = "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND type <> 'table' AND sql IS NOT NULL"
    attached = run(own, (name,)).scalars().all()
    columns = run("SELECT name, type, dflt_value FROM pragma_table_info(?)", (name,)).all()
    run(f"CREATE TEMP TABLE kept AS SELECT * FROM {name}")
    op.drop_table(name)
    op.create_table(name, *parts, **options)
    for column, kind, default in columns[known_columns:]:
        run(f"ALTER TABLE {name} ADD COLUMN {_quoted(column)} {kind} DEFAULT ({default or 'NULL'})")
    run(f"INSERT INTO {name} ({', '.join(_quoted(column) for column, *_ in columns)}) SELECT * FROM temp.kept")
    run("DROP TABLE temp.kept")
    for statement in attached:
        run(statement)

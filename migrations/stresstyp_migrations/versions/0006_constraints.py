"""Theories of constraints: their tableaux, and the dominations that each system needs."""

import sqlalchemy as sa
from alembic import op

from stresstyp_migrations.stamping import stamp_changes

revision = "0006"
down_revision = "0005"

VIEWS = {
    "candidates": """
        SELECT w.form AS word, t.stress AS stress, t.parse AS parse, t.contender AS contender
        FROM words AS w JOIN tableau_rows AS t ON t.word_id = w.id""",
    "violations": """
        SELECT w.form AS word, t.parse AS parse, c.name AS constraint_name,
            unicode(substr(t.marks, c.id, 1)) - 48 AS violations
        FROM words AS w JOIN tableau_rows AS t ON t.word_id = w.id CROSS JOIN constraints AS c""",
}


def upgrade() -> None:
    tables: dict[str, list[sa.Column]] = {  # type: ignore[type-arg]
        "constraints": [
            sa.Column("id", sa.Integer, primary_key=True),
            sa.Column("name", sa.Text, nullable=False, unique=True),
            sa.Column("meaning", sa.Text, nullable=False),
        ],
        "tableau_rows": [
            sa.Column("word_id", sa.Integer, sa.ForeignKey("words.id"), primary_key=True),
            sa.Column("number", sa.Integer, primary_key=True),
            *(sa.Column(name, sa.Text, nullable=False) for name in ("stress", "parse", "feet", "marks")),
            sa.Column("contender", sa.Boolean, nullable=False),
        ],
        "dominations": [
            sa.Column("system_id", sa.Integer, sa.ForeignKey("systems.id"), primary_key=True),
            sa.Column("higher", sa.Text, primary_key=True),
            sa.Column("lower", sa.Text, primary_key=True),
            sa.Column("direct", sa.Boolean, nullable=False),
        ],
        "benchmark": [
            sa.Column("language", sa.Integer, primary_key=True),
            sa.Column("system_id", sa.Integer, sa.ForeignKey("systems.id"), nullable=False),
        ],
    }
    for name, columns in tables.items():
        op.create_table(name, *columns, sqlite_with_rowid=False)
        stamp_changes(name)
    for name, query in VIEWS.items():
        op.get_bind().exec_driver_sql(f"CREATE VIEW {name} AS {query}")

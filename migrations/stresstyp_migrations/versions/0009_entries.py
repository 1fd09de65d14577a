"""Each source's entries, with their families and patterns; twins; and which annotation settled a language's twins."""

import sqlalchemy as sa
from alembic import op

from stresstyp_migrations.stamping import stamp_changes

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("attestations", sa.Column("settled_by", sa.Text))
    op.create_table(
        "entries",
        sa.Column("source", sa.Text, sa.ForeignKey("sources.name", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("family", sa.Text),
        sa.Column("pattern", sa.Text),
        sa.Column("fingerprint", sa.Text),
        sa.Column("weights", sa.Integer),
        sa.Column("match", sa.Text, nullable=False),
        sa.Column("system_ids", sa.Text, nullable=False),
        sa.Column("gap", sa.Integer),
        sa.Column("stands_for", sa.Text),
    )
    op.create_table(
        "twins",
        sa.Column("system_id", sa.Integer, sa.ForeignKey("systems.id"), primary_key=True),
        sa.Column("first_id", sa.Integer, sa.ForeignKey("systems.id"), nullable=False),
        sqlite_with_rowid=False,
    )
    for table in ("entries", "twins"):
        stamp_changes(table)

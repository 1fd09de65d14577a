"""Runs of MaxEnt, Noisy HG and Luce on users' tableaux, with hidden structure and real violations."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from stresstyp_migrations.rebuilding import rebuild_table

revision = "0008"
down_revision = "0007"


def _owner(name: str, **options: Any) -> sa.Column[int]:
    return sa.Column(f"{name}_id", sa.Integer, sa.ForeignKey(f"ot_{name}s.id", ondelete="CASCADE"), **options)


def _columns(kind: Any, *names: str, **options: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, **options) for name in names]


def upgrade() -> None:
    # Runs can now be deleted, and an id that a user has noted must never come to mean another run.
    rebuild_table(
        "ot_datasets",
        3,
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sqlite_autoincrement=True,
    )
    rebuild_table(
        "ot_runs",
        13,
        sa.Column("id", sa.Integer, primary_key=True),
        _owner("dataset", nullable=False),
        sa.Column("rule", sa.Text),
        sa.Column("steps", sa.Integer),
        *_columns(sa.Float, "plasticity", "final_plasticity", "noise"),
        *_columns(sa.Integer, "seed", "repeat", nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("mismatch", sa.Float, nullable=False),
        *_columns(sa.Text, "version", "digest", nullable=False),
        sa.Column("model", sa.Text, nullable=False, server_default="stochastic-ot"),
        *_columns(sa.Text, "strategy", "parsing"),
        sa.Column("negative_weights", sa.Boolean),
        sa.Column("log_likelihood", sa.Float),
        sa.UniqueConstraint("dataset_id", "digest"),
        sqlite_autoincrement=True,
    )
    rebuild_table(
        "ot_rankings",
        5,
        _owner("run", primary_key=True),
        sa.Column("constraint_name", sa.Text, primary_key=True),
        sa.Column("initial", sa.Float, nullable=False),
        sa.Column("value", sa.Float),
        sa.Column("drifting", sa.Boolean, nullable=False),
        *_columns(sa.Float, "se", "mu", "sigma"),
    )
    rebuild_table(
        "ot_violations",
        5,
        _owner("dataset", primary_key=True),
        *_columns(sa.Text, "input", "candidate", "constraint_name", primary_key=True),
        sa.Column("violations", sa.Float, nullable=False),
    )
    op.add_column("ot_candidates", sa.Column("overt", sa.Text))

"""A learner of constraints ends on a system or on none, like any other, and can learn a word list."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

LEARNED = "({row}.converged AND {row}.final_system_id IS {row}.system_id)"
KEY = "experiment, system_id, converged, iterations"
THIS_TALLY = f"({KEY}) = (OLD.experiment, OLD.system_id, OLD.converged, OLD.iterations)"
COUNT_IN = f"""
    INSERT INTO tallies
    VALUES (NEW.experiment, NEW.system_id, NEW.converged, NEW.iterations, 1, {LEARNED.format(row="NEW")})
    ON CONFLICT ({KEY}) DO UPDATE SET runs = runs + 1, learned = learned + excluded.learned;"""
COUNT_OUT = f"""
    DELETE FROM tallies WHERE {THIS_TALLY} AND runs = 1;
    UPDATE tallies SET runs = runs - 1, learned = learned - {LEARNED.format(row="OLD")} WHERE {THIS_TALLY};"""


def upgrade() -> None:
    op.add_column("data_runs", sa.Column("ranking", sa.Text))
    # Until the program has read their systems from their rankings.
    op.execute("""
        UPDATE tallies SET learned = 0
        WHERE experiment IN (SELECT name FROM experiments WHERE learner IN ('gla-rip', 'gla-eip'))""")
    for event, body in {"insert": COUNT_IN, "update": COUNT_OUT + COUNT_IN, "delete": COUNT_OUT}.items():
        op.execute(f"DROP TRIGGER tally_{event}")
        op.execute(f"CREATE TRIGGER tally_{event} AFTER {event} ON runs BEGIN {body} END")

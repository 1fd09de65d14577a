"""Runs that learned their system, as opposed to converging on another; and the systems of unfinished commands."""

import sqlalchemy as sa
from alembic import op

from stresstyp_migrations.stamping import stamp_changes

revision = "0005"
down_revision = "0004"

# In a theory of parameters, a learner of rankings has no final system and is judged on its own words.
LEARNED = """({row}.converged
    AND coalesce({row}.final_system_id = {row}.system_id, (SELECT kind = 'parameters' FROM theory)))"""
KEY = "experiment, system_id, converged, iterations"
THIS_TALLY = f"({KEY}) = (OLD.experiment, OLD.system_id, OLD.converged, OLD.iterations)"
COUNT_IN = f"""
    INSERT INTO tallies
    VALUES (NEW.experiment, NEW.system_id, NEW.converged, NEW.iterations, 1, {LEARNED.format(row="NEW")})
    ON CONFLICT ({KEY}) DO UPDATE SET runs = runs + 1, learned = learned + excluded.learned;"""
COUNT_OUT = f"""
    DELETE FROM tallies WHERE {THIS_TALLY} AND runs = 1;
    UPDATE tallies SET runs = runs - 1, learned = learned - {LEARNED.format(row="OLD")} WHERE {THIS_TALLY};"""
RESULTS = """
    CREATE VIEW results AS
    SELECT experiment, system_id, CAST(sum(runs) AS BIGINT) AS runs,
        CAST(sum(converged * runs) AS BIGINT) AS converged,
        (min(CASE WHEN converged = 1 AND 2 * so_far >= in_all THEN iterations END)
            + min(CASE WHEN converged = 1 AND 2 * so_far > in_all THEN iterations END)) / 2.0 AS median_iterations,
        CAST(sum(learned) AS BIGINT) AS learned
    FROM (
        SELECT *, sum(runs) OVER (outcome ORDER BY iterations) AS so_far, sum(runs) OVER outcome AS in_all
        FROM tallies WINDOW outcome AS (PARTITION BY experiment, system_id, converged)
    ) AS cumulated
    GROUP BY experiment, system_id"""


def upgrade() -> None:
    op.execute("DELETE FROM tallies")
    op.add_column("tallies", sa.Column("learned", sa.Integer, nullable=False, server_default="0"))
    op.execute(
        f"INSERT INTO tallies SELECT {KEY}, count(*), sum({LEARNED.format(row='runs')}) FROM runs GROUP BY {KEY}"
    )
    for event, body in {"insert": COUNT_IN, "update": COUNT_OUT + COUNT_IN, "delete": COUNT_OUT}.items():
        op.execute(f"DROP TRIGGER tally_{event}")
        op.execute(f"CREATE TRIGGER tally_{event} AFTER {event} ON runs BEGIN {body} END")
    op.execute("DROP VIEW results")
    op.execute(RESULTS)

    op.create_table(
        "unfinished",
        sa.Column("experiment", sa.Text, sa.ForeignKey("experiments.name", ondelete="CASCADE"), primary_key=True),
        sa.Column("command", sa.Text, primary_key=True),
        sa.Column("system_ids", sa.Text, nullable=False),
    )
    stamp_changes("unfinished")
    op.execute("""
        CREATE TRIGGER forget_unfinished AFTER DELETE ON experiments BEGIN
            DELETE FROM unfinished WHERE experiment = OLD.name;
        END""")

"""One theory for each database, with its outputs stored in a form that suits any theory.

Parameters' columns differ between databases from here on: later revisions must not assume Dresher & Kaye's.
"""

import sqlalchemy as sa
from alembic import op

from stresstyp_migrations.rebuilding import rebuild_table
from stresstyp_migrations.stamping import stamp_changes

revision = "0004"
down_revision = "0003"

WITH_PARSES = """
    JOIN packed_parses AS p ON p.parsing = g.parsing
    JOIN words AS w ON w.id BETWEEN 64 * p.block + 1 AND 64 * p.block + 64 AND p.block = (w.id - 1) >> 6
    JOIN parse_forms AS f ON f.id = unicode(substr(p.codes, ((w.id - 1) & 63) + 1, 1))"""
VIEWS = {
    "outputs": f"""
        SELECT g.specification_id AS specification_id, w.form AS word, f.stress AS stress, f.parse AS parse
        FROM parsings AS g {WITH_PARSES}""",
    "system_outputs": f"""
        SELECT y.id AS system_id, w.form AS word, f.stress AS stress
        FROM systems AS y JOIN parsings AS g ON g.specification_id = y.lowest_specification_id {WITH_PARSES}""",
    "word_weights": """
        SELECT qs, cvc, w.id AS word_id, replace(replace(replace(replace(w.form,
            'CVV', CASE WHEN qs = 'on' THEN 'H' ELSE 'L' END),
            'CVC', CASE WHEN qs = 'on' AND cvc = 'heavy' THEN 'H' ELSE 'L' END), 'CV', 'L'), '.', '') AS weights
        FROM (SELECT DISTINCT qs, cvc FROM specifications) AS s CROSS JOIN words AS w""",
    "parses": f"""
        SELECT s.id AS specification_id,
            replace(replace(replace(w.form, 'CVV', 'H'), 'CV', 'L'), '.', '') AS weights,
            f.stress AS stress, f.parse AS parse
        FROM specifications AS s JOIN parsings AS g ON g.specification_id = s.id {WITH_PARSES}
        WHERE w.form NOT LIKE '%CVC%' AND (s.qs = 'on' OR w.form NOT LIKE '%CVV%')""",
}


def _key(name: str, kind: type[sa.types.TypeEngine]) -> sa.Column:  # type: ignore[type-arg]
    return sa.Column(name, kind, primary_key=True)


def _required(name: str, kind: type[sa.types.TypeEngine]) -> sa.Column:  # type: ignore[type-arg]
    return sa.Column(name, kind, nullable=False)


def _loosen_systems() -> None:
    """A system of another theory may have neither a type nor a mirror image."""
    rebuild_table(
        "systems",
        7,
        _key("id", sa.Integer),
        _required("p_volume", sa.Integer),
        sa.Column("type", sa.Text),
        sa.Column("edge_class", sa.Text),
        _required("description", sa.Text),
        sa.Column("mirror_id", sa.Integer),
        _required("lowest_specification_id", sa.Integer),
        sa.UniqueConstraint("description"),
        sa.CheckConstraint("p_volume >= 1"),
        sqlite_with_rowid=False,
    )


def upgrade() -> None:
    for view in ("outputs", "system_outputs"):
        op.execute(f"DROP VIEW {view}")
    for table in ("parses", "word_weights"):
        op.drop_table(table)
    _loosen_systems()
    tables = {
        "theory": [
            _key("name", sa.Text),
            *(_required(name, sa.Text) for name in ("kind", "title", "definition", "digest")),
        ],
        "parsings": [_key("specification_id", sa.Integer), _required("parsing", sa.Integer)],
        "packed_parses": [_key("parsing", sa.Integer), _key("block", sa.Integer), _required("codes", sa.Text)],
        "parse_forms": [_key("id", sa.Integer), *(_required(name, sa.Text) for name in ("stress", "parse", "feet"))],
    }
    for name, columns in tables.items():
        op.create_table(name, *columns, sqlite_with_rowid=False)
    op.create_table("stress_codes", _key("system_id", sa.Integer), _required("codes", sa.LargeBinary))
    op.create_table("glossary", _key("relation", sa.Text), _key("name", sa.Text), _required("about", sa.Text))
    for name in (*tables, "stress_codes", "glossary"):
        stamp_changes(name)
    for name, query in VIEWS.items():
        op.get_bind().exec_driver_sql(f"CREATE VIEW {name} AS {query}")
    # Its title and digest are filled in with its outputs.
    op.execute(
        """INSERT INTO theory SELECT 'dresher-kaye', 'parameters', '', '{"base": "dresher-kaye"}', ''
        WHERE EXISTS (SELECT 1 FROM systems)"""
    )

"""Opens a database, wired to the step that upgrades an older one."""

from pathlib import Path
from typing import TYPE_CHECKING

from stresstyp_db.store import Store

if TYPE_CHECKING:
    from sqlalchemy import Connection


def open_store(path: Path | str | None = None) -> Store:
    """The database at `path`: by default `$STRESSTYP_DB`, then `./stresstyp.db`. Use it in a `with` block."""
    return Store(path, upgrade=_upgrade)


def _upgrade(connection: "Connection") -> None:
    # On demand, since building loads NumPy, SQLAlchemy and Alembic.
    from stresstyp_db.writing.building import complete

    complete(connection)

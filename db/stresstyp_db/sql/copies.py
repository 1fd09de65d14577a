"""Parquet copies of the tables, kept in a folder beside the database.

A copy's name holds the stamp that triggers gave its rows, so a copy is either current or unused: never stale.
`runs` is copied in parts, and a change to it renews only the part that changed.
"""

import atexit
import hashlib
import logging
import os
import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from stresstyp.errors import StresstypError
from stresstyp_db.files import replacing, scratch_folder
from stresstyp_db.sql.duck import connect, copy_statement, interruptibly
from stresstyp_db.sql.rows import select_rows
from stresstyp_db.store import Store, quoted_name

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

REPEATS_IN_A_PART = 50
"""As in the triggers on `runs`."""
MANY_RUNS = 100_000
MANY_PARTS = 10
# Another process may still be reading a copy that has just gone out of date.
KEEP_UNUSED_SECONDS = 300
KEEP_SPILLS_SECONDS = 86_400


@cache
def _scratch() -> Path:
    lasting = ExitStack()
    atexit.register(lasting.close)
    return lasting.enter_context(scratch_folder())


def _seal(size: int) -> int:
    """The time of change that a finished copy is given. Whatever writes to the copy or cuts it short breaks the match.

    It is even and after 1980, which every file system can store.
    """
    return 10**9 + 2 * (size % 10**8)


class Copies:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._parts_copied = 0

    @cached_property
    def folder(self) -> Path:
        """Private to its owner, since the database may be. If it cannot be written, one that lasts this process."""
        folder = Path(f"{self.store.path.resolve()}-cache")
        with suppress(OSError):
            folder.mkdir(0o700)
        return folder if folder.is_dir() and os.access(folder, os.W_OK) else _scratch()

    @cached_property
    def _copier(self) -> "DuckDBPyConnection":
        return connect()

    @cached_property
    def stamped(self) -> set[str]:
        """The tables that can be copied, because triggers stamp each change to them."""
        return set(
            self.store.column("""
                SELECT tbl_name FROM sqlite_master WHERE type = 'trigger' AND name GLOB 'stamp_' || tbl_name || '_*'
                GROUP BY tbl_name HAVING count(*) = 3""")
        )

    def files(self, table: str) -> list[Path]:
        """The table as it is now, copying whatever has not been."""
        # A table that was never written has no stamp, and one empty copy.
        parts = self._stamps(table) or [("", 0, None)]
        paths = [self._kept(table, part, partial(self._copy, table, *part[:2])) for part in parts]
        self._sweep(table, paths)
        return paths

    def view_files(self, view: str, tables: Iterable[str], writers: Sequence[Callable[[Path], object]]) -> list[Path]:
        """A view's rows in parts, which the writers compute if one of the tables under it has changed."""
        stamps = [self._stamps(table) for table in sorted(tables)]
        paths = [self._kept(view, (stamps, part, len(writers)), write) for part, write in enumerate(writers)]
        self._sweep(view, paths)
        return paths

    def discard(self) -> None:
        for path in self.folder.glob("*.parquet"):
            with suppress(OSError):
                path.unlink()

    def _stamps(self, table: str) -> list[tuple[str, int, int | None]]:
        return self.store.rows("SELECT experiment, block, stamp FROM stamps WHERE relation = :table", table=table)

    def _kept(self, relation: str, stamps: object, write: Callable[[Path], object]) -> Path:
        import duckdb

        # No trigger sees a column added or dropped, but SQLite counts such changes.
        schema = self.store.value("PRAGMA schema_version"), self.store.columns(relation)
        key = hashlib.blake2b(repr((schema, stamps)).encode(), digest_size=10).hexdigest()
        path = self.folder / f"{relation}.{key}.parquet"
        with suppress(FileNotFoundError):
            status = path.stat()
            if status.st_mtime == _seal(status.st_size):
                os.utime(path, (time.time(), status.st_mtime))
                return path
        try:
            with replacing(path) as scratch:
                write(scratch)
                os.utime(scratch, (time.time(), _seal(scratch.stat().st_size)))
        except duckdb.IOException as error:
            raise StresstypError(f"Cannot write in {self.folder}. Is the disk full? ({error})") from error
        return path

    def _copy(self, table: str, experiment: str, block: int, path: Path) -> None:
        query = f"SELECT * FROM {quoted_name(table)}"
        if table == "runs":
            query += " WHERE experiment = :name AND system_id IN (SELECT id FROM systems)"
            query += " AND repeat BETWEEN :low AND :high"
            self._parts_copied += 1
            if self._parts_copied == MANY_PARTS:
                logging.getLogger("stresstyp").info("Copying the runs for SQL. It takes a few seconds, once.")
        low = block * REPEATS_IN_A_PART + 1
        rows = self.store.rows(query, name=experiment, low=low, high=low + REPEATS_IN_A_PART - 1)
        selected, values = select_rows(self.store.columns(table), rows)
        interruptibly(self._copier, lambda: self._copier.execute(copy_statement(selected, path), values).fetchall())

    def _sweep(self, table: str, current: list[Path]) -> None:
        for path in {*self.folder.glob(f"{table}.*"), *self.folder.glob(".*.partial.*")} - set(current):
            with suppress(OSError):
                if path.stat().st_atime < time.time() - KEEP_UNUSED_SECONDS:
                    path.unlink()
        for spill in self.folder.glob("spill-*"):
            with suppress(OSError):
                if spill.stat().st_mtime < time.time() - KEEP_SPILLS_SECONDS:
                    shutil.rmtree(spill)


def refresh_if_large(store: Store) -> None:
    """Copying very many runs takes seconds, which belong to the command that made them and not to a query."""
    if store.value("SELECT total(runs) FROM tallies") >= MANY_RUNS:
        Copies(store).files("runs")

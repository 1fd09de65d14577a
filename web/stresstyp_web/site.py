"""What lasts between requests: the database's path, the SQL workers, and slow results."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from stresstyp.errors import StresstypError
from stresstyp_db.opening import open_store
from stresstyp_db.sql.sandbox import BusyError, Limits, Sandbox
from stresstyp_db.store import Store
from stresstyp_web import public

Result = TypeVar("Result")
REMEMBERED_RESULTS = 128


class Memory:
    """Slow results, each good while the database's stamps stand. They are computed one at a time."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._computing = Lock()

    def recall(self, store: Store, key: Hashable, compute: Callable[[], Result]) -> Result:
        key = key, hash(tuple(store.column("SELECT stamp FROM stamps")))
        result: Result | None = self._results.get(key)
        if result is None:
            with self._computing:
                result = self._results.get(key)
                if result is None:
                    result = self._results[key] = compute()
                if len(self._results) > REMEMBERED_RESULTS:
                    del self._results[next(iter(self._results))]
        return result


class Site:
    def __init__(self, path: Path, limits: Limits) -> None:
        self.path, self.limits = path.expanduser().absolute(), limits
        self.sandbox = Sandbox(limits)
        self.answers, self.figures = Memory(), Memory()
        self.sql = public.sandboxed(self.sandbox)

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """One state of the database, for one request."""
        opened = False
        try:
            with open_store(self.path) as store:
                store.execute("SELECT 1")
                opened = True
                yield store
        except StresstypError as error:
            if opened:
                raise
            # The cause is not the visitor's to fix, and its message holds a local path.
            raise BusyError("The database cannot be read now. Restart stresstyp serve to see why.") from error

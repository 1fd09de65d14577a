"""What lasts between requests: where the theories' databases are, the SQL workers, and slow results."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from stresstyp.errors import StresstypError
from stresstyp_db.declarations import Option, Parameter
from stresstyp_db.locations import theories_beside
from stresstyp_db.opening import open_store
from stresstyp_db.sql.sandbox import BusyError, Limits, Sandbox
from stresstyp_db.store import Store
from stresstyp_web.asking import Arguments, ParameterError, put, without_folder
from stresstyp_web.memory import Memory

Result = TypeVar("Result")
THEORY = Parameter(
    "theory", str, Option("A theory whose database lies beside the one that is served. Default: that one.")
)


class Cost(Enum):
    """Each kind of slow work has a queue of its own, so that a long run holds up nothing but other runs."""

    QUICK = auto()
    SLOW = auto()
    RUNS_A_LEARNER = auto()
    READS_EVERY_THEORY = auto()
    READS_A_LIST = auto()
    """Its answers hold a user's words, so they are not remembered."""


class Site:
    def __init__(self, path: Path, limits: Limits) -> None:
        self.path, self.limits = path.expanduser().absolute(), limits
        self.sandbox = Sandbox(limits)
        self.memories = {cost: Memory() for cost in Cost if cost is not Cost.QUICK}
        self._own_theory: str | None = None

    @property
    def own_theory(self) -> str:
        if self._own_theory is None:
            with _reading(self.path, None) as store:
                self._own_theory = store.value("SELECT name FROM theory")
        return self._own_theory

    def theories(self) -> dict[str, Path]:
        """Looked up each time, so that a theory built meanwhile is served too."""
        own = {self.own_theory: self.path}
        return {
            name: path for name, path in theories_beside(self.path).items() if path != self.path or name in own
        } | own

    @contextmanager
    def reading(self, theory: str | None = None) -> Iterator[Store]:
        """One state of a theory's database, for one request. No store here has a `source`, so no user's file is run."""
        name, theories = (theory or self.own_theory).strip().lower(), self.theories()
        if name not in theories:
            raise ParameterError(
                ["theory"], f"No theory '{name}' is served here. Choose from {', '.join(theories)}.", 404
            )
        with _reading(theories[name], name) as store:
            yield store

    def answer(
        self, question: Callable[..., Any], arguments: Arguments, store: Store, cost: Cost, for_form: bool = False
    ) -> Any:
        compute = partial(put, question, arguments, store, for_form, sandbox=self.sandbox)
        return self.computed(cost, store, (question, repr(arguments), for_form), compute)

    def computed(self, cost: Cost, store: Store, key: Hashable, compute: Callable[[], Result]) -> Result:
        """In its turn, or from memory if no database that it reads has changed since."""
        if cost is Cost.QUICK:
            return compute()
        if cost is Cost.READS_A_LIST:
            return self.memories[cost].in_turn(compute)
        states = [_state(store)]
        for name, path in self.theories().items() if cost is Cost.READS_EVERY_THEORY else ():
            with suppress(BusyError), _reading(path, name) as other:
                states.append(_state(other))
        return self.memories[cost].recall((key, *states), compute)


def _state(store: Store) -> Hashable:
    """Every write renews a stamp."""
    return store.path, hash(tuple(store.column("SELECT stamp FROM stamps")))


@contextmanager
def _reading(path: Path, theory: str | None) -> Iterator[Store]:
    opened = False
    try:
        with open_store(path, theory) as store:
            store.execute("SELECT 1")
            opened = True
            yield store
    except StresstypError as error:
        if opened:
            error.message = without_folder(error.message, path)
            raise
        # The cause is not the visitor's to fix, and its message holds a local path.
        raise BusyError("The database cannot be read now. Restart stresstyp serve to see why.") from error

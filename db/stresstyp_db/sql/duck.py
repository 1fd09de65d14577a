"""What every use of DuckDB shares: working offline, quoting, and stopping on Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Result = TypeVar("Result")

OFFLINE = ("autoinstall_known_extensions", "autoload_known_extensions", "python_enable_replacements")
# Windows lets Ctrl-C through only between waits.
WAIT_SECONDS = 0.2


def connect(**config: Any) -> "DuckDBPyConnection":
    import duckdb

    return duckdb.connect(config=dict.fromkeys(OFFLINE, False) | config)


def quoted(text: object) -> str:
    """A SQL string."""
    return "'" + str(text).replace("'", "''") + "'"


def copy_statement(query: str, path: Path) -> str:
    """The path's extension picks the format."""
    return f"COPY ({query}) TO {quoted(path)} (USE_TMP_FILE false)"


def interruptibly(connection: "DuckDBPyConnection", work: Callable[[], Result]) -> Result:
    """Do the work on another thread, since one inside DuckDB can be deaf to Ctrl-C for as long as a query lasts."""
    outcome: Future[Result] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    try:
        Thread(target=attempt, daemon=True).start()
        while not outcome.done():
            wait([outcome], WAIT_SECONDS)
    except KeyboardInterrupt:
        connection.interrupt()
        wait([outcome], 1)
        raise
    return outcome.result()

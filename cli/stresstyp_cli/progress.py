"""Shows how far a run has got, and ends it cleanly on Ctrl-C."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from stresstyp_db.store import Store

LOG_SECONDS = 10
INTERRUPTED = 130


def watching(question: Callable[..., Any]) -> Callable[..., Any]:
    """A question that takes `progress`, with its progress shown. It is a `through` for `answers`."""

    def ask(store: Store, **arguments: Any) -> Any:
        with watched() as progress:
            return question(store, progress=progress, **arguments)

    return ask


@contextmanager
def watched() -> Iterator[Callable[[str, int, int], None]]:
    """Bars on a terminal; in a log, a line now and then."""
    try:
        with _bars() if sys.stderr.isatty() else _lines() as progress:
            yield progress
    except KeyboardInterrupt:
        print(
            "Interrupted. Finished runs are stored; give the same command again to go on.", file=sys.stderr, flush=True
        )
        # A normal exit would wait for the batches still inside a kernel.
        os._exit(INTERRUPTED)


@contextmanager
def _bars() -> Iterator[Callable[[str, int, int], None]]:
    from rich import progress
    from rich.console import Console

    name_column = progress.TextColumn("{task.description}", markup=False)
    columns = (name_column, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    tasks = {}
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:

        def update(name: str, done: int, total: int) -> None:
            if name not in tasks:
                tasks[name] = bars.add_task(name, total=total)
            bars.update(tasks[name], completed=done, visible=done < total)

        yield update


@contextmanager
def _lines() -> Iterator[Callable[[str, int, int], None]]:
    due = 0.0

    def update(name: str, done: int, total: int) -> None:
        nonlocal due
        if done == total or time.monotonic() >= due:
            print(f"{name}: {done:,} of {total:,} runs", file=sys.stderr, flush=True)
            due = time.monotonic() + LOG_SECONDS

    yield update

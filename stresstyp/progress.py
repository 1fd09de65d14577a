"""How long work says how far it has got, to whichever interface is watching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, int, int, str], None]
"""Told what is being counted, how many are done, how many there will be, and whose they are."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report_progress(things: str, done: int, total: int, whose: str = "") -> None:
    if watcher := _watcher.get():
        watcher(things, done, total, whose)

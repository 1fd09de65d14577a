"""Writes a file whole or not at all."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from stresstyp.errors import StresstypError


def refuse_overwriting(destination: Path, used: Iterable[Path | str | None]) -> None:
    """Call it before any long work."""
    if destination.resolve() in {Path(path).resolve() for path in used if path is not None}:
        raise StresstypError(f"Writing {destination} would overwrite a file that this command uses. Name another.")


_outputs: ContextVar[tuple[tuple[Path, os.stat_result], ...]] = ContextVar("outputs", default=())


@contextmanager
def protecting_inputs(*outputs: Path | str | None) -> Iterator[None]:
    """Refuse outputs that cannot or must not be written; and, within the block, any reading of one.

    So a command that was given one file as both input and output stops as it opens it, however it was named.
    """
    paths = [Path(output) for output in outputs if output is not None]
    for path in paths:
        _refuse_database(path)
    _watch_opening()
    token = _outputs.set((*_outputs.get(), *((path, path.stat()) for path in paths if path.is_file())))
    try:
        yield
    finally:
        _outputs.reset(token)


@cache
def _watch_opening() -> None:
    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
            note_input(arguments[0])

    sys.addaudithook(on_event)


def note_input(path: Path | str) -> None:
    """Say that a file is about to be read. Python's own reads are seen without it."""
    for output, status in _outputs.get():
        with suppress(OSError, ValueError):
            if os.path.samestat(status, Path(os.fsdecode(path)).stat()):
                raise StresstypError(f"Writing {output} would overwrite a file that this command uses. Name another.")


def _refuse_database(path: Path) -> None:
    database = Path(re.sub(r"-(wal|shm|journal)$", "", str(path.resolve()), flags=re.IGNORECASE))
    with suppress(OSError):
        if database.is_file():
            with database.open("rb") as file:
                if file.read(16) == b"SQLite format 3\0":
                    raise StresstypError(f"Writing {path} would overwrite a database. Name another file.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path, which takes the place of `path` once the block has succeeded."""
    target = path.resolve()
    scratch = target.with_name(f".{os.urandom(6).hex()}.partial{target.suffix}")
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
            yield path
            return
        scratch.touch()
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise StresstypError(f"Cannot write {path}: {error.strerror or error}.") from error

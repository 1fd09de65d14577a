"""Keeps an output from replacing a database, or any file that the command reads."""

import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from stresstyp.errors import StresstypError


class _Output:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.target = Path(os.path.realpath(path))
        self.status = path.stat() if path.is_file() else None
        self.was_read = False

    def is_at(self, path: Path) -> bool:
        if self.status is None:
            # A file that is yet to be made. Macs and Windows ignore letter case.
            return path.name.casefold() == self.target.name.casefold() and path.parent.samefile(self.target.parent)
        return os.path.samestat(self.status, path.stat())

    def refusal(self) -> StresstypError:
        return StresstypError(f"Writing {self.path} would overwrite a file that this command uses. Name another.")


_outputs: ContextVar[tuple[_Output, ...]] = ContextVar("outputs", default=())


@contextmanager
def protecting_inputs(*outputs: Path | str | None) -> Iterator[None]:
    """Refuse outputs that cannot or must not be written; and, within the block, any reading of one.

    So a command that was given one file as both input and output stops as it opens it, however it was named.
    """
    token = _outputs.set(_outputs.get())
    try:
        for path in (Path(output) for output in outputs if output is not None):
            check_replaceable(path)
            if not is_stream(path):
                output = _Output(path)
                note_input(output.target)
                if output.status and _is_open_as(output.status, 0):
                    raise output.refusal()
                _watch_opening()
                _outputs.set((*_outputs.get(), output))
        yield
    finally:
        _outputs.reset(token)


def is_protecting() -> bool:
    """Whether a file that exists is about to be replaced, so that reads outside Python must be noted."""
    return any(output.status for output in _outputs.get())


def note_input(path: Path | str | bytes) -> None:
    """Say that the command uses a file. Python's own reads are seen without it."""
    for output in _outputs.get():
        with suppress(OSError, ValueError):
            if output.is_at(Path(os.fsdecode(path))):
                output.was_read = True
                raise output.refusal()


@cache
def _watch_opening() -> None:
    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and is_protecting() and not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
            note_input(arguments[0])

    sys.addaudithook(on_event)


def check_replaceable(path: Path, database: bool = False) -> None:
    """`database` allows the file to be a database already."""
    # A library may have caught the first refusal.
    for output in _outputs.get():
        if output.was_read:
            raise output.refusal()
    target = Path(os.path.realpath(path))
    if not database and is_database(Path(re.sub(r"(?i)-(wal|shm|journal)$", "", str(target)))):
        raise StresstypError(f"Writing {path} would overwrite a database. Name another file.")
    if is_stream(path):
        return
    if not target.parent.is_dir():
        raise StresstypError(f"Cannot write {path}: there is no folder {path.parent}.")
    if target.is_dir():
        raise StresstypError(f"Cannot write {path}: it is a folder.")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise StresstypError(f"Cannot write {path}: it or its folder is read-only.")


def is_database(path: Path) -> bool:
    token = _outputs.set(())
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError:
        return False
    finally:
        _outputs.reset(token)


def is_stream(path: Path) -> bool:
    """A pipe, a device or a redirection, such as /dev/stdout, must be written to and not replaced."""
    return descriptor_of(path) is not None or (path.exists() and not path.is_file() and not path.is_dir())


def descriptor_of(path: Path) -> int | None:
    """The descriptor under which the shell has opened this file for the command's output."""
    with suppress(OSError):
        status = path.stat()
        numbered = [int(path.name)] if path.parent.name == "fd" and path.name.isdecimal() else []
        if stat.S_ISREG(status.st_mode):
            return next((number for number in (*numbered, 1, 2) if _is_open_as(status, number)), None)
    return None


def _is_open_as(status: os.stat_result, descriptor: int) -> bool:
    with suppress(OSError, OverflowError):
        return os.path.samestat(status, os.fstat(descriptor))
    return False

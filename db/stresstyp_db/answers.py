"""What questions return. The CLI, the Python API and the web only present these."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextvars import ContextVar
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from stresstyp.errors import StresstypError, worded

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Result = TypeVar("Result")


class Table:
    """Rows of plain values under named columns."""

    def __init__(
        self,
        columns: Sequence[str],
        rows: Iterable[Sequence[Any]],
        notes: Iterable[str] = (),
        title: str = "",
    ) -> None:
        self.columns = tuple(columns)
        self._rows = list(rows)
        self.notes = list(notes)
        """What a reader must know before quoting the rows, such as how much an experiment covers."""
        self.title = title
        self.coverage: list[str] = []
        """For a caption: each experiment that it draws on, and how much of it had been run."""

    @staticmethod
    def from_records(records: Sequence[dict[str, Any]], notes: Iterable[str] = (), title: str = "") -> "Table":
        """For rows that are never absent: the first record names the columns."""
        return Table(list(records[0]), (tuple(record.values()) for record in records), notes, title)

    @property
    def rows(self) -> list[Sequence[Any]]:
        return self._rows

    def stream(self) -> Iterable[Sequence[Any]]:
        """The rows, to be read once. A large result overrides this so as not to hold them all."""
        return self.rows

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def column(self, name: str) -> list[Any]:
        index = self.columns.index(name)
        return [row[index] for row in self.rows]

    def to_arrow(self) -> "pa.RecordBatchReader":
        import pyarrow as pa

        return pa.table({name: self.column(name) for name in self.columns}).to_reader()

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows, columns=list(self.columns))


class TableauTable(Table):
    """A tableau. `constraints` are the columns that hold violations."""

    def __init__(
        self,
        columns: Sequence[str],
        rows: Iterable[Sequence[Any]],
        notes: Iterable[str] = (),
        title: str = "",
        *,
        constraints: Sequence[str],
    ) -> None:
        super().__init__(columns, rows, notes, title)
        self.constraints = constraints


class LazyTable(Table):
    """Rows that are made only when they are read, since they may be millions."""

    def __init__(self, columns: Sequence[str], make: Callable[[], Iterable[Sequence[Any]]]) -> None:
        super().__init__(columns, ())
        self._make = make
        self.spell: Callable[[str], str] = str
        """How the interface words a parameter, which only the last cell of a row may name."""

    @cached_property
    def rows(self) -> list[Sequence[Any]]:
        return list(self.stream())

    def stream(self) -> Iterable[Sequence[Any]]:
        for row in self._make():
            yield (*row[:-1], worded(row[-1], self.spell)) if isinstance(row[-1], str) else row


class Answer:
    """Several tables, each under a section name."""

    def __init__(self, sections: dict[str, Table], notes: Iterable[str] = (), hides_empty: bool = False) -> None:
        self.hides_empty = hides_empty
        """Whether text leaves out the sections that have no rows. Programs still get them all."""
        self.sections = sections
        self.own_notes = list(notes)

    @property
    def notes(self) -> list[str]:
        """Its own notes and its tables', each once."""
        return list(dict.fromkeys([*self.own_notes, *(note for t in self.sections.values() for note in t.notes)]))

    def __getitem__(self, section: str) -> Table:
        return self.sections[section]


_drawn_on: ContextVar[dict[str, str]] = ContextVar("drawn_on")


def draws_on(experiment: str, coverage: str) -> None:
    """Say that the question being answered uses this experiment."""
    _drawn_on.get({})[experiment] = coverage


def with_coverage(ask: Callable[[], Result]) -> Result:
    """Ask, and tell each table of the answer which experiments it draws on."""
    drawn_on: dict[str, str] = {}
    token = _drawn_on.set(drawn_on)
    try:
        result = ask()
    finally:
        _drawn_on.reset(token)
    _drawn_on.get({}).update(drawn_on)
    tables = result.sections.values() if isinstance(result, Answer) else [result] if isinstance(result, Table) else []
    # Where some tables are by experiment, the others are about the theory.
    for table in [table for table in tables if "experiment" in table.columns] or tables:
        table.coverage = list(drawn_on.values())
    return result


def check_section(name: str, sections: Collection[str]) -> None:
    if name not in sections:
        choice = f"Choose from {', '.join(sections)}." if sections else "This answer is a single table."
        raise StresstypError(f"There is no section '{name}'. {choice}")


def section_of(result: Table | Answer, name: str) -> Table:
    sections = result.sections if isinstance(result, Answer) else {}
    check_section(name, sections)
    chosen = copy(sections[name])
    others = {note for table in sections.values() for note in table.notes} - set(chosen.notes)
    chosen.notes = [note for note in result.notes if note not in others]
    return chosen


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as `1 run` or `3,020 runs`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"

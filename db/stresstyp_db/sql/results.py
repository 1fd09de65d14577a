"""A query's rows, which stay in DuckDB until they are read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from duckdb import DuckDBPyConnection

from stresstyp_db.answers import Table

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

FETCH_ROWS = 50_000

Result = TypeVar("Result")


class Runner(Protocol):
    connection: DuckDBPyConnection

    def attempt(self, work: Callable[[], Result]) -> Result: ...

    def note_inputs(self) -> None: ...


class QueryResult(Table):
    def __init__(self, columns: Sequence[str], runner: Runner, query: str, parameters: Mapping[str, object]) -> None:
        super().__init__(columns, ())
        self._runner = runner
        self._execute = partial(runner.connection.execute, query, parameters or None)
        self._relation = partial(runner.connection.sql, query, params=parameters or None)

    @cached_property
    def rows(self) -> list[Sequence[Any]]:
        return list(self.stream())

    def stream(self) -> Iterator[Sequence[Any]]:
        cursor = self._runner.attempt(self._execute)
        blocks = self._blocks(lambda: cursor.fetchmany(FETCH_ROWS) or None)
        # The first rows at once, so that most errors come before any output.
        return chain(next(blocks, ()), chain.from_iterable(blocks))

    def to_arrow(self) -> "pa.RecordBatchReader":
        import pyarrow as pa

        reader = self._runner.attempt(lambda: self._relation().to_arrow_reader(FETCH_ROWS))
        return pa.RecordBatchReader.from_batches(reader.schema, self._blocks(lambda: next(reader, None)))

    def to_frame(self) -> "pd.DataFrame":
        frame: pd.DataFrame = self._runner.attempt(lambda: self._relation().df())
        return frame

    def _blocks(self, fetch: Callable[[], Result | None]) -> Iterator[Result]:
        while (block := self._runner.attempt(fetch)) is not None:
            yield block
        self._runner.note_inputs()

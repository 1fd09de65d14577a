"""Arranges a question's rows for showing. Nothing here changes a value."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup, escape

from stresstyp.theories.dresher_kaye.parameters import NAMES
from stresstyp_db.answers import Answer, Table
from stresstyp_db.presentation.formats.documents import Column, displayed
from stresstyp_web.asking import ParameterError

SYSTEM_COLUMNS = {"id", "system_id", "other_id", "mirror_id", "nearest_system_id", "rival"}
HEADINGS = {
    "id": "system",
    "system_id": "system",
    "other_id": "system",
    "nearest_system_id": "nearest system",
    "specification_id": "specification",
    "p_volume": "P-volume",
} | {name: name for name in NAMES}
PROSE_LENGTH = 40


class Shown(NamedTuple):
    columns: list[Column]
    body: Markup


def without(table: Table, *columns: str) -> Table:
    kept = [index for index, name in enumerate(table.columns) if name not in columns]
    rows = ([row[index] for index in kept] for row in table.rows)
    return Table([table.columns[index] for index in kept], rows, table.notes, table.title)


def sorted_by(table: Table, sort: str | None) -> Table:
    """By a column, falling if its name has a leading minus. Empty cells come last either way."""
    if sort is None:
        return table
    falling = sort not in table.columns
    name = sort.removeprefix("-") if falling else sort
    if name not in table.columns:
        raise ParameterError(["sort"], f"There is no column '{name}'. Choose from {', '.join(table.columns)}.")
    index = table.columns.index(name)
    try:
        rows = sorted((row for row in table.rows if row[index] is not None), key=lambda r: r[index], reverse=falling)
    except TypeError:
        raise ParameterError(["sort"], f"The values of {name} have no order.") from None
    return Table(table.columns, rows + [row for row in table.rows if row[index] is None], table.notes, table.title)


def heading(column: str) -> str:
    """Other columns keep their names, which are those of the exports and the notes."""
    return HEADINGS.get(column) or column.replace("_", " ")


def shown(table: Table, linked: bool = True) -> Shown:
    """Cells read as they do in the terminal. They are joined here, since a template is slow at thousands."""
    columns = displayed(table)
    cells = [list(_cells(column, linked)) for column in columns]
    return Shown(columns, Markup("".join(f"<tr>{''.join(row)}</tr>\n" for row in zip(*cells, strict=True))))


def _cells(column: Column, linked: bool) -> Iterator[str]:
    prose = any(len(cell) > PROSE_LENGTH for cell in column.cells)
    kind = "number" if column.numeric else "prose" if prose else "short"
    links = linked and column.numeric and column.name in SYSTEM_COLUMNS
    for cell in map(escape, column.cells):
        yield (
            f'<td class="{kind}">'
            + (f'<a href="/systems/{cell}">{cell}</a>' if links and cell else f"{cell}")
            + "</td>"
        )


def common_notes(answer: Answer) -> list[str]:
    """The notes to put first: those of the whole answer or of several tables. The rest go under their table."""
    owners = Counter(note for table in answer.sections.values() for note in set(table.notes))
    return [note for note in answer.notes if owners[note] != 1]

"""OTSoft's tableaux: input, candidate, frequency, then a column for each constraint."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from stresstyp.errors import StresstypError
from stresstyp.ot.tableaux import Tableau, Tableaux, check_size, count_marks
from stresstyp.readers.files import Grid, Row, read_grids
from stresstyp.readers.table import MAX_ROWS_ABOVE_HEADER, read_amount

INPUT, CANDIDATE, FREQUENCY, FIRST_CONSTRAINT = range(4)
CANDIDATE_LABELS = {"candidate", "candidates", "output", "outputs", "sr"}


def read_otsoft(path: Path) -> Tableaux:
    grids = read_grids(path)
    found = [(grid, header) for grid in grids if (header := _find_header(grid)) is not None]
    if not found:
        faults = [grid.fault for grid in grids if grid.fault and not grid.rows]
        raise StresstypError(
            f"{path}, {faults[0]}."
            if faults
            else f"{path} has no row of constraint names. In OTSoft's layout that row starts with three "
            "empty cells, above the inputs, the candidates and the frequencies."
        )
    if len(found) > 1 and found[0][0].sheet is not None:
        sheets = " and ".join(f"'{grid.sheet}'" for grid, _ in found)
        raise StresstypError(f"{path} has tableaux on the sheets {sheets}. Keep one.")
    grid, header = min(found, key=lambda pair: pair[0].rows[pair[1]].line)
    if grid.fault:
        raise StresstypError(f"{path}, {grid.fault}.")
    try:
        return _read_rows(grid.rows[header:], grid.separator)
    except StresstypError as error:
        raise StresstypError(f"{path}: {error}") from error


def _names_constraints(cells: list[str]) -> bool:
    if not any(character.isalpha() for cell in cells[FIRST_CONSTRAINT:] for character in cell):
        return False
    return not (cells[CANDIDATE] or cells[FREQUENCY]) or cells[CANDIDATE].casefold() in CANDIDATE_LABELS


def _find_header(grid: Grid) -> int | None:
    for position, (_, cells) in enumerate(grid.rows[: MAX_ROWS_ABOVE_HEADER + 1]):
        if _names_constraints(cells):
            return position
        if len(cells) > FIRST_CONSTRAINT and cells[-1].isdigit() and not cells[INPUT]:
            return None  # A candidate, not a title: skipping it would lose data.
    return None


def _place(row: Row, column: int) -> str:
    letters, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"row {row.line}, column {column + 1} ({letters})"


def _read_rows(rows: list[Row], separator: str | None) -> Tableaux:
    abbreviated = len(rows) > 1 and _names_constraints(rows[1].cells)
    headers = [row.cells for row in rows[: 1 + abbreviated]]
    constraints = tuple(headers[0][FIRST_CONSTRAINT:])
    if "" in constraints:
        place = _place(rows[0], FIRST_CONSTRAINT + constraints.index(""))
        raise StresstypError(f"{place} has no constraint name. Name the column or remove it.")
    body = [row for row in rows if row.cells not in headers]
    check_size(len(constraints), len(body))
    if not body:
        raise StresstypError("There are constraint names but no candidates.")
    if abbreviated and len(headers[1]) > len(headers[0]):
        raise StresstypError(f"{_place(rows[1], len(headers[0]))} has an abbreviation but no name above it.")
    tableaux = tuple(_read_tableau(block, constraints, separator) for block in _split_inputs(body))
    abbreviations = tuple(headers[1][FIRST_CONSTRAINT:]) if abbreviated else ()
    return Tableaux(constraints, tableaux, abbreviations=abbreviations)


def _split_inputs(rows: list[Row]) -> list[list[Row]]:
    """A tableau starts wherever an input is written, unless it only repeats the cell above."""
    if not rows[0].cells[INPUT]:
        raise StresstypError(f"{_place(rows[0], INPUT)} has no input for the first candidate.")
    blocks: list[list[Row]] = []
    above = ""
    for row in rows:
        if row.cells[INPUT] not in ("", above):
            blocks.append([])
        blocks[-1].append(row)
        above = row.cells[INPUT]
    return blocks


@lru_cache(maxsize=256)
def _read_marks(cell: str, separator: str | None) -> int:
    return count_marks(read_amount(cell, separator)) if cell else 0


def _read_tableau(rows: list[Row], constraints: tuple[str, ...], separator: str | None) -> Tableau:
    marks = np.zeros((len(rows), len(constraints)), np.int16)
    frequencies = np.zeros(len(rows))
    width = FIRST_CONSTRAINT + len(constraints)
    for candidate, row in enumerate(rows):
        if len(row.cells) <= CANDIDATE or not row.cells[CANDIDATE]:
            raise StresstypError(f"{_place(row, CANDIDATE)} has no candidate. Write ∅ for an empty one.")
        if len(row.cells) > width:
            raise StresstypError(f"{_place(row, len(row.cells) - 1)} is not under any constraint's name.")
        for column, cell in enumerate(row.cells[FREQUENCY:], FREQUENCY):
            try:
                if column >= FIRST_CONSTRAINT:
                    marks[candidate, column - FIRST_CONSTRAINT] = _read_marks(cell, separator)
                elif cell:
                    frequencies[candidate] = read_amount(cell, separator)
            except StresstypError as error:
                heading = ("the frequency", *constraints)[column - FREQUENCY]
                raise StresstypError(f"{_place(row, column)}, {heading}: {error}") from error
    return Tableau(rows[0].cells[INPUT], tuple(row.cells[CANDIDATE] for row in rows), marks, frequencies)

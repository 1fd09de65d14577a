"""A user's file as text, or as rows of cells."""

import csv
import io
import logging
import re
import unicodedata
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from stresstyp.errors import StresstypError

MAX_FILE_BYTES = 100_000_000
SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = ("\t", ",", ";", "|")
# Text that a spreadsheet would run as a formula. An export to CSV or TSV guards it with an apostrophe, which
# reading takes off again. So text that already looks guarded gets one more.
FORMULA = r"^'*[=+\-@\t\r]."

_looks_like_formula = re.compile(FORMULA, re.DOTALL).match


class Row(NamedTuple):
    line: int
    cells: list[str]


class Grid(NamedTuple):
    """One way to read a file as cells: a sheet of a workbook, or text split at one separator.

    Cells are trimmed and in Unicode NFC. Empty rows and trailing empty cells are left out.
    """

    rows: list[Row]
    sheet: str | None = None
    separator: str | None = None
    fault: str | None = None
    """Why the rows stop early, if they do. Whoever chooses this grid must raise it."""


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise StresstypError(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > MAX_FILE_BYTES:
        raise StresstypError(f"{path} is over the limit of {MAX_FILE_BYTES // 1_000_000} MB.")
    return content


def read_text(path: Path) -> str:
    """Text in the encoding that its byte-order mark names, else UTF-8, else Windows-1252, with a warning."""
    from bs4.dammit import UnicodeDammit

    if not (content := read_bytes(path)):
        return ""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup, str(decoded.original_encoding)
    if text is None or "\0" in text:
        raise StresstypError(f"{path} is not a text file. Save it as UTF-8 text or as .xlsx.")
    if decoded.contains_replacement_characters:
        _warn_of_encoding(path, text, f"{encoding} with \ufffd for each byte that is not")
    elif not encoding.startswith("utf"):
        _warn_of_encoding(path, text, encoding.capitalize())
    return unicodedata.normalize("NFC", text)


def _warn_of_encoding(path: Path, text: str, reading: str) -> None:
    """No program can tell one 8-bit encoding from another, so the user must see what became of the letters."""
    suspect = "\ufffd" if "\ufffd" in text else r"[^\0-\x7f]"
    words = re.finditer(rf"{suspect}[^\t\n\r ,;|]{{0,30}}", text)
    examples = []
    for word in islice(words, 3):
        start = re.split(r"[\t\n\r ,;|]", text[max(0, word.start() - 30) : word.start()])[-1]
        line = len(re.findall(r"\r\n?|\n", text[: word.start()])) + 1
        examples.append(f"{start + word[0]!r} on line {line}")
    logging.getLogger("stresstyp").warning(
        f"{path} is not UTF-8. It was read as {reading}, which gives {', '.join(examples)}. "
        "If that is wrong, save it as UTF-8 or .xlsx and give it again."
    )


def unguarded(cell: str) -> str:
    """A cell of a text file without the apostrophe that kept it from being run as a formula."""
    return cell[1:] if cell.startswith("'") and _looks_like_formula(cell) else cell


def read_grids(path: Path) -> list[Grid]:
    """The candidate readings of a file. The caller, who knows what it should hold, chooses."""
    if path.suffix.lower() in SPREADSHEET_SUFFIXES:
        return _read_sheets(path)
    text = read_text(path)
    # Tabs are always a candidate, so that a file of one column is not split at its commas.
    return [_split(text, separator) for separator in SEPARATORS if separator in text or separator == "\t"]


def _add_row(rows: list[Row], line: int, cells: list[str]) -> None:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if cells:
        rows.append(Row(line, cells))


def _split(text: str, separator: str) -> Grid:
    # Strict, because a lenient reader lets one unclosed quote swallow the rest of the file.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    line = 1
    try:
        for cells in reader:
            # Two ditto marks are a well-formed quotation that hides the rows between them.
            if separator == "\t" and reader.line_num > line and any("\t" in cell for cell in cells):
                raise csv.Error("it runs on into the next row")
            _add_row(rows, line, list(map(unguarded, cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell is over the limit of {csv.field_size_limit():,} characters, or a quotation is not closed"
        else:
            cause = f"a quotation mark is out of place ({error})"
        return Grid(rows, separator=separator, fault=f"line {line}: {cause}")
    return Grid(rows, separator=separator)


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return unicodedata.normalize("NFC", str(value))


def _read_sheets(path: Path) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    grids = []
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        for name in workbook.sheet_names:
            rows: list[Row] = []
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            for line, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
                _add_row(rows, line, [_cell_text(value) for value in values])
            grids.append(Grid(rows, sheet=name))
    except CalamineError as error:
        raise StresstypError(f"Cannot read {path} as a spreadsheet: {error}.") from error
    return grids

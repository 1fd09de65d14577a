"""Reads a source of any kind: a user's annotations, an index of acceptors, or WALS."""

import re
from collections import Counter
from pathlib import Path

from stresstyp.attestation.acceptors import match_acceptor
from stresstyp.attestation.records import ACCEPTORS, ANNOTATIONS, EXACT, WALS, Language, Source, sentences
from stresstyp.attestation.wals import CODES, match_wals
from stresstyp.errors import StresstypError
from stresstyp.readers.acceptor import read_acceptor
from stresstyp.readers.cldf import find_metadata, read_cldf
from stresstyp.readers.table import Record, UserTable, read_table
from stresstyp.typology.systems import Typology

INDEX_NAME = "languages.csv"
MAX_LANGUAGES = 100_000
MAX_ACCEPTORS = 5_000
MAX_NAME_LENGTH = 200
SECONDARY_NOT_INCLUDED = 'Secondary stress is "Not included" in the source, so the language may have some.'


def locate(path: Path | str) -> Path:
    """The one file that stands for a source, whether the user named it or its folder."""
    path = Path(path)
    try:
        if metadata := find_metadata(path):
            return metadata
        if not path.is_dir():
            return path
        if (path / INDEX_NAME).exists():
            return path / INDEX_NAME
    except OSError as error:
        raise StresstypError(f"Cannot read {path}: {error.strerror}.") from error
    raise StresstypError(f"{path} is a folder with neither a CLDF dataset nor {INDEX_NAME}. Name a file.")


def default_name(file: Path) -> str:
    """The file's name, or its folder's where the file has a stock name."""
    file = file.resolve()
    if file.name != INDEX_NAME and not file.name.endswith("-metadata.json"):
        return file.stem
    return (file.parent.parent if file.parent.name == "cldf" else file.parent).name or file.stem


def read_source(typology: Typology, path: Path | str) -> Source:
    """Read and match all of a source, or raise. Languages that fit no system are included."""
    file = locate(path)
    if find_metadata(file):
        return _read_wals(typology, file)
    table = read_table(
        file,
        ("language", "system"),
        ("language", "system_id"),
        ("language", "acceptor"),
        optional=("note", "notes", "citation", "secondary_stress", "match"),
    )
    if len(table.records) > MAX_LANGUAGES:
        raise StresstypError(f"{file} is over the limit of {MAX_LANGUAGES:,} rows.")
    kind = ACCEPTORS if "acceptor" in table.columns else ANNOTATIONS
    languages = _read_acceptors(typology, table) if kind == ACCEPTORS else _read_annotations(typology, table)
    return Source(kind, list(dict.fromkeys(languages)))


def _name(record: Record) -> str:
    name = " ".join(record.cells["language"].split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise StresstypError(f"The language needs a name, of at most {MAX_NAME_LENGTH} characters.")
    return name


def _note(record: Record) -> str | None:
    return sentences(record.cells.get("note"), record.cells.get("notes"))


def _system_id(typology: Typology, text: str) -> int:
    found = re.fullmatch(r"(spec\s*:\s*)?([0-9]{1,9})(?:[.,]0{1,2})?", text, re.IGNORECASE)
    if not found:
        raise StresstypError(
            f"The system is '{text[:100]}'. Write an id such as 65, or a specification such as spec:391."
        )
    if found[1]:
        return typology.system_of(int(found[2])).id
    return typology.system(int(found[2])).id


def _read_annotations(typology: Typology, table: UserTable) -> list[Language]:
    languages = []
    for record in table.records:
        with table.at(record):
            # An export of `languages` has this layout; its loose matches must not come back as exact.
            if (match := record.cells.get("match") or EXACT).casefold() != EXACT:
                raise StresstypError(
                    f"The match is '{match[:100]}', but annotations are stored as exact. "
                    "Remove the row or the column 'match'."
                )
            system = _system_id(typology, record.cells[table.columns[1]])
            citation = record.cells.get("citation") or None
            languages.append(Language(_name(record), EXACT, (system,), _note(record), citation))
    return languages


def _read_acceptors(typology: Typology, table: UserTable) -> list[Language]:
    if len({record.cells["acceptor"] for record in table.records}) > MAX_ACCEPTORS:
        raise StresstypError(f"{table.path} is over the limit of {MAX_ACCEPTORS:,} acceptors.")
    entries = Counter(
        name for name, _ in {(record.cells["language"], record.cells["acceptor"]) for record in table.records}
    )
    matched: dict[str, Language] = {}
    languages = []
    for record in table.records:
        with table.at(record):
            name, file = _name(record), record.cells["acceptor"].replace("\\", "/")
            if not file:
                raise StresstypError(f"{name} has no acceptor. Give a path from the folder of this file.")
            if file not in matched:
                matched[file] = match_acceptor(typology, name, read_acceptor(table.path.parent / file))
        unrecorded = re.search(r"(?i)not\s+included", record.cells.get("secondary_stress", ""))
        count = entries[record.cells["language"]]
        which = f"This is one of the source's {count} accounts of it ({Path(file).stem})." if count > 1 else None
        note = sentences(_note(record), which, matched[file].note, SECONDARY_NOT_INCLUDED if unrecorded else None)
        citation = sentences(record.cells.get("citation"), f"Acceptor {Path(file).name}")
        languages.append(matched[file]._replace(name=name, note=note, citation=citation))
    return languages


def _read_wals(typology: Typology, metadata: Path) -> Source:
    dataset = read_cldf(metadata, CODES)
    if not dataset.languages:
        raise StresstypError(f"{metadata} has no values for the WALS stress features {', '.join(CODES)}.")
    known = {(f, f"{f}-{number}"): value for f in CODES for number, value in enumerate(CODES[f], 1)}
    languages = []
    for name, codes, references in dataset.languages:
        if unknown := [code for feature, code in codes.items() if (feature, code) not in known]:
            raise StresstypError(f"{metadata}: {name} has the code {unknown[0]}, which WALS does not define.")
        values = {feature: known[feature, code] for feature, code in codes.items()}
        languages.append(match_wals(typology, name, values, "; ".join(dict.fromkeys(references)) or None))
    return Source(WALS, languages, dataset.citation, dataset.licence)

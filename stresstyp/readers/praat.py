"""Praat's text files: OTGrammar and PairDistribution.

Such a file is a sequence of numbers, "strings" and <choices>. Every other word is a label, and so is the
rest of a line after `!`. That is why the long and the short form need no separate readers.
"""

import codecs
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from stresstyp.errors import StresstypError
from stresstyp.ot.tableaux import Tableau, Tableaux, check_size, count_marks
from stresstyp.readers.files import read_bytes, read_text

_TOKEN = re.compile(r'![^\r\n]*|"(?:[^"]++|"")*+"|\S+')
_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_VALUE_STARTS = frozenset('"<+-−.0123456789')
_VERSIONS = {"OTGrammar": ("", "0", "1", "2"), "PairDistribution": ("", "0")}


def is_praat(path: Path) -> bool:
    """Whether Praat wrote the file, in any of its formats."""
    # Dropping zero bytes lets the signature show through UTF-16 too.
    start = read_bytes(path)[:200].replace(b"\0", b"")
    return b"ooTextFile" in start or start.startswith(b"ooBinaryFile")


class _Values:
    """The values in a file, taken one by one."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = (token for token in _TOKEN.finditer(text) if token[0][0] in _VALUE_STARTS)
        self._position = 0

    @property
    def line(self) -> int:
        return len(self._text[: self._position + 1].splitlines()) or 1

    def _take(self, what: str) -> str:
        token = next(self._tokens, None)
        if token is None:
            raise StresstypError(f"The file ends before {what}.")
        self._position = token.start()
        return token[0]

    def enclosed(self, what: str, brackets: str = '""') -> str:
        token = self._take(what)
        if len(token) < 2 or token[0] + token[-1] != brackets:
            raise StresstypError(f"Expected {what} in {brackets}, but found {token[:40]}.")
        return token[1:-1].replace('""', '"').replace("\r\n", "\n")

    def number(self, what: str) -> float:
        token = self._take(what)
        if not _NUMBER.fullmatch(token) or not math.isfinite(float(token)):
            raise StresstypError(f"Expected a number for {what}, but found {token[:40]}.")
        return float(token)

    def count(self, things: str, least: int = 1) -> int:
        number = self.number(f"the count of {things}")
        if number < least or not number.is_integer():
            raise StresstypError(f"The count of {things} must be a whole number of {least} or more.")
        return int(number)

    def finish(self) -> None:
        if token := next(self._tokens, None):
            self._position = token.start()
            raise StresstypError("There is more here than the counts above announce. Correct them.")


@contextmanager
def _open_object(path: Path, kind: str) -> Iterator[tuple[_Values, int]]:
    """The values after the header, and the format's version. Errors inside get the file and line."""
    if read_bytes(path).startswith(b"ooBinaryFile"):
        raise StresstypError(f"{path} is a Praat binary file. In Praat, choose 'Save as text file'.")
    if not is_praat(path):
        raise StresstypError(f"{path} is not a Praat text file with a {kind}.")
    values = _Values(read_text(path))
    try:
        values.enclosed("the file type")
        found, _, version = values.enclosed("the object class").partition(" ")
        if found != kind:
            raise StresstypError(f"This is Praat's {found[:40]}, where its {kind} is needed.")
        if version not in _VERSIONS[kind]:
            raise StresstypError(f"Version {version[:40]} of the {kind} format is not supported.")
        yield values, int(version or 0)
        values.finish()
    except StresstypError as error:
        raise StresstypError(f"{path}, line {values.line}: {error}") from error


def read_grammar(path: Path) -> Tableaux:
    """An OTGrammar. It holds no data, so every frequency is 0."""
    with _open_object(path, "OTGrammar") as (values, version):
        if version >= 1 and (strategy := values.enclosed("the decision strategy", "<>")) != "OptimalityTheory":
            raise StresstypError(f"The decision strategy {strategy} is not supported, only OptimalityTheory.")
        if version >= 2 and values.number("the leak"):
            raise StresstypError("A leak other than 0 is not supported.")
        size = values.count("constraints")
        check_size(size, 0)
        constraints, rankings = zip(*(_read_constraint(values, version) for _ in range(size)), strict=True)
        if values.count("fixed rankings", least=0):
            raise StresstypError("Fixed rankings are not supported. Remove them.")
        tableaux, candidates = [], 0
        for _ in range(values.count("tableaus")):
            form, count = values.enclosed("an input"), values.count("candidates")
            candidates += count
            check_size(size, candidates)
            tableaux.append(_read_tableau(values, form, count, constraints))
    try:
        return Tableaux(constraints, tuple(tableaux), rankings)
    except StresstypError as error:
        raise StresstypError(f"{path}: {error}") from error


def _read_constraint(values: _Values, version: int) -> tuple[str, float]:
    name = values.enclosed("a constraint's name")
    ranking = values.number(f"the ranking of {name}")
    values.number(f"the disharmony of {name}")
    if version >= 2 and values.number(f"the plasticity of {name}") != 1:
        raise StresstypError(f"{name} has a plasticity of its own, which is not supported. Set it to 1.")
    return name, ranking


def _read_tableau(values: _Values, form: str, count: int, constraints: Sequence[str]) -> Tableau:
    candidates, marks = [], []
    cells = [f"the violations of {constraint}" for constraint in constraints]
    for _ in range(count):
        candidates.append(values.enclosed("a candidate"))
        marks.append([count_marks(values.number(cell)) for cell in cells])
    return Tableau(form, tuple(candidates), np.array(marks, np.int16), np.zeros(count))


def add_pairs(grammar: Tableaux, path: Path) -> Tableaux:
    """The grammar with the frequencies of a PairDistribution. A repeated pair's weights add up."""
    weights = {tableau.input: dict.fromkeys(tableau.candidates, 0.0) for tableau in grammar.tableaux}
    with _open_object(path, "PairDistribution") as (values, _):
        for _pair in range(values.count("pairs")):
            form, output = values.enclosed("an input"), values.enclosed("an output")
            weight = values.number("a weight")
            if weight < 0:
                raise StresstypError(f"The weight {weight:g} is below 0.")
            if not weight:
                continue
            if form not in weights:
                raise StresstypError(f"The grammar has no input '{form}'.")
            if output not in weights[form]:
                raise StresstypError(f"The grammar has no candidate '{output}' for '{form}'.")
            weights[form][output] += weight
    tableaux = (
        tableau._replace(frequencies=np.array(list(weights[tableau.input].values()))) for tableau in grammar.tableaux
    )
    return replace(grammar, tableaux=tuple(tableaux))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def encode_grammar(tableaux: Tableaux, values: Sequence[float], remark: str = "") -> bytes:
    """An OTGrammar text file: like Praat's own, ASCII where that will do, and otherwise UTF-16."""
    lines = ['File type = "ooTextFile"', 'Object class = "OTGrammar 2"', ""]
    lines += [f"! {line}" for line in remark.splitlines()]
    lines += ["<OptimalityTheory>", "0 ! leak", f"{len(tableaux.constraints)} constraints"]
    for number, (name, value) in enumerate(zip(tableaux.constraints, map(float, values), strict=True), 1):
        lines.append(f"constraint [{number}]: {_quoted(name)} {value!r} {value!r} 1")
    lines += ["", "0 fixed rankings", "", f"{len(tableaux.tableaux)} tableaus"]
    for number, (form, candidates, marks, _) in enumerate(tableaux.tableaux, 1):
        lines.append(f"input [{number}]: {_quoted(form)} {len(candidates)}")
        for position, (candidate, row) in enumerate(zip(candidates, marks.tolist(), strict=True), 1):
            lines.append(f"   candidate [{position}]: {_quoted(candidate)} {' '.join(map(str, row))}")
    text = "\n".join(lines) + "\n"
    return text.encode("ascii") if text.isascii() else codecs.BOM_UTF16_BE + text.encode("utf-16-be")

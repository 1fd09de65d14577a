"""The languages of a theory of constraints, on its own words and beyond them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from stresstyp.ot.factorial import FactorialLanguage, factorial_typology
from stresstyp.theories.constraints import ConstraintTheory, MetricalTableau

VARIES = "~"
"""Joins the outputs of tied winners."""


def languages_of(theory: ConstraintTheory, others: Sequence[MetricalTableau] = ()) -> list[FactorialLanguage]:
    """The factorial typology of the theory's tableaux and these others, sorted by winners."""
    tables = [tableau.marks for tableau in (*theory.tableaux, *others)]
    everyone = range(len(theory.constraints))
    lasts = map(theory.constraints.index, theory.one_last)
    found = defaultdict(list)
    for order in [[(high, last) for high in everyone if high != last] for last in lasts] or [[]]:
        for language in factorial_typology(tables, order):
            found[language.winners].append(language)
    return [_merged(found[winners]) for winners in sorted(found)]


def _merged(parts: list[FactorialLanguage]) -> FactorialLanguage:
    whole = parts[0]
    for part in parts[1:]:
        whole = whole._replace(rankings=whole.rankings + part.rankings, needed=whole.needed & part.needed)
    return whole


def varying(outputs: Iterable[str]) -> str:
    """The outputs of tied winners as one, such as `010~100`."""
    return VARIES.join(sorted(set(outputs)))


def stresses_of(language: FactorialLanguage, tableaux: Sequence[MetricalTableau]) -> tuple[str, ...]:
    return tuple(
        tableau.stresses[rows[0]] if len(rows) == 1 else varying(tableau.stresses[row] for row in rows)
        for tableau, rows in zip(tableaux, language.winners, strict=True)
    )

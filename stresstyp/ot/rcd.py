"""Recursive Constraint Demotion (Tesar & Smolensky 2000): strata, or the rows that rule them out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stresstyp.errors import StresstypError
from stresstyp.ot.tableaux import Tableaux

MAX_CONFLICTS = 20

Preferences = NDArray[np.int8]
"""[row, constraint]: 1 where the constraint prefers the winner, -1 where it prefers the loser."""
Rows = NDArray[np.intp]


class Comparison(NamedTuple):
    input: str
    winner: str
    loser: str
    prefer_winner: tuple[str, ...]
    prefer_loser: tuple[str, ...]


class Stratification(NamedTuple):
    strata: list[list[str]]
    """Highest first; empty if there is a conflict."""
    conflicts: list[list[Comparison]]
    """Sets of rows that no ranking satisfies together, though one does if any row is left out."""
    more_conflicts: bool = False


def rank(tableaux: Tableaux) -> Stratification:
    """Rank the constraints so that each observed candidate beats all its rivals."""
    labels, preferences = _compare(tableaux)
    names = np.array(tableaux.constraints, object)
    strata, stuck = _demote(preferences, np.arange(len(labels)))
    if not len(stuck):
        return Stratification([list(names[stratum]) for stratum in strata], [])
    conflicts: list[list[Comparison]] = []
    while len(stuck) and len(conflicts) < MAX_CONFLICTS:
        rows = _shrink(preferences, stuck)
        conflicts.append([_describe(labels[row], preferences[row], names) for row in rows])
        _, stuck = _demote(preferences, np.setdiff1d(stuck, rows))
    return Stratification([], conflicts, bool(len(stuck)))


def _describe(label: tuple[str, str, str], row: Preferences, names: NDArray[np.object_]) -> Comparison:
    return Comparison(*label, tuple(names[row > 0]), tuple(names[row < 0]))


def _compare(tableaux: Tableaux) -> tuple[list[tuple[str, str, str]], Preferences]:
    tableaux.require_data()
    labels, blocks = [], []
    for form, candidates, marks, frequencies in tableaux.tableaux:
        observed = np.flatnonzero(frequencies)
        if len(observed) > 1:
            raise StresstypError(
                f"'{form}' varies between '{candidates[observed[0]]}' and '{candidates[observed[1]]}', but "
                "constraint demotion needs one winner for each input. For variation, use `ot learn`."
            )
        for winner in observed:
            labels += [(form, candidates[winner], loser) for loser in candidates if loser != candidates[winner]]
            blocks.append(np.sign(np.delete(marks, winner, axis=0) - marks[winner]))
    return labels, np.concatenate(blocks).astype(np.int8)


def _demote(preferences: Preferences, rows: Rows) -> tuple[list[Rows], Rows]:
    """The strata that can be placed, and the rows that they leave unexplained."""
    unranked = np.ones(preferences.shape[1], np.bool_)
    losers_preferred = (preferences[rows] < 0).sum(axis=0)
    strata = []
    while len(stratum := np.flatnonzero(unranked & (losers_preferred == 0))):
        strata.append(stratum)
        unranked[stratum] = False
        explained = preferences[np.ix_(rows, stratum)].any(axis=1)
        losers_preferred -= (preferences[rows[explained]] < 0).sum(axis=0)
        rows = rows[~explained]
    return strata, rows


def _shrink(preferences: Preferences, rows: Rows) -> Rows:
    """Drop rows, in ever smaller batches, for as long as the rest still conflict."""
    batch = len(rows)
    while batch > 1:
        batch = (batch + 1) // 2
        for dropped in np.split(rows, range(batch, len(rows), batch))[::-1]:
            _, stuck = _demote(preferences, np.setdiff1d(rows, dropped))
            if len(stuck):
                rows = stuck
    return rows

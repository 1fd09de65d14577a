"""Finds the optimal candidate under a noisy ranking.

A set of candidates is a row of bits, so a constraint filters 64 candidates at a time.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from stresstyp.learners.kernels.compiled import Floats, Integers, Seeds, inlined
from stresstyp.learners.kernels.gaussian import normal
from stresstyp.learners.kernels.random_numbers import below
from stresstyp.ot.tableaux import Marks

Bits = NDArray[np.uint64]

_ONE = np.uint64(1)
# Leaving out harmonically bounded candidates only saves time, so the search for them may stop early.
_MAX_BOUNDING_ROUNDS = 500


class Contests(NamedTuple):
    """Sets of rival candidates, laid end to end. Each `*_starts` array ends with the total."""

    marks: Marks
    """[candidate, constraint], for the candidates of all tableaux."""
    entrants: Integers
    """Candidates that may win. The nth of a contest is bit n of its sets."""
    entrant_starts: Integers
    judges: Integers
    """The constraints that tell any two of a contest's candidates apart."""
    judge_starts: Integers
    grades: Bits
    """For each judge in turn, its entrants as sets of equal violations, fewest first."""
    grade_starts: Integers


class Desk(NamedTuple):
    """A run's working space."""

    points: Floats
    """Each constraint's ranking value plus noise."""
    waiting: Floats
    survivors: Bits
    ignored: Bits
    """Entrants whose fate does not matter: evaluation may stop once only they survive."""


def _unbounded(marks: Marks) -> Integers:
    """Leave out rows that another row beats on some constraint and loses to on none."""
    totals = marks.sum(axis=1)
    rows = np.argsort(totals, kind="stable")
    for position in range(_MAX_BOUNDING_ROUNDS):
        if position >= len(rows) - 1:
            break
        best = rows[position]
        rows = rows[(marks[rows] < marks[best]).any(axis=1) | (totals[rows] == totals[best])]
    return np.sort(rows)


def _grade(marks: Marks) -> tuple[Bits, Integers]:
    """The sets of rows with equal marks, column by column and fewest first, and each column's blocks."""
    ordered = np.sort(marks.T)
    new_level = np.diff(ordered, prepend=-1) != 0
    columns, _ = np.nonzero(new_level)
    blocks = -(-len(marks) // 64)
    members = np.zeros((len(columns), blocks * 64), np.bool_)
    members[:, : len(marks)] = marks.T[columns] == ordered[new_level][:, np.newaxis]
    return np.packbits(members, bitorder="little").view("<u8"), new_level.sum(axis=1) * blocks


def _starts(parts: Sequence[Sequence[object] | NDArray[np.generic]]) -> Integers:
    return np.cumsum([0, *map(len, parts)])


def make_contests(marks: Marks, rivals: Sequence[Integers]) -> Contests:
    """A contest for each list of rows of `marks`."""
    entrants = [rows[_unbounded(marks[rows])] for rows in rivals]
    judges = [np.flatnonzero(np.ptp(marks[rows], axis=0)) for rows in rivals]
    grades, sizes = zip(*(_grade(marks[rows][:, own]) for rows, own in zip(entrants, judges, strict=True)), strict=True)
    return Contests(
        marks,
        np.concatenate(entrants),
        _starts(entrants),
        np.concatenate(judges),
        _starts(judges),
        np.concatenate(grades),
        np.cumsum(np.concatenate([[0], *sizes])),
    )


def tableau_rows(tables: Sequence[Marks]) -> list[Integers]:
    """The rows that each table takes up when they are stacked."""
    starts = _starts(tables)
    return np.split(np.arange(starts[-1]), starts[1:-1])


def make_desk(contests: Contests) -> Desk:
    constraints = contests.marks.shape[1]
    blocks = np.diff(contests.entrant_starts).max() // 64 + 1
    survivors = np.zeros(blocks, np.uint64)
    return Desk(np.zeros(constraints), np.zeros(constraints), survivors, survivors.copy())


@inlined
def add_noise(contests: Contests, contest: int, values: Floats, noise: float, desk: Desk, stream: Seeds) -> None:
    """Draw selection points. Those of constraints that are not judges here could change nothing."""
    for judge in range(contests.judge_starts[contest], contests.judge_starts[contest + 1]):
        constraint = np.uint64(contests.judges[np.uint64(judge)])
        desk.points[constraint] = values[constraint] + noise * normal(stream)


@inlined
def admit_all(contests: Contests, contest: int, desk: Desk) -> int:
    """Make every entrant a survivor. Returns how many 64-bit blocks they take."""
    size: int = contests.entrant_starts[contest + 1] - contests.entrant_starts[contest]
    blocks = (size + 63) >> 6
    for block in range(blocks):
        desk.survivors[block] = ~np.uint64(0) >> np.uint64(max(0, 64 * (block + 1) - size))
    return blocks


@inlined
def best_grade(contests: Contests, judge: int, blocks: int, desk: Desk) -> int:
    """Where in `grades` the judge's best set with a survivor in it starts."""
    grade: int = contests.grade_starts[judge]
    while True:
        shared = np.uint64(0)
        for block in range(blocks):
            shared |= desk.survivors[block] & contests.grades[np.uint64(grade + block)]
        if shared:
            return grade
        grade += blocks


@inlined
def apply_judge(contests: Contests, judge: int, blocks: int, desk: Desk) -> bool:
    """Keep the survivors with the fewest violations. Returns whether there is no need to go on."""
    grade = best_grade(contests, judge, blocks, desk)
    left, relevant = 0, np.uint64(0)
    for block in range(blocks):
        bits = desk.survivors[block] & contests.grades[np.uint64(grade + block)]
        desk.survivors[block] = bits
        left += int(bits != 0) + int(bits & (bits - _ONE) != 0)
        relevant |= bits & ~desk.ignored[block]
    return bool((left == 1) | (relevant == 0))


@inlined
def eliminate(contests: Contests, contest: int, desk: Desk) -> int:
    """Leave in `desk.survivors` the optima under `desk.points`. Returns the number of blocks."""
    blocks = admit_all(contests, contest, desk)
    first = contests.judge_starts[contest]
    judges = contests.judge_starts[contest + 1] - first
    for judge in range(judges):
        desk.waiting[judge] = desk.points[np.uint64(contests.judges[np.uint64(first + judge)])]
    for _ in range(judges):
        highest, point = 0, -np.inf
        for judge in range(judges):
            highest = judge if desk.waiting[judge] > point else highest
            point = max(point, desk.waiting[judge])
        desk.waiting[highest] = -np.inf
        if apply_judge(contests, first + highest, blocks, desk):
            break
    return blocks


@inlined
def optimum(contests: Contests, contest: int, desk: Desk, stream: Seeds) -> int:
    """The candidate that wins under `desk.points`, or -1 if an ignored one is sure to.

    Candidates with the same violations have equal chances.
    """
    blocks = eliminate(contests, contest, desk)
    relevant = np.uint64(0)
    for block in range(blocks):
        relevant |= desk.survivors[block] & ~desk.ignored[block]
    if not relevant:
        return -1
    winner, tied = 0, 0
    for block in range(blocks):
        bits = desk.survivors[block]
        while bits:
            tied += 1
            if tied == 1 or below(stream, tied) == 0:
                winner = 64 * block + int(np.int64(trailing_zeros(bits)))
            bits &= bits - _ONE
    candidate: int = contests.entrants[contests.entrant_starts[contest] + winner]
    return candidate


@inlined
def produce(contests: Contests, contest: int, values: Floats, noise: float, desk: Desk, stream: Seeds) -> int:
    add_noise(contests, contest, values, noise, desk, stream)
    return optimum(contests, contest, desk, stream)

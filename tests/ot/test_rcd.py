from itertools import permutations

import numpy as np
import pytest

from ot.support import PATER, R_DROPPING, make_tableaux, optima, shared_file
from stresstyp.errors import StresstypError
from stresstyp.ot.rcd import MAX_CONFLICTS, rank
from stresstyp.readers.tableaux import read_tableaux


def test_paters_case_is_a_total_ranking():
    assert rank(read_tableaux(PATER)).strata == [["C1"], ["C2"], ["C3"], ["C4"], ["C5"]]


def test_otsofts_tiny_example():
    tableaux = read_tableaux(shared_file("TinyIllustrativeFile.txt"))
    assert rank(tableaux).strata == [["*No Onset", "*Coda"], ["Max(t)", "Dep(?)"]]


def test_variation_is_refused():
    with pytest.raises(StresstypError, match="'kar' varies"):
        rank(read_tableaux(R_DROPPING))


def test_a_row_that_is_only_held_up_is_not_blamed():
    ranking = rank(
        make_tableaux(
            [(1, [0, 0, 1]), (0, [1, 0, 0])],
            [(1, [0, 1, 0]), (0, [1, 0, 0])],
            [(1, [1, 0, 0]), (0, [0, 1, 0])],
            [(0, [1, 1, 1]), (0, [0, 0, 0])],
        )
    )
    assert ranking.strata == []
    assert ranking.conflicts == [[("in1", "out0", "out1", ("C0",), ("C1",)), ("in2", "out0", "out1", ("C1",), ("C0",))]]


def test_a_loser_that_ties_with_the_winner_is_a_conflict():
    ranking = rank(make_tableaux([(1, [1, 0]), *[(0, [1, 0])] * (MAX_CONFLICTS + 1)]))
    assert ranking.conflicts[0] == [("in0", "out0", "out1", (), ())]
    assert ranking.more_conflicts


def satisfiable(rows, names):
    def satisfies(order, row):
        return next((name for name in order if name in row.prefer_winner + row.prefer_loser), None) in (
            row.prefer_winner
        )

    return any(all(satisfies(order, row) for row in rows) for order in permutations(names))


def test_against_trying_every_ranking():
    random = np.random.default_rng(0)
    seen = set()
    for _ in range(200):
        tables = random.integers(0, 3, (2, 3, 4))
        tableaux = make_tableaux(*([(row == 0, marks) for row, marks in enumerate(table)] for table in tables))
        working = {order for order in permutations(range(4)) if all(optima(t, order) == [0] for t in tables)}
        strata, conflicts, _ = rank(tableaux)
        seen.add(bool(working))
        assert bool(strata) == bool(working) != bool(conflicts)
        if strata:
            for direction in (1, -1):
                assert tuple(int(name[1]) for names in strata for name in names[::direction]) in working
        for rows in conflicts:
            assert not satisfiable(rows, tableaux.constraints)
            assert all(satisfiable(set(rows) - {row}, tableaux.constraints) for row in rows)
    assert seen == {True, False}

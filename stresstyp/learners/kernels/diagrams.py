"""The exact chance that a probabilistic grammar matches a datum, given each setting in turn.

The specifications that match a datum are kept as a reduced decision diagram (Bryant 1986), which has a few
dozen nodes where the set may have a thousand members. Lane 2i + v stands for parameter i having value v.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stresstyp.learners.kernels.compiled import Booleans, Floats, Integers, inlined, kernel
from stresstyp.learners.kernels.lanes import Lanes, aligned_rows, choose, load, store

SETTINGS = 32
NO_MATCH, MATCH = 0, 1
LEAVES = 2


class Diagrams(NamedTuple):
    """Datum d owns nodes `starts[d]` up to `starts[d + 1]`, and numbers them from 2, children first."""

    nodes: NDArray[np.uint16]
    """[node]: its parameter, its child for value 0, its child for value 1."""
    starts: Integers
    roots: Integers
    values: Floats
    """Working space: a row of lanes for each node of one diagram."""


def make_diagrams(matches: Booleans) -> Diagrams:
    starts, roots = np.zeros(len(matches) + 1, np.int64), np.zeros(len(matches), np.int64)
    # Room for the worst case. Pages that are never written take no memory.
    nodes = np.empty((matches.size, 3), np.uint16)
    _reduce(matches, nodes, starts, roots, np.empty(matches.shape[1], np.int64))
    values = aligned_rows(LEAVES + int(np.diff(starts).max()), SETTINGS, np.float64)
    values[MATCH] = 1.0
    return Diagrams(nodes[: starts[-1]].copy(), starts, roots, values)


@kernel
def _reduce(matches: Booleans, nodes: NDArray[np.uint16], starts: Integers, roots: Integers, level: Integers) -> None:
    end = 0
    for datum in range(len(matches)):
        size = len(level)
        for specification in range(size):
            level[specification] = matches[datum, specification]
        parameter = 0
        while size > 1:
            size //= 2
            first = end
            for pair in range(size):
                zero, one = level[2 * pair], level[2 * pair + 1]
                level[pair] = zero
                if zero != one:
                    node = first
                    while node < end and (nodes[node, 1] != zero or nodes[node, 2] != one):
                        node += 1
                    if node == end:
                        nodes[end, 0], nodes[end, 1], nodes[end, 2] = parameter, zero, one
                        end += 1
                    level[pair] = LEAVES + node - starts[datum]
            parameter += 1
        roots[datum] = level[0]
        starts[datum + 1] = end


@inlined
def match_chances(diagrams: Diagrams, datum: int, grammar: Floats) -> Lanes:
    """P(match | setting, grammar) in each setting's lane. The lanes beyond the parameters hold P(match)."""
    nodes, starts, roots, values = diagrams
    row = LEAVES
    for node in range(np.uint64(starts[datum]), np.uint64(starts[datum + 1])):
        setting = np.uint64(2) * nodes[node, 0]
        zero, one = load(values, nodes[node, 1], SETTINGS), load(values, nodes[node, 2], SETTINGS)
        mixed = zero * grammar[setting] + one * grammar[setting + np.uint64(1)]
        store(values, row, choose(1 << setting, zero, choose(2 << setting, one, mixed)))
        row += 1
    return load(values, roots[datum], SETTINGS)

"""The exact chance that a probabilistic grammar matches a datum, given each setting in turn.

The specifications that match a datum are kept as a reduced decision diagram (Bryant 1986), which has a few
dozen nodes where the set may have a thousand members. Each setting has a lane.
"""

import threading
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from stresstyp.learners.kernels.compiled import Floats, Integers, inlined, kernel
from stresstyp.learners.kernels.lanes import Blocks, Lanes, load, store, where
from stresstyp.learners.kernels.layouts import Layout
from stresstyp.learners.kernels.match_sets import MatchSets

NO_MATCH, MATCH = 0, 1
LEAVES = 2
SAMPLED_SETS = 64
Nodes = NDArray[np.unsignedinteger[Any]]
"""[node]: two edges, each a child and a setting. A parameter with more edges takes a chain of nodes, joined by
a setting past the last, which is certain."""


class Diagrams(NamedTuple):
    nodes: Nodes
    spans: Integers
    """[datum]: its first node, the one past its last, and its root. It numbers its nodes from 2, children first."""


class DiagramStore:
    """The diagrams of some sets of specifications, each made when a task first needs it."""

    def __init__(self, layout: Layout, rows: Integers, members: NDArray[np.uint8]) -> None:
        self._layout, self._rows, self._members = layout, rows, members
        # No diagram has as many nodes as there are specifications.
        self._nodes: Nodes = np.empty((len(rows), 4), np.uint16 if len(rows) < 2**16 else np.uint32)
        self._used = 0
        self._spans = np.full((len(members), 3), -1)
        self._lock = threading.Lock()

    @cached_property
    def _order(self) -> tuple[Integers, Integers, Integers]:
        """The parameters from the leaves up: their sizes, their first settings, and the rows in that order.

        The order decides how sums are rounded. Stored runs on binary spaces depend on its being the given one.
        """
        sizes, first_settings = self._layout.sizes, self._layout.first_settings
        forward = sizes, first_settings, self._rows
        if sizes.max() == 2:
            return forward
        backward = sizes[::-1].copy(), first_settings[::-1].copy(), self._rows.reshape(sizes[::-1]).T.ravel()
        sample = self._members[:: len(self._members) // SAMPLED_SETS + 1]
        return min(forward, backward, key=lambda order: sum(_reduce(bits, *order, self._nodes)[0] for bits in sample))

    def of(self, sets: Integers) -> Diagrams:
        with self._lock:
            for number in sets[self._spans[sets, 0] < 0].tolist():
                self._add(number)
            return Diagrams(self._nodes, self._spans[sets])

    def _add(self, number: int) -> None:
        start = self._used
        if start + len(self._rows) > len(self._nodes):
            # Other threads go on reading the old array.
            grown = np.empty((2 * start + len(self._rows), 4), self._nodes.dtype)
            grown[:start] = self._nodes[:start]
            self._nodes = grown
        count, root = _reduce(self._members[number], *self._order, self._nodes[start:])
        self._used += count
        self._spans[number] = start, self._used, root


_stores: WeakKeyDictionary[MatchSets, DiagramStore] = WeakKeyDictionary()


def diagrams_of(sets: MatchSets, numbers: Integers) -> Diagrams:
    store = _stores.get(sets) or _stores.setdefault(sets, DiagramStore(sets.layout, sets.rows, sets.members))
    return store.of(numbers)


@kernel
def _reduce(
    bits: NDArray[np.uint8], sizes: Integers, first_settings: Integers, rows: Integers, nodes: Nodes
) -> tuple[int, int]:
    """Write one set's nodes, a parameter at a time from the leaves up. Returns their number and the root."""
    level = np.empty(len(rows), np.int64)
    for specification in range(len(rows)):
        level[specification] = bits[rows[specification] >> 3] >> (rows[specification] & 7) & 1
    count, certain = 0, sizes.sum()
    for parameter, size in enumerate(sizes):
        parents = np.empty(len(level) // size, np.int64)
        slots = 1
        while slots < 2 * len(parents):
            slots *= 2
        earlier = np.full(slots, -1, np.int32)
        for parent in range(len(parents)):
            children = level[parent * size : (parent + 1) * size]
            parents[parent] = children[0]
            if not _all_equal(children):
                twin = _first_alike(level, size, parent, earlier)
                if twin == parent:
                    count = _join(children, first_settings[parameter], certain, nodes, count)
                    parents[parent] = LEAVES + count - 1
                else:
                    parents[parent] = parents[twin]
        level = parents
    return count, level[0]


@inlined
def _all_equal(children: Integers) -> bool:
    differences = 0
    for child in children:
        differences |= child ^ children[0]
    return differences == 0


@inlined
def _first_alike(level: Integers, size: int, parent: int, earlier: NDArray[np.int32]) -> int:
    """The first parent with these children, by way of the hash table `earlier`."""
    slot = 0
    for value in range(size):
        slot = (slot + level[parent * size + value]) * 0x2545F4914F6CDD1D
    slot >>= 32
    while True:
        slot = (slot + 1) & (len(earlier) - 1)
        if earlier[slot] < 0:
            earlier[slot] = parent
        differences = 0
        for value in range(size):
            differences |= level[parent * size + value] ^ level[earlier[slot] * size + value]
        if not differences:
            return int(earlier[slot])


@inlined
def _join(children: Integers, first_setting: int, certain: int, nodes: Nodes, count: int) -> int:
    """Append the nodes for one choice among a parameter's values. Edges that lead to no match are left out."""
    start, child, setting = count, NO_MATCH, certain
    for value in range(len(children)):
        if children[value] != NO_MATCH and child == NO_MATCH:
            child, setting = children[value], first_setting + value
        elif children[value] != NO_MATCH:
            nodes[count, 0], nodes[count, 1] = child, setting
            nodes[count, 2], nodes[count, 3] = children[value], first_setting + value
            child, setting, count = LEAVES + count, certain, count + 1
    if count == start:
        nodes[count, 0], nodes[count, 1], nodes[count, 2], nodes[count, 3] = child, setting, NO_MATCH, certain
        count += 1
    return count


class Scratch(NamedTuple):
    """Rows of lanes for `match_chances`."""

    given: Floats
    """[setting]: its chance given each lane's setting, if they are of one parameter; otherwise -1."""
    weights: Floats
    """[setting]: the same, with its chance under the grammar for -1."""
    values: Floats
    """[node]: the chance of a match from there."""


@inlined
def match_chances(diagrams: Diagrams, datum: int, grammar: Floats, scratch: Scratch, blocks: Blocks) -> Lanes:
    """P(match | setting, grammar) in each setting's lane. The lanes beyond the settings hold P(match)."""
    given, weights, values = scratch
    for setting in range(len(given)):
        known = load(given, setting, blocks)
        store(weights, setting, where(known < 0.0, grammar[setting], known))
    nodes, row = diagrams.nodes, LEAVES
    for node in range(np.uint64(diagrams.spans[datum, 0]), np.uint64(diagrams.spans[datum, 1])):
        one = load(values, nodes[node, 0], blocks) * load(weights, nodes[node, 1], blocks)
        other = load(values, nodes[node, 2], blocks) * load(weights, nodes[node, 3], blocks)
        store(values, row, one + other)
        row += 1
    return load(values, diagrams.spans[datum, 2], blocks)

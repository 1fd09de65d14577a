"""Partial orders of constraints, as sets of dominations (higher, lower). A constraint is a name or a number."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from stresstyp.errors import StresstypError

Node = TypeVar("Node", bound=Hashable)
DOMINATES = " >> "


def _below(dominations: Iterable[tuple[Node, Node]]) -> dict[Node, set[Node]]:
    """All that each constraint dominates, however indirectly, the lowest constraints first."""
    lower: defaultdict[Node, list[Node]] = defaultdict(list)
    for high, low in dominations:
        lower[high].append(low)
    below: dict[Node, set[Node]] = {}
    try:
        for node in TopologicalSorter(lower).static_order():
            below[node] = set(lower[node]).union(*(below[low] for low in lower[node]))
    except CycleError as error:
        circle = DOMINATES.join(map(str, reversed(error.args[1])))
        raise StresstypError(f"No ranking has {circle}: the dominations go in a circle.") from None
    return below


def closure(dominations: Iterable[tuple[Node, Node]]) -> frozenset[tuple[Node, Node]]:
    """The dominations and all that follow from them."""
    return frozenset((high, low) for high, lows in _below(dominations).items() for low in lows)


def reduction(dominations: Iterable[tuple[Node, Node]]) -> frozenset[tuple[Node, Node]]:
    """The fewest dominations from which these follow: the lines of their Hasse diagram."""
    below = _below(dominations)
    return frozenset(
        (high, low) for high, lows in below.items() for low in lows.difference(*(below[each] for each in lows))
    )


def strata(constraints: Sequence[Node], dominations: Iterable[tuple[Node, Node]]) -> list[list[Node]]:
    """The constraints in layers, highest first, each as high as the dominations let it be."""
    depths = dict.fromkeys(constraints, 0)
    for high, lows in reversed(_below(dominations).items()):
        for low in lows:
            depths[low] = max(depths[low], depths[high] + 1)
    return [[node for node in constraints if depths[node] == depth] for depth in sorted(set(depths.values()))]


def blocks(constraints: Sequence[Node], dominations: Collection[tuple[Node, Node]]) -> list[list[Node]]:
    """The finest division of the constraints in which each one dominates all those of every later block."""
    below = _below(dominations)
    order = [node for stratum in strata(constraints, dominations) for node in stratum]
    found: list[list[Node]] = [[]]
    shared = set(order)
    for position, node in enumerate(order, 1):
        found[-1].append(node)
        shared &= below.get(node, set())
        if 0 < len(shared) == len(order) - position:
            found.append([])
    return found

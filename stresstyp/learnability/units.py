"""The units of a test of attestation, and which of them have the same P-volume.

Twins are attested together, and mirror images are learned alike. So they are not separate pieces of evidence.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

Unit = tuple[int, ...]
"""A system with its twins and all their mirror images."""

# Where volumes rarely repeat, as in a theory of constraints, a few units of nearly the same volumes are compared.
CLOSE_RATIO, CLOSE_UNITS = 1.1, 5


def units_of(first_twins: Mapping[int, int], mirrors: Mapping[int, int | None]) -> list[Unit]:
    unit = {system: {system} for system in first_twins}
    for one, other in (*first_twins.items(), *mirrors.items()):
        if other is not None and unit[one] is not unit[other]:
            joined = unit[one] | unit[other]
            unit |= dict.fromkeys(joined, joined)
    return sorted({tuple(sorted(members)) for members in unit.values()})


def strata_of(units: Iterable[Unit], volumes: Mapping[int, int]) -> list[list[Unit]]:
    """Sets of units that have equally many systems, of equal P-volumes or else close ones."""
    equal: dict[tuple[int, ...], list[Unit]] = defaultdict(list)
    for unit in units:
        equal[tuple(sorted((volumes[system] for system in unit), reverse=True))].append(unit)
    strata: list[list[Unit]] = []
    unfilled: list[tuple[tuple[int, ...], list[Unit]]] = []
    for own, members in sorted(equal.items(), reverse=True):
        unfilled = [(top, each) for top, each in unfilled if len(each) < CLOSE_UNITS and top[0] <= CLOSE_RATIO * own[0]]
        stratum = next((each for top, each in unfilled if _are_close(top, own)), None)
        if stratum is None or len(members) >= CLOSE_UNITS:
            strata.append(stratum := [])
            unfilled.append((own, stratum))
        stratum += members
    return strata


def _are_close(one: Sequence[int], other: Sequence[int]) -> bool:
    return len(one) == len(other) and all(max(pair) <= CLOSE_RATIO * min(pair) for pair in zip(one, other, strict=True))

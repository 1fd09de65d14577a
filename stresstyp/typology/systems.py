"""The stress systems: classes of specifications that agree on every word of up to seven syllables."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from stresstyp.errors import NotFoundError
from stresstyp.phonology.words import MAIN, SECONDARY, typology_words
from stresstyp.theories.dresher_kaye.parameters import SPECIFICATION_COUNT, Specification, all_specifications
from stresstyp.typology.outputs import Outputs, tabulate


@dataclass(frozen=True)
class System:
    id: int
    specifications: tuple[int, ...]
    type: str
    edge_class: str | None

    @property
    def p_volume(self) -> int:
        return len(self.specifications)


def classify(specifications: list[Specification], stresses: set[str]) -> tuple[str, str | None]:
    """Type A to D, and for C and D the edge class, after section 7.2 of Nazarov & Jarosz (2021)."""
    if any(SECONDARY in stress for stress in stresses):
        return "A", None
    if any(spec.bounded == "off" for spec in specifications):
        return "B", None
    full_weighted_feet = any(spec.qs == "on" and spec.degenerate == "off" for spec in specifications)
    near_edge = all(MAIN in stress[:2] + stress[-2:] for stress in stresses)
    return "C" if full_weighted_feet else "D", "1-in" if near_edge else "2-in"


class Typology:
    """All systems, numbered from 1 in the order of their lowest specification."""

    def __init__(self) -> None:
        self.outputs: Outputs = tabulate(typology_words())
        classes = defaultdict(list)
        for number, row in enumerate(self.outputs.codes):
            classes[row.tobytes()].append(number)
        self.systems = tuple(self._classified(n, members) for n, members in enumerate(classes.values(), 1))
        self.system_ids = np.empty(SPECIFICATION_COUNT, np.int64)
        """The system of each specification."""
        for system in self.systems:
            self.system_ids[list(system.specifications)] = system.id

    def _classified(self, number: int, members: list[int]) -> System:
        used = np.flatnonzero(np.bincount(self.outputs.codes[members[0]]))
        stresses = {self.outputs.patterns[code] for code in used.tolist()}
        return System(number, tuple(members), *classify([all_specifications()[m] for m in members], stresses))

    def system(self, number: int) -> System:
        if not 1 <= number <= len(self.systems):
            raise NotFoundError(f"There is no system {number}: ids run from 1 to {len(self.systems)}.")
        return self.systems[number - 1]

    def stresses(self, system: System) -> list[str]:
        """The system's stress on each of `outputs.words`."""
        return self.outputs.stresses(system.specifications[0])

    def mirror(self, system: System) -> System:
        return self.system(int(self.system_ids[all_specifications()[system.specifications[0]].mirrored().id]))

    @cached_property
    def codes(self) -> NDArray[np.int32]:
        """`outputs.codes` with a row for each system; system n is row n - 1."""
        return self.outputs.codes[[system.specifications[0] for system in self.systems]]

    def distances(self) -> NDArray[np.int64]:
        """For each pair of systems, the number of words that they stress differently."""
        return np.array([np.count_nonzero(self.codes != row, axis=1) for row in self.codes])

    def telling_words(self, system: System) -> list[str]:
        """A few words whose stress sets the system apart from all others, shortest first.

        Light words of odd and even length show the rhythm. Each further word is the shortest that rules
        out the most remaining rivals.
        """
        words, own = self.outputs.words, self.codes[system.id - 1]
        chosen = [words.index(".".join(["CV"] * length)) for length in (2, 5, 6)]
        rivals = self.codes[(self.codes[:, chosen] == own[chosen]).all(axis=1)]
        while len(rivals) > 1:
            chosen.append(int((rivals != own).sum(axis=0).argmax()))
            rivals = rivals[rivals[:, chosen[-1]] == own[chosen[-1]]]
        return [words[index] for index in sorted(chosen)]


@cache
def typology() -> Typology:
    return Typology()


def systems() -> dict[int, System]:
    """The 302 systems, by id."""
    return {system.id: system for system in typology().systems}

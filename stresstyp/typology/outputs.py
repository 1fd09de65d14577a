"""What every specification does with every word of a list, without parsing anything twice."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stresstyp.theories.dresher_kaye.grammar import parse_weights, weigh
from stresstyp.theories.dresher_kaye.parameters import SPECIFICATION_COUNT, Specification, all_specifications

# The (qs, cvc) pairs that weigh syllables differently.
WEIGHINGS = (("off", "light"), ("on", "light"), ("on", "heavy"))


def weighing(spec: Specification) -> tuple[str, str]:
    return WEIGHINGS[0] if spec.qs == "off" else (spec.qs, spec.cvc)


@cache
def footing(spec: Specification) -> Specification:
    """A stand-in shared by specifications that parse every string of weights alike.

    It resets the settings that `grammar.parse_weights` never consults for them.
    """
    return spec._replace(
        qs="on",
        cvc="light",
        dir=spec.dir if spec.bounded == "on" else "l-to-r",
        xm_dir=spec.xm_dir if spec.xm == "on" else "left",
        degenerate=spec.degenerate if spec.heavy_head == "off" else "off",
    )


class Outputs(NamedTuple):
    """Specification s gives word w the stress `patterns[codes[s, w]]`."""

    words: tuple[str, ...]
    patterns: tuple[str, ...]
    codes: NDArray[np.int32]

    def stresses(self, specification: int) -> list[str]:
        return [self.patterns[code] for code in self.codes[specification].tolist()]


def tabulate(words: Sequence[str], specifications: Sequence[int] = range(SPECIFICATION_COUNT)) -> Outputs:
    """Stress the words, which may have any length. Rows follow the order of `specifications`."""
    weight_numbers: dict[str, int] = {}
    columns = {
        pair: np.array([weight_numbers.setdefault(weigh(word, *pair), len(weight_numbers)) for word in words])
        for pair in WEIGHINGS
    }
    rows_by_footing = defaultdict(list)
    for row, number in enumerate(specifications):
        spec = all_specifications()[number]
        rows_by_footing[footing(spec)].append((row, weighing(spec)))

    patterns: dict[str, int] = {}
    codes = np.empty((len(specifications), len(words)), np.int32)
    for stand_in, rows in rows_by_footing.items():
        stresses = (parse_weights(weights, stand_in).stress for weights in weight_numbers)
        by_weights = np.array([patterns.setdefault(stress, len(patterns)) for stress in stresses], np.int32)
        for row, pair in rows:
            codes[row] = by_weights[columns[pair]]
    return Outputs(tuple(words), tuple(patterns), codes)

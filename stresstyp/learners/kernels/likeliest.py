"""The system that a grammar of independent probabilities is likeliest to speak."""

import numpy as np

from stresstyp.learners.kernels.compiled import Floats, Integers, Seeds, inlined, kernel
from stresstyp.learners.kernels.layouts import Layout

# Systems whose chances agree to twelve places are tied.
PRECISION = 1e12


def likeliest_systems(layout: Layout, systems: Integers, grammars: Floats, choices: Seeds) -> tuple[Integers, Floats]:
    """For each grammar, the likeliest specification of its likeliest system, and that system's chance.

    `systems` has the system of each specification. Each grammar's choice picks among systems that tie.
    """
    specifications, probabilities = np.empty(len(grammars), np.int64), np.empty(len(grammars))
    scratch = np.empty(len(systems)), np.empty(systems.max() + 1)
    _find(layout, systems, grammars, choices, scratch, specifications, probabilities)
    return specifications, probabilities


@inlined
def _expand(layout: Layout, grammar: Floats, chances: Floats) -> None:
    """Write the chance of each specification."""
    chances[0] = 1.0
    for parameter in range(len(layout.sizes)):
        size, origin, stride = layout.sizes[parameter], layout.origins[parameter], layout.strides[parameter]
        for value in range(size - 1, -1, -1):
            chance = 1 - grammar[origin + 1] if size == 2 and value == 0 else grammar[origin + value]
            for earlier in range(stride):
                chances[np.uint64(value * stride + earlier)] = chance * chances[earlier]


@inlined
def _greatest(totals: Floats, choice: np.uint64) -> tuple[int, float]:
    most, ties = 0.0, 0
    for system in range(len(totals)):
        totals[system] = np.rint(totals[system] * PRECISION)
        if totals[system] >= most:
            most, ties = totals[system], 1 + ties * (totals[system] == most)
    system, passed = -1, np.int64(choice % np.uint64(ties))
    while passed >= 0:
        system += 1
        passed -= totals[system] == most
    return system, most / PRECISION


@kernel
def _find(
    layout: Layout,
    systems: Integers,
    grammars: Floats,
    choices: Seeds,
    scratch: tuple[Floats, Floats],
    specifications: Integers,
    probabilities: Floats,
) -> None:
    chances, totals = scratch
    for run in range(len(grammars)):
        _expand(layout, grammars[run], chances)
        for system in range(len(totals)):
            totals[system] = 0.0
        for specification in range(len(chances)):
            totals[np.uint64(systems[specification])] += chances[specification]
        chosen, probabilities[run] = _greatest(totals, choices[run])
        best = -1.0
        for specification in range(len(chances)):
            if systems[specification] == chosen and chances[specification] > best:
                specifications[run], best = specification, chances[specification]

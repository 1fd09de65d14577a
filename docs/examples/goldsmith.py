"""Stress as peaks of activation, after Goldsmith's (1994) dynamic model. It has no feet."""

from functools import cache

import numpy as np

from stresstyp import ParameterTheory


@cache
def peaks(is_heavy, alpha, beta, initial, final, heavy):
    """The syllables that are more active than their neighbours, the most active first."""
    size = len(is_heavy)
    own = heavy * np.array(is_heavy, float)
    own[0] += initial
    own[-1] += final
    # At equilibrium each has its own activation, plus alpha of the next one's and beta of the one before's.
    level = np.linalg.solve(np.eye(size) - alpha * np.eye(size, k=1) - beta * np.eye(size, k=-1), own)
    level = [-np.inf, *level.round(9).tolist(), -np.inf]  # Rounded, so that ties are ties on any machine.
    found = [n for n in range(size) if level[n] < level[n + 1] > level[n + 2]]
    return sorted(found, key=lambda n: -level[n + 1])


def stress(word, settings):
    coefficients = (settings[name] for name in ("alpha", "beta", "initial", "final", "heavy"))
    main, *others = peaks(tuple(syllable != "CV" for syllable in word), *coefficients) or [0]
    digits = ["0"] * len(word)
    for syllable in others if settings["secondary"] == "on" else []:
        digits[syllable] = "2"
    digits[main] = "1"
    return "".join(digits)


theory = ParameterTheory(
    parameters={
        "alpha": [-0.45, 0, 0.45],
        "beta": [-0.45, 0, 0.45],
        "initial": [-1, 0, 1],
        "final": [-1, 0, 1],
        "heavy": [0, 2],
        "secondary": ["off", "on"],
    },
    parse=stress,
    title="Goldsmith's dynamic model, on a grid of its coefficients",
)

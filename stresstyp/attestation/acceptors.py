"""Matches an acceptor against every system.

A system treats CVC as it treats either CV or CVV. So words of CV and CVV alone show all that it does
with light and heavy syllables, and twins that differ only in the weight of CVC fit or fail together.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stresstyp.attestation.records import COMPATIBLE, EXACT, WEIGHT_UNSPECIFIED, Language, Miss, sentences
from stresstyp.errors import StresstypError
from stresstyp.phonology.outputs import Outputs
from stresstyp.readers.acceptor import Acceptor
from stresstyp.typology.systems import Typology

# Longest word tried, by number of weights. Two weights go past the typology's seven syllables.
LONGEST = {1: 9, 2: 9, 3: 7, 4: 6, 5: 5}
LIGHT_AND_HEAVY = ("CV", "CVV")


class _Trial(NamedTuple):
    """A word that the acceptor accepts."""

    weights: str
    """In the acceptor's digits."""
    shape: str
    """As the systems see it."""


class _Comparison(NamedTuple):
    trials: list[_Trial]
    wrong: NDArray[np.bool_]
    """[system row, trial]: the acceptor rejects the system's stress."""
    heavy_from: str

    def error_rates(self) -> NDArray[np.float64]:
        """Each system's errors, with every word length counting equally lest the longest decide."""
        lengths = np.array([len(trial.weights) for trial in self.trials])
        rates: NDArray[np.float64] = (self.wrong / np.bincount(lengths)[lengths]).sum(axis=1)
        return rates.round(9)


@lru_cache(maxsize=2)
def _outputs(typology: Typology) -> Outputs:
    """A row for each system, in the order of their ids."""
    lengths = range(1, max(LONGEST.values()) + 1)
    words = [".".join(word) for length in lengths for word in product(LIGHT_AND_HEAVY, repeat=length)]
    return typology.system_outputs(words)


def match_acceptor(typology: Typology, name: str, acceptor: Acceptor) -> Language:
    """A system fits if, for every word that the acceptor accepts, its stress is among those accepted."""
    weights = acceptor.weights
    accepted = acceptor.accepted(LONGEST[len(weights)])
    if not accepted:
        raise StresstypError(f"The acceptor accepts no word of 1 to {LONGEST[len(weights)]} syllables.")
    best = min(_comparisons(typology, weights, accepted), key=lambda one: one.error_rates().min())
    fitting = np.flatnonzero(~best.wrong.any(axis=1))
    caveats = _caveats(weights, accepted)
    if len(weights) > 2 or not len(fitting):
        miss, note = _nearest(typology, weights, accepted, best)
        return Language(name, None, (), sentences(note, caveats), miss=miss)

    behaviours = {_outputs(typology).codes[row].tobytes() for row in fitting}
    match = EXACT if len(fitting) == 1 else WEIGHT_UNSPECIFIED if len(behaviours) == 1 else COMPATIBLE
    twins = "The source does not say whether CVC is heavy." if match == WEIGHT_UNSPECIFIED else None
    return Language(name, match, tuple((fitting + 1).tolist()), sentences(twins, caveats))


def _caveats(weights: str, accepted: dict[str, set[str]]) -> str | None:
    every_word = sum(len(weights) ** length for length in range(1, LONGEST[len(weights)] + 1))
    # A ban on monosyllables hides nothing, as every system stresses them alike.
    lacks_words = len(accepted.keys() | set(weights)) < every_word
    varies = any(len(stresses) > 1 for stresses in accepted.values())
    return sentences(
        "The source gives no stress for some words." if lacks_words else None,
        "The source allows several stresses for some words." if varies else None,
    )


def _comparisons(typology: Typology, weights: str, accepted: dict[str, set[str]]) -> Iterator[_Comparison]:
    """One for each way to draw the line between light and heavy."""
    words, patterns, codes = _outputs(typology)
    columns = {word: column for column, word in enumerate(words)}
    numbers = {pattern: number for number, pattern in enumerate(patterns)}
    for heavy_from in weights[1:] or weights:
        if len(weights) == 1:
            # Without weight, the same stress must hold whatever the syllables are.
            trials = [_Trial(weights * (shape.count(".") + 1), shape) for shape in words]
            trials = [trial for trial in trials if trial.weights in accepted]
        else:
            trials = [
                _Trial(word, ".".join(LIGHT_AND_HEAVY[weight >= heavy_from] for weight in word))
                for word in sorted(accepted, key=lambda word: (len(word), word))
            ]
        allowed = np.zeros((len(trials), len(patterns)), np.bool_)
        for row, trial in enumerate(trials):
            allowed[row, [numbers[stress] for stress in accepted[trial.weights] if stress in numbers]] = True
        given = codes[:, [columns[trial.shape] for trial in trials]]
        yield _Comparison(trials, ~allowed[np.arange(len(trials)), given], heavy_from)


def _nearest(
    typology: Typology, weights: str, accepted: dict[str, set[str]], comparison: _Comparison
) -> tuple[Miss, str]:
    trials, wrong, heavy_from = comparison
    rates = comparison.error_rates()
    row = min(typology.systems, key=lambda system: (rates[system.id - 1], -system.p_volume)).id - 1
    note = "No system fits."
    if len(weights) > 2:
        note = (
            f"The source has {len(weights)} weights and the theory two; "
            f"the nearest system takes W{heavy_from} and above as heavy."
        )
    if not wrong[row].any():
        return Miss(row + 1, None, None, None), f"{note} No word tried rules it out, so this is no sure gap."
    trial = trials[int(wrong[row].argmax())]
    word = ".".join(f"W{weight}" for weight in trial.weights) if len(weights) > 2 else trial.shape
    given = _outputs(typology).stresses(row)[_outputs(typology).words.index(trial.shape)]
    return Miss(row + 1, word, " or ".join(sorted(accepted[trial.weights])), given), note

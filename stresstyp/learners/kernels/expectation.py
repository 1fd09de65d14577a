"""The EDPL's update, (9) to (11) in Nazarov & Jarosz (2021), on all settings at once.

A grammar is a row of lanes with both values of every parameter, because `1 - p` runs out of precision long
before `p` does, and mirror-image systems must behave alike.
"""

import numpy as np

from stresstyp.learners.kernels.compiled import Floats, Seeds, inlined
from stresstyp.learners.kernels.diagrams import SETTINGS, Diagrams, match_chances
from stresstyp.learners.kernels.lanes import Lanes, bits, choose, store, swap_pairs
from stresstyp.learners.kernels.random_numbers import thirty_two_uniforms

SMOOTHING = 1e-250
# The smoothing lets even the smallest probability recover, so all of a double's range matters. Grammars are
# scaled by this power of two, which changes no digit and keeps them clear of slow denormal numbers.
SCALE = 2.0**950
# Where a falling double comes to rest. Nothing reaches 0, even at a rate of 1, as in exact arithmetic.
SMALLEST = 5e-324 * SCALE
# No sample has 53 bits of luck, and exact chances below this vanish beside the smoothing.
UNSAMPLED, NEGLIGIBLE = 2.0**-64 * SCALE, 1e-290 * SCALE
# So that the chance of no success, at least 0.5 to this power, cannot underflow.
MOST_TRIALS_AT_ONCE = 512


@inlined
def _binomial(stream: Seeds, trials: int, chance: Lanes) -> Lanes:
    """By inversion, for chances of at most a half."""
    failure = 1.0 - chance
    odds = chance / failure
    mass = chance * 0.0 + 1.0
    exponent = trials
    while exponent:
        mass = mass * failure if exponent & 1 else mass
        failure = failure * failure
        exponent >>= 1
    luck = thirty_two_uniforms(stream)
    successes = chance * 0.0
    for count in range(trials):
        more = luck >= mass
        if not bits(more):
            break
        successes = choose(more, successes + 1.0, successes)
        luck = luck - mass
        mass = mass * (odds * ((trials - count) / (count + 1)))
    return successes


@inlined
def _count_matches(stream: Seeds, samples: int, chances: Lanes) -> Lanes:
    """The matches among independent samples are one binomial draw on the exact chance of a match."""
    likely = chances >= 0.5
    rarer = choose(likely, 1.0 - chances, chances)
    rarer = choose(rarer < 2.0**-70, 0.0, rarer)
    count = rarer * 0.0
    for done in range(0, samples, MOST_TRIALS_AT_ONCE):
        count = count + _binomial(stream, min(samples - done, MOST_TRIALS_AT_ONCE), rarer)
    return choose(likely, samples - count, count)


@inlined
def count_matches(
    grammar: Lanes, diagrams: Diagrams, datum: int, samples: int, stream: Seeds, scratch: Floats
) -> Lanes:
    """Equation (11) before its division, or with no samples the exact chance that it estimates."""
    store(scratch, 0, choose(grammar < (UNSAMPLED if samples else NEGLIGIBLE), 0.0, grammar) * (1 / SCALE))
    chances = match_chances(diagrams, datum, scratch)
    if not samples:
        return chances
    return _count_matches(stream, samples, chances)


@inlined
def reward(grammar: Lanes, matches: Lanes) -> Lanes:
    """Equation (10): each setting's share of the credit for a match."""
    credit = (matches + SMOOTHING) * grammar
    return credit * (SCALE / (credit + swap_pairs(credit)))


@inlined
def update(grammar: Lanes, rewards: Lanes, rate: float) -> Lanes:
    """Equation (9b), the linear reward-penalty scheme."""
    moved = rewards * rate + grammar * (1.0 - rate)
    return choose(moved < SMALLEST, SMALLEST, moved)


@inlined
def unpack(grammar: Lanes, scratch: Floats, probabilities: Floats) -> None:
    """Write out each parameter's chance of its second value."""
    store(scratch, 0, grammar)
    for parameter in range(len(probabilities)):
        probabilities[parameter] = scratch[2 * parameter + 1] / (scratch[2 * parameter] + scratch[2 * parameter + 1])


UNDECIDED = np.full(SETTINGS, 0.5 * SCALE)

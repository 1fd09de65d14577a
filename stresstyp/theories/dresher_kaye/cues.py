"""Dresher & Kaye's cues: what to listen for, and how it sets the parameters in a fixed order.

Section 3.1 and note 5 of Nazarov & Jarosz (2021) give the order and the cues for QS, SecStress, Bounded and
HeavyHead. The others are reconstructed; docs/learners.md marks each.

What a word shows depends on which syllables count as heavy and as peripheral. The learner notes its signs
under each such view, so that a late change to an early parameter needs no word to be heard again.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from stresstyp.phonology.feet import Foot
from stresstyp.phonology.words import HEAVY, LIGHT, MAIN, SECONDARY, UNSTRESSED
from stresstyp.theories.dresher_kaye.grammar import build_feet, set_aside, weigh
from stresstyp.theories.dresher_kaye.parameters import Specification

DEFAULT = Specification.from_id(0)
# The settings of qs and cvc that weigh syllables differently.
WEIGHINGS = (("off", "light"), ("on", "light"), ("on", "heavy"))
EDGES = (("off", "left"), ("on", "left"), ("on", "right"))
VIEWS = tuple(product(WEIGHINGS, EDGES))
# In the order in which they are tried.
FOOTINGS = (
    *(("on", direction, foot) for foot in ("trochee", "iamb") for direction in ("l-to-r", "r-to-l")),
    *(("off", "l-to-r", foot) for foot in ("trochee", "iamb")),
)

# Signs in one word, as bits.
(
    SECONDARY_STRESS,
    STRESS_SET_ASIDE,
    LIGHT_STRESSED_INSIDE,
    HEAD_BEFORE_MAIN,
    MAIN_FAR_FROM_LEFT,
    LIGHT_HEADS_A_FOOT,
    LIGHT_MAIN_NOT_FIRST,
    LIGHT_MAIN_NOT_LAST,
) = (1 << bit for bit in range(8))
# Signs against one footing. Footing n has them shifted left by FOOTING_BITS * (n + 1).
STRESS_IN_WEAK_POSITION, SILENT_FOOT, FOOT_BEFORE_MAIN, FOOT_AFTER_MAIN, LONE_LIGHT_STRESSED = (
    1 << bit for bit in range(5)
)
FOOTING_BITS = 8


@lru_cache(maxsize=2**18)
def signs(word: str, stress: str) -> tuple[int, ...]:
    """The word's signs under each of VIEWS."""
    return tuple(found for weights in _weighed(word) for found in _signs_at_each_edge(weights, stress))


@lru_cache(maxsize=2**15)
def _weighed(word: str) -> list[str]:
    return [weigh(word, *weighing) for weighing in WEIGHINGS]


@lru_cache(maxsize=2**17)
def _signs_at_each_edge(weights: str, stress: str) -> list[int]:
    return [_signs(weights, stress, *edge) for edge in EDGES]


@lru_cache(maxsize=2**15)
def _trial_feet(weights: str, xm: str, xm_dir: str) -> tuple[int | None, range, list[list[Foot]]]:
    extrametrical, syllables = set_aside(weights, DEFAULT._replace(xm=xm, xm_dir=xm_dir))
    specs = (DEFAULT._replace(bounded=bounded, dir=direction, foot=foot) for bounded, direction, foot in FOOTINGS)
    return extrametrical, syllables, [build_feet(weights, syllables, spec) for spec in specs]


def _signs(weights: str, stress: str, xm: str, xm_dir: str) -> int:
    extrametrical, syllables, footings = _trial_feet(weights, xm, xm_dir)
    main, first, last = stress.index(MAIN), syllables[0], syllables[-1]
    stressed = {syllable for syllable, digit in enumerate(stress) if digit != UNSTRESSED}
    light = {syllable for syllable in stressed if weights[syllable] == LIGHT}
    found = (
        SECONDARY_STRESS * (SECONDARY in stress)
        | STRESS_SET_ASIDE * (extrametrical in stressed)
        | LIGHT_STRESSED_INSIDE * bool(light - {first, last})
        | HEAD_BEFORE_MAIN * (SECONDARY in stress[:main] or HEAVY in weights[first:main])
        | MAIN_FAR_FROM_LEFT * (main - first > 2)
        | LIGHT_HEADS_A_FOOT * bool(light and (len(stressed) > 1 or HEAVY in weights[first : last + 1]))
        | LIGHT_MAIN_NOT_FIRST * (main in light and main != first)
        | LIGHT_MAIN_NOT_LAST * (main in light and main != last)
    )
    for number, feet in enumerate(footings, 1):
        full = {foot.head for foot in feet if foot.first < foot.last or weights[foot.head] == HEAVY}
        lone = {foot.head for foot in feet} - full
        against = (
            STRESS_IN_WEAK_POSITION * bool(stressed - full - lone)
            | SILENT_FOOT * bool(full - stressed)
            | FOOT_BEFORE_MAIN * (min(full, default=main) < main)
            | FOOT_AFTER_MAIN * (max(full, default=main) > main)
            | LONE_LIGHT_STRESSED * bool(full and lone & stressed)
        )
        found |= against << FOOTING_BITS * number
    return found


def comparison_keys(word: str) -> tuple[str, str]:
    """Words with the same first key but different stress cue qs; with the same second, heavy CVC."""
    length, long_vowels, _ = _weighed(word)
    return length, long_vowels


def set_parameters(same_length_differ: bool, coda_matters: bool, seen: Sequence[int]) -> int:
    """The specification for the signs seen so far under each of VIEWS, set in Dresher & Kaye's order."""
    qs = "on" if same_length_differ else "off"
    cvc = "heavy" if coda_matters else "light"
    under = {edge: seen[VIEWS.index(((qs, cvc), edge))] for edge in EDGES}
    sec_stress = bool(under[EDGES[0]] & SECONDARY_STRESS)
    xm, xm_dir = next(edge for edge in reversed(EDGES) if not under[edge] & STRESS_SET_ASIDE)
    found = under[xm, xm_dir]

    bounded = "on" if qs == "off" or found & LIGHT_STRESSED_INSIDE else "off"
    main = "right" if found & HEAD_BEFORE_MAIN or (bounded == "on" and found & MAIN_FAR_FROM_LEFT) else "left"
    light_heads = LIGHT_HEADS_A_FOOT | (LIGHT_MAIN_NOT_FIRST if main == "left" else LIGHT_MAIN_NOT_LAST)
    heavy_head = "off" if qs == "off" or found & light_heads else "on"

    misfit = (
        STRESS_IN_WEAK_POSITION | SILENT_FOOT * sec_stress | (FOOT_BEFORE_MAIN if main == "left" else FOOT_AFTER_MAIN)
    )
    trials = [(f, found >> FOOTING_BITS * number) for number, f in enumerate(FOOTINGS, 1) if f[0] == bounded]
    # A footing that fits with full feet alone goes before one that needs degenerate feet.
    (_, direction, foot), against = min(trials, key=lambda t: (bool(t[1] & misfit), t[1] & LONE_LIGHT_STRESSED))
    degenerate = "on" if against & LONE_LIGHT_STRESSED else "off"
    sec = "on" if sec_stress else "off"
    return Specification(main, bounded, direction, foot, qs, cvc, heavy_head, xm, xm_dir, degenerate, sec).id

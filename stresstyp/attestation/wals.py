"""The values that WALS chapters 14 to 17 would give each system, and the systems that suit a language."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from stresstyp.attestation.records import COMPATIBLE, Language, sentences
from stresstyp.phonology.words import MAIN, SECONDARY, TYPOLOGY_LENGTH
from stresstyp.typology.systems import System, Typology

# By feature, the names of codes 1, 2, ... (Goedemans & van der Hulst 2013), shortened.
CODES = {
    "14A": ("no fixed stress", "initial", "second", "third", "antepenultimate", "penultimate", "ultimate"),
    "15A": (
        *("left-edge", "left-oriented", "right-edge", "right-oriented"),
        *("unbounded", "combined", "not predictable", "fixed stress"),
    ),
    "16A": (
        *("no weight", "long vowel", "coda consonant", "long vowel or coda consonant"),
        *("prominence", "lexical stress", "combined"),
    ),
    "17A": ("trochaic", "iambic", "dual", "undetermined", "no rhythmic stress"),
}
FIXED_POSITIONS = {
    0: "initial",
    1: "second",
    2: "third",
    -3: "antepenultimate",
    -2: "penultimate",
    -1: "ultimate",
}
# Shorter words cannot show a window of three syllables, and WALS overlooks what they do.
SHORTEST_TELLING_WORD = 4


def wals_values(system: System) -> dict[str, set[str]]:
    """For each feature, the values that could describe a language with this system."""
    stresses = dict(zip(system.typology.outputs.words, system.stresses, strict=True))
    long = {stress for stress in stresses.values() if len(stress) >= SHORTEST_TELLING_WORD}
    from_left = {stress.index(MAIN) for stress in long}
    from_right = {stress.index(MAIN) - len(stress) for stress in long}
    fixed = [FIXED_POSITIONS[min(places)] for places in (from_left, from_right) if len(places) == 1]
    return {
        "14A": set(fixed) or {"no fixed stress"},
        "15A": {"fixed stress" if fixed else _window(max(from_left) + 1, -min(from_right))},
        "16A": _weight_factors(system),
        "17A": _rhythms(system, stresses),
    }


def _window(from_left: int, from_right: int) -> str:
    if min(from_left, from_right) > 3:
        return "unbounded"
    side = "left" if from_left < from_right else "right"
    return f"{side}-edge" if min(from_left, from_right) == 2 else f"{side}-oriented"


@cache
def _lightened(words: tuple[str, ...], syllable: str) -> list[int]:
    """For each word, the column of the same word with CV in place of this syllable."""
    columns = {word: column for column, word in enumerate(words)}
    return [columns[".".join("CV" if one == syllable else one for one in word.split("."))] for word in columns]


def _weight_factors(system: System) -> set[str]:
    words, codes = system.typology.outputs.words, system.typology.outputs.codes[system.id - 1]
    if not np.array_equal(codes, codes[_lightened(words, "CVC")]):
        # Codas alone make weight in a language that has no long vowels.
        return {"long vowel or coda consonant", "coda consonant"}
    return {"no weight"} if np.array_equal(codes, codes[_lightened(words, "CVV")]) else {"long vowel"}


def _rhythms(system: System, stresses: Mapping[str, str]) -> set[str]:
    if not any(SECONDARY in stress for stress in stresses.values()):
        return {"no rhythmic stress"}
    light = ".".join(["CV"] * TYPOLOGY_LENGTH)
    if SECONDARY not in stresses[light]:
        # Secondary stress that needs a heavy syllable does not alternate.
        return {"no rhythmic stress", "undetermined"}
    # The same outputs can often be had from either foot.
    feet = {
        foot for parse in system.typology.theory.parse_under_each(light, system.specifications) for foot in parse.feet
    }
    return {"undetermined"} | {"trochaic" if head == first else "iambic" for first, last, head in feet if first < last}


@cache
def _systems_by_value(typology: Typology) -> dict[tuple[str, str], set[int]]:
    systems: dict[tuple[str, str], set[int]] = {(f, value): set() for f in CODES for value in CODES[f]}
    for system in typology.systems:
        for feature, values in wals_values(system).items():
            for value in values:
                systems[feature, value].add(system.id)
    return systems


def match_wals(typology: Typology, name: str, values: Mapping[str, str], citation: str | None = None) -> Language:
    """The systems that agree with every value given. The codes are too coarse to attest any."""
    given = sorted(values.items())
    allowed = {pair: _systems_by_value(typology)[pair] for pair in given}
    if values.get("16A") == "no weight" and values.get("14A") == "no fixed stress":
        # The code also means "weight factor unknown", which is likely where stress moves.
        del allowed["16A", "no weight"]
    systems = {system.id for system in typology.systems}.intersection(*allowed.values())
    note = "; ".join(f"{feature} {value}" for feature, value in given) + "."
    if systems:
        proviso = "Assumes no long vowels." if values.get("16A") == "coda consonant" else None
        return Language(name, COMPATIBLE, tuple(sorted(systems)), sentences(note, proviso), citation)
    lacking = " or ".join(f"{feature} {value}" for (feature, value), ids in allowed.items() if not ids)
    return Language(name, None, (), f"{note} No system has {lacking or 'these values together'}.", citation)

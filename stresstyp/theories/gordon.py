"""This project's formalisation of Gordon's (2002) grid constraints for stress that ignores weight."""

from stresstyp.phonology.words import MAIN, SECONDARY, UNSTRESSED
from stresstyp.theories.constraints import Constraint, ConstraintTheory

LAPSE, EXTENDED_LAPSE = UNSTRESSED * 2, UNSTRESSED * 3


def _distances(stress: str) -> int:
    return sum(before for before, digit in enumerate(stress) if digit != UNSTRESSED)


def _occurrences(part: str, stress: str) -> int:
    """They may overlap."""
    return sum(stress.startswith(part, start) for start in range(len(stress)))


VIOLATIONS: dict[str, Constraint] = {
    # For each stress, the syllables between it and the edge.
    "Align(x1,L)": lambda word, parse: _distances(parse.stress),
    "Align(x1,R)": lambda word, parse: _distances(parse.stress[::-1]),
    # Edges whose syllable is unstressed.
    "AlignEdges": lambda word, parse: (parse.stress[0] + parse.stress[-1]).count(UNSTRESSED),
    # Secondary stresses between main stress and the edge.
    "Align(x2,L)": lambda word, parse: parse.stress.partition(MAIN)[0].count(SECONDARY),
    "Align(x2,R)": lambda word, parse: parse.stress.partition(MAIN)[2].count(SECONDARY),
    # The last syllable is unstressed.
    "Nonfinality": lambda word, parse: parse.stress[-1] != UNSTRESSED,
    # Each two adjacent stressed syllables; each two, and each three, adjacent unstressed ones.
    "*Clash": lambda word, parse: _occurrences(MAIN * 2, parse.stress.replace(SECONDARY, MAIN)),
    "*Lapse": lambda word, parse: _occurrences(LAPSE, parse.stress),
    "*ExtendedLapse": lambda word, parse: _occurrences(EXTENDED_LAPSE, parse.stress),
    # The same, at an edge.
    "*LapseLeft": lambda word, parse: parse.stress.startswith(LAPSE),
    "*LapseRight": lambda word, parse: parse.stress.endswith(LAPSE),
    "*ExtendedLapseRight": lambda word, parse: parse.stress.endswith(EXTENDED_LAPSE),
}

theory = ConstraintTheory(
    VIOLATIONS,
    candidates="grid",
    words=["L" * length for length in range(1, 9)],
    one_last=["Align(x2,L)", "Align(x2,R)"],
    name="gordon",
)

"""Alber & Prince's system nGX: five constraints on feet, with no main stress told apart."""

from stresstyp import ConstraintTheory


def unfooted_syllables(word, parse):
    return len(word) - sum(foot.last - foot.first + 1 for foot in parse.feet)


theory = ConstraintTheory(
    constraints={
        "Parse": unfooted_syllables,
        "Iamb": lambda word, parse: sum(foot.head == foot.first for foot in parse.feet),
        "Trochee": lambda word, parse: sum(foot.head == foot.last for foot in parse.feet),
        "AFL": lambda word, parse: sum(foot.first for foot in parse.feet),
        "AFR": lambda word, parse: sum(len(word) - 1 - foot.last for foot in parse.feet),
    },
    candidates="footed-without-main",
    words=["L" * length for length in range(2, 9)],
    counts_as={"CVC": "CV", "CVV": "CV"},
)

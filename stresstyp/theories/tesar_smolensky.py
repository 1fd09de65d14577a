"""Tesar & Smolensky's (2000) metrical grammar, under the names that Praat gives its constraints."""

from itertools import product

from stresstyp.phonology.words import UNSTRESSED, read_word
from stresstyp.theories.constraints import Constraint, ConstraintTheory, MetricalTableau

WEIGHTS = (
    *("".join(weights) for length in range(2, 6) for weights in product("LH", repeat=length)),
    "L" * 6,
    "L" * 7,
)
WORDS = tuple(read_word(weights) for weights in WEIGHTS)
CAVEAT = (
    f"The OT learners hear only Tesar & Smolensky's {len(WORDS)} words and converge when the noiseless "
    "ranking stresses them all correctly; both the word set and the criterion differ from the paper's, "
    "so their figures are not directly comparable with the other learners'."
)

VIOLATIONS: dict[str, Constraint] = {
    # Unstressed heavy syllables.
    "WSP": lambda word, parse: list(zip(word, parse.stress, strict=True)).count(("CVV", UNSTRESSED)),
    # Feet that end in their head, and feet that do not.
    "FtNonfinal": lambda word, parse: sum(foot.head == foot.last for foot in parse.feet),
    "Iambic": lambda word, parse: sum(foot.head != foot.last for foot in parse.feet),
    # Unfooted syllables.
    "Parse": lambda word, parse: len(word) - sum(foot.last - foot.first + 1 for foot in parse.feet),
    # Feet of one light syllable.
    "FootBin": lambda word, parse: sum(word[foot.first : foot.last + 1] == ("CV",) for foot in parse.feet),
    # The word starts, and ends, with a foot.
    "WFL": lambda word, parse: parse.feet[0].first != 0,
    "WFR": lambda word, parse: parse.feet[-1].last != len(word) - 1,
    # Syllables between the main foot and the edge.
    "Main-L": lambda word, parse: parse.main_foot.first,
    "Main-R": lambda word, parse: len(word) - 1 - parse.main_foot.last,
    # The same, summed over all feet.
    "AFL": lambda word, parse: sum(foot.first for foot in parse.feet),
    "AFR": lambda word, parse: sum(len(word) - 1 - foot.last for foot in parse.feet),
    # The last syllable is unfooted.
    "Nonfinal": lambda word, parse: parse.feet[-1].last == len(word) - 1,
}
CONSTRAINTS = tuple(VIOLATIONS)

theory = ConstraintTheory(VIOLATIONS, candidates="footed", words=WORDS, name="tesar-smolensky")


def metrical_tableaux() -> tuple[MetricalTableau, ...]:
    return theory.tableaux

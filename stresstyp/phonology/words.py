"""Word shapes such as `CV.CVC.CVV`, and stress patterns such as `010`."""

import re
from functools import cache
from itertools import product

from stresstyp.errors import StresstypError

SYLLABLES = ("CV", "CVC", "CVV")
TYPOLOGY_LENGTH = 7
MAX_SYLLABLES = 100
LIGHT, HEAVY = "L", "H"
UNSTRESSED, MAIN, SECONDARY = "0", "1", "2"

_SPELLINGS = {"L": "CV", "H": "CVV"} | {syllable: syllable for syllable in SYLLABLES}


@cache
def typology_words() -> tuple[str, ...]:
    """The 3,279 words of one to seven syllables, shortest first."""
    lengths = range(1, TYPOLOGY_LENGTH + 1)
    return tuple(".".join(word) for length in lengths for word in product(SYLLABLES, repeat=length))


def word_length(word: str) -> int:
    return word.count(".") + 1


def read_word(text: str) -> str:
    """The standard spelling of a word typed as `cv.cvc`, `CV CVC`, `L H` or `LH` (L is CV, H is CVV)."""
    parts = re.findall(r"[^\s.\-]+", text.upper())
    if len(parts) == 1 and set(parts[0]) <= {"L", "H"}:
        parts = list(parts[0])
    if len(parts) > MAX_SYLLABLES:
        raise StresstypError(f"A word may have at most {MAX_SYLLABLES} syllables; this one has {len(parts)}.")
    unknown = [part for part in parts if part not in _SPELLINGS]
    if unknown or not parts:
        cause = f"'{unknown[0]}' is not CV, CVC or CVV" if unknown else "it has no syllables"
        raise StresstypError(f"Cannot read the word '{text}': {cause}. Write it like CV.CVC.CVV or L H L.")
    return ".".join(_SPELLINGS[part] for part in parts)


def read_stress(text: str, word: str, one_main: bool = True) -> str:
    """The standard spelling of the word's stress: a digit a syllable, by default with exactly one main stress."""
    stress = re.sub(r"[\s.\-]", "", text)
    if not re.fullmatch("[012]+", stress):
        raise StresstypError(f"Cannot read the stress '{text}': write a digit a syllable, 1 main, 2 secondary, 0 none.")
    if len(stress) != word_length(word):
        raise StresstypError(
            f"The stress {stress} has {len(stress)} digits, but {word} has {word_length(word)} syllables."
        )
    if one_main and stress.count(MAIN) != 1:
        raise StresstypError(f"The stress {stress} must have exactly one main stress (1); 2 is secondary.")
    return stress


def main_stress_only(stress: str) -> str:
    return stress.replace(SECONDARY, UNSTRESSED)

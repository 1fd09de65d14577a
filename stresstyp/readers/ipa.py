"""From syllabified IPA such as /bɛdˈnar.ski/ to a word shape and its stress. ipatok finds the segments."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ipatok import ipa, tokenise

from stresstyp.errors import StresstypError
from stresstyp.phonology.words import MAIN, MAX_SYLLABLES, SECONDARY, UNSTRESSED

MAX_CHARACTERS = 10 * MAX_SYLLABLES
STRESS_AFTER = {"ˈ": MAIN, "ˌ": SECONDARY, ".": UNSTRESSED}
LONG = frozenset("ːˑ")
SYLLABIC = frozenset("\N{COMBINING VERTICAL LINE BELOW}\N{COMBINING VERTICAL LINE ABOVE}")
NON_SYLLABIC = frozenset("\N{COMBINING INVERTED BREVE BELOW}\N{COMBINING INVERTED BREVE}")
TONE_NUMBERS = str.maketrans("", "", "⁰¹²³⁴⁵⁻")

# ipatok would settle on one meaning for each of these, or pass over it.
REFUSED = {
    "'’‘": "an apostrophe may mark stress or an ejective: write ˈ or ʼ",
    "?\N{REPLACEMENT CHARACTER}": "a letter seems to have been lost in saving: save as UTF-8 or .xlsx",
    "·": "a raised dot may be a syllable break or a length mark: write . or ˑ",
    ",;~/[]": "it holds more than one transcription, or a stray bracket",
    " \t\n\r\N{NO-BREAK SPACE}‿|‖": "it holds more than one word",
}
_REFUSED = re.compile("|".join(f"([{re.escape(symbols)}])" for symbols in REFUSED))
_BREAK = re.compile(r"\.?([ˈˌ])\.?|(\.)")
_OPTIONAL = re.compile(r"\([^()]*\)")


class Syllable(NamedTuple):
    shape: str
    starts_with_geminate: bool


def read_ipa(text: str) -> tuple[str, str]:
    """The word shape and stress of one transcription, with or without its slashes or brackets."""
    if len(text) > MAX_CHARACTERS:
        raise StresstypError(f"it is over the limit of {MAX_CHARACTERS} characters")
    if text[:1] + text[-1:] in ("//", "[]"):
        text = text[1:-1].strip()
    if not text:
        raise StresstypError("it has no transcription")
    if refused := _REFUSED.search(text):
        raise StresstypError(list(REFUSED.values())[(refused.lastindex or 1) - 1])
    if "(" not in text:
        return _read_syllables(text)
    full = _read_syllables(_OPTIONAL.sub(lambda sounds: sounds[0][1:-1], text))
    try:
        if _read_syllables(_OPTIONAL.sub("", text)) == full:
            return full
    except StresstypError:
        pass
    raise StresstypError("its shape or stress depends on the optional sounds in parentheses")


def _read_syllables(text: str) -> tuple[str, str]:
    text = text.translate(TONE_NUMBERS)
    parts = _BREAK.split(text if text.startswith(("ˈ", "ˌ")) else "." + text)
    stress = "".join([STRESS_AFTER[mark or "."] for mark in parts[1::3]])
    shapes: list[str] = []
    for part in parts[3::3]:
        syllable = _read_syllable(part)
        if isinstance(syllable, str):
            raise StresstypError(syllable)
        if syllable.starts_with_geminate and shapes[-1:] == ["CV"]:
            shapes[-1] = "CVC"
        shapes.append(syllable.shape)
    if len(shapes) > MAX_SYLLABLES:
        raise StresstypError(f"it is over the limit of {MAX_SYLLABLES} syllables")
    if stress == UNSTRESSED:
        stress = MAIN
    if stress.count(MAIN) != 1:
        raise StresstypError(f"it has {'more than one' if MAIN in stress else 'no'} main stress mark (ˈ)")
    return ".".join(shapes), stress


@lru_cache(maxsize=2**16)
def _read_syllable(text: str) -> Syllable | str:
    """The syllable, or why it is none. A language has few syllables, so both outcomes are kept."""
    if not text:
        return "it has a syllable break or stress mark with no syllable after it"
    try:
        segments: list[str] = tokenise(text, replace=True, unknown=True)
    except ValueError:
        return f"'{text}' starts with a tie bar"
    for symbol in "".join(segments):
        if ipa.is_letter(symbol) or ipa.is_tie_bar(symbol) or ipa.is_length(symbol):
            continue
        if not ipa.is_diacritic(symbol, strict=False):
            return f"'{symbol}' (U+{ord(symbol):04X}) is not an IPA symbol"
        if ipa.is_vowel(unicodedata.normalize("NFKD", symbol)[0]):
            return f"the raised vowel '{symbol}' may or may not add weight or a syllable"
    if segments and segments[0][0] in LONG:
        return f"'{text}' starts with a length mark"

    roles = "".join(map(_role, segments))
    if not (parts := re.fullmatch("([CG]*)(V[VG]*|N)([CG]*)", roles)):
        if set(roles) <= {"C", "G"}:
            return f"the syllable '{text}' has no vowel or syllabic consonant"
        return f"'{text}' is more than one syllable: a syllable break (.) is missing"
    nucleus = segments[parts.start(2) : parts.end(2)]
    tied = roles[parts.start(2)] == "V" and any(map(ipa.is_tie_bar, nucleus[0]))
    long = len(nucleus) > 1 or tied or not LONG.isdisjoint(nucleus[0])
    geminate = roles[0] == "C" and "ː" in segments[0]
    return Syllable("CVV" if long else "CVC" if parts[3] else "CV", geminate)


def _role(segment: str) -> str:
    """V for a vowel, G for a non-syllabic vowel, N for a syllabic consonant, C for any other."""
    if ipa.is_vowel(segment[0]):
        tied = any(map(ipa.is_tie_bar, segment))
        return "V" if tied or NON_SYLLABIC.isdisjoint(segment) else "G"
    return "C" if SYLLABIC.isdisjoint(segment) else "N"

"""Lays out a parsed word as metrical trees are drawn: a foot stands over its head, and slants to the rest."""

import re
from itertools import pairwise
from typing import NamedTuple

from stresstyp.phonology.feet import Parse
from stresstyp.phonology.words import MAIN, SECONDARY

SYLLABLE_WIDTH = 58
SYLLABLES_IN_A_LINE = 9
"""As many as can be read on a phone. A longer word is broken between feet."""
GRID_MARKS = {MAIN: 3, SECONDARY: 2}


class Syllable(NamedTuple):
    x: int
    text: str
    stress: str
    extrametrical: bool
    marks: int
    """The height of its column in a grid, if one is drawn."""


class Branching(NamedTuple):
    head: int
    weak: list[int]
    main: bool


class Line(NamedTuple):
    syllables: list[Syllable]
    feet: list[Branching]

    @property
    def width(self) -> int:
        return SYLLABLE_WIDTH * len(self.syllables)


def drawing(word: str, parse: Parse, grid: bool = False) -> list[Line]:
    texts = re.findall(r"[^.()<>]+", parse.accented(word))
    inside = {place for foot in parse.feet for place in range(foot.first + 1, foot.last + 1)}
    starts = [0]
    for start, end in pairwise([*(place for place in range(len(texts)) if place not in inside), len(texts)]):
        if start > starts[-1] and end - starts[-1] > SYLLABLES_IN_A_LINE:
            starts.append(start)
    return [_line(texts, parse, range(start, end), grid) for start, end in pairwise([*starts, len(texts)])]


def _line(texts: list[str], parse: Parse, places: range, grid: bool) -> Line:
    x = {place: SYLLABLE_WIDTH * (place - places.start) + SYLLABLE_WIDTH // 2 for place in places}
    marks = [GRID_MARKS.get(stress, 1) if grid else 0 for stress in parse.stress]
    syllables = [Syllable(x[n], texts[n], parse.stress[n], n == parse.extrametrical, marks[n]) for n in places]
    feet = [
        Branching(x[head], [x[n] for n in range(first, last + 1) if n != head], parse.stress[head] == MAIN)
        for first, last, head in parse.feet
        if first in places
    ]
    return Line(syllables, feet)

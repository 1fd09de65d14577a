"""Lays out a parsed word as metrical trees are drawn: a foot stands over its head, and slants to the rest."""

import re
from typing import NamedTuple

from stresstyp.phonology.words import MAIN
from stresstyp.theories.dresher_kaye import grammar

SYLLABLE_WIDTH = 58


class Syllable(NamedTuple):
    x: int
    text: str
    stress: str
    extrametrical: bool


class Branching(NamedTuple):
    head: int
    weak: list[int]
    main: bool


class Drawing(NamedTuple):
    label: str
    width: int
    syllables: list[Syllable]
    feet: list[Branching]


def drawing(word: str, specification: int) -> Drawing:
    parse = grammar.parse(word, specification)
    label = parse.accented(word)
    syllables = [
        Syllable(SYLLABLE_WIDTH * place + SYLLABLE_WIDTH // 2, text, parse.stress[place], place == parse.extrametrical)
        for place, text in enumerate(re.findall(r"[^.()<>]+", label))
    ]
    feet = [
        Branching(
            syllables[foot.head].x,
            [syllables[place].x for place in range(foot.first, foot.last + 1) if place != foot.head],
            parse.stress[foot.head] == MAIN,
        )
        for foot in parse.feet
    ]
    return Drawing(label, SYLLABLE_WIDTH * len(syllables), syllables, feet)

"""From a word and a specification to feet and stress, after section 2.1 of Nazarov & Jarosz (2021).

Syllables are numbered from 0. Weights are a string with L or H for each syllable.
"""

from collections.abc import Iterable
from functools import cache, partial
from itertools import pairwise

from stresstyp.phonology.feet import Foot, Parse, Step
from stresstyp.phonology.words import HEAVY, LIGHT, MAIN, SECONDARY, UNSTRESSED, read_word, word_length
from stresstyp.theories.dresher_kaye.parameters import Specification, all_specifications


def weigh(word: str, qs: str, cvc: str) -> str:
    """Without quantity sensitivity all is light. With it CVV is heavy, and CVC may be."""
    heavy = () if qs == "off" else ("CVV", "CVC") if cvc == "heavy" else ("CVV",)
    return "".join(HEAVY if syllable in heavy else LIGHT for syllable in word.split("."))


def set_aside(weights: str, spec: Specification) -> tuple[int | None, range]:
    """The extrametrical syllable and the syllables that remain. A word's only syllable always remains."""
    syllables = range(len(weights))
    if spec.xm == "off" or len(syllables) == 1:
        return None, syllables
    if spec.xm_dir == "left":
        return syllables[0], syllables[1:]
    return syllables[-1], syllables[:-1]


def bounded_feet(weights: str, syllables: range, spec: Specification) -> list[Foot]:
    """From the `dir` edge, pair syllables, unless that puts a heavy one in weak position."""
    waiting = list(syllables if spec.dir == "r-to-l" else reversed(syllables))
    feet = []
    while waiting:
        nearer = waiting.pop()
        foot = Foot(nearer, nearer, head=nearer)
        if waiting:
            first, last = sorted((nearer, waiting[-1]))
            head, weak = (first, last) if spec.foot == "trochee" else (last, first)
            if weights[weak] == LIGHT:
                foot = Foot(first, last, head)
                waiting.pop()
        feet.append(foot)
    return sorted(feet)


def unbounded_feet(weights: str, syllables: range, spec: Specification) -> list[Foot]:
    """Each heavy syllable heads a foot that runs up to the next. Leftover light ones form one more."""
    heavy = {syllable for syllable in syllables if weights[syllable] == HEAVY}
    if spec.foot == "trochee":
        heads = sorted(heavy | {syllables[0]})
        return [Foot(head, following - 1, head) for head, following in pairwise([*heads, syllables[-1] + 1])]
    heads = sorted(heavy | {syllables[-1]})
    return [Foot(preceding + 1, head, head) for preceding, head in pairwise([syllables[0] - 1, *heads])]


def build_feet(weights: str, syllables: range, spec: Specification) -> list[Foot]:
    build = bounded_feet if spec.bounded == "on" else unbounded_feet
    return build(weights, syllables, spec)


def remove_feet(feet: list[Foot], weights: str, spec: Specification) -> list[Foot]:
    """HeavyHead removes feet with a light head; without Degenerate, feet of one light syllable go."""
    if spec.heavy_head == "on":
        return [foot for foot in feet if weights[foot.head] == HEAVY]
    if spec.degenerate == "off":
        return [foot for foot in feet if foot.first < foot.last or weights[foot.head] == HEAVY]
    return feet


def assign_stress(feet: list[Foot], weights: str, syllables: range, spec: Specification) -> str:
    """Main stress on the outermost head, or with no foot on the outermost syllable not set aside."""
    stress = [UNSTRESSED] * len(weights)
    if spec.sec_stress == "on":
        for foot in feet:
            stress[foot.head] = SECONDARY
    edge = 0 if spec.main == "left" else -1
    stress[feet[edge].head if feet else syllables[edge]] = MAIN
    return "".join(stress)


def parse_weights(weights: str, spec: Specification) -> Parse:
    extrametrical, syllables = set_aside(weights, spec)
    feet = remove_feet(build_feet(weights, syllables, spec), weights, spec)
    return Parse(assign_stress(feet, weights, syllables, spec), tuple(feet), extrametrical)


def parse(word: str, spec: Specification | int) -> Parse:
    """The feet and stress of a word of any length, under a specification or its id."""
    spec = Specification.checked(spec)
    return parse_weights(weigh(read_word(word), spec.qs, spec.cvc), spec)


def parse_under_each(word: str, specifications: Iterable[int]) -> list[Parse]:
    """One word, in its standard spelling, under each of these specifications."""
    weights = cache(partial(weigh, word))
    specs = map(all_specifications().__getitem__, specifications)
    return [parse_weights(weights(spec.qs, spec.cvc), spec) for spec in specs]


def differences(words: Iterable[str], one: int, other: int) -> dict[str, tuple[Parse, Parse]]:
    """The words that two specifications stress differently, shortest first, with both parses."""
    parse_once = cache(parse_weights)
    a, b = Specification.from_id(one), Specification.from_id(other)
    pairs = (
        (word, (parse_once(weigh(word, a.qs, a.cvc), a), parse_once(weigh(word, b.qs, b.cvc), b)))
        for word in sorted(words, key=word_length)
    )
    return {word: pair for word, pair in pairs if pair[0].stress != pair[1].stress}


def derive(word: str, spec: Specification | int) -> list[Step]:
    """The derivation behind `parse`: each step, the settings that it consults, and the form after it."""
    spec = Specification.checked(spec)
    weights = weigh(read_word(word), spec.qs, spec.cvc)
    extrametrical, syllables = set_aside(weights, spec)
    built = tuple(build_feet(weights, syllables, spec))
    final = parse_weights(weights, spec)

    def step(name: str, parameters: str, result: object) -> Step:
        return Step(name, " ".join(f"{key}={getattr(spec, key)}" for key in parameters.split()), str(result))

    return [
        step("weigh syllables", "qs cvc", weights),
        step("set an edge aside", "xm xm_dir", Parse(weights, (), extrametrical)),
        step("build feet", "bounded dir foot", Parse(weights, built, extrametrical)),
        step("remove feet", "heavy_head degenerate", final.bracket(weights)),
        step("main stress", "main", parse_weights(weights, spec._replace(sec_stress="off"))),
        step("secondary stress", "sec_stress", final),
    ]

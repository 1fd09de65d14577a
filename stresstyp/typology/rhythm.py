"""Describes a language from its outputs alone: its feet or its rhythm, and what holds of all its words."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise, product

from stresstyp.phonology.feet import Parse
from stresstyp.phonology.variation import VARIES, winners_of
from stresstyp.phonology.words import MAIN, SECONDARY, UNSTRESSED
from stresstyp.theories.theory import Heard

Facts = frozenset[str]
"""Statements that are true of a word, or of several."""

# Of each group, the first that is true of every word is said.
FOOT_TYPES = ("monosyllabic feet", "trochees", "iambs")
PLACES = (
    "at the left edge",
    "at the right edge",
    "just before the final syllable",
    "from the left",
    "from the right",
    "from the right, skipping the final syllable",
    "from the left, skipping the first syllable",
    "at both edges",
    "at the left edge and just before the final syllable",
    "one at the left edge and the rest from the right",
    "one at the right edge and the rest from the left",
    "one at the left edge and the rest from the right, skipping the final syllable",
    "one just before the final syllable and the rest from the left",
)
FOOTING = ("every syllable footed", "final syllable unfooted", "all but the final syllable footed")
MAIN_FEET = ("main stress in the leftmost foot", "main stress in the rightmost foot")
MAIN_STRESSES = ("the leftmost stress is main", "the rightmost stress is main")
FIRST = ("first syllable always stressed", "first syllable never stressed")
FINAL = ("final syllable always stressed", "final syllable never stressed")
HEAVIES = ("heavy syllables always stressed", "non-final heavy syllables always stressed")
FROM_LEFT, FROM_RIGHT = (
    ("first syllable", "second syllable", "third syllable"),
    ("final syllable", "penult", "antepenult"),
)


def describe_outputs(outputs: Mapping[str, Parse], heard: Heard) -> list[str]:
    """Clauses that are true of all these words. `heard` has whichever simple rules are exact."""
    parses = [(word, parse) for word, output in outputs.items() for parse in winners_of(output)]
    light = [(word, parse) for word, parse in parses if "CVV" not in word and "CVC" not in word]
    always, in_light = _common(parses), _common(light)

    def first(group: tuple[str, ...], facts: Facts = always) -> list[str]:
        return [statement for statement in group if statement in facts][:1]

    clauses = [f"main stress on {heard.main}"] * bool(heard.main) + list(filter(None, [heard.secondary]))
    if footed := any(parse.feet for _, parse in parses):
        clauses.append(_feet(always))
        if not first(PLACES) or not first(FOOT_TYPES):
            clauses += [f"in light words {_feet(in_light)}"] * bool(light and _feet(in_light) != _feet(always))
        clauses += first(FOOTING[::-1] if "all but the final syllable footed" in always else FOOTING)
        if not first(FOOTING[::2]) and "monosyllabic feet" not in always:
            clauses.append("no degenerate feet" if "no degenerate feet" in always else "degenerate feet allowed")
    elif heard.secondary is None:
        clauses += first(RHYTHMS) or [*first(FIRST), *first(FINAL), *first(("no clash",)), *first(LAPSES)]
    if heard.main is None and "one stress" not in always:
        clauses += first(MAIN_FEET if footed else MAIN_STRESSES)
    plain = {len(parse.stress): outputs[word].stress for word, parse in light}
    if any(plain.get(len(parse.stress), outputs[word].stress) != outputs[word].stress for word, parse in parses):
        clauses += first(HEAVIES) or ["weight-sensitive"]
    clauses += ["stress varies"] * any(VARIES in output.stress for output in outputs.values())
    return clauses + list(filter(None, [heard.weight])) or ["no simple rule"]


def _common(parses: list[tuple[str, Parse]]) -> Facts:
    """A monosyllable has no choice, so it is no exception."""
    facts = [_facts(word, parse) for word, parse in parses if len(parse.stress) > 1]
    return frozenset.intersection(*facts) if facts else frozenset()


def _feet(facts: Facts) -> str:
    kind = next((kind for kind in FOOT_TYPES if kind in facts), "trochees and iambs" if "binary" in facts else "feet")
    place = next((place for place in PLACES if place in facts), "")
    if "one foot" in facts:
        kind = {"trochees": "one trochee", "iambs": "one iamb", "monosyllabic feet": "one monosyllabic foot"}.get(
            kind, "one foot"
        )
    return f"{kind}{',' * place.startswith('one')} {place}".strip()


@lru_cache(maxsize=50_000)
def _facts(word: str, parse: Parse) -> Facts:
    syllables = word.split(".")
    stressed = [n for n, digit in enumerate(parse.stress) if digit != UNSTRESSED]
    beats = parse.stress.replace(SECONDARY, MAIN)
    weak_heavies = {n for n, syllable in enumerate(syllables) if syllable == "CVV"}.difference(stressed)
    one_main = parse.stress.count(MAIN) == 1
    leftmost, rightmost = (one_main and parse.stress[stressed[end]] == MAIN for end in (0, -1))
    last = len(syllables) - 1
    holding = {
        "one stress": len(stressed) == 1,
        **dict(zip(MAIN_STRESSES + MAIN_FEET, (leftmost, rightmost) * 2, strict=True)),
        **dict(
            zip(FIRST + FINAL, (0 in stressed, 0 not in stressed, last in stressed, last not in stressed), strict=True)
        ),
        **dict(zip(HEAVIES, (not weak_heavies, weak_heavies <= {last}), strict=True)),
        **dict(zip(LAPSES, (UNSTRESSED * 2 not in beats, UNSTRESSED * 3 not in beats), strict=True)),
        "no clash": MAIN * 2 not in beats,
        **(_foot_facts(syllables, parse) if parse.feet else {}),
    }
    rhythms = [] if parse.feet else [text for text, own in _rhythms(len(syllables)) if own in (set(stressed), set())]
    return frozenset([*filter(holding.get, holding), *rhythms])


def _foot_facts(syllables: list[str], parse: Parse) -> dict[str, bool]:
    feet, last = parse.feet, len(syllables) - 1
    long = [foot for foot in feet if foot.last > foot.first]
    unfooted = set(range(last + 1)).difference(*(range(foot.first, foot.last + 1) for foot in feet))
    degenerate = [foot for foot in feet if syllables[foot.first : foot.last + 1] == ["CV"]]
    # A foot of one light syllable is what a scan leaves over, so it does not show the direction.
    full = [foot for foot in feet if foot not in degenerate] or list(feet)

    def run(start: int | None, end: int | None, part: slice = slice(None)) -> bool:
        """Whether these full feet lie side by side, from this syllable or up to that one."""
        own = full[part]
        adjacent = all(one.last + 1 == other.first for one, other in pairwise(own))
        return not own or (adjacent and start in (None, own[0].first) and end in (None, own[-1].last))

    single, rest, most = len(feet) == 1, slice(1, None), slice(-1)
    left, right, short = full[0].first == 0, full[-1].last == last, full[-1].last == last - 1
    # Words too short to skip a syllable and still have a full foot are no exception.
    tight = last == 1
    places = (
        single and left,
        single and right,
        single and (short or tight),
        run(0, None),
        run(None, last),
        run(None, last - 1) or tight,
        run(1, None) or tight,
        len(feet) <= 2 and ((feet[0].first == 0 and feet[-1].last == last) or (single and last < 3)),
        len(feet) <= 2 and ((feet[0].first == 0 and feet[-1].last == last - 1) or (single and last < 4)),
        left and run(None, last, rest),
        right and run(0, None, most),
        left and run(None, last - 1, rest),
        (short or tight) and run(0, None, most),
    )
    return {
        "one foot": single,
        "binary": all(foot.last - foot.first <= 1 for foot in feet),
        "monosyllabic feet": not long,
        "trochees": all(foot.head == foot.first for foot in long),
        "iambs": all(foot.head == foot.last for foot in long),
        "no degenerate feet": not degenerate,
        **dict(zip(FOOTING, (not unfooted, last in unfooted, unfooted == {last}), strict=True)),
        **dict(zip(PLACES, places, strict=True)),
    }


@lru_cache(maxsize=100)
def _rhythms(length: int) -> tuple[tuple[str, set[int]], ...]:
    """Each rhythm with the syllables that it stresses in a word of this length, simplest first."""

    def counted() -> Iterator[tuple[str, set[int]]]:
        yield "stress on every syllable", set(range(length))
        for period, ordinal in ((2, "second"), (3, "third")):
            for start in range(3):
                every = f"stress on every {ordinal} syllable"
                yield f"{every} from the {FROM_LEFT[start]} on", set(range(start, length, period))
                yield f"{every} back from the {FROM_RIGHT[start]}", set(range(length - 1 - start, -1, -period))

    edges = {FROM_LEFT[0]: 0, FROM_RIGHT[0]: length - 1}
    rhythms = list(counted())
    for (text, own), (name, edge) in product(counted(), edges.items()):
        rhythms.append((f"{text}, but never on the {name}", own - {edge}))
    extras = edges | {FROM_LEFT[1]: 1, FROM_RIGHT[1]: length - 2, FROM_RIGHT[2]: max(length - 3, 0)}
    for (text, own), (name, place) in product(counted(), extras.items()):
        rhythms.append((f"{text}, and on the {name}", own | {place}))
        rhythms.append(
            (f"{text}, and on the {name}, which removes a stress beside it", own - {place - 1, place + 1} | {place})
        )
    return tuple(rhythms)


LAPSES = ("no lapse", "no lapse of three syllables")
RHYTHMS = tuple(text for text, _ in _rhythms(2))

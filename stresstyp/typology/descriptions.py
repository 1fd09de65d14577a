"""A one-line description of each system.

It says what is heard if a simple rule gives exactly the system's stress on every word of up to seven
syllables. Otherwise it tells the system's widest analysis, without the settings that make no difference.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import permutations, product
from typing import NamedTuple

from stresstyp.phonology.words import HEAVY, LIGHT, MAIN, SECONDARY, TYPOLOGY_LENGTH
from stresstyp.theories.dresher_kaye.grammar import parse_weights
from stresstyp.theories.dresher_kaye.parameters import Specification
from stresstyp.typology.analyses import compact
from stresstyp.typology.systems import System

POSITIONS = {
    0: "the first syllable",
    1: "the second syllable",
    2: "the third syllable",
    -1: "the final syllable",
    -2: "the penult",
    -3: "the antepenult",
}
SKIPS = {"": (0, 0), "non-initial ": (1, 0), "non-final ": (0, 1)}
WEIGHT_STRINGS = tuple(
    "".join(weights) for size in range(1, TYPOLOGY_LENGTH + 1) for weights in product(LIGHT + HEAVY, repeat=size)
)


def _syllable(position: int, weights: str) -> int:
    """The syllable at this position or, in a word too short for it, the nearest one."""
    return min(position, len(weights) - 1) if position >= 0 else max(len(weights) + position, 0)


def _if_heavy(first: int, otherwise: int, unless_both: bool, weights: str) -> int:
    preferred, other = _syllable(first, weights), _syllable(otherwise, weights)
    wins = weights[preferred] == HEAVY and not (unless_both and weights[other] == HEAVY)
    return preferred if wins else other


def _heavy_syllables(skip: str, weights: str) -> list[int]:
    left, right = SKIPS[skip]
    return [syllable for syllable in range(left, len(weights) - right) if weights[syllable] == HEAVY]


def _outermost_heavy(side: str, skip: str, otherwise: int, weights: str) -> int:
    heavy = _heavy_syllables(skip, weights)
    return heavy[0 if side == "leftmost" else -1] if heavy else _syllable(otherwise, weights)


def _by_parity(even: int, odd: int, weights: str) -> int:
    return _syllable(odd if len(weights) % 2 else even, weights)


def _avoiding(edge: int, rule: Callable[[str], int], weights: str) -> int:
    syllable = rule(weights)
    if len(weights) == 1 or syllable != _syllable(edge, weights):
        return syllable
    return syllable + 1 if edge == 0 else syllable - 1


def _edge_rules() -> Iterator[tuple[str, Callable[[str], int]]]:
    for position, name in POSITIONS.items():
        yield name, partial(_syllable, position)
    for first, second in permutations(POSITIONS, 2):
        one, other = POSITIONS[first], POSITIONS[second]
        yield f"{one} if heavy, else {other}", partial(_if_heavy, first, second, False)
        yield f"{one} if it is heavy and {other} light, else {other}", partial(_if_heavy, first, second, True)
        yield f"{one} in words of even length, else {other}", partial(_by_parity, first, second)


def _main_rules() -> Iterator[tuple[str, Callable[[str], int]]]:
    """Each rule gives the syllable with main stress, from a word's weights. Simpler rules come first."""
    yield from _edge_rules()
    for (text, rule), edge in product(_edge_rules(), (0, -1)):
        yield f"{text}, but never {POSITIONS[edge]}", partial(_avoiding, edge, rule)
    for side, skip, otherwise in product(("leftmost", "rightmost"), SKIPS, POSITIONS):
        text = f"the {side} {skip}heavy syllable, else {POSITIONS[otherwise]}"
        yield text, partial(_outermost_heavy, side, skip, otherwise)


@cache
def _main_rule_by_result() -> dict[tuple[int, ...], str]:
    rules: dict[tuple[int, ...], str] = {}
    for text, rule in _main_rules():
        rules.setdefault(tuple(map(rule, WEIGHT_STRINGS)), text)
    return rules


def _secondary_rules() -> Iterator[tuple[str, Callable[[str, int], set[int]]]]:
    """Each rule gives the stressed syllables of a word, from its weights and its main stress."""
    yield "no secondary stress", lambda weights, main: set()
    for skip in SKIPS:
        text = f"secondary stress on all remaining {skip}heavy syllables"
        yield text, partial(lambda skip, weights, main: set(_heavy_syllables(skip, weights)), skip)
    for position, name in POSITIONS.items():
        text = f"secondary stress on {name}"
        yield text, partial(lambda position, weights, main: {_syllable(position, weights)}, position)
    alternate = "secondary stress on alternate syllables"
    yield f"{alternate} before it", lambda weights, main: set(range(main, -1, -2))
    yield f"{alternate} after it", lambda weights, main: set(range(main, len(weights), 2))
    yield f"{alternate} before it, but not the first", lambda weights, main: set(range(main, 0, -2))
    yield (
        f"{alternate} after it, but not the last",
        lambda weights, main: set(range(main, len(weights) - 1, 2)),
    )


class _Heard(NamedTuple):
    main: str | None
    secondary: str | None


def _what_is_heard(spec: Specification) -> _Heard:
    stresses = {
        weights: parse_weights(weights if spec.qs == "on" else LIGHT * len(weights), spec).stress
        for weights in WEIGHT_STRINGS
    }
    main = _main_rule_by_result().get(tuple(stress.index(MAIN) for stress in stresses.values()))
    for text, rule in _secondary_rules():
        if all(
            rule(weights, stress.index(MAIN)) - {stress.index(MAIN)}
            == {syllable for syllable, digit in enumerate(stress) if digit == SECONDARY}
            for weights, stress in stresses.items()
        ):
            return _Heard(main, text)
    return _Heard(main, None)


def _feet(settings: dict[str, str]) -> str:
    shape = {"trochee": "trochees", "iamb": "iambs", None: "feet"}[settings.get("foot")]
    if settings.get("bounded") == "off":
        return {"trochees": "unbounded left-headed feet", "iambs": "unbounded right-headed feet"}[shape]
    direction = {"l-to-r": "left-to-right ", "r-to-l": "right-to-left ", None: ""}[settings.get("dir")]
    return direction + shape


def _provisos(settings: dict[str, str]) -> list[str]:
    provisos = []
    if settings.get("xm") == "on":
        provisos.append(f"{'first' if settings['xm_dir'] == 'left' else 'final'} syllable extrametrical")
    if settings.get("heavy_head") == "on":
        provisos.append("heads must be heavy")
    elif "degenerate" in settings:
        provisos.append("degenerate feet allowed" if settings["degenerate"] == "on" else "no degenerate feet")
    return provisos


def _weight(spec: Specification) -> list[str]:
    if spec.qs == "off":
        return []
    return ["CVV and CVC are heavy" if spec.cvc == "heavy" else "only CVV is heavy"]


def describe(system: System) -> str:
    analysis = compact(system.specifications)[0]
    spec, settings = Specification.from_id(analysis.lowest), analysis.settings
    heard = _what_is_heard(spec)
    if heard.main:
        clauses = [
            f"main stress on {heard.main}",
            heard.secondary or f"secondary stress from {_feet(settings)}",
        ]
    else:
        main = f"main stress on the {spec.main}most of {_feet(settings)}"
        clauses = [main, heard.secondary or "secondary stress on the other feet"]
    if not all(heard):
        clauses += _provisos(settings)
    return "; ".join(clauses + _weight(spec))

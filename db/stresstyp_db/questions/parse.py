"""What feet and stress does a word get?"""

from collections.abc import Sequence
from typing import Annotated

from stresstyp.errors import StresstypError, at_fault, named
from stresstyp.phonology.feet import Parse
from stresstyp.phonology.words import read_word
from stresstyp.theories.dresher_kaye import grammar
from stresstyp.theories.dresher_kaye.parameters import NAMES, Settings, Specification, all_specifications, read_settings
from stresstyp_db.answers import Answer, Table
from stresstyp_db.declarations import Argument, OneOrMore, Option, listed, question
from stresstyp_db.questions.lookup import SystemName, find_system, specifications_of
from stresstyp_db.store import Store


@question
def parse(
    store: Store,
    words: Annotated[OneOrMore[str], Argument("Such as CV.CVC.CVV or LHL; any length.", name="word")],
    *,
    spec: Annotated[int | None, Option("A specification's id.")] = None,
    system: Annotated[SystemName | None, Option("A system; each distinct parse is shown.", "SYSTEM")] = None,
    settings: Annotated[Settings | None, Option("A parameter's setting.", "NAME=VALUE", "set")] = None,
    steps: Annotated[bool, Option("Show the derivation too.")] = False,
) -> Table | Answer:
    """Give words their feet and stress.

    The grammar is a specification, a system, or settings. Only a system needs a database.
    """
    if sum(choice is not None for choice in (spec, system, settings)) != 1:
        raise StresstypError(
            f"Say which grammar to use, with exactly one of {named('spec')}, {named('system')} and {named('settings')}."
        )
    with at_fault("words"):
        forms = [read_word(word) for word in listed(words)]
    if not forms:
        raise StresstypError("Give a word to parse, such as CV.CVC.CV.", "words")
    if spec is not None:
        with at_fault("spec"):
            candidates = [Specification.from_id(spec).id]
    elif system is not None:
        candidates = specifications_of(store, find_system(store, system))
    else:
        with at_fault("settings"):
            chosen = read_settings(settings or "").items()
        candidates = [n for n, each in enumerate(all_specifications()) if chosen <= each._asdict().items()]

    by_word = {word: distinct_parses(word, candidates) for word in forms}
    if settings is not None:
        _refuse_open_parameters(by_word)
    rows = [
        (word, found.stress, str(found), found.accented(word), members[0], len(members))
        for word in forms
        for found, members in by_word[word].items()
    ]
    parses = Table(("word", "stress", "parse", "readable", "specification_id", "specifications"), rows)
    if not steps:
        return parses
    derivations = ((word, number, *step) for word, *_, number, _ in rows for step in grammar.derive(word, number))
    return Answer(
        {"parses": parses, "steps": Table(("word", "specification_id", "step", "settings", "result"), derivations)}
    )


def distinct_parses(word: str, specifications: Sequence[int]) -> dict[Parse, list[int]]:
    """Each parse with the specifications that give it, commonest first."""
    parses: dict[Parse, list[int]] = {}
    for number, found in zip(specifications, grammar.parse_under_each(word, specifications), strict=True):
        parses.setdefault(found, []).append(number)
    return dict(sorted(parses.items(), key=lambda item: -len(item[1])))


def _refuse_open_parameters(by_word: dict[str, dict[Parse, list[int]]]) -> None:
    unsettled = {word: parses for word, parses in by_word.items() if len(parses) > 1}
    mattering: set[int] = set()
    for parses in unsettled.values():
        parse_of = {number: index for index, members in enumerate(parses.values()) for number in members}
        for bit in range(len(NAMES)):
            if any(parse_of.get(number ^ 1 << bit, index) != index for number, index in parse_of.items()):
                mattering.add(bit)
    if mattering:
        raise StresstypError(
            f"These parameters are left open, and change the parse of {', '.join(unsettled)}: "
            f"{', '.join(NAMES[bit] for bit in sorted(mattering))}. Give them with {named('settings')}."
        )

"""The Credit Problem for one datum: what could have produced it, and which settings deserve the credit?"""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Annotated

from stresstyp.errors import StresstypError, at_fault
from stresstyp.learnability.statistics import rounded
from stresstyp.phonology.words import read_stress, read_word
from stresstyp.theories.dresher_kaye.parameters import NAMES, PARAMETERS, SPECIFICATION_COUNT, read_settings
from stresstyp.typology.analyses import compact
from stresstyp_db.answers import Answer, Table
from stresstyp_db.declarations import Argument, Option, question
from stresstyp_db.questions.parse import distinct_parses
from stresstyp_db.questions.show import WILDCARD
from stresstyp_db.store import Store

Grammar = Mapping[str, float] | Iterable[str] | str
"""Probabilities of settings, as {"foot=iamb": 0.7} or ["foot=iamb:0.7"]. The rest are 0.5."""


@question
def analyses(
    store: Store,
    word: Annotated[str, Argument("Such as CV.CV.CV.CV.CV or LHL.", example="CV.CV.CV.CV.CV")],
    stress: Annotated[str | int, Argument("A digit a syllable: 1 main, 2 secondary, 0 none.", example="20100")],
    grammar: Annotated[
        Grammar, Option("A setting's probability, if not 0.5.", "NAME=VALUE:P", example="foot=iamb:0.7")
    ] = (),
) -> Answer:
    """Show the Credit Problem for one stressed word.

    It lists what matches, and for each setting the EDPL's exact reward.
    """
    with at_fault("word"):
        word = read_word(word)
    with at_fault("stress"):
        stress = read_stress(str(stress), word)
    second_values = _read_grammar(grammar)
    parses = {
        p: members for p, members in distinct_parses(word, range(SPECIFICATION_COUNT)).items() if p.stress == stress
    }
    chances = {
        number: math.prod(p if number >> bit & 1 else 1 - p for bit, p in enumerate(second_values))
        for members in parses.values()
        for number in members
    }
    systems = store.table(
        """SELECT s.id, p_volume, type, description FROM systems AS s
            WHERE lowest_specification_id IN (SELECT value FROM json_each(:ids)) ORDER BY p_volume DESC, s.id""",
        ids=json.dumps(list(chances)),
    )
    summary = {"word": word, "stress": stress, "specifications": len(chances), "systems": len(systems.rows)}
    sections = {
        "datum": Table.from_records([summary | {"match_probability": rounded(sum(chances.values()), 6)}]),
        "parameters": _credit(chances, second_values),
        "parses": Table(
            ("parse", "readable", "specifications"),
            ((str(parse), parse.accented(word), len(members)) for parse, members in parses.items()),
        ),
        "specifications": Table(
            ("specifications", *NAMES),
            ((each.size, *(each.settings.get(name, WILDCARD) for name in NAMES)) for each in compact(chances)),
            title=f"Specifications ({WILDCARD} is either value; rows may overlap)",
        ),
        "systems": systems,
    }
    unmatched = (
        "No specification gives this word this stress" if not chances else "This grammar never gives this stress"
    )
    return Answer(sections, [] if any(chances.values()) else [f"{unmatched}, so the EDPL would not move."])


def _credit(chances: dict[int, float], second_values: list[float]) -> Table:
    rows, total = [], sum(chances.values())
    for bit, (name, values, _) in enumerate(PARAMETERS):
        irrelevant = all(number ^ 1 << bit in chances for number in chances)
        for index, value in enumerate(values):
            own = [chance for number, chance in chances.items() if number >> bit & 1 == index]
            prior = second_values[bit] if index else 1 - second_values[bit]
            if not own:
                status = "incompatible"
            elif len(own) == len(chances):
                status = "necessary"
            else:
                status = "irrelevant" if irrelevant else "ambiguous"
            rows.append(
                (name, value, status, len(own), round(prior, 4), round(sum(own) / total if total else prior, 4))
            )
    return Table(("parameter", "value", "status", "specifications", "probability", "reward"), rows)


@at_fault("grammar")
def _read_grammar(grammar: Grammar) -> list[float]:
    """Each parameter's chance of its second value."""
    if isinstance(grammar, Mapping):
        grammar = [f"{setting}:{chance}" for setting, chance in grammar.items()]
    given: dict[str, float] = {}
    for item in filter(str.strip, (grammar if isinstance(grammar, str) else ",".join(grammar)).split(",")):
        setting, _, number = item.partition(":")
        try:
            ((name, value),), chance = read_settings(setting).items(), float(number)
        except ValueError:
            chance = math.nan
        if not 0 <= chance <= 1 or name in given:
            raise StresstypError(f"Cannot use '{item}': give each parameter one probability, as in foot=iamb:0.7.")
        given[name] = chance if value == PARAMETERS[NAMES.index(name)].values[1] else 1 - chance
    return [given.get(name, 0.5) for name in NAMES]

"""Choose a grammar and see a word parsed."""

import re

from fastapi import Response

from stresstyp.errors import StresstypError
from stresstyp.theories.parameters import Parametric
from stresstyp.theories.theory import Theory
from stresstyp_db.declarations import Option, Parameter
from stresstyp_db.questions.lookup import ATTESTING
from stresstyp_db.questions.stored_theory import theory_of
from stresstyp_web.asking import ParameterError, read, take
from stresstyp_web.pages.languages import attesting_languages
from stresstyp_web.pages.visit import Visit

FIRST_WORD = "CV.CV.CVC.CVV.CV"
FIRST_LANGUAGE = "Pintupi"
WORD = Parameter("word", str, Option("Of CV, CVC and CVV, or of L and H.", example=FIRST_WORD))
SPECIFICATION = Parameter("spec", int, Option("All the settings at once."))
UNFINISHED = re.compile(r"((CV[CV]?|[LH])[\s.-]+)*C", re.IGNORECASE)
"""Not yet a word, but the start of one."""


def playground_page(visit: Visit) -> Response:
    """`spec` gives a whole grammar, and what the form gives overrides it."""
    theory = theory_of(visit.store)
    word, specification = next(iter(visit.given.get("word", [])), _first_word(theory)), _first_grammar(visit, theory)
    with visit.trying():
        chosen = take(visit.given, WORD, SPECIFICATION)
        try:
            specification = theory.checked_specification(chosen.get("spec", specification))
        except StresstypError as error:
            raise ParameterError(["spec"], error.message) from error
        assert isinstance(theory, Parametric)
        specification = _switched(visit, theory, specification)
        asked = visit.ask("parse", {"word": [word], "spec": [str(specification)], "steps": ["true"]})
        (parsed,) = asked.result["parses"].records()
        query = "SELECT id, description FROM systems WHERE id = (SELECT system_id FROM specifications WHERE id = :id)"
        (system,) = visit.store.table(query, id=specification).records()
        languages, _ = attesting_languages(visit.store, system["id"])
        visit.show(asked=asked, parsed=parsed, parse=theory.parse(parsed["word"], specification))
        visit.show(system=system, languages=languages)
    visit.controls([WORD])
    return visit.render(
        "playground.html",
        word=word,
        unfinished=bool(UNFINISHED.fullmatch(word.strip())),
        parameters=theory.space.parameters,
        settings=theory.space.settings(specification),
    )


def _first_word(theory: Theory) -> str:
    """A user's theory can answer only for its own words."""
    if FIRST_WORD in theory.words:
        return FIRST_WORD
    return min(theory.words, key=lambda word: abs(word.count(".") - FIRST_WORD.count(".")))


def _first_grammar(visit: Visit, theory: Theory) -> int:
    """A familiar language's, with its plainest feet."""
    found = visit.store.column(
        f"""SELECT id FROM specifications WHERE system_id = (
            SELECT min(system_id) FROM attestations WHERE language = :language AND {ATTESTING}
        ) ORDER BY id""",
        language=FIRST_LANGUAGE,
    )
    return theory.plainest(found) if found else 0


def _switched(visit: Visit, theory: Parametric, specification: int) -> int:
    space = theory.space
    given = read(visit.given, *(Parameter(name, str, Option("")) for name in space.names))
    return space.number(space.settings(specification) | space.read_settings(given))

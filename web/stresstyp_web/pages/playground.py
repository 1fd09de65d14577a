"""Set the parameters and see a word parsed; or go the other way, from a stressed word to its analyses."""

from fastapi import Response

from stresstyp.errors import StresstypError
from stresstyp.theories.dresher_kaye.parameters import NAMES, PARAMETERS, Specification, read_settings
from stresstyp_db.answers import Answer
from stresstyp_db.declarations import Option, Parameter
from stresstyp_db.questions.analyses import analyses
from stresstyp_db.questions.parse import parse
from stresstyp_db.questions.systems import systems
from stresstyp_web.asking import ParameterError, ask, read
from stresstyp_web.links import command, url
from stresstyp_web.pages.languages import attesting_languages
from stresstyp_web.pages.visit import Visit

FIRST_WORD = "CV.CV.CVC.CVV.CV"
# Syllabic trochees from the left, as in Pintupi.
FIRST_GRAMMAR = Specification.from_id(0)._replace(bounded="on", sec_stress="on")


def playground_page(visit: Visit) -> Response:
    """`spec` gives all the settings at once, and a parameter given by name overrides it."""
    store, spec = visit.store, FIRST_GRAMMAR
    with visit.trying():
        chosen = read(
            visit.given,
            Parameter("word", str, Option("")),
            Parameter("spec", int, Option("")),
            *(Parameter(name, str, Option("")) for name in NAMES),
        )
        word = chosen.pop("word", FIRST_WORD)
        try:
            spec = Specification.from_id(chosen.pop("spec", spec.id))
        except StresstypError as error:
            raise ParameterError(["spec"], str(error)) from error
        spec = spec._replace(**read_settings(chosen))
        answer = ask(parse, store, {"word": [word], "spec": [str(spec.id)], "steps": ["true"]})
        assert isinstance(answer, Answer)
        (system,) = systems(store, system=f"spec:{spec.id}").records()
        attesting, _ = attesting_languages(store, system["id"])
        visit.show(parsed=answer["parses"].records()[0], steps=answer["steps"], system=system, languages=attesting)
    return visit.render("playground.html", parameters=PARAMETERS, spec=spec, first_word=FIRST_WORD)


def analyses_page(visit: Visit) -> Response:
    answer = ask(analyses, visit.store, visit.given)
    (datum,) = answer["datum"].records()
    word, stress = datum["word"], datum["stress"]
    return visit.render(
        "answer.html",
        title=f"What stresses {word} as {stress}",
        answer=answer,
        links={"This word in the playground": url("/playground", word=word)},
        equivalent=command("analyses", word, stress, grammar=visit.given.get("grammar")),
        api="/api/analyses",
    )

"""One system, why it is hard to learn, and what separates it from another."""

from fastapi import Response
from fastapi.responses import RedirectResponse

from stresstyp_db.declarations import Option, Parameter
from stresstyp_db.questions.diff import diff
from stresstyp_db.questions.lookup import find_experiment, find_system
from stresstyp_db.questions.show import show
from stresstyp_db.questions.why import why
from stresstyp_web.asking import ParameterError, ask, read
from stresstyp_web.links import command, url
from stresstyp_web.pages.languages import attesting_languages
from stresstyp_web.pages.systems import TYPES
from stresstyp_web.pages.visit import Visit


def system_page(visit: Visit) -> Response:
    store, name = visit.store, visit.path["system"]
    chosen = read(visit.given, Parameter("experiment", str, Option("")), Parameter("repeat", int, Option("")))
    answer = show(store, name)
    system = answer["system"].column("id")[0]
    if "accounts" in answer.sections and set(answer["accounts"].column("system_id")) != {system}:
        # Several systems fit this language, or its sources disagree. One system's page would hide that.
        return RedirectResponse(url("/languages", search=name))
    if name != str(system):
        return RedirectResponse(url(f"/systems/{system}", **chosen))

    results = {row["experiment"]: row for row in answer["results"].records()}
    experiment, repeat = chosen.get("experiment", next(iter(results), None)), chosen.get("repeat", 1)
    with visit.trying():
        if experiment is not None:
            stored = find_experiment(store, experiment)
            if stored.name not in results:
                raise ParameterError(["experiment"], f"{stored.name} was never run on system {system}.")
            result = results[stored.name]
            if not 1 <= repeat <= result["runs"]:
                raise ParameterError(["repeat"], f"The runs of {stored.name} here go from 1 to {result['runs']}.")
            explainable = "parameters" in stored.experiment.learner.modules
            visit.show(result=result, explainable=explainable)
    attesting, compatible = attesting_languages(store, system)
    return visit.render(
        "system.html",
        answer=answer,
        system=answer["system"].records()[0],
        attesting=attesting,
        compatible=compatible,
        experiment=experiment,
        repeat=repeat,
        types=TYPES,
    )


def why_page(visit: Visit) -> Response:
    store = visit.store
    options = read(visit.given, Parameter("experiment", str, Option("")), Parameter("words", int, Option("")))
    system = find_system(store, visit.path["system"])
    given = visit.given | {"system": [str(system)]}
    answer = visit.site.answers.recall(store, ("why", repr(given)), lambda: ask(why, store, given))
    return visit.render(
        "answer.html",
        title=f"Why learning system {system} fails",
        answer=answer,
        links={f"System {system}": url(f"/systems/{system}", experiment=options.get("experiment"))},
        equivalent=command("why", system, **options),
        api=f"/api/systems/{system}/why",
    )


def diff_page(visit: Visit) -> Response:
    answer = ask(diff, visit.store, visit.given)
    (summary,) = answer["summary"].records()
    pair = summary["a"], summary["b"]
    return visit.render(
        "answer.html",
        title=f"System {pair[0]} (a) and system {pair[1]} (b)",
        answer=answer,
        links={f"System {system}": f"/systems/{system}" for system in pair},
        equivalent=command("diff", *pair, experiment=visit.given.get("experiment"), words=visit.given.get("words")),
        api="/api/diff",
    )

"""The stored experiments, the paper's tables, and two experiments compared."""

from fastapi import Response

from stresstyp_db.presentation.plots.outcomes import MOST_SERIES
from stresstyp_db.questions.compare import compare
from stresstyp_db.questions.experiments import experiments, summarise_runs
from stresstyp_db.questions.lookup import typology_experiments
from stresstyp_db.questions.report import report
from stresstyp_web.asking import ask
from stresstyp_web.pages.visit import Visit

FIGURES = {
    "types": "Success by type of system",
    "volume": "Success by P-volume",
    "iterations": "The share of runs that have learned by each iteration",
}


def experiments_page(visit: Visit) -> Response:
    stored = ask(experiments, visit.store, visit.given)
    names = typology_experiments(visit.store)
    return visit.render(
        "experiments.html", stored=stored, experiments=names, summary=summarise_runs(visit.store, names)
    )


def report_page(visit: Visit) -> Response:
    names = typology_experiments(visit.store)
    chosen = visit.given.get("experiment") or names
    with visit.trying():
        visit.show(answer=ask(report, visit.store, visit.given))
    series = len(set(chosen) & set(names))
    return visit.render(
        "report.html", experiments=names, chosen=chosen, series=series, most_series=MOST_SERIES, figures=FIGURES
    )


def compare_page(visit: Visit) -> Response:
    with visit.trying():
        visit.show(table=ask(compare, visit.store, visit.given))
    return visit.render("compare.html", experiments=typology_experiments(visit.store))

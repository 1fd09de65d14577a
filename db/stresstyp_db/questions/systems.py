"""Which systems pass these filters?"""

from typing import Annotated, Any

from stresstyp_db.answers import Table
from stresstyp_db.declarations import OneOrMore, Option, listed, question
from stresstyp_db.questions.lookup import ATTESTING, Score, typology_experiments
from stresstyp_db.questions.selection import FILTER_OPTIONS, attested_systems, select
from stresstyp_db.store import Store


@question(groups=[FILTER_OPTIONS])
def systems(
    store: Store,
    *,
    experiment: Annotated[
        OneOrMore[str],
        Option(
            "Also show this experiment's results, without filtering by them.",
            label="Show the results of",
            offers=typology_experiments,
        ),
    ] = None,
    **filters: Any,
) -> Table:
    """List the stress systems that pass every filter.

    With an experiment named, it shows the runs that learned each, worst first.
    """
    selection = select(store, filters, listed(experiment))
    chosen, scores, notes = selection.systems, selection.scores, selection.notes
    compatible = filters.get("compatible", False)
    attested = attested_systems(store, compatible)
    facts = {row[0]: row for row in store.rows("SELECT id, p_volume, type, description FROM systems")}
    with_languages = bool(filters.get("attested") or filters.get("language"))
    languages = _languages(store, compatible) if with_languages else {}

    def success_rates(system: int) -> list[float]:
        never_run = float("inf")
        return [by[system].learned / by[system].runs if system in by else never_run for by in scores.values()]

    prefixes = [f"{name}_" for name in scores] if len(scores) > 1 else [""] * len(scores)
    columns = [
        *("id", "p_volume", "type"),
        *(prefix + name for prefix in prefixes for name in Score._fields),
        "attested",
        *(["languages"] if with_languages else []),
        "description",
    ]
    rows = (
        (
            *facts[system][:3],
            *(count for by_system in scores.values() for count in by_system.get(system, (None, None, 0))),
            system in attested,
            *(["; ".join(languages[system])] if with_languages else []),
            facts[system][3],
        )
        for system in sorted(chosen, key=success_rates)
    )
    if compatible:
        notes.append("Matches that are only compatible count as attested here.")
    return Table(columns, rows, notes)


def _languages(store: Store, compatible: bool) -> dict[int, list[str]]:
    query = f"SELECT DISTINCT system_id, language FROM attestations WHERE :compatible OR {ATTESTING} ORDER BY 2"
    languages: dict[int, list[str]] = {}
    for system, language in store.rows(query, compatible=compatible):
        languages.setdefault(system, []).append(language)
    return languages

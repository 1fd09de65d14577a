"""Which systems pass these filters?"""

from typing import Unpack

from stresstyp_db.answers import Table
from stresstyp_db.questions.lookup import ATTESTING, Score
from stresstyp_db.questions.selection import Filters, OneOrMore, attested_systems, listed, select
from stresstyp_db.store import Store


def systems(store: Store, *, experiment: OneOrMore[str] = None, **filters: Unpack[Filters]) -> Table:
    """List the systems that pass every filter. With experiments named, show their scores, worst first.

    `experiment` adds an experiment's scores without filtering by them.
    """
    chosen, scores, notes = select(store, filters, listed(experiment))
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

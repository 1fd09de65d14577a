"""The systems: filters, the map and the table."""

from typing import NamedTuple

from fastapi import Response

from stresstyp_db.answers import counted
from stresstyp_db.declarations import Option, Parameter
from stresstyp_db.questions.lookup import typology_experiments
from stresstyp_db.questions.systems import systems
from stresstyp_db.store import Store
from stresstyp_web.asking import ask, parameters_of, read, take
from stresstyp_web.links import command
from stresstyp_web.pages.visit import Visit
from stresstyp_web.tables import sorted_by

TYPES = {
    "A": "Secondary stress",
    "B": "No secondary stress; has an unbounded analysis",
    "C": "Neither; has a quantity-sensitive analysis without degenerate feet",
    "D": "The rest",
}
SHADES = {
    "always": "all",
    "mostly": "half or more",
    "seldom": "under half",
    "never": "none",
    "unrun": "not run",
}


class Cell(NamedTuple):
    id: int
    classes: str
    label: str


def systems_page(visit: Visit) -> Response:
    store, given = visit.store, visit.given
    experiments = typology_experiments(store)
    with visit.trying():
        sort = take(given, Parameter("sort", str, Option(""))).get("sort")
        table = sorted_by(ask(systems, store, given), sort)
        named = [
            name for key in ("experiment", "fails", "never_learns", "always_learns") for name in given.get(key, [])
        ]
        coloured_by = next(iter(named + experiments), None)

        options = read(given, *parameters_of(systems))
        groups, notes = _map(store, coloured_by, options.get("compatible", False), set(table.column("id")))
        options |= {"set": options.pop("settings", None), "unattested": options.get("attested") is False}
        visit.show(table=table, sort=sort, groups=groups, coloured_by=coloured_by, options=options)
        visit.show(notes=list(dict.fromkeys(table.notes + notes)), equivalent=command("systems", **options))
    return visit.render("systems.html", controls=visit.controls(systems), types=TYPES, shades=SHADES)


def _map(
    store: Store, experiment: str | None, compatible: bool, chosen: set[int]
) -> tuple[dict[str, list[Cell]], list[str]]:
    everything = systems(store, experiment=experiment, compatible=compatible)
    groups: dict[str, list[Cell]] = {kind: [] for kind in TYPES}
    for system in sorted_by(everything, "id").records():
        runs, learned = system.get("runs", 0), system.get("learned")
        marks = {"attested": system["attested"], "excluded": system["id"] not in chosen}
        facts = [f"{learned} of {counted(runs, 'run')} learned it" if runs else "never run"]
        words = [mark for mark, holds in marks.items() if holds]
        label = f"System {system['id']}, {', '.join(facts + words)}: {system['description']}"
        groups[system["type"]].append(Cell(system["id"], " ".join([_shade(learned or 0, runs), *words]), label))
    return groups, everything.notes


def _shade(learned: int, runs: int) -> str:
    if not runs:
        return "unrun"
    if learned in (0, runs):
        return "always" if learned else "never"
    return "mostly" if 2 * learned >= runs else "seldom"

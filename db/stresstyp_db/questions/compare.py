"""On which systems do two experiments differ?"""

from typing import Annotated

from stresstyp.errors import StresstypError, at_fault, named
from stresstyp.learnability.statistics import fisher_p, holm, rounded
from stresstyp_db.answers import Table, counted
from stresstyp_db.declarations import Argument, Option, question
from stresstyp_db.questions.lookup import Score, coverage_notes, find_experiment, scores, typology_experiments
from stresstyp_db.store import Store

COLUMNS = (
    "system_id",
    *(f"{side}_{count}" for side in "ab" for count in Score._fields),
    *("p", "p_holm", "significant", "description"),
)


@question
def compare(
    store: Store,
    a: Annotated[str, Argument("An experiment.", label="Experiment a", offers=typology_experiments)],
    b: Annotated[str, Argument("Another.", label="Experiment b", offers=typology_experiments)],
    alpha: Annotated[
        float, Option("The chance of any false alarm to allow.", "P", low=0, high=1, exclusive=True)
    ] = 0.05,
) -> Table:
    """List the systems on which two experiments differ, by Fisher's exact test under Holm's correction."""
    with at_fault("a"):
        first = find_experiment(store, a)
    with at_fault("b"):
        second = find_experiment(store, b)
    in_a, in_b = scores(store, first.name), scores(store, second.name)
    shared = sorted(in_a.keys() & in_b.keys())
    if not shared:
        raise StresstypError(f"{a} and {b} have no system in common, so nothing can be compared.", "a", "b")
    differing = {s for s in shared if in_a[s].learned * in_b[s].runs != in_b[s].learned * in_a[s].runs}
    p_values = [fisher_p(in_a[s].success, in_b[s].success) if s in differing else 1.0 for s in shared]
    descriptions = dict(store.rows("SELECT id, description FROM systems"))
    rows = [
        (system, *in_a[system], *in_b[system], rounded(p), rounded(adjusted), adjusted <= alpha, descriptions[system])
        for p, adjusted, system in sorted(zip(p_values, holm(p_values), shared, strict=True))
        if system in differing
    ]
    notes = [
        f"a is {first.name} and b is {second.name}. Of {counted(len(shared), 'system')} that both ran, the rates "
        f"differ on {len(rows)}, significantly on {sum(row[-2] for row in rows)} (two-sided Fisher's exact test, "
        f"Holm's correction over all {len(shared)}, alpha {alpha:g}).",
        *coverage_notes(store, first, in_a),
        *coverage_notes(store, second, in_b),
    ]
    if first.experiment.random_key == second.experiment.random_key:
        notes.append(
            f"The two share their random numbers, while the test assumes independent runs. Use another {named('seed')}."
        )
    return Table(COLUMNS, rows, notes)

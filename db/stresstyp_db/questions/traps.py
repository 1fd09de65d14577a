"""Where does the Triggering Learning Algorithm get stuck?"""

from typing import TYPE_CHECKING, Annotated

from stresstyp.learnability.statistics import rounded
from stresstyp_db.answers import Answer, Table
from stresstyp_db.declarations import Argument, question
from stresstyp_db.questions.common import SystemArgument
from stresstyp_db.questions.lookup import SystemName, find_system
from stresstyp_db.store import Store

if TYPE_CHECKING:
    from stresstyp.learnability.traps import Traps

QUERY = "SELECT system_id, trapped_starts, success_probability FROM traps"
DIGITS = 10


@question(sections=lambda arguments: ("traps", "sinkholes") if "system" in arguments else ())
def traps(
    store: Store, system: Annotated[SystemName | None, Argument("Only this system, with its sinkholes.")] = None
) -> Table | Answer:
    """Solve the Triggering Learning Algorithm exactly, and store the result."""
    if system is None:
        _solve_and_store(store, store.column("SELECT id FROM systems EXCEPT SELECT system_id FROM traps"))
        return store.table(QUERY)
    target = find_system(store, system)
    if not store.rows(f"{QUERY} WHERE system_id = :id", id=target):
        _solve_and_store(store, [target])
    return Answer(
        {"traps": store.table(f"{QUERY} WHERE system_id = :id", id=target), "sinkholes": sinkholes(store, target)}
    )


@question
def sinkholes(store: Store, system: SystemArgument) -> Table:
    """The wrong specifications that the TLA can never leave, likeliest first."""
    system_of = dict(store.rows("SELECT id, system_id FROM specifications"))
    rows = (
        (" ".join(map(str, members)), " ".join(map(str, sorted({system_of[m] for m in members}))), rounded(chance))
        for members, chance in solve_system(find_system(store, system)).sinkholes
    )
    title = "Sinkholes, with the chance of ending in each from a random start"
    return Table(("specifications", "systems", "probability"), rows, title=title)


def solve_system(system: int) -> "Traps":
    from stresstyp.experiments.training import uniform_task
    from stresstyp.learnability.traps import solve_traps

    return solve_traps(uniform_task(system))


def _solve_and_store(store: Store, systems: list[int]) -> None:
    if not systems:
        return
    from stresstyp_db.schema.experiments import Trap
    from stresstyp_db.writing.executors import workers

    with workers() as pool:
        # The first alone, so that the threads share one typology.
        solved = [solve_system(systems[0]), *pool.executor.map(solve_system, systems[1:])]
    rows = (
        (system, int(found.trapped.sum()), round(found.success_probability, DIGITS))
        for system, found in zip(systems, solved, strict=True)
    )
    with store.writing() as connection:
        Trap.insert_rows(connection, rows, skip_existing=True)

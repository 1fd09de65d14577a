"""Why does a learner fail on a system?"""

from importlib import import_module
from typing import Annotated

from stresstyp.errors import StresstypError, named
from stresstyp.theories.theory import CONSTRAINTS, PARAMETERS
from stresstyp_db.answers import Answer, Table, counted, draws_on
from stresstyp_db.declarations import Option, question
from stresstyp_db.questions.attested import SourceOption
from stresstyp_db.questions.common import SYSTEM, ExperimentOption
from stresstyp_db.questions.lookup import SystemName, find_experiment, find_system, scores
from stresstyp_db.store import Store
from stresstyp_db.stored.theory import theory_of

SHOWN_WORDS = 5
# For each kind of grammar, the module that has `explain`.
EXPLAINERS = {PARAMETERS: "why_parameters", CONSTRAINTS: "why_rankings"}


@question
def why(
    store: Store,
    system: Annotated[
        SystemName | None, SYSTEM._replace(help=f"{SYSTEM.help} A word list's experiment needs none.")
    ] = None,
    experiment: ExperimentOption = None,
    words: Annotated[
        int | None, Option("How many wrong words to list for each rival.", low=0, on_screen=SHOWN_WORDS)
    ] = None,
    *,
    source: SourceOption = None,
) -> Answer:
    """Explain why learning a system, or a word list, fails.

    It shows the rivals that failed runs ended in, the settings or dominations lost and when, and the words missed.
    """
    target = None if system is None else find_system(store, system, source)
    stored = find_experiment(store, experiment, word_list=True)
    if stored.experiment.inputs.data:
        from stresstyp_db.questions.word_list_runs import explain

        return explain(store, stored, target, words)
    if target is None:
        raise StresstypError(f"{named('system')} is required, unless the experiment learned a word list.")
    kind = stored.experiment.learner.kind_on(theory_of(store))
    if (score := scores(store, stored.name).get(target)) is None:
        raise StresstypError(
            f"{stored.name} was never run on system {target}. Run it with {named('system')} {target}.", "experiment"
        )
    findings, tables = import_module(f"stresstyp_db.questions.{EXPLAINERS[kind]}").explain(store, stored, target, words)
    draws_on(stored.name, f"{stored.name}: {counted(score.runs, 'run')} on system {target}.")
    description = store.value("SELECT description FROM systems WHERE id = :id", id=target)
    failed = f"failed {score.runs - score.learned:,} of {counted(score.runs, 'run')}"
    told = [f"{stored.name} {failed} on system {target}: {description}.", *findings]
    return Answer({"findings": Table(("finding",), zip(told)), **tables}, hides_empty=True)

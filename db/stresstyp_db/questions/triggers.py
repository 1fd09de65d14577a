"""Which of a system's words are triggers, in Gibson & Wexler's sense?"""

from stresstyp.theories.dresher_kaye.parameters import PARAMETERS, SPECIFICATION_COUNT
from stresstyp_db.answers import Table
from stresstyp_db.declarations import question
from stresstyp_db.questions.common import SystemArgument
from stresstyp_db.questions.lookup import find_system
from stresstyp_db.store import Store

COLUMNS = ("parameter", "trigger", "value", "word", "stress", "words", "specification_id", "other_value_too")
NOTE = (
    "A global trigger has this value in all its analyses. A local one needs it given the other settings of one of "
    "the system's specifications, which is named. With none, no specification of the system depends on the "
    "parameter. words counts the triggers among the 3,279. other_value_too means that another analysis of the "
    "system has local triggers for the opposite value."
)


@question
def triggers(store: Store, system: SystemArgument) -> Table:
    """Say for each parameter whether it has a global trigger, only local ones, or none, with the shortest."""
    import numpy as np

    from stresstyp.typology.systems import typology

    target = typology().system(find_system(store, system))
    words, _, codes = typology().outputs
    stresses, members = typology().stresses(target), np.array(target.specifications)
    matches = codes == codes[members[0]]
    rows: list[tuple[object, ...]] = []
    for bit, (name, values, _) in enumerate(PARAMETERS):
        value = members[0] >> bit & 1
        is_global = ~matches[np.arange(SPECIFICATION_COUNT) >> bit & 1 != value].any(axis=0)
        broken_by_flip = ~matches[members ^ 1 << bit]
        is_local = broken_by_flip.any(axis=0)
        if is_global.any():
            word = int(is_global.argmax())
            rows.append((name, "global", values[value], words[word], stresses[word], int(is_global.sum()), None, False))
        elif is_local.any():
            # Rival analyses may need opposite values. The one that more specifications depend on is shown.
            depending = [broken_by_flip & (members >> bit & 1 == each)[:, np.newaxis] for each in (0, 1)]
            needed = int(depending[1].any(axis=1).sum() > depending[0].any(axis=1).sum())
            triggering = depending[needed].any(axis=0)
            word = int(triggering.argmax())
            context = int(members[depending[needed][:, word].argmax()])
            example = words[word], stresses[word], int(triggering.sum())
            rows.append((name, "local", values[needed], *example, context, bool(depending[1 - needed].any())))
        else:
            rows.append((name, "none", None, None, None, 0, None, False))
    return Table(COLUMNS, rows, [NOTE])

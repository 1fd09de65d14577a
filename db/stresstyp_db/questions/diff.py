"""What separates two systems?"""

from itertools import product

from stresstyp.errors import StresstypError
from stresstyp.experiments.inputs import Inputs
from stresstyp.learnability.statistics import rounded
from stresstyp.theories.dresher_kaye import grammar
from stresstyp.theories.dresher_kaye.parameters import PARAMETERS
from stresstyp_db.answers import Answer, Table
from stresstyp_db.questions.lookup import SystemName, find_experiment, find_system, specifications_of
from stresstyp_db.store import Store

SHOWN_WORDS = 8


def diff(store: Store, a: SystemName, b: SystemName, experiment: str | None = None, words: int = SHOWN_WORDS) -> Answer:
    """Compare two systems' settings and words. Shares are of uniform input, or of an experiment's."""
    if words < 0:
        raise StresstypError(f"--words must be 0 or more, not {words}.")
    first, second = find_system(store, a), find_system(store, b)
    of_a, of_b = specifications_of(store, first), specifications_of(store, second)
    near_a, near_b = min(product(of_a, of_b), key=lambda pair: (pair[0] ^ pair[1]).bit_count())
    shares = (find_experiment(store, experiment).experiment.inputs if experiment else Inputs()).word_shares()
    differing = grammar.differences(shares, near_a, near_b)

    summary: dict[str, object] = {"a": first, "b": second, "differing_words": len(differing), "of": len(shares)}
    descriptions = dict(store.rows("SELECT id, description FROM systems WHERE id IN (:a, :b)", a=first, b=second))
    summary |= {"share": rounded(sum(shares[word] for word in differing))}
    settings = [
        (name, values[near_a >> bit & 1], values[near_b >> bit & 1], _always_differs(of_a, of_b, bit))
        for bit, (name, values, _) in enumerate(PARAMETERS)
        if (near_a ^ near_b) >> bit & 1
    ]
    shortest = [
        (word, one.stress, other.stress, one.accented(word), other.accented(word))
        for word, (one, other) in list(differing.items())[:words]
    ]
    sections = {
        "summary": Table.from_records(
            [summary | {"a_description": descriptions[first], "b_description": descriptions[second]}]
        ),
        "settings": Table(
            ("parameter", "a", "b", "in_all_analyses"),
            settings,
            title=f"Settings that separate their closest specifications, {near_a} and {near_b}",
        ),
        "words": Table(
            ("word", "a_stress", "b_stress", "a_readable", "b_readable"),
            shortest,
            title="Shortest distinguishing words",
        ),
    }
    notes = []
    if first == second:
        notes.append(f"{a} and {b} are the same system.")
    elif not any(always for *_, always in settings):
        notes.append("No one setting separates the two systems under all their analyses.")
    return Answer(sections, notes)


def _always_differs(of_a: list[int], of_b: list[int], bit: int) -> bool:
    return {number >> bit & 1 for number in of_a}.isdisjoint(number >> bit & 1 for number in of_b)

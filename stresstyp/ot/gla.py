"""The Gradual Learning Algorithm (Boersma 1997; Boersma & Hayes 2001) on data with no hidden structure."""

from typing import NamedTuple

import numpy as np

from stresstyp.learners.kernels.compiled import Floats, Integers, Seeds, inlined, kernel
from stresstyp.learners.kernels.random_numbers import Urn, draw, fill_urn
from stresstyp.ot.evaluation import CandidateSets, Workspace, make_candidate_sets, produce, tableau_rows
from stresstyp.ot.tableaux import Marks, Tableaux


class Data(NamedTuple):
    """A candidate set for each tableau, and the observed candidates to draw from."""

    sets: CandidateSets
    urn: Urn
    candidates: Integers
    inputs: Integers


def prepare(tableaux: Tableaux) -> Data:
    tableaux.require_data()
    tables = [tableau.marks for tableau in tableaux.tableaux]
    frequencies = np.concatenate([tableau.frequencies for tableau in tableaux.tableaux])
    inputs = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    observed = np.flatnonzero(frequencies)
    sets = make_candidate_sets(np.concatenate(tables), tableau_rows(tables))
    return Data(sets, fill_urn(frequencies[observed]), observed, inputs[observed])


@inlined
def update_symmetric(marks: Marks, winner: int, loser: int, values: Floats, plasticity: float) -> None:
    """Raise every constraint that prefers the winner, and lower every one that prefers the loser."""
    for constraint in range(len(values)):
        difference = marks[loser, constraint] - marks[winner, constraint]
        values[constraint] += plasticity * (int(difference > 0) - int(difference < 0))


@inlined
def update_calibrated(marks: Marks, winner: int, loser: int, values: Floats, plasticity: float, points: Floats) -> None:
    """Magri's (2012) rule: lower the undominated loser-preferrers, and raise by less than that in all."""
    promoted, highest = 0, -np.inf
    for constraint in range(len(values)):
        if marks[winner, constraint] < marks[loser, constraint]:
            promoted += 1
            highest = max(highest, points[constraint])
    if promoted == 0:
        return  # No ranking could help this winner.
    demoted = 0
    for constraint in range(len(values)):
        if marks[winner, constraint] > marks[loser, constraint] and points[constraint] > highest:
            demoted += 1
            values[constraint] -= plasticity
    for constraint in range(len(values)):
        if marks[winner, constraint] < marks[loser, constraint]:
            values[constraint] += plasticity * demoted / (promoted + 1)


@kernel
def hear(
    data: Data,
    values: Floats,
    steps: int,
    plasticity: float,
    decay: float,
    noise: float,
    calibrated: bool,
    workspace: Workspace,
    stream: Seeds,
) -> None:
    """Learn from `steps` data, multiplying the plasticity by `decay` after each."""
    sets = data.sets
    for _ in range(steps):
        datum = draw(stream, data.urn)
        heard = data.candidates[datum]
        generated = produce(sets, data.inputs[datum], values, noise, workspace, stream)
        if generated != heard:
            if calibrated:
                update_calibrated(sets.marks, heard, generated, values, plasticity, workspace.points)
            else:
                update_symmetric(sets.marks, heard, generated, values, plasticity)
        plasticity *= decay


@kernel
def generate(
    sets: CandidateSets, values: Floats, noise: float, trials: int, workspace: Workspace, stream: Seeds
) -> Floats:
    """For each candidate, the share of its input's trials that it wins."""
    wins = np.zeros(len(sets.marks))
    for set_id in range(len(sets.contender_starts) - 1):
        for _ in range(trials):
            wins[produce(sets, set_id, values, noise, workspace, stream)] += 1
    return wins / trials

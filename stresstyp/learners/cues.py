"""Dresher & Kaye's ordered cue learner. It sees only words and their stress; the cues stand with the theory."""

from collections.abc import Mapping, Sequence

import numpy as np

from stresstyp.experiments.protocol import Outcomes, Schedule, blank_outcomes, check_specification
from stresstyp.experiments.stress_tasks import StressTask
from stresstyp.experiments.tasks import Exam
from stresstyp.learners.kernels.compiled import Integers, Seeds, kernel
from stresstyp.learners.kernels.random_numbers import first_hearings
from stresstyp.theories.dresher_kaye.cues import VIEWS, comparison_keys, set_parameters, signs

CONTRASTS = 2


def train(task: StressTask, settings: Mapping[str, float], seeds: Seeds, schedule: Schedule) -> Outcomes:
    outcomes = blank_outcomes(len(seeds), task.columns, schedule)
    words, stresses, shares, _ = task.tokens
    word_signs = np.array(list(map(signs, words, stresses)))
    keys = np.array([_numbered(column) for column in zip(*map(comparison_keys, words), strict=True)])
    stress_numbers = _numbered(stresses)
    for run in range(len(seeds)):
        order, times = first_hearings(seeds[run : run + 1].copy(), shares)
        evidence = _gather(word_signs, keys, stress_numbers, order, np.searchsorted(times, schedule.stops, "right"))
        # The settings can change only at a stop that brings new evidence.
        is_new = np.append(True, (evidence[1:] != evidence[:-1]).any(axis=1))
        chosen = np.array([set_parameters(qs, cvc, seen) for qs, cvc, *seen in evidence[is_new].tolist()])
        _examine(chosen[is_new.cumsum() - 1], run, task.exam, schedule, outcomes)
    return outcomes


def _numbered(texts: Sequence[str]) -> Integers:
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    return np.array(list(map(numbers.__getitem__, texts)))


@kernel
def _gather(word_signs: Integers, keys: Integers, stresses: Integers, order: Integers, heard: Integers) -> Integers:
    """At each stop: whether two words with equal keys have differed in stress, and the signs seen so far."""
    evidence = np.zeros((len(heard), CONTRASTS + len(VIEWS)), np.int64)
    so_far = np.zeros(evidence.shape[1], np.int64)
    first_stress = np.full(keys.shape, -1)
    start = 0
    for stop, end in enumerate(heard):
        for datum in order[start:end]:
            for contrast in range(CONTRASTS):
                key = keys[contrast, datum]
                if first_stress[contrast, key] < 0:
                    first_stress[contrast, key] = stresses[datum]
                so_far[contrast] |= first_stress[contrast, key] != stresses[datum]
            for view in range(word_signs.shape[1]):
                so_far[CONTRASTS + view] |= word_signs[datum, view]
        for column in range(len(so_far)):
            evidence[stop, column] = so_far[column]
        start = end
    return evidence


@kernel
def _examine(specifications: Integers, run: int, exam: Exam, schedule: Schedule, outcomes: Outcomes) -> None:
    for stop, specification in enumerate(specifications):
        if check_specification(outcomes, run, schedule, stop, exam, specification):
            break

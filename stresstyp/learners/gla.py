"""The GLA on the metrical grammar, hearing stress but not feet.

After an error the learner must guess the feet of what it heard. Robust Interpretive Parsing (Tesar &
Smolensky 2000) takes the best candidate with that stress under the ranking that erred. Expected Interpretive
Parsing (Jarosz 2013) draws new rankings until one produces that stress.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from stresstyp.errors import StresstypError
from stresstyp.experiments.protocol import Outcomes, Schedule, blank_outcomes, note_stop
from stresstyp.experiments.stress_tasks import Tokens
from stresstyp.learners.kernels.compiled import Floats, Integers, Seeds, inlined, kernel
from stresstyp.learners.kernels.random_numbers import Urn, draw, fill_urn
from stresstyp.ot.evaluation import (
    Bits,
    CandidateSets,
    Workspace,
    admit_all,
    apply_constraint,
    best_level,
    eliminate,
    make_candidate_sets,
    make_workspace,
    optimum,
    produce,
    tableau_rows,
)
from stresstyp.ot.gla import update_symmetric
from stresstyp.ot.settings import INITIAL_VALUE, NOISE
from stresstyp.theories.tesar_smolensky import CONSTRAINTS, WORDS, metrical_tableaux

MAX_RESAMPLES = 1000
"""Expected parsing gives up on a datum after this many rankings, as Praat's does."""


class Grammar(NamedTuple):
    sets: CandidateSets
    """One for each word, then one for each overt form: a word with a stress."""
    overt_forms: Integers
    """For each candidate, the candidate set of its overt form."""


class TrainingData(NamedTuple):
    """Data, each as the candidate sets of its word and of its overt form."""

    urn: Urn
    words: Integers
    overt_forms: Integers
    tested: Integers


@cache
def _grammar() -> tuple[Grammar, dict[tuple[str, str], int]]:
    tables = [tableau.marks for tableau in metrical_tableaux()]
    forms = [(tableau.word, stress) for tableau in metrical_tableaux() for stress in tableau.stresses]
    numbers = {form: number for number, form in enumerate(dict.fromkeys(forms), len(WORDS))}
    overt_forms = np.array([numbers[form] for form in forms])
    parses = [np.flatnonzero(overt_forms == number) for number in numbers.values()]
    return Grammar(make_candidate_sets(np.concatenate(tables), tableau_rows(tables) + parses), overt_forms), numbers


def _training_data(tokens: Tokens, numbers: Mapping[tuple[str, str], int]) -> TrainingData:
    forms = list(zip(tokens.words, tokens.stresses, strict=True))
    kept = [datum for datum, form in enumerate(forms) if form in numbers]
    if not tokens.tested[kept].any():
        raise StresstypError(
            f"The input has none of the {len(WORDS)} words that the OT learners know: "
            "two to five syllables of CV and CVV, or six or seven of CV."
        )
    return TrainingData(
        fill_urn(tokens.shares[kept]),
        np.array([WORDS.index(tokens.words[datum]) for datum in kept]),
        np.array([numbers[forms[datum]] for datum in kept]),
        np.flatnonzero(tokens.tested[kept]),
    )


def learn_stress(tokens: Tokens, plasticity: float, seeds: Seeds, schedule: Schedule, expected: bool) -> Outcomes:
    """One run for each seed, on those tokens that are among the grammar's words."""
    grammar, numbers = _grammar()
    data = _training_data(tokens, numbers)
    outcomes = blank_outcomes(len(seeds), len(CONSTRAINTS), schedule)
    workspace = make_workspace(grammar.sets)
    _learn(grammar, data, float(plasticity), expected, seeds.copy(), schedule, workspace, outcomes)
    return outcomes


@kernel
def _learn(
    grammar: Grammar,
    data: TrainingData,
    plasticity: float,
    expected: bool,
    streams: Seeds,
    schedule: Schedule,
    workspace: Workspace,
    outcomes: Outcomes,
) -> None:
    for run in range(len(streams)):
        # Values are kept as whole steps of plasticity, so that rounding cannot break a tie.
        steps = np.zeros(outcomes.grammars.shape[1])
        heard = 0
        for stop in range(len(schedule.stops)):
            count = schedule.stops[stop] - heard
            _hear(grammar, data, steps, NOISE / plasticity, count, expected, workspace, streams[run : run + 1])
            heard += count
            for constraint in range(len(steps)):
                outcomes.grammars[run, constraint] = INITIAL_VALUE + plasticity * steps[constraint]
            note_stop(outcomes, run, schedule, stop)
            if schedule.checked[stop] and all_correct(grammar, data, steps, workspace):
                outcomes.converged[run] = True
                break


@inlined
def _hear(
    grammar: Grammar,
    data: TrainingData,
    values: Floats,
    noise: float,
    count: int,
    expected: bool,
    workspace: Workspace,
    stream: Seeds,
) -> None:
    sets = grammar.sets
    for _ in range(count):
        datum = draw(stream, data.urn)
        word, overt_form = data.words[datum], data.overt_forms[datum]
        generated = produce(sets, word, values, noise, workspace, stream)
        # With the right stress, robust parsing would find a candidate with the very same violations.
        if grammar.overt_forms[generated] == overt_form:
            continue
        if expected:
            parse = _expected_parse(grammar, word, overt_form, values, noise, workspace, stream)
        else:
            parse = optimum(sets, overt_form, workspace, stream)
        if parse >= 0:
            update_symmetric(sets.marks, parse, generated, values, 1.0)


@inlined
def _expected_parse(
    grammar: Grammar, word: int, overt_form: int, values: Floats, noise: float, workspace: Workspace, stream: Seeds
) -> int:
    """The first candidate with this overt form that the grammar produces, or -1 if it takes too long."""
    sets = grammar.sets
    first = sets.contender_starts[word]
    for contender in range(sets.contender_starts[word + 1] - first):
        wrong = grammar.overt_forms[sets.contenders[first + contender]] != overt_form
        workspace.ignored[contender >> 6] |= np.uint64(wrong) << np.uint64(contender & 63)
    parse = -1
    for _ in range(MAX_RESAMPLES):
        candidate = produce(sets, word, values, noise, workspace, stream)
        if candidate >= 0 and grammar.overt_forms[candidate] == overt_form:
            parse = candidate
            break
    for block in range(len(workspace.ignored)):
        workspace.ignored[block] = 0
    return parse


@inlined
def _has(sets: Bits, start: int, contender: int) -> bool:
    return bool(sets[start + (contender >> 6)] >> np.uint64(contender & 63) & np.uint64(1))


@inlined
def _can_win(sets: CandidateSets, word: int, contender: int, values: Floats, workspace: Workspace) -> bool:
    """Whether some order of the constraints that have equal values makes this contender optimal.

    Among the highest constraints left, any that spares the contender can safely go next.
    """
    first, end = sets.active_starts[word], sets.active_starts[word + 1]
    blocks = admit_all(sets, word, workspace)
    for active in range(first, end):
        workspace.unapplied[active - first] = values[sets.active[active]]
    for _ in range(first, end):
        highest = -np.inf
        for active in range(first, end):
            highest = max(highest, workspace.unapplied[active - first])
        sparing = -1
        for active in range(first, end):
            if workspace.unapplied[active - first] == highest and _spares(sets, active, blocks, contender, workspace):
                sparing = active
        if sparing < 0:
            return False
        workspace.unapplied[sparing - first] = -np.inf
        apply_constraint(sets, sparing, blocks, workspace)
    return True


@inlined
def _spares(sets: CandidateSets, active: int, blocks: int, contender: int, workspace: Workspace) -> bool:
    level = best_level(sets, active, blocks, workspace)
    return _has(sets.levels, level, contender)


@kernel
def all_correct(grammar: Grammar, data: TrainingData, values: Floats, workspace: Workspace) -> bool:
    """Whether every optimum has the right stress, however constraints with equal values are ordered."""
    sets = grammar.sets
    for constraint in range(len(values)):
        workspace.points[constraint] = values[constraint]
    # Most failures show under one arbitrary order, which is far quicker to try than all of them.
    for thorough in (False, True):
        for datum in data.tested:
            word = data.words[datum]
            eliminate(sets, word, workspace)
            first = sets.contender_starts[word]
            for contender in range(sets.contender_starts[word + 1] - first):
                if grammar.overt_forms[sets.contenders[first + contender]] == data.overt_forms[datum]:
                    continue
                if (
                    _can_win(sets, word, contender, values, workspace)
                    if thorough
                    else _has(workspace.survivors, 0, contender)
                ):
                    return False
    return True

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
    Contests,
    Desk,
    admit_all,
    apply_judge,
    best_grade,
    eliminate,
    make_contests,
    make_desk,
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
    contests: Contests
    """One for each word, then one for each overt form: a word with a stress."""
    overt_forms: Integers
    """For each candidate, the contest of its overt form."""


class Lessons(NamedTuple):
    """Data, each as the contests of its word and of its overt form."""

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
    return Grammar(make_contests(np.concatenate(tables), tableau_rows(tables) + parses), overt_forms), numbers


def _lessons(tokens: Tokens, numbers: Mapping[tuple[str, str], int]) -> Lessons:
    forms = list(zip(tokens.words, tokens.stresses, strict=True))
    kept = [datum for datum, form in enumerate(forms) if form in numbers]
    if not tokens.tested[kept].any():
        raise StresstypError(
            f"The input has none of the {len(WORDS)} words that the OT learners know: "
            "two to five syllables of CV and CVV, or six or seven of CV."
        )
    return Lessons(
        fill_urn(tokens.shares[kept]),
        np.array([WORDS.index(tokens.words[datum]) for datum in kept]),
        np.array([numbers[forms[datum]] for datum in kept]),
        np.flatnonzero(tokens.tested[kept]),
    )


def learn_stress(tokens: Tokens, plasticity: float, seeds: Seeds, schedule: Schedule, expected: bool) -> Outcomes:
    """One run for each seed, on those tokens that are among the grammar's words."""
    grammar, numbers = _grammar()
    lessons = _lessons(tokens, numbers)
    outcomes = blank_outcomes(len(seeds), len(CONSTRAINTS), schedule)
    desk = make_desk(grammar.contests)
    _learn(grammar, lessons, float(plasticity), expected, seeds.copy(), schedule, desk, outcomes)
    return outcomes


@kernel
def _learn(
    grammar: Grammar,
    lessons: Lessons,
    plasticity: float,
    expected: bool,
    streams: Seeds,
    schedule: Schedule,
    desk: Desk,
    outcomes: Outcomes,
) -> None:
    for run in range(len(streams)):
        # Values are kept as whole steps of plasticity, so that rounding cannot break a tie.
        steps = np.zeros(outcomes.grammars.shape[1])
        heard = 0
        for stop in range(len(schedule.stops)):
            count = schedule.stops[stop] - heard
            _hear(grammar, lessons, steps, NOISE / plasticity, count, expected, desk, streams[run : run + 1])
            heard += count
            for constraint in range(len(steps)):
                outcomes.grammars[run, constraint] = INITIAL_VALUE + plasticity * steps[constraint]
            note_stop(outcomes, run, schedule, stop)
            if schedule.checked[stop] and all_correct(grammar, lessons, steps, desk):
                outcomes.converged[run] = True
                break


@inlined
def _hear(
    grammar: Grammar,
    lessons: Lessons,
    values: Floats,
    noise: float,
    count: int,
    expected: bool,
    desk: Desk,
    stream: Seeds,
) -> None:
    contests = grammar.contests
    for _ in range(count):
        datum = draw(stream, lessons.urn)
        word, overt_form = lessons.words[datum], lessons.overt_forms[datum]
        generated = produce(contests, word, values, noise, desk, stream)
        # With the right stress, robust parsing would find a candidate with the very same violations.
        if grammar.overt_forms[generated] == overt_form:
            continue
        if expected:
            parse = _expected_parse(grammar, word, overt_form, values, noise, desk, stream)
        else:
            parse = optimum(contests, overt_form, desk, stream)
        if parse >= 0:
            update_symmetric(contests.marks, parse, generated, values, 1.0)


@inlined
def _expected_parse(
    grammar: Grammar, word: int, overt_form: int, values: Floats, noise: float, desk: Desk, stream: Seeds
) -> int:
    """The first candidate with this overt form that the grammar produces, or -1 if it takes too long."""
    contests = grammar.contests
    first = contests.entrant_starts[word]
    for entrant in range(contests.entrant_starts[word + 1] - first):
        wrong = grammar.overt_forms[contests.entrants[first + entrant]] != overt_form
        desk.ignored[entrant >> 6] |= np.uint64(wrong) << np.uint64(entrant & 63)
    parse = -1
    for _ in range(MAX_RESAMPLES):
        candidate = produce(contests, word, values, noise, desk, stream)
        if candidate >= 0 and grammar.overt_forms[candidate] == overt_form:
            parse = candidate
            break
    for block in range(len(desk.ignored)):
        desk.ignored[block] = 0
    return parse


@inlined
def _has(sets: Bits, start: int, entrant: int) -> bool:
    return bool(sets[start + (entrant >> 6)] >> np.uint64(entrant & 63) & np.uint64(1))


@inlined
def _can_win(contests: Contests, word: int, entrant: int, values: Floats, desk: Desk) -> bool:
    """Whether some order of the constraints that have equal values makes this entrant optimal.

    Among the highest constraints left, any that spares the entrant can safely go next.
    """
    first, end = contests.judge_starts[word], contests.judge_starts[word + 1]
    blocks = admit_all(contests, word, desk)
    for judge in range(first, end):
        desk.waiting[judge - first] = values[contests.judges[judge]]
    for _ in range(first, end):
        highest = -np.inf
        for judge in range(first, end):
            highest = max(highest, desk.waiting[judge - first])
        sparing = -1
        for judge in range(first, end):
            if desk.waiting[judge - first] == highest and _spares(contests, judge, blocks, entrant, desk):
                sparing = judge
        if sparing < 0:
            return False
        desk.waiting[sparing - first] = -np.inf
        apply_judge(contests, sparing, blocks, desk)
    return True


@inlined
def _spares(contests: Contests, judge: int, blocks: int, entrant: int, desk: Desk) -> bool:
    grade = best_grade(contests, judge, blocks, desk)
    return _has(contests.grades, grade, entrant)


@kernel
def all_correct(grammar: Grammar, lessons: Lessons, values: Floats, desk: Desk) -> bool:
    """Whether every optimum has the right stress, however constraints with equal values are ordered."""
    contests = grammar.contests
    for constraint in range(len(values)):
        desk.points[constraint] = values[constraint]
    # Most failures show under one arbitrary order, which is far quicker to try than all of them.
    for thorough in (False, True):
        for datum in lessons.tested:
            word = lessons.words[datum]
            eliminate(contests, word, desk)
            first = contests.entrant_starts[word]
            for entrant in range(contests.entrant_starts[word + 1] - first):
                if grammar.overt_forms[contests.entrants[first + entrant]] == lessons.overt_forms[datum]:
                    continue
                if _can_win(contests, word, entrant, values, desk) if thorough else _has(desk.survivors, 0, entrant):
                    return False
    return True

"""All that a learner of rankings or weights knows: tableaux, their candidates' overt forms, and which are heard."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import factorial
from typing import NamedTuple

import numpy as np

from stresstyp.errors import StresstypError
from stresstyp.learners.kernels.compiled import Booleans, Floats, Integers, inlined, kernel
from stresstyp.learners.kernels.random_numbers import Urn, fill_urn
from stresstyp.ot.automata import Automata, make_automata
from stresstyp.ot.factorial import factorial_typology
from stresstyp.ot.overt_automata import OvertAutomata, make_overt_automata
from stresstyp.ot.parsing import Parser, make_parser
from stresstyp.ot.tableaux import Marks

UNDECIDED = -1
"""In place of an output, where a grammar leaves it open or gives one that no ranking does."""
MASTERY = 0.9
"""A grammar of chances has converged when it gives every tested input its output at least this often."""


class Evaluator(NamedTuple):
    """Finds outputs. An output is the overt forms of a tableau's optima: one, unless candidates tie."""

    automata: Automata
    outputs: Integers
    """For each final state, the number of its output."""


class Languages(NamedTuple):
    """The classes of rankings that have the same outputs."""

    outputs: Integers
    """[language, tableau]"""
    shares: Floats
    """Of all total rankings."""
    values: Floats
    """[language, constraint]: one ranking that gives it, as the number of constraints below each."""


class RankingExam(NamedTuple):
    """What the convergence test needs. No learner's update may look at it."""

    evaluator: Evaluator
    tableaux: Integers
    outputs: Integers


class OvertTableaux:
    """Tableaux whose candidates are heard only as overt forms. It keeps what all tasks on them share."""

    def __init__(self, inputs: Sequence[str], tables: Sequence[Marks], overt: Sequence[Sequence[str]]) -> None:
        """For each input: its violations as [candidate, constraint], and what is heard of each candidate."""
        self.inputs, self.tables = tuple(inputs), tuple(tables)
        self.marks = np.concatenate(tables)
        self.constraints: int = self.marks.shape[1]
        self.candidate_starts = np.cumsum([0, *map(len, tables)])
        self.candidate_tableaux = np.repeat(np.arange(len(tables)), np.diff(self.candidate_starts))
        self.numbers: dict[tuple[str, str], int] = {}
        """The number of each input with each of its overt forms."""
        pairs = ((given, form) for given, forms in zip(inputs, overt, strict=True) for form in forms)
        self.candidate_forms = np.array([self.numbers.setdefault(pair, len(self.numbers)) for pair in pairs])
        self.form_tableaux = self.candidate_tableaux[np.unique(self.candidate_forms, return_index=True)[1]]
        automata = make_automata(tables)
        self._output_numbers: dict[frozenset[int], int] = {}
        self.evaluator = Evaluator(automata, self._number_outputs(automata))
        self.output_forms = tuple(self._output_numbers)

    def _number_outputs(self, automata: Automata) -> Integers:
        outputs = np.full(automata.state_starts[-1], UNDECIDED)
        finals = np.flatnonzero(np.diff(automata.winner_starts))
        firsts = self.candidate_starts[np.searchsorted(automata.state_starts, finals, "right") - 1]
        starts = automata.winner_starts
        forms = self.candidate_forms[automata.winners + np.repeat(firsts, np.diff(starts)[finals])].tolist()
        for state, start, end in zip(
            finals.tolist(), starts[finals].tolist(), starts[finals + 1].tolist(), strict=True
        ):
            outputs[state] = self._output_numbers.setdefault(frozenset(forms[start:end]), len(self._output_numbers))
        return outputs

    def output_number(self, forms: Iterable[int]) -> int:
        return self._output_numbers.get(frozenset(forms), UNDECIDED)

    def outputs(self, values: Floats) -> Integers:
        """[grammar, tableau], for rankings by [grammar, constraint]. Undecided where the order of equals matters."""
        return ranking_outputs(self.evaluator, np.ascontiguousarray(values, np.float64))

    @cached_property
    def parser(self) -> Parser:
        return make_parser(self.tables, self.candidate_forms)

    @cached_property
    def languages(self) -> Languages:
        found = factorial_typology(self.tables)
        values = self.constraints - 1.0 - np.argsort([language.ranking for language in found], axis=1)
        outputs, firsts, classes = np.unique(self.outputs(values), axis=0, return_index=True, return_inverse=True)
        total = factorial(self.constraints)
        shares = np.bincount(classes, [language.rankings / total for language in found]).astype(np.float64)
        return Languages(outputs, shares, values[firsts])

    def task(self, inputs: Sequence[str], overt: Sequence[str], shares: Floats, tested: Booleans) -> "RankingTask":
        """Learning from these tokens. Those that are no candidate of any tableau are not heard."""
        forms = np.array([self.numbers.get(pair, -1) for pair in zip(inputs, overt, strict=True)], np.int64)
        kept = forms >= 0
        if not tested[kept].any():
            raise StresstypError(
                f"The input has none of the {len(self.inputs):,} words that have tableaux, "
                f"which run from {self.inputs[0]} to {self.inputs[-1]}."
            )
        return RankingTask(self, forms[kept], shares[kept], tested[kept])


@dataclass(frozen=True, eq=False)
class RankingTask:
    """Something to learn. A datum is an input with one of its overt forms."""

    tableaux: OvertTableaux
    forms: Integers
    """For each datum, the number of its overt form."""
    shares: Floats
    """How often each datum is heard, in proportion; all above 0."""
    tested: Booleans
    """Whether each datum counts in the convergence test. Noise is heard but not tested."""

    @cached_property
    def inputs(self) -> Integers:
        """For each datum, the number of its tableau."""
        return self.tableaux.form_tableaux[self.forms]

    @cached_property
    def urn(self) -> Urn:
        return fill_urn(self.shares)

    @cached_property
    def exam(self) -> RankingExam:
        wanted: dict[int, list[int]] = {}
        for tableau, form in zip(self.inputs[self.tested].tolist(), self.forms[self.tested].tolist(), strict=True):
            wanted.setdefault(tableau, []).append(form)
        outputs = [self.tableaux.output_number(forms) for forms in wanted.values()]
        return RankingExam(self.tableaux.evaluator, np.array(list(wanted)), np.array(outputs))

    @cached_property
    def automata(self) -> OvertAutomata:
        """One for each datum."""
        own = self.tableaux
        return make_overt_automata(
            own.evaluator.automata, own.constraints, own.candidate_starts, own.candidate_forms, self.forms
        )

    @cached_property
    def matches(self) -> Booleans:
        """[datum, language]: whether the language has the datum's overt form."""
        own = self.tableaux
        outputs = np.ascontiguousarray(own.languages.outputs.T)
        having: dict[int, list[int]] = {form: [] for form in self.forms.tolist()}
        for output, forms in enumerate(own.output_forms):
            for form in having.keys() & forms:
                having[form].append(output)
        matches = np.zeros((len(self.forms), outputs.shape[1]), np.bool_)
        for row, tableau, form in zip(matches, self.inputs.tolist(), self.forms.tolist(), strict=True):
            for output in having[form]:
                row |= outputs[tableau] == output
        return matches


@inlined
def _output(evaluator: Evaluator, tableau: int, values: Floats, reached: Booleans) -> int:
    """The tableau's output, if it is the same however constraints with equal values are ordered.

    `reached` has a flag for each state. All are off before and after.
    """
    automata, output, finals = evaluator.automata, UNDECIDED, 0
    state, pending = automata.state_starts[tableau], 1
    reached[state] = True
    while pending:
        while not reached[state]:
            state += 1
        reached[state], pending = False, pending - 1
        edges, highest = range(automata.edge_starts[state], automata.edge_starts[state + 1]), -np.inf
        if not len(edges):
            output = evaluator.outputs[state] if finals == 0 or output == evaluator.outputs[state] else UNDECIDED
            finals += 1
        for edge in edges:
            highest = max(highest, values[automata.constraints[edge]])
        for edge in edges:
            target = automata.targets[edge]
            if values[automata.constraints[edge]] == highest and not reached[target]:
                reached[target], pending = True, pending + 1
                state = target if pending == 1 else min(state, target)
    return output


@kernel
def ranking_outputs(evaluator: Evaluator, grammars: Floats) -> Integers:
    outputs = np.empty((len(grammars), len(evaluator.automata.state_starts) - 1), np.int64)
    reached = np.zeros(len(evaluator.outputs), np.bool_)
    for grammar in range(len(grammars)):
        for tableau in range(outputs.shape[1]):
            outputs[grammar, tableau] = _output(evaluator, tableau, grammars[grammar], reached)
    return outputs


@kernel
def all_correct(exam: RankingExam, values: Floats) -> bool:
    """Whether the ranking by these values gives every tested input its output, however equals are ordered."""
    reached = np.zeros(len(exam.evaluator.outputs), np.bool_)
    for tested in range(len(exam.tableaux)):
        output = _output(exam.evaluator, exam.tableaux[tested], values, reached)
        if output == UNDECIDED or output != exam.outputs[tested]:
            return False
    return True

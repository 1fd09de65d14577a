"""A theory of constraints: functions that count violations, over each word's candidates."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar, cast

from stresstyp.errors import StresstypError, did_you_mean
from stresstyp.phonology.feet import Parse
from stresstyp.phonology.words import read_word
from stresstyp.theories.candidates import CANDIDATE_SETS

if TYPE_CHECKING:
    from stresstyp.ot.tableaux import Marks

Item = TypeVar("Item")
Word = tuple[str, ...]
Constraint = Callable[[Word, Parse], int]
Generator = Callable[[Word], Iterable[Parse | str]]

MAX_CONSTRAINTS = 100
MAX_WORD_CANDIDATES = 100_000
"""Enough for footed words of nine syllables, and grids of thirteen."""
MAX_CANDIDATES = 1_000_000


class MetricalTableau(NamedTuple):
    word: str
    candidates: tuple[Parse, ...]
    stresses: tuple[str, ...]
    """What can be heard of each candidate."""
    marks: "Marks"


class ConstraintTheory:
    """Constraints, whose rankings give stress to words.

    `constraints` maps each name to a function of a word, such as `("CV", "CVV")`, and a candidate `Parse`, that
    counts violations. `candidates` is "footed", "footed-without-main", "grid", or a function that gives a word's
    candidates, as stress digits or Parses. Systems are told apart on `words`, typed like `CV.CVV` or `LH`.
    With `one_last`, only rankings that end in one of those constraints count.
    """

    def __init__(
        self,
        constraints: Mapping[str, Constraint],
        *,
        words: Iterable[str | Sequence[str]],
        candidates: str | Generator = "footed",
        one_last: Sequence[str] = (),
        name: str = "",
    ) -> None:
        self.name = name
        self._functions = _checked_constraints(constraints)
        self.constraints = tuple(self._functions)
        self.words = _checked_words(words)
        self.one_last = tuple(dict.fromkeys(map(self.find_constraint, _listed(one_last))))
        if not callable(candidates) and not (isinstance(candidates, str) and candidates in CANDIDATE_SETS):
            raise StresstypError(
                f"A theory's candidates are {', '.join(map(repr, CANDIDATE_SETS))} or a function, not {candidates!r}."
            )
        self._candidates = candidates

    def find_constraint(self, name: str) -> str:
        """The constraint's own spelling, whatever the letter case."""
        for constraint in self.constraints:
            if constraint.casefold() == name.strip().casefold():
                return constraint
        hint = did_you_mean(name, self.constraints) or f" Choose from {', '.join(self.constraints)}."
        raise StresstypError(f"There is no constraint '{name}'.{hint}")

    def without(self, names: Iterable[str]) -> Self:
        """The variant that lacks these constraints. If one of `one_last` goes, the others may stand anywhere."""
        gone = set(map(self.find_constraint, names))
        if len(gone) == len(self.constraints):
            raise StresstypError("A theory needs at least one constraint.")
        variant = copy(self)
        variant.__dict__.pop("tableaux", None)
        variant.constraints = tuple(name for name in self.constraints if name not in gone)
        variant.one_last = () if gone.intersection(self.one_last) else self.one_last
        return variant

    @cached_property
    def tableaux(self) -> tuple[MetricalTableau, ...]:
        """One for each of `words`."""
        tableaux, size = [], 0
        for word in self.words:
            tableaux.append(self.tableau(word))
            if (size := size + len(tableaux[-1].candidates)) > MAX_CANDIDATES:
                raise StresstypError(
                    f"The words are over the limit of {MAX_CANDIDATES:,} candidates in all. Use fewer or shorter words."
                )
        return tuple(tableaux)

    def tableau(self, word: str) -> MetricalTableau:
        """The tableau of any word."""
        import numpy as np

        syllables = tuple(word.split("."))
        candidates = self._generate(word, syllables)
        columns = [_violations(name, self._functions[name], syllables, candidates) for name in self.constraints]
        marks = np.array(columns, np.int16).T.copy()
        return MetricalTableau(word, candidates, tuple(candidate.stress for candidate in candidates), marks)

    def _generate(self, word: str, syllables: Word) -> tuple[Parse, ...]:
        generator = self._candidates if callable(self._candidates) else CANDIDATE_SETS[self._candidates]
        try:
            made = tuple(islice(_listed(generator(syllables)), MAX_WORD_CANDIDATES + 1))
        except Exception as error:
            raise StresstypError(f"The theory's candidates failed on {word}: {_fault(error)}") from error
        if len(made) > MAX_WORD_CANDIDATES:
            raise StresstypError(f"{word} is too long: it has over {MAX_WORD_CANDIDATES:,} candidates, the limit.")
        if not made:
            raise StresstypError(f"The theory gives {word} no candidates.")
        if callable(self._candidates):
            made = tuple(dict.fromkeys(_checked_candidate(word, len(syllables), candidate) for candidate in made))
        return made  # type: ignore[return-value]


def _listed(items: Iterable[Item]) -> Iterable[Item]:
    return [cast(Item, items)] if isinstance(items, str | Parse) else items


def _fault(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _checked_constraints(constraints: Mapping[str, Constraint]) -> dict[str, Constraint]:
    if not isinstance(constraints, Mapping) or not constraints:
        raise StresstypError("A theory's constraints are a dict from each name to a function of a word and a parse.")
    if len(constraints) > MAX_CONSTRAINTS:
        raise StresstypError(f"The theory is over the limit of {MAX_CONSTRAINTS} constraints.")
    for name, function in constraints.items():
        if not (isinstance(name, str) and name.isprintable() and name == name.strip() and name and ">>" not in name):
            raise StresstypError(f"A constraint's name is text with no >> and no space at either end, not {name!r}.")
        if not callable(function):
            raise StresstypError(f"The constraint {name} must be a function of a word and a parse, not {function!r}.")
    for folded, count in Counter(name.casefold() for name in constraints).items():
        if count > 1:
            raise StresstypError(f"Two constraints are named '{folded}', letter case aside. Rename one.")
    return dict(constraints)


def _checked_words(words: Iterable[str | Sequence[str]]) -> tuple[str, ...]:
    forms = tuple(
        dict.fromkeys(read_word(word if isinstance(word, str) else ".".join(word)) for word in _listed(words))
    )
    if not forms:
        raise StresstypError("A theory needs words, such as ['LL', 'LH', 'LLL'].")
    return forms


def _checked_candidate(word: str, length: int, candidate: object) -> Parse:
    parse = Parse(candidate) if isinstance(candidate, str) else candidate
    if not (isinstance(parse, Parse) and re.fullmatch(f"[012]{{{length}}}", str(parse.stress))):
        raise StresstypError(
            f"{candidate!r} cannot be a candidate for {word}: give a digit a syllable, 1 main, 2 secondary, 0 none."
        )
    return parse


def _violations(name: str, function: Constraint, word: Word, candidates: Sequence[Parse]) -> list[int]:
    from stresstyp.ot.tableaux import MAX_MARKS

    allowed, counts = range(MAX_MARKS + 1), []
    for candidate in candidates:
        try:
            count = function(word, candidate)
            valid = count in allowed
        except Exception as error:
            raise StresstypError(
                f"The constraint {name} failed on the candidate {candidate} of {'.'.join(word)}: {_fault(error)}"
            ) from error
        if not valid:
            raise StresstypError(
                f"The constraint {name} gave {count!r} for the candidate {candidate} of {'.'.join(word)}. "
                f"It must return a whole number of violations, from 0 to {MAX_MARKS:,}."
            )
        counts.append(count)
    return counts

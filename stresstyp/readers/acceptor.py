"""Finite-state acceptors of stressed words, as in Heinz (2007) and StressTyp2.

A file is `initial states ! from,to,symbol lines ! final states`. A symbol is `W1_2` or `w1.s2`.
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from stresstyp.errors import StresstypError
from stresstyp.phonology.words import MAIN, SECONDARY, UNSTRESSED
from stresstyp.readers.files import read_text

MAX_TRANSITIONS = 2_000
MAX_PATHS = 500_000
# The source's 1 and 2 are the reverse of ours.
OUR_STRESS = {"0": UNSTRESSED, "1": SECONDARY, "2": MAIN}
_TRANSITION = re.compile(r"(\w+)\s*,\s*(\w+)\s*,\s*W([0-4])(?:_|\.S)([012])", re.IGNORECASE)


class Transition(NamedTuple):
    start: str
    end: str
    weight: str
    """A digit, from 0 for the lightest."""
    stress: str
    """Our digit: 1 main, 2 secondary."""


class Acceptor(NamedTuple):
    initial: frozenset[str]
    transitions: frozenset[Transition]
    final: frozenset[str]

    @property
    def weights(self) -> str:
        """The weights that it tells apart, lightest first."""
        return "".join(sorted({transition.weight for transition in self.transitions}))

    def accepted(self, longest: int) -> list[tuple[str, str]]:
        """Each string of up to `longest` weights with each of its accepted stresses, sorted, shortest first."""
        moves: dict[str, dict[tuple[str, str], set[str]]] = defaultdict(lambda: defaultdict(set))
        for start, end, weight, stress in self.transitions:
            moves[start][weight, stress].add(end)

        @cache
        def steps(states: frozenset[str]) -> list[tuple[tuple[str, str], frozenset[str]]]:
            reached: dict[tuple[str, str], set[str]] = defaultdict(set)
            for state in states:
                for symbol, ends in moves[state].items():
                    reached[symbol] |= ends
            return [(symbol, frozenset(ends)) for symbol, ends in reached.items()]

        # The paths that reach the same states are the lines of one text, so a single `replace` extends them all.
        accepted: list[tuple[str, str]] = []
        paths = {self.initial: ("\n", "\n")}
        for length in range(1, longest + 1):
            if sum(len(steps(states)) * len(weights) for states, (weights, _) in paths.items()) > MAX_PATHS * length:
                raise StresstypError(
                    f"The acceptor allows more than {MAX_PATHS:,} ways to begin a word, which is the limit."
                )
            longer: dict[frozenset[str], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
            for states, (weights, stresses) in paths.items():
                for (weight, stress), ends in steps(states):
                    longer[ends][0].append(weights.replace("\n", weight + "\n"))
                    longer[ends][1].append(stresses.replace("\n", stress + "\n"))
            paths = {ends: ("".join(weights), "".join(stresses)) for ends, (weights, stresses) in longer.items()}
            ended = [texts for states, texts in paths.items() if not states.isdisjoint(self.final)]
            accepted += sorted(zip(*("".join(side).split() for side in zip(*ended, strict=True)), strict=True))
        return accepted


def read_acceptor(path: Path) -> Acceptor:
    parts = read_text(path).split("!")
    if len(parts) == 4 and not parts[3].strip():
        parts.pop()
    if len(parts) != 3:
        raise StresstypError(
            f"{path} is not an acceptor: it must be 'initial states ! from,to,symbol lines ! final states'."
        )
    lines = parts[1].splitlines()
    if sum(1 for text in lines if text.strip()) > MAX_TRANSITIONS:
        raise StresstypError(f"{path} is over the limit of {MAX_TRANSITIONS:,} transitions.")
    transitions = set()
    for line, text in enumerate(lines, parts[0].count("\n") + 1):
        if found := _TRANSITION.fullmatch(text.strip()):
            transitions.add(Transition(found[1], found[2], found[3], OUR_STRESS[found[4]]))
        elif text.strip():
            raise StresstypError(
                f"{path}, line {line}: '{text.strip()[:100]}' is not a transition such as 0,1,W0_2 "
                "(weight 0 to 4, stress 0 to 2)."
            )
    initial = _read_states(path, parts[0], "initial", {transition.start for transition in transitions})
    final = _read_states(path, parts[2], "final", {transition.end for transition in transitions} | initial)
    return Acceptor(initial, frozenset(transitions), final)


def _read_states(path: Path, text: str, role: str, known: set[str]) -> frozenset[str]:
    states = frozenset(text.replace(",", " ").split())
    if not states:
        raise StresstypError(f"{path} names no {role} state.")
    if unknown := states - known:
        raise StresstypError(f"{path}: the {role} state '{min(unknown)[:100]}' is on no transition.")
    return states

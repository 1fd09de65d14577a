"""Free variation: the outputs of winners that tie on every constraint, written like `010~100`."""

from collections.abc import Iterable, Sequence

from stresstyp.phonology.feet import Parse
from stresstyp.phonology.words import MAIN, SECONDARY

VARIES = "~"


def varying(outputs: Iterable[str]) -> str:
    return VARIES.join(sorted(set(outputs)))


def variants(stress: str) -> list[str]:
    """The stresses that are heard: one, unless the word varies."""
    return stress.split(VARIES)


def tells_main_stress(outputs: Iterable[str]) -> bool:
    """False for the outputs of a theory that, like nGX, writes 1 for every stress."""
    stresses = [stress for output in outputs for stress in variants(output)]
    return any(SECONDARY in stress for stress in stresses) or all(stress.count(MAIN) <= 1 for stress in stresses)


class Tie(Parse):
    """Several parses as one output. If they differ only in their feet, its stress does not vary."""

    parses: tuple[Parse, ...]

    def accented(self, word: str) -> str:
        return VARIES.join(parse.accented(word) for parse in self.parses)

    def __str__(self) -> str:
        return VARIES.join(map(str, self.parses))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tie) and self.parses == other.parses

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.parses)


def output_of(winners: Sequence[Parse]) -> Parse:
    if len(winners) == 1:
        return winners[0]
    tie = Tie(varying(parse.stress for parse in winners))
    tie.parses = tuple(sorted(winners, key=lambda parse: (parse.stress, str(parse))))
    return tie


def winners_of(output: Parse) -> tuple[Parse, ...]:
    return output.parses if isinstance(output, Tie) else (output,)

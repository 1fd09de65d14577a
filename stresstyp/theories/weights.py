"""Theories that first weigh a word's syllables and then parse the weights, so that no parse is made twice."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from itertools import product
from typing import TYPE_CHECKING, Generic, TypeVar

from stresstyp.phonology.feet import Parse
from stresstyp.theories.parameters import Parametric
from stresstyp.theories.theory import Heard

if TYPE_CHECKING:
    from stresstyp.phonology.outputs import Parses

Spec = TypeVar("Spec", bound=tuple[str, ...])


class WeightTheory(Parametric, Generic[Spec]):
    named_settings: Callable[..., Spec]
    """A named tuple with a field for each parameter."""
    weigh: Callable[..., str]
    """From a word and a `weighing` to L or H for each syllable."""
    parse_weights: Callable[[str, Spec], Parse]

    @abstractmethod
    def weighing(self, spec: Spec) -> tuple[str, ...]:
        """The settings that `weigh` takes."""

    @abstractmethod
    def footing(self, spec: Spec) -> Spec:
        """A stand-in that parses all weights as `spec` does: the settings that are not consulted are reset."""

    @cached_property
    def specifications(self) -> tuple[Spec, ...]:
        """In the order of their ids."""
        last_first = product(*(parameter.values for parameter in reversed(self.space.parameters)))
        return tuple(self.named_settings(*values[::-1]) for values in last_first)

    def parse(self, word: str, specification: int) -> Parse:
        return self.parse_each([word], specification)[0]

    def parse_each(self, words: Iterable[str], specification: int) -> list[Parse]:
        spec = self.named_settings(**self.space.settings(specification))
        weighing, parse_once = self.weighing(spec), cache(self.parse_weights)
        return [parse_once(self.weigh(word, *weighing), spec) for word in words]

    def parse_under_each(self, word: str, specifications: Iterable[int]) -> list[Parse]:
        weights, parse_once = cache(partial(self.weigh, word)), cache(self.parse_weights)
        specs = map(self.specifications.__getitem__, specifications)
        return [parse_once(weights(*self.weighing(spec)), self.footing(spec)) for spec in specs]

    def tabulate_parses(self, words: Sequence[str], specifications: Sequence[int]) -> "Parses":
        import numpy as np

        from stresstyp.phonology.outputs import Parses, distinct_rows

        specs = [self.specifications[number] for number in specifications]
        weights: dict[str, int] = {}
        columns = {
            weighing: np.array([weights.setdefault(self.weigh(word, *weighing), len(weights)) for word in words])
            for weighing in dict.fromkeys(map(self.weighing, specs))
        }
        parses: defaultdict[Parse, int] = defaultdict(lambda: len(parses))
        by_weights = {
            stand_in: np.array([parses[self.parse_weights(each, stand_in)] for each in weights], np.int32)
            for stand_in in dict.fromkeys(map(self.footing, specs))
        }
        codes, rows = distinct_rows(by_weights[self.footing(spec)][columns[self.weighing(spec)]] for spec in specs)
        return Parses(tuple(words), tuple(parses), codes, rows)


DIRECTIONS = {"l-to-r": "left-to-right ", "r-to-l": "right-to-left ", None: ""}


def metrical_clauses(heard: Heard, side: str, feet: str, provisos: list[str]) -> list[str]:
    """What is heard, as far as simple rules tell it, and for the rest an analysis in feet."""
    if heard.main and heard.secondary:
        return heard.clauses
    if heard.main:
        clauses = [f"main stress on {heard.main}", f"secondary stress from {feet}"]
    else:
        main = f"main stress on the {side}most of {feet}"
        clauses = [main, heard.secondary or "secondary stress on the other feet"]
    return [*clauses, *provisos, *filter(None, [heard.weight])]

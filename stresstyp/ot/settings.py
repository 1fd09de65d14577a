"""All that affects a run of the GLA on a user's tableaux."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import TYPE_CHECKING

from stresstyp.errors import StresstypError, named

if TYPE_CHECKING:
    # The command line reads its defaults here, and should start without NumPy.
    from stresstyp.ot.tableaux import Tableaux

INITIAL_VALUE = 100.0
NOISE = 2.0
RULES = ("symmetric", "calibrated")
MAX_STEPS = 1_000_000_000
MAX_SEED = 2**63 - 1
SMALLEST, LARGEST = 1e-6, 1e6


@dataclass(frozen=True)
class GradualSettings:
    steps: int = 1_000_000
    plasticity: float = 1.0
    """At the first step. It falls by a constant factor to `final_plasticity` at the last."""
    final_plasticity: float = 0.001
    noise: float = NOISE
    rule: str = RULES[0]
    seed: int = 0
    initial: Mapping[str, float] = field(default_factory=dict)
    """Ranking values to start from, by constraint. The others start at 100, or as a Praat file has them."""

    def __post_init__(self) -> None:
        require_whole("number of steps", self.steps, 1, MAX_STEPS)
        require_whole("seed", self.seed, 0, MAX_SEED)
        _require_within("plasticity", self.plasticity, SMALLEST, LARGEST)
        _require_within("final plasticity", self.final_plasticity, SMALLEST, LARGEST)
        _require_within("noise", self.noise, SMALLEST, LARGEST)
        if self.final_plasticity > self.plasticity:
            raise StresstypError(
                f"The plasticity starts at {self.plasticity:g}, so it cannot fall to "
                f"{self.final_plasticity:g}. Lower {named('final_plasticity')}."
            )
        if self.rule not in RULES:
            raise StresstypError(f"There is no update rule '{self.rule}'. Choose {' or '.join(RULES)}.")

    def initial_values(self, tableaux: "Tableaux") -> list[float]:
        values = list(tableaux.values or [INITIAL_VALUE] * len(tableaux.constraints))
        for name, value in self.initial.items():
            values[tableaux.find_constraint(name)] = float(value)
        for name, value in zip(tableaux.constraints, values, strict=True):
            _require_within(f"initial value of {name}", value, -LARGEST, LARGEST)
        return values


def require_whole(name: str, number: int, least: int, most: int) -> None:
    if not isinstance(number, Integral) or not least <= number <= most:
        raise StresstypError(f"The {name} must be a whole number from {least} to {most:,}, not {number}.")


def _require_within(name: str, number: float, least: float, most: float) -> None:
    if not least <= number <= most:
        raise StresstypError(f"The {name} must be from {least:g} to {most:g}, not {number:g}.")

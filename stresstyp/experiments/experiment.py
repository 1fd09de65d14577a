"""An experiment: one learner with all that affects its outcome."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from stresstyp.errors import StresstypError
from stresstyp.experiments.inputs import Inputs
from stresstyp.learners import PAPER_LEARNERS, Learner, find_learner, naive_learner

DEFAULT_SEED = 0
PAPER_RUNS = 10


class Bounds(NamedTuple):
    lowest: float
    highest: float
    whole: bool = True


BOUNDS = {
    "rate": Bounds(0.0001, 1, whole=False),
    "samples": Bounds(1, 10_000),
    "batch": Bounds(0, 100_000),
    "patience": Bounds(0.001, 100_000, whole=False),
    "max_iterations": Bounds(1, 100_000_000),
    "noise": Bounds(0, 1, whole=False),
    "seed": Bounds(0, 2**63 - 1),
    "runs": Bounds(1, 10_000_000),
    "jobs": Bounds(1, 1024),
}


def checked(name: str, value: float) -> float:
    """The value as an int or a float, whichever the setting is, if it is in range."""
    lowest, highest, whole = BOUNDS[name]
    if isinstance(value, str) or not lowest <= value <= highest or (whole and value != int(value)):
        kind = "a whole number" if whole else "a number"
        raise StresstypError(f"{option(name)} must be {kind} from {lowest:,} to {highest:,}, not {value!r}.")
    return int(value) if whole else float(value)


def option(setting: str) -> str:
    return "--" + setting.replace("_", "-")


@dataclass(frozen=True)
class Experiment:
    """Make one with `Experiment.of`, which checks it and fills in the defaults."""

    learner: Learner
    settings: Mapping[str, float]
    seed: int = DEFAULT_SEED
    inputs: Inputs = field(default_factory=Inputs)

    @staticmethod
    def of(
        learner: str,
        inputs: Inputs | None = None,
        *,
        seed: float = DEFAULT_SEED,
        noise: float = 0.0,
        **settings: float,
    ) -> "Experiment":
        found = find_learner(learner)
        for name in settings.keys() - found.defaults.keys():
            raise StresstypError(f"{found.name} has no setting {option(name)}.")
        values = {name: checked(name, value) for name, value in {**found.defaults, **settings}.items()}
        if "batch" in values:
            found = naive_learner(int(values["batch"]))
        inputs = (inputs or Inputs())._replace(noise=checked("noise", noise) + 0.0)
        if inputs.data and inputs.noise:
            raise StresstypError("--noise does not apply to --data: a word list brings its own exceptions.")
        if inputs.primary_only and not found.general:
            raise StresstypError(f"{found.name} takes stress as it is heard, so it cannot use --primary-only.")
        if inputs.data and found.grammar != "parameters":
            raise StresstypError(f"{found.name} learns the typology's systems only, so it cannot take --data.")
        return Experiment(found, values, int(checked("seed", seed)), inputs)

    @staticmethod
    def from_definition(definition: str) -> "Experiment":
        fields = json.loads(definition)
        inputs = Inputs(**{name: fields.pop(name) for name in Inputs._fields if name in fields})
        return Experiment(find_learner(fields.pop("learner")), fields, fields.pop("seed"), inputs)

    def _fields(self) -> dict[str, Any]:
        # Inputs left at their defaults are absent, so a new kind of input changes no existing experiment.
        inputs = {name: value for name, value in self.inputs._asdict().items() if value}
        return {"learner": self.learner.name, **self.settings, **inputs, "seed": self.seed}

    @cached_property
    def definition(self) -> str:
        """JSON that is equal for two experiments exactly when they are the same experiment."""
        return json.dumps(self._fields(), sort_keys=True)

    @cached_property
    def random_key(self) -> bytes:
        """What runs are seeded from. The limit is left out, so a higher one prolongs the same runs."""
        fields = self._fields()
        del fields["max_iterations"]
        return hashlib.blake2b(json.dumps(fields, sort_keys=True).encode(), digest_size=32).digest()

    @cached_property
    def departures(self) -> dict[str, str]:
        """A short label for each setting that is not the default."""
        defaults = {"learner": self.learner.name, **self.learner.defaults, "seed": DEFAULT_SEED}
        return {name: _label(name, value) for name, value in self._fields().items() if value != defaults.get(name)}

    @property
    def default_name(self) -> str:
        return "-".join([self.learner.name, *self.departures.values()])

    @property
    def follows_paper(self) -> bool:
        """Whether the paper reports this experiment. The paper names no seed, so any seed will do."""
        return self.learner.name in PAPER_LEARNERS and self.departures.keys() <= {"seed"}


def _label(setting: str, value: object) -> str:
    word = setting.partition("_")[0]
    if isinstance(value, bool):
        return word
    if isinstance(value, int | float):
        return f"{word}{value}"
    if setting == "syllable_weights" and len(str(value)) < 30:
        return "syllables" + "_".join(pair.partition("=")[2] for pair in str(value).split(","))
    return f"{word}_{hashlib.blake2b(json.dumps(value).encode(), digest_size=4).hexdigest()}"

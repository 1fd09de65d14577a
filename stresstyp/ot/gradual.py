"""Runs the GLA on a user's tableaux, and judges whether each run found a grammar."""

import math
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from stresstyp.learners.kernels.compiled import Floats, Integers, Seeds
from stresstyp.ot.evaluation import make_workspace
from stresstyp.ot.gla import generate, hear, prepare
from stresstyp.ot.settings import GradualSettings
from stresstyp.ot.tableaux import Tableaux

HISTORY_POINTS = 400
TRIALS = 100_000
"""Evaluations of each input for the generated frequencies; fewer where there are very many inputs."""
MIN_TRIALS, TOTAL_TRIALS = 2_000, 2_500_000
PROBE_LAPS, PROBE_LAP_STEPS = 10, 50_000
DRIFT_DEVIATIONS = 5
POOR_FIT = 0.10
CLEAR_GAIN = 0.02

Status = Literal["settled", "drifting", "unfinished", "misfit", "diverged"]
"""From best to worst."""


class GradualRun(NamedTuple):
    repeat: int
    status: Status
    values: Floats
    drifting: tuple[str, ...]
    """The constraints that keep moving one way if learning goes on."""
    generated: Floats
    """For each candidate of each tableau, its share of the outputs for its input."""
    mismatch: float
    """The share of tokens that would have to change for the generated frequencies to be the observed."""
    history: Floats
    """[stop, constraint], at `history_stops`."""


def history_stops(steps: int) -> Integers:
    return np.unique(np.linspace(0, steps, HISTORY_POINTS + 1).round().astype(np.int64))


def outranking_probability(difference: float, noise: float) -> float:
    """The chance that a constraint outranks one whose ranking value is lower by `difference`."""
    return math.erfc(-difference / (2 * noise)) / 2


class GradualLearner:
    def __init__(self, tableaux: Tableaux, settings: GradualSettings) -> None:
        self.tableaux, self.settings = tableaux, settings
        self._initial = np.array(settings.initial_values(tableaux))
        self._data = prepare(tableaux)
        self._workspace = make_workspace(self._data.sets)
        frequencies = [tableau.frequencies for tableau in tableaux.tableaux]
        self._tokens = np.concatenate(frequencies)
        self._input_tokens = np.concatenate([np.full(len(part), part.sum()) for part in frequencies])
        self._trials = min(max(TOTAL_TRIALS // len(frequencies), MIN_TRIALS), TRIALS)

    def run(self, repeat: int) -> GradualRun:
        """The outcome depends only on the tableaux, the settings and `repeat`."""
        settings = self.settings
        stream = np.asarray(np.random.SeedSequence([settings.seed, repeat]).generate_state(1, "u8"), np.uint64)
        decay = (settings.final_plasticity / settings.plasticity) ** (1 / max(settings.steps - 1, 1))
        stops = history_stops(settings.steps).tolist()
        values = self._initial.copy()
        history = [values.copy()]
        for start, end in pairwise(stops):
            self._hear(values, end - start, settings.plasticity * decay**start, decay, stream)
            history.append(values.copy())
        generated, mismatch = self._test(values, stream)
        later, drifting = self._probe(values, stream)
        status = self._judge(mismatch, later, bool(drifting), stream)
        return GradualRun(repeat, status, values, drifting, generated, mismatch, np.array(history))

    def _hear(self, values: Floats, steps: int, plasticity: float, decay: float, stream: Seeds) -> None:
        noise, calibrated = float(self.settings.noise), self.settings.rule == "calibrated"
        hear(self._data, values, steps, plasticity, decay, noise, calibrated, self._workspace, stream)

    def _test(self, values: Floats, stream: Seeds) -> tuple[Floats, float]:
        noise = float(self.settings.noise)
        generated = generate(self._data.sets, values, noise, self._trials, self._workspace, stream)
        misplaced = np.abs(generated * self._input_tokens - self._tokens).sum() / 2
        return generated, float(misplaced / self._tokens.sum())

    def _probe(self, values: Floats, stream: Seeds) -> tuple[Floats, tuple[str, ...]]:
        """Let a copy go on learning at a steady plasticity. Returns where it ends, and what drifts.

        A falling plasticity freezes any run, so the run's own history cannot show that it has settled.
        """
        noise = self.settings.noise
        later = values.copy()
        positions = []
        for _ in range(2 * PROBE_LAPS + 1):
            self._hear(later, PROBE_LAP_STEPS, noise / 20, 1.0, stream)
            positions.append(later.copy())
        # The first half lets values that are merely on their way arrive.
        moves = np.diff(positions[PROBE_LAPS:], axis=0)
        # Drift is too steady for an aimless walk, and too far for categorical rankings that creep apart.
        spread = np.maximum(moves.std(axis=0, ddof=1) * math.sqrt(PROBE_LAPS), noise)
        drifting = np.flatnonzero(np.abs(moves.sum(axis=0)) > DRIFT_DEVIATIONS * spread)
        return later, tuple(self.tableaux.constraints[constraint] for constraint in drifting)

    def _judge(self, mismatch: float, later: Floats, drifts: bool, stream: Seeds) -> Status:
        later_mismatch = self._test(later, stream)[1] if mismatch > CLEAR_GAIN else mismatch
        if min(mismatch, later_mismatch) > POOR_FIT:
            return "diverged" if drifts else "misfit"
        if mismatch > min(later_mismatch + CLEAR_GAIN, POOR_FIT):
            return "unfinished"
        return "drifting" if drifts else "settled"

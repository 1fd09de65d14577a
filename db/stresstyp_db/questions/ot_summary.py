"""The tables and warnings of `ot learn`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import get_args

import numpy as np

from stresstyp.errors import named
from stresstyp.ot.gradual import POOR_FIT, GradualRun, Status, outranking_probability
from stresstyp.ot.settings import INITIAL_VALUE, GradualSettings
from stresstyp.ot.tableaux import Tableaux
from stresstyp_db.answers import Answer, Table, counted

DECIMALS = 4
MAX_NAMED = 5

_VERDICTS: dict[Status, str] = {
    "settled": "settled",
    "drifting": "came near the data, but not all values settle. These keep drifting, so their values and "
    "pairwise probabilities are only a snapshot: {drifting}",
    "unfinished": f"stopped while the fit was still improving. Raise {named('steps')} or {named('plasticity')}",
    "misfit": "settled on a grammar that does not generate the data. The constraints may not suffice",
    "diverged": "diverged: the values drift without settling, and are not a learned grammar",
}


def _listed(names: Sequence[str]) -> str:
    rest = f" and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else ""
    return ", ".join(names[:MAX_NAMED]) + rest


class Summary:
    """Means over the runs. Those that diverged are left out, unless all did."""

    def __init__(self, tableaux: Tableaux, settings: GradualSettings, runs: Sequence[GradualRun]) -> None:
        self.tableaux, self.settings, self.runs = tableaux, settings, runs
        self._pooled = [run for run in runs if run.status != "diverged"] or runs
        self._status = max((run.status for run in self._pooled), key=get_args(Status).index)
        self._values = np.array([run.values for run in self._pooled])
        self._order = np.argsort(-self._values.mean(axis=0), kind="stable").tolist()
        self.best = min(self._pooled, key=lambda run: run.mismatch)

    def answer(self, notes: Iterable[str]) -> Answer:
        sections = {"rankings": self._rankings(), "pairwise": self._pairwise(), "frequencies": self._frequencies()}
        return Answer(sections, notes)

    def verdicts(self) -> list[str]:
        notes = []
        for status, verdict in _VERDICTS.items():
            if runs := [run for run in self.runs if run.status == status]:
                subject = f"{len(runs)} of {len(self.runs)} runs" if len(self.runs) > 1 else "The run"
                drifting = _listed(list(dict.fromkeys(name for run in runs for name in run.drifting)))
                notes.append(
                    f"{subject} {verdict.format(drifting=drifting)}. The generated frequencies miss the "
                    f"observed by {np.mean([run.mismatch for run in runs]):.1%} of tokens."
                )
        if self._status == "diverged" and self.settings.rule == "symmetric":
            notes.append(f"Try {named('rule')} calibrated, or, if the data have no variation, ot rank.")
        return notes

    def _status_of(self, *constraints: int) -> Status:
        """The runs' status as it bears on these constraints: in a run that fits, only some may drift."""
        drifting = {name for run in self._pooled for name in run.drifting}
        steady = drifting.isdisjoint(self.tableaux.constraints[constraint] for constraint in constraints)
        return "settled" if self._status == "drifting" and steady else self._status

    def _rankings(self) -> Table:
        notes = self.verdicts()
        if len(self.runs) > 1:
            which = ", leaving out those that diverged" if len(self._pooled) < len(self.runs) else ""
            notes.append(f"The tables give means over {counted(len(self._pooled), 'run')}{which}.")
        if set(self.tableaux.values or ()) - {INITIAL_VALUE}:
            notes.append("Learning started from the ranking values in the grammar file, not from 100.")
        rows = []
        for constraint in self._order:
            values = self._values[:, constraint]
            spread = _rounded(values.std(ddof=1)) if len(values) > 1 else None
            rows.append(
                (self.tableaux.constraints[constraint], _rounded(values.mean()), spread, self._status_of(constraint))
            )
        return Table(("constraint", "value", "sd", "run_status"), rows, notes)

    def _pairwise(self) -> Table:
        names, rows = self.tableaux.constraints, []
        for higher, lower in combinations(self._order, 2):
            differences = (self._values[:, higher] - self._values[:, lower]).tolist()
            chance = sum(outranking_probability(each, self.settings.noise) for each in differences)
            rows.append(
                (names[higher], names[lower], _rounded(chance / len(differences)), self._status_of(higher, lower))
            )
        return Table(("higher", "lower", "probability", "run_status"), rows)

    def _frequencies(self) -> Table:
        means = np.mean([run.generated for run in self._pooled], axis=0).tolist()
        misses: defaultdict[str, float] = defaultdict(float)
        rows = []
        for (form, candidate, observed), generated in zip(self.tableaux.rows(), means, strict=True):
            rows.append((form, candidate, observed and _rounded(observed), _rounded(generated)))
            if observed is not None:
                misses[form] += abs(generated - observed) / 2
        worst = sorted(misses.items(), key=lambda pair: -pair[1])
        poor = [f"{form} ({miss:.0%})" for form, miss in worst if miss > POOR_FIT]
        notes = [f"Inputs that are missed by over {POOR_FIT:.0%} of their tokens: {_listed(poor)}."] if poor else []
        return Table(("input", "candidate", "observed", "generated"), rows, notes)


def _rounded(number: float) -> float:
    return round(float(number), DECIMALS)

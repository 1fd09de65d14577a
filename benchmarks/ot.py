"""The GLA's steps a second on one core, beside Praat's. Run: python benchmarks/ot.py"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

import numpy as np
from parselmouth.praat import call
from stresstyp.typology.outputs import tabulate

from stresstyp.experiments.protocol import Schedule
from stresstyp.experiments.stress_tasks import Tokens
from stresstyp.learners.gla import learn_stress
from stresstyp.ot.evaluation import make_workspace
from stresstyp.ot.gla import hear, prepare
from stresstyp.ot.settings import INITIAL_VALUE, NOISE
from stresstyp.readers.tableaux import read_tableaux
from stresstyp.theories.tesar_smolensky import WEIGHTS, WORDS
from stresstyp.typology.systems import typology

ROOT = Path(__file__).resolve().parents[1]
# The tests already know how to drive Praat.
sys.path.insert(0, str(ROOT / "tests/ot"))
support = import_module("support")

FINNISH = ROOT.parent / "shared/data/otsoft/AnttilaFinnishGenitivePlurals.txt"
PLASTICITY = 0.1
REPEATS = 3

Learn = Callable[[int], object]


def steps_a_second(learn: Learn, steps: int) -> float:
    """By CPU time, at best, and without what a call costs however few its steps."""

    def seconds(count: int) -> float:
        start = time.process_time()
        learn(count)
        return time.process_time() - start

    setup = min(seconds(1) for _ in range(REPEATS))
    return steps / (min(seconds(steps) for _ in range(REPEATS)) - setup)


def overt_learners(folder: Path, source: Path | str) -> tuple[Learn, Learn]:
    tableaux = read_tableaux(source)
    data, initial = prepare(tableaux), np.full(len(tableaux.constraints), INITIAL_VALUE)
    objects = [support.praat_grammar(folder, tableaux, initial), support.praat_pairs(folder, tableaux)]

    def ours(steps: int) -> None:
        workspace, stream = make_workspace(data.sets), np.ones(1, np.uint64)
        hear(data, initial.copy(), steps, PLASTICITY, 1.0, NOISE, False, workspace, stream)

    def praats(steps: int) -> None:
        call(objects[0], "Reset all rankings", INITIAL_VALUE)
        call(objects, "Learn", NOISE, "Symmetric all", PLASTICITY, steps, 1.0, 1, 0.0, False, 1)

    return ours, praats


def hidden_learners(folder: Path, system: int, expected: bool) -> tuple[Learn, Learn]:
    stresses = tabulate(WORDS, typology().system(system).specifications[:1]).stresses(0)
    tokens = Tokens(WORDS, stresses, np.ones(len(WORDS)), np.ones(len(WORDS), np.bool_))
    forms = [(weights, stress, 1) for weights, stress in zip(WEIGHTS, stresses, strict=True)]
    objects = support.praat_metrics_grammar(), support.praat_overt_forms(folder, forms)

    def ours(steps: int) -> None:
        never_checked = Schedule(np.array([steps]), np.array([False]), False)
        learn_stress(tokens, PLASTICITY, np.ones(1, np.uint64), never_checked, expected)

    return ours, lambda steps: support.praat_learn_stress(*objects, PLASTICITY, steps, expected)


def cases(folder: Path) -> Iterator[tuple[str, int, int, tuple[Learn, Learn]]]:
    yield "r-dropping", 5, 1_000_000, overt_learners(folder, "example:r-dropping")
    if FINNISH.exists():
        yield "Finnish", 5, 1_000_000, overt_learners(folder, FINNISH)
    else:
        print(f"Finnish is skipped: there is no {FINNISH}.", file=sys.stderr)
    yield "Metrical, RIP, system 65", 20, 30_000, hidden_learners(folder, 65, expected=False)
    yield "Metrical, EIP, system 65", 20, 30_000, hidden_learners(folder, 65, expected=True)
    yield "Metrical, EIP, system 119 (runs get stuck)", 20, 2_000, hidden_learners(folder, 119, expected=True)


def main() -> None:
    support.seed_praat()
    print("| GLA, steps a second on one core | stresstyp | Praat | Target | Measured |")
    print("|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, target, steps, learners in cases(Path(folder)):
            ours, praats = (steps_a_second(learn, steps) for learn in learners)
            print(f"| {name} | {ours:,.0f} | {praats:,.0f} | {target}× | {ours / praats:.1f}× |", flush=True)


if __name__ == "__main__":
    main()

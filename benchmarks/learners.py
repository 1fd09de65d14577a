"""The kernels beside the literal learners, and each learner's whole default run. Run: python benchmarks/learners.py"""

import random
import runpy
import tempfile
import time
from pathlib import Path

from timing import STRESSTYP, duration, heading, measure, row

LITERAL = Path(__file__).resolve().parents[1] / "tests/literal.py"


def processes(folder: Path) -> None:
    from stresstyp.learners import LEARNERS

    def stresstyp(line: str, **environment: str) -> tuple[float, float]:
        return measure([*STRESSTYP, *line.split()], folder, **environment)

    heading("Whole process", "Target", "Measured")
    cost = stresstyp("build")
    row(
        "`build`",
        "about 5 s; file under 60 MB",
        f"{cost}; file {(folder / 'stresstyp.db').stat().st_size / 1e6:.0f} MB",
    )
    brief = "run edpl npl0 npl5 random --system 1 --max-iterations 100 --seed "
    cold, warm = (stresstyp(brief + seed, NUMBA_CACHE_DIR=str(folder / "numba")) for seed in "12")
    row("Compiling the paper's learners, once", "under 15 s", f"{duration(cold[0] - warm[0])}, {cold[1]:.0f} MB")
    others = [name for name in LEARNERS if not name.startswith("npl")]
    stresstyp(f"run {' '.join(LEARNERS)} --system 1 --max-iterations 100")
    for name in others:
        row(
            f"`run {name}`",
            "about 25 s; under 500 MB" if name == "edpl" else "at most `edpl`'s time",
            stresstyp(f"run {name}"),
        )
    row("`run edpl --runs 100`", "memory as with 10 runs", stresstyp("run edpl --runs 100 --seed 1"))
    row("`run npl-bayes`", "", stresstyp("run npl-bayes"))
    row("`traps`", "about 10 s", stresstyp("traps"))
    row("`reproduce`, from nothing", "about 4 minutes", stresstyp("reproduce --db paper.db"))


def updates() -> None:
    from stresstyp.experiments.experiment import Experiment
    from stresstyp.experiments.training import Trainer
    from stresstyp.phonology.words import typology_words
    from stresstyp.typology.systems import systems

    literal = runpy.run_path(str(LITERAL))
    spec = systems()[33].specifications[0]
    data = [(word, literal["stress"](word, spec)) for word in typology_words()]
    problem = literal["Problem"]((2,) * 11, data, lambda spec, datum: literal["stress"](datum[0], spec) == datum[1])
    heading("One update on one core", "Target", "Kernel", "Literal Python", "Ratio")
    for name, kind, settings, steps, chosen, target in (
        ("edpl", "Edpl", {}, 200, range(1, 303), "10,000 times the literal"),
        ("npl0", "Npl", {}, 100_000, range(10, 303, 30), "about 3 ns"),
        ("npl5", "Npl", {"batch": 5}, 100_000, range(10, 303, 30), "about 3 ns"),
        ("npl10", "Npl", {"batch": 10}, 100_000, range(10, 303, 30), "about 3 ns"),
    ):
        start = time.process_time()
        literal["run"](literal[kind](problem, random.Random(0), **settings), problem, steps, check=False)
        slow = (time.process_time() - start) / steps
        trainer = Trainer(Experiment.of(name))
        trainer.run(1, [1])
        start = time.process_time()
        made = sum(int(trainer.run(system, range(1, 11)).iterations.sum()) for system in chosen)
        fast = (time.process_time() - start) / made
        row(f"`{name}`", target, f"{fast * 1e9:.1f} ns", f"{slow * 1e6:,.0f} µs", f"{slow / fast:,.0f}")


if __name__ == "__main__":
    # Processes first: a child's peak memory counts this process's, which the kernels would swell.
    with tempfile.TemporaryDirectory() as scratch:
        processes(Path(scratch))
    updates()

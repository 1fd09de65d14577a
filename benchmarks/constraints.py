"""Building and asking theories of constraints, as commands and in Python. Run: python benchmarks/constraints.py"""

import logging
import shlex
import shutil
import statistics
import tempfile
import timeit
from pathlib import Path

from timing import STRESSTYP, duration, heading, measure, row

REPEATS = 5
EXAMPLES = Path(__file__).resolve().parents[1] / "docs/examples"
BUILDS = (
    ("--theory tesar-smolensky", "8 s"),
    ("--theory gordon", ""),
    ("--theory no-wsp --from tesar-smolensky --without WSP", ""),
    ("--theory ngx --from ngx.py", ""),
)
RANKING = "WSP >> FtNonfinal >> Iambic >> Parse >> FootBin >> WFL >> WFR >> Main-L >> Main-R >> AFL >> AFR >> Nonfinal"
QUESTIONS = {
    "show 1092": lambda db: db.show(1092),
    "parse LHLL --system 1092 --steps": lambda db: db.parse("LHLL", system=1092, steps=True),
    "parse LLHLLLH --system 1092": lambda db: db.parse("LLHLLLH", system=1092),
    "parse LLHLLLHLL --system 1092": lambda db: db.parse("LLHLLLHLL", system=1092),
    f"parse LHLL --set '{RANKING}'": lambda db: db.parse("LHLL", settings=RANKING),
    "diff 1092 70": lambda db: db.diff(1092, 70),
    "analyses LHL 010": lambda db: db.analyses("LHL", "010"),
    "systems --benchmark": lambda db: db.systems(benchmark=True),
    "systems --needs 'WSP >> Parse'": lambda db: db.systems(needs="WSP >> Parse"),
    "systems --set 'WSP >> Parse'": lambda db: db.systems(settings="WSP >> Parse"),
    "identify words.tsv": lambda db: db.identify(db.path.with_name("words.tsv")),
    "plot hasse 1092 --output f.pdf": lambda db: db.plot_hasse(1092),
}


def main(folder: Path) -> None:
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    default = {"STRESSTYP_DB": str(folder / "stresstyp.db")}
    heading("build", "Cost", "Target")
    for options, target in BUILDS:
        row(f"`{options}`", measure([*STRESSTYP, "build", *options.split()], folder, **default), target)
    path = folder / "stresstyp-tesar-smolensky.db"
    costs = {line: measure([*STRESSTYP, *shlex.split(line), "--db", str(path)], folder, REPEATS) for line in QUESTIONS}
    # Only now, since a command's peak memory would count this process's.
    from stresstyp_db import Database

    logging.getLogger("stresstyp").setLevel(logging.ERROR)
    db = Database(path)
    heading("On tesar-smolensky", "Command", "Python")
    for line, ask in QUESTIONS.items():
        seconds = statistics.median(timeit.repeat(lambda ask=ask: ask(db), number=1, repeat=REPEATS))
        row(f"`{line.replace(RANKING, 'A >> B >> ...')}`", costs[line], duration(seconds))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

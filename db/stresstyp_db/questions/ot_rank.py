"""`ot rank`: Recursive Constraint Demotion on a user's tableaux."""

from pathlib import Path
from typing import Annotated

from stresstyp_db.answers import Answer, Table, counted
from stresstyp_db.declarations import Argument, Option, question

FileArgument = Annotated[
    Path | str, Argument("OTSoft tableaux as text, CSV or xlsx; a Praat OTGrammar; or example:r-dropping.")
]
PairsOption = Annotated[Path | str | None, Option("The PairDistribution that goes with a Praat OTGrammar.")]


@question
def ot_rank(file: FileArgument, pairs: PairsOption = None) -> Answer:
    """Rank constraints by Recursive Constraint Demotion.

    Each input must have one winner. The answer is the strata, or the rows that conflict.
    """
    from stresstyp.ot.rcd import rank
    from stresstyp.readers.tableaux import read_tableaux

    strata, conflicts, more = rank(read_tableaux(file, pairs))
    ranked = [(number, name) for number, stratum in enumerate(strata, 1) for name in stratum]
    rows = [
        (number, row.input, row.winner, row.loser, ", ".join(row.prefer_winner), ", ".join(row.prefer_loser))
        for number, conflict in enumerate(conflicts, 1)
        for row in conflict
    ]
    notes = []
    if conflicts:
        notes.append(
            f"No ranking generates these data: {'more than ' * more}{counted(len(conflicts), 'conflict')}. "
            "The rows of one conflict cannot all hold. Check their violations, or add a constraint."
        )
    return Answer(
        {
            "strata": Table(("stratum", "constraint"), ranked),
            "conflicts": Table(("conflict", "input", "winner", "loser", "prefer_winner", "prefer_loser"), rows),
        },
        notes,
    )

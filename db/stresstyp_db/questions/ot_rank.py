"""`ot rank`: Recursive Constraint Demotion on a user's tableaux."""

from pathlib import Path

from stresstyp.ot.rcd import rank
from stresstyp.readers.tableaux import read_tableaux
from stresstyp_db.answers import Answer, Table, counted


def ot_rank(file: Path | str, pairs: Path | str | None = None) -> Answer:
    """Rank constraints on categorical data. Of the sections `strata` and `conflicts`, one has no rows."""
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

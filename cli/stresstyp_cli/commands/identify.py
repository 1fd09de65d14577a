from pathlib import Path
from typing import Annotated

import typer

from stresstyp_cli.options import answers
from stresstyp_db.answers import Answer
from stresstyp_db.presentation.formats import Format
from stresstyp_db.store import Store

SYSTEMS_ON_SCREEN = 10


@answers
def command(
    store: Store,
    context: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A table with word and stress columns, or ipa; count is optional."),
    ],
    primary_only: Annotated[
        bool, typer.Option("--primary-only", help="Compare main stress only, for lists that omit secondary stress.")
    ] = False,
    top: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help=f"Show N systems, and all that tie for first. Default: {SYSTEMS_ON_SCREEN}; in an export, all.",
        ),
    ] = None,
) -> Answer:
    """Rank the systems by their fit to your word list.

    It also gives word shapes that would break a tie, the exceptions to the best fit, and the entries that
    cannot be read. It works without a database.
    """
    from stresstyp_db.questions.identify import identify

    exporting = context.params["output"] or context.params["output_format"] not in (None, Format.TABLE)
    if top is None and not exporting:
        top = SYSTEMS_ON_SCREEN
    return identify(store, file, primary_only=primary_only, top=top)

from typing import Annotated

import typer

from stresstyp_cli.filters import with_filters
from stresstyp_cli.options import answers
from stresstyp_db.answers import Table
from stresstyp_db.questions.selection import Filters
from stresstyp_db.questions.systems import systems
from stresstyp_db.store import Store


@answers
@with_filters
def command(
    store: Store,
    filters: Filters,
    experiment: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also show this experiment's results. Repeatable."),
    ] = None,
) -> Table:
    """List the stress systems that pass every filter.

    With an experiment named, it shows the runs that learned each, worst first.
    """
    return systems(store, experiment=experiment, **filters)

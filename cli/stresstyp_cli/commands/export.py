from pathlib import Path
from typing import Annotated

import typer

from stresstyp_cli.options import DatabaseOption
from stresstyp_cli.output import deliver
from stresstyp_db.opening import open_store


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write to.")],
    file_format: Annotated[str, typer.Option("--format", metavar="csv|parquet", help="The files' format.")] = "csv",
    db: DatabaseOption = None,
) -> None:
    """Write every relation to a file, with a note of versions and seeds."""
    from stresstyp_db.writing.export import export

    with open_store(db) as store:
        deliver(lambda: export(store, folder, file_format))

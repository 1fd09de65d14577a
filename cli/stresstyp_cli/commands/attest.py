from pathlib import Path
from typing import Annotated

import typer

from stresstyp_cli.commands.languages import SearchArgument, SourceOption
from stresstyp_cli.options import answers
from stresstyp_db.answers import Table
from stresstyp_db.questions.languages import gaps, sources
from stresstyp_db.store import Store

app = typer.Typer(help="Manage the sources that say which languages have which systems.", no_args_is_help=True)


@app.command("import")
@answers
def import_command(
    store: Store,
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            help="A table with language and system columns, one with language and acceptor, or WALS in CLDF.",
        ),
    ],
    source: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The source to create or replace. Default: named after the file."),
    ] = None,
    citation: Annotated[str | None, typer.Option(metavar="TEXT", help="Whom to credit for the source.")] = None,
) -> Table:
    """Import your annotations, an index of acceptors, or WALS.

    It is all or nothing, and importing a source again replaces it.
    """
    from stresstyp_db.writing.sources import import_source

    return import_source(store, path, source, citation)


@app.command("list")
@answers
def list_command(store: Store) -> Table:
    """List the sources, with whom to credit."""
    return sources(store)


@app.command("remove")
@answers
def remove_command(
    store: Store, source: Annotated[str, typer.Argument(metavar="SOURCE", help="A name from attest list.")]
) -> Table:
    """Remove a source and all its languages."""
    from stresstyp_db.writing.sources import remove_source

    return remove_source(store, source)


@app.command("gaps")
@answers
def gaps_command(store: Store, search: SearchArgument = None, source: SourceOption = None) -> Table:
    """List the languages that the theory fails to generate.

    Each has the nearest system and a word on which that system errs.
    """
    return gaps(store, search, source=source)

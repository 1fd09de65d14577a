"""One definition of the options that commands share."""

import inspect
import os
import shutil
import sys
import textwrap
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from stresstyp.errors import worded
from stresstyp_db.answers import Answer, Table, section_of
from stresstyp_db.files import refuse_overwriting
from stresstyp_db.presentation.formats import Format, file_format, save, write_text
from stresstyp_db.presentation.formats.documents import printable
from stresstyp_db.store import Store

Command = Callable[..., Any]

DatabaseOption = Annotated[
    Path | None,
    typer.Option("--db", metavar="PATH", help="The database. Default: $STRESSTYP_DB, then ./stresstyp.db."),
]
SystemArgument = Annotated[str, typer.Argument(metavar="SYSTEM", help="An id, spec:N, or an attested language.")]
ExperimentOption = Annotated[str, typer.Option(metavar="NAME", help="The experiment.")]
ExperimentsArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[EXPERIMENT...]", help="Default: all that have runs.")
]


def with_options(text: str) -> str:
    """A message or a note, with each parameter that it names spelled as an option."""
    return worded(text, lambda name: "--set" if name == "settings" else "--" + name.replace("_", "-"))


def option_group(name: str, gather: Command) -> Callable[[Command], Command]:
    """Give a command the options of `gather`, and pass it what `gather` makes of them as `name`."""

    def decorate(command: Command) -> Command:
        own = [p for p in inspect.signature(command).parameters.values() if p.name != name]
        shared = list(inspect.signature(gather).parameters.values())

        @wraps(command)
        def with_group(**options: Any) -> Any:
            gathered = gather(**{p.name: options.pop(p.name) for p in shared})
            return command(**options, **{name: gathered})

        return _with_parameters(with_group, own + shared)

    return decorate


def _with_parameters(command: Any, parameters: list[inspect.Parameter]) -> Command:
    command.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in parameters])
    command.__annotations__ = {p.name: p.annotation for p in parameters}
    del command.__wrapped__
    return command  # type: ignore[no-any-return]


class Destination(NamedTuple):
    format: Format | None = None
    file: Path | None = None
    section: str | None = None


ON_SCREEN = Destination()


def _destination(
    output_format: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="How to print results. Default: table."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write to a .csv, .tsv, .json, .md, .tex, .txt, .parquet or .xlsx file."),
    ] = None,
    section: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of an answer with several tables, give only this one.")
    ] = None,
) -> Destination:
    if output:
        file_format(output, output_format)
    return Destination(output_format, output, section)


def _is_path(value: object) -> bool:
    """Text counts if it names a file, as the query of `sql` may."""
    return isinstance(value, Path) or (isinstance(value, str) and os.path.isfile(value))  # noqa: PTH113


def answers(command: Callable[..., Table | Answer]) -> Command:
    """Make a command of a function that returns a result. If it has a `store` parameter, it gets --db."""
    parameters = list(inspect.signature(command).parameters.values())
    uses_store = any(p.name == "store" for p in parameters)

    @wraps(command)
    def answering(destination: Destination, db: Path | None = None, **options: Any) -> None:
        with Store(db) as store:
            if destination.file:
                refuse_overwriting(destination.file, [store.path, *filter(_is_path, options.values())])
            present(command(**options, **({"store": store} if uses_store else {})), destination)

    db = inspect.Parameter("db", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=DatabaseOption)
    own = [p for p in parameters if p.name != "store"] + [db] * uses_store
    return option_group("destination", _destination)(_with_parameters(answering, own))


def present(result: Table | Answer, destination: Destination = ON_SCREEN) -> None:
    if destination.section is not None:
        result = section_of(result, destination.section)
    if destination.file:
        save(result, destination.file, destination.format)
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
        write_text(result, destination.format or Format.TABLE, sys.stdout, width)
        sys.stdout.flush()
    for note in map(printable, map(with_options, result.notes)):
        print(textwrap.fill(note, shutil.get_terminal_size().columns) if sys.stderr.isatty() else note, file=sys.stderr)

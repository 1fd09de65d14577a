"""One definition of the options that commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from stresstyp_cli.output import Destination, deliver, destination_options
from stresstyp_db.answers import Answer, Table
from stresstyp_db.opening import open_store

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


def answers(command: Callable[..., Table | Answer]) -> Command:
    """Make a command of a function that returns a result. If it has a `store` parameter, it gets --db."""
    parameters = list(inspect.signature(command).parameters.values())
    uses_store = any(p.name == "store" for p in parameters)

    @wraps(command)
    def answering(destination: Destination, db: Path | None = None, **options: Any) -> None:
        with open_store(db) as store:
            deliver(lambda: command(**options, **({"store": store} if uses_store else {})), destination)

    db = inspect.Parameter("db", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=DatabaseOption)
    own = [p for p in parameters if p.name != "store"] + [db] * uses_store
    return option_group("destination", destination_options)(_with_parameters(answering, own))

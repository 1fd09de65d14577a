"""From a URL's parameters to a question's answer, by the question's own declaration."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from starlette.requests import Request

from stresstyp.errors import NotFoundError, StresstypError, did_you_mean, worded
from stresstyp_db.declarations import Parameter, declaration_of
from stresstyp_db.declarations.checks import checked
from stresstyp_db.declarations.wording import reworded
from stresstyp_db.sql.sandbox import BusyError
from stresstyp_db.store import Store

Result = TypeVar("Result")
Given = dict[str, list[str]]
"""A URL's parameters, each with its values."""

MOST_CHARACTERS = 4_000
"""In one parameter's values, except a SQL query. It bounds the work that a request can ask for."""
LARGEST_NUMBER = 2**63 - 1


class ParameterError(StresstypError):
    """A mistake in a URL. Its `parameters` are named as they are there."""

    def __init__(self, names: Sequence[str], message: str, status: int = 400) -> None:
        super().__init__(f"{', '.join(names)}: {message}" if names else message, *names)
        self.reason, self.status = message, status


def status_of(error: Exception) -> int:
    if isinstance(error, ParameterError):
        return error.status
    return 404 if isinstance(error, NotFoundError) else 503 if isinstance(error, BusyError) else 400


def parameters_of(question: Callable[..., object]) -> list[Parameter]:
    parameters = declaration_of(question).parameters
    for parameter in parameters:
        if parameter.kind is Path:
            raise TypeError(f"{parameter.keyword} is a path, so its question must not be on the web.")
    return parameters


def given_in(request: Request) -> Given:
    given: Given = {}
    for name, value in request.query_params.multi_items():
        values = given.setdefault(name, [])
        # A form sends its empty fields too. They mean nothing, but their names are still checked.
        if value.strip():
            values.append(value)
    return given


@cache
def adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def take(given: Given, *parameters: Parameter) -> dict[str, Any]:
    """Read these parameters and remove them, leaving the rest for a question."""
    values = {}
    for parameter in parameters:
        name, texts = parameter.name, given.pop(parameter.name, [])
        if parameter.required and not texts:
            raise ParameterError([name], "This parameter is required.")
        if len(texts) > 1 and not parameter.repeatable:
            raise ParameterError([name], "Give this parameter only once.")
        if name != "q" and sum(map(len, texts)) > MOST_CHARACTERS:
            raise ParameterError([name], f"This is longer than {MOST_CHARACTERS:,} characters.")
        if texts:
            values[parameter.keyword] = _value(parameter, texts)
    return values


def _value(parameter: Parameter, texts: list[str]) -> Any:
    kind = parameter.kind
    try:
        typed = texts if kind is str else [adapter(kind).validate_strings(text.strip()) for text in texts]
        if kind is int and max(map(abs, typed)) > LARGEST_NUMBER:  # type: ignore[arg-type]
            raise StresstypError("This number is too large.")
        return checked(parameter, typed if parameter.repeatable else typed[0])
    except ValidationError as error:
        expected = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
        raise ParameterError([parameter.name], f"'{error.errors()[0]['input']}' is not {expected}.") from None
    except StresstypError as error:
        raise ParameterError([parameter.name], worded(error.message, lambda _: parameter.name)) from error


def read(given: Given, *parameters: Parameter) -> dict[str, Any]:
    """Read these parameters and refuse any other."""
    known = [parameter.name for parameter in parameters]
    for name in given:
        if name not in known:
            hint = did_you_mean(name, known) or (f" Choose from {', '.join(known)}." if known else "")
            raise ParameterError([name], f"There is no such parameter here.{hint}")
    return take(dict(given), *parameters)


def ask(question: Callable[..., Result], store: Store, given: Given) -> Result:
    """Put a question. Its answer and its errors name parameters as the URL does."""
    parameters = parameters_of(question)
    names = {parameter.keyword: parameter.name for parameter in parameters}

    def spell(keyword: str) -> str:
        return names.get(keyword, keyword)

    arguments = read(given, *parameters)
    try:
        return reworded(question(*[store] * declaration_of(question).uses_store, **arguments), spell)
    except (BusyError, ParameterError):
        raise
    except StresstypError as error:
        at_fault = [name for name in map(spell, error.parameters) if name in names.values()]
        sole = [names[keyword] for keyword in arguments] if len(arguments) == 1 else []
        raise ParameterError(at_fault or sole, worded(error.message, spell), status_of(error)) from error

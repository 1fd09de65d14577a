"""Makes a question an HTTP endpoint, and describes it in OpenAPI."""

import inspect
import io
import json
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from fastapi import FastAPI, Request, Response

from stresstyp.errors import StresstypError
from stresstyp_db.answers import Answer, Table, section_of
from stresstyp_db.declarations import Option, Parameter
from stresstyp_db.presentation.formats import TEXT_SUFFIXES, Format, write_text
from stresstyp_web.asking import ParameterError, adapter, ask, given_in, parameters_of, read, take
from stresstyp_web.site import Site
from stresstyp_web.tables import sorted_by

NOTES_HEADER = "Stresstyp-Notes"
DESCRIPTION = (
    "Each endpoint gives the rows that the matching command gives: an array of objects or, for an answer with "
    f"several tables, an object of such arrays. The {NOTES_HEADER} header is a JSON array of what to know before "
    "quoting them, such as how much of the typology an experiment covers."
)
EXAMPLE_SYSTEM = 33
OUTPUT = (
    Parameter("format", str, Option("The answer's format.", choices=tuple(map(str, Format))), str(Format.JSON)),
    Parameter("section", str, Option("Of an answer with several tables, give only this one.")),
    Parameter("sort", str, Option("Order a single table by this column; with a leading - it falls.")),
)
MEDIA_TYPES = {Format.JSON: "application/json", Format.CSV: "text/csv", Format.TSV: "text/tab-separated-values"}

_ROWS = {"type": "array", "items": {"type": "object"}}
_TEXTS = {"type": "array", "items": {"type": "string"}}
_ERROR = {"type": "object", "properties": {"error": {"type": "string"}, "parameters": _TEXTS}}
RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The whole answer.",
        "headers": {
            NOTES_HEADER: {"description": "Caveats, as a JSON array of strings.", "schema": {"type": "string"}}
        },
        "content": {
            "application/json": {"schema": {"oneOf": [_ROWS, {"type": "object", "additionalProperties": _ROWS}]}},
            "text/*": {"schema": {"type": "string"}},
        },
    },
    **{
        status: {"description": meaning, "content": {"application/json": {"schema": _ERROR}}}
        for status, meaning in {
            400: "A parameter is unknown, missing or wrong, or a query passed a limit.",
            404: "What a parameter names does not exist.",
            503: "Too many queries are waiting, or the database cannot be read.",
        }.items()
    },
}


class Endpoint(NamedTuple):
    path: str
    question: Callable[..., Table | Answer]
    example: str = ""
    slow: bool = False
    """Whether its answers are worth remembering."""

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.question) or "").partition("\n")[0]

    @property
    def example_url(self) -> str:
        return self.path.format(system=EXAMPLE_SYSTEM) + f"?{self.example}" * bool(self.example)

    @property
    def parameters(self) -> list[Parameter]:
        return parameters_of(self.question)


def add_endpoint(app: FastAPI, site: Site, endpoint: Endpoint) -> None:
    own = [parameter for parameter in endpoint.parameters if f"{{{parameter.name}}}" not in endpoint.path]

    def respond(request: Request) -> Response:
        given = given_in(request)
        read(given, *own, *OUTPUT)
        output = take(given, *OUTPUT)
        chosen = Format(output.get("format", Format.JSON))
        given |= {name: [value] for name, value in request.path_params.items()}
        with site.reading() as store:
            compute = partial(ask, endpoint.question, store, given)
            result = site.answers.recall(store, (endpoint.path, repr(given)), compute) if endpoint.slow else compute()
        body = io.StringIO()
        write_text(_arranged(result, output.get("section"), output.get("sort")), chosen, body)
        headers = {NOTES_HEADER: json.dumps(result.notes)}
        if chosen is not Format.JSON:
            suffix = next(suffix for suffix, kind in TEXT_SUFFIXES.items() if kind is chosen)
            headers["Content-Disposition"] = f'attachment; filename="{endpoint.question.__name__}{suffix}"'
        return Response(body.getvalue(), headers=headers, media_type=MEDIA_TYPES.get(chosen, "text/plain"))

    app.add_api_route(
        endpoint.path,
        respond,
        operation_id=endpoint.question.__name__,
        summary=endpoint.summary,
        response_class=Response,
        responses=RESPONSES,
        openapi_extra={"parameters": [_described(endpoint, each) for each in (*endpoint.parameters, *OUTPUT)]},
    )


def _arranged(result: Table | Answer, section: str | None, sort: str | None) -> Table | Answer:
    if section is not None:
        try:
            result = section_of(result, section)
        except StresstypError as error:
            raise ParameterError(["section"], str(error)) from error
    if isinstance(result, Table):
        return sorted_by(result, sort)
    if sort:
        raise ParameterError(["sort"], "This answer has several tables. Choose one with section.")
    return result


def _described(endpoint: Endpoint, parameter: Parameter) -> dict[str, Any]:
    option = parameter.option
    low, high = ("exclusiveMinimum", "exclusiveMaximum") if option.exclusive else ("minimum", "maximum")
    default = None if parameter.required or parameter.repeatable else parameter.default
    facts = {"default": default, low: option.low, high: option.high, "enum": list(option.choices) or None}
    schema = adapter(parameter.kind).json_schema() | {key: fact for key, fact in facts.items() if fact is not None}
    return {
        "name": parameter.name,
        "in": "path" if f"{{{parameter.name}}}" in endpoint.path else "query",
        "required": parameter.required,
        "description": parameter.help,
        "schema": {"type": "array", "items": schema} if parameter.repeatable else schema,
    }

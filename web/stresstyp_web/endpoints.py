"""Makes a question an HTTP endpoint. FastAPI parses and describes the parameters that the question declares."""

import inspect
from collections.abc import Callable, Coroutine, Sequence
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlencode

from fastapi import FastAPI, Path, Query, Request, Response
from fastapi.routing import APIRoute
from starlette.convertors import PathConvertor, register_url_convertor

from stresstyp_db.answers import Answer, Table
from stresstyp_db.declarations import Parameter
from stresstyp_web.asking import accepted, annotation_of, check_names, given_in, parameters_of
from stresstyp_web.bodies import TEXT_LIMIT, body_of
from stresstyp_web.downloads import NOTES_HEADER, OUTPUT, download, file_name
from stresstyp_web.site import THEORY, Cost, Site

DESCRIPTION = (
    "Each endpoint gives the rows that the matching command gives: an array of objects or, for an answer with "
    f"several tables, an object of such arrays. The {NOTES_HEADER} header is a JSON array of what to know before "
    "quoting them, such as how much of the typology an experiment covers."
)
SHARED = (THEORY, *OUTPUT)
EXAMPLE_SYSTEM = 33

_ROWS = {"type": "array", "items": {"type": "object"}}
_TEXTS = {"type": "array", "items": {"type": "string"}}
_ERROR = {"type": "object", "properties": {"error": {"type": "string"}, "parameters": _TEXTS}}
_FAULT = {"application/json": {"schema": _ERROR}}
_BODY = {
    "required": True,
    "description": f"Text in UTF-8, of up to {TEXT_LIMIT}.",
    "content": {"text/plain": {"schema": {"type": "string"}}},
}
RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The whole answer.",
        "headers": {
            NOTES_HEADER: {"description": "Caveats, as a JSON array of strings.", "schema": {"type": "string"}}
        },
        "content": {
            "application/json": {"schema": {"oneOf": [_ROWS, {"type": "object", "additionalProperties": _ROWS}]}},
            "*/*": {"schema": {"type": "string"}},
        },
    },
    "4XX": {"description": "400: a wrong parameter, or a limit. 404: what it names does not exist.", "content": _FAULT},
    503: {"description": "Too many slow requests are waiting, or the database cannot be read.", "content": _FAULT},
}


class Endpoint(NamedTuple):
    path: str
    question: Callable[..., Table | Answer]
    example: str = ""
    cost: Cost = Cost.QUICK
    command: str | None = ""
    """The command that gives the same rows, if it is not named as the question is. None if there is none."""
    body: str = ""
    """The parameter that is sent by POST as the request's body, if one is."""

    @property
    def name(self) -> str:
        return self.question.__name__

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.question) or "").partition("\n")[0]

    @property
    def example_url(self) -> str:
        return self.path.format(system=EXAMPLE_SYSTEM) + f"?{self.example}" * bool(self.example)

    @property
    def parameters(self) -> list[Parameter]:
        return parameters_of(self.question)

    @property
    def in_url(self) -> list[Parameter]:
        return [each for each in self.parameters if each.keyword != self.body]

    @property
    def in_path(self) -> list[Parameter]:
        return [each for each in self.parameters if f"{{{each.name}}}" in self.path]


class _Name(PathConvertor):
    """It may hold a slash, as Seminole/Creek does, but not end in one."""

    regex = ".*[^/]"


register_url_convertor("name", _Name())


def routed(path: str) -> str:
    return path.replace("}", ":name}")


def signature_for(parameters: Sequence[Parameter], in_path: Sequence[Parameter] = ()) -> inspect.Signature:
    """A `request`, and these parameters under their keywords."""
    signed = inspect.Parameter
    declared = [signed("request", signed.KEYWORD_ONLY, annotation=Request)]
    for each in parameters:
        place = (Path if each in in_path else Query)(alias=each.name, description=each.help)
        default = signed.empty if each.required or each in in_path else None
        annotation = Annotated[annotation_of(each), place]  # type: ignore[valid-type]
        declared.append(signed(each.keyword, signed.KEYWORD_ONLY, default=default, annotation=annotation))
    return inspect.Signature(declared)


def strict_route(parameters: Sequence[Parameter], body: str) -> type[APIRoute]:
    """A route that takes only these parameters, and for which an empty value is none."""

    class Route(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def checking(request: Request) -> Response:
                check_names(given := given_in(request), parameters)
                request.state.body = await body_of(request, body) if body else None
                query = urlencode(given, doseq=True).encode()
                return await handle(Request({**request.scope, "query_string": query}, request.receive))

            return checking

    return Route


def add_endpoint(app: FastAPI, site: Site, endpoint: Endpoint) -> None:
    own, in_path = endpoint.in_url, endpoint.in_path

    def respond(request: Request, **parsed: Any) -> Response:
        output = accepted(OUTPUT, parsed)
        arguments = accepted(own, parsed)
        if endpoint.body:
            arguments[endpoint.body] = request.state.body
        with site.reading(parsed["theory"]) as store:
            result = site.answer(endpoint.question, arguments, store, endpoint.cost)
            given = {name: [value] for name, value in request.path_params.items()} | given_in(request)
            return download(result, file_name(endpoint.name, given), **output)

    respond.__signature__ = signature_for([*own, *SHARED], in_path)  # type: ignore[attr-defined]
    app.router.add_api_route(
        routed(endpoint.path),
        respond,
        methods=["POST" if endpoint.body else "GET"],
        openapi_extra={"requestBody": _BODY} if endpoint.body else None,
        operation_id=endpoint.name,
        summary=endpoint.summary,
        response_class=Response,
        responses=RESPONSES,
        route_class_override=strict_route([each for each in (*own, *SHARED) if each not in in_path], endpoint.body),
    )

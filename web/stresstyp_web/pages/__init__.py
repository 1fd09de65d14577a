"""The explorer's pages. A page is a function of a Visit, and its URL holds all that it shows."""

from collections.abc import Callable

from fastapi import FastAPI, Request, Response

from stresstyp_web.asking import given_in, take
from stresstyp_web.endpoints import routed
from stresstyp_web.pages import console, experiments, playground, system, systems
from stresstyp_web.pages.topics import TOPICS
from stresstyp_web.pages.visit import Visit
from stresstyp_web.site import THEORY, Site

PAGES: dict[str, Callable[[Visit], Response]] = {
    **TOPICS,
    "/": systems.systems_page,
    "/systems": systems.systems_page,
    "/systems/{system}": system.system_page,
    "/playground": playground.playground_page,
    "/experiments": experiments.experiments_page,
    "/report": experiments.report_page,
    "/sql": console.console_page,
    "/api": console.api_page,
}


def add_pages(app: FastAPI, site: Site) -> None:
    for path, page in PAGES.items():
        app.add_api_route(routed(path), _responder(site, page), include_in_schema=False)


def _responder(site: Site, page: Callable[[Visit], Response]) -> Callable[[Request], Response]:
    def respond(request: Request) -> Response:
        given = given_in(request)
        with site.reading(take(given, THEORY).get("theory")) as store:
            return page(Visit(site, store, request, given))

    return respond

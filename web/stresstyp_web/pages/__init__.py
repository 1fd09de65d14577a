"""The explorer's pages. A page is a function of a Visit, and its URL holds all that it shows."""

from collections.abc import Callable

from fastapi import FastAPI, Request, Response

from stresstyp_web.asking import given_in
from stresstyp_web.pages import console, experiments, languages, playground, system, systems
from stresstyp_web.pages.visit import Visit
from stresstyp_web.site import Site

PAGES: dict[str, Callable[[Visit], Response]] = {
    "/": systems.systems_page,
    "/systems": systems.systems_page,
    "/systems/{system}": system.system_page,
    "/systems/{system}/why": system.why_page,
    "/diff": system.diff_page,
    "/playground": playground.playground_page,
    "/analyses": playground.analyses_page,
    "/experiments": experiments.experiments_page,
    "/report": experiments.report_page,
    "/compare": experiments.compare_page,
    "/languages": languages.languages_page,
    "/sql": console.console_page,
    "/api": console.api_page,
}


def add_pages(app: FastAPI, site: Site) -> None:
    for path, page in PAGES.items():
        app.add_api_route(path, _responder(site, page), include_in_schema=False)


def _responder(site: Site, page: Callable[[Visit], Response]) -> Callable[[Request], Response]:
    def respond(request: Request) -> Response:
        with site.reading() as store:
            return page(Visit(site, store, given_in(request), request.path_params))

    return respond

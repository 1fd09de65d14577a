"""One request for a page."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from fastapi import Response

from stresstyp.errors import StresstypError
from stresstyp_db.store import Store
from stresstyp_web.asking import Given, parameters_of, status_of
from stresstyp_web.forms import Control, controls
from stresstyp_web.rendering import render
from stresstyp_web.site import Site


class Visit:
    def __init__(self, site: Site, store: Store, given: Given, path: Mapping[str, str]) -> None:
        self.site, self.store, self.given, self.path = site, store, given, path
        self._typed = {name: values for name, values in given.items() if values}
        self._problem: StresstypError | None = None
        self._values: dict[str, object] = {}

    @contextmanager
    def trying(self) -> Iterator[None]:
        """A mistake in this block is shown on the page itself, beside the form in which to mend it."""
        try:
            yield
        except StresstypError as error:
            self._problem = error

    def controls(self, question: Callable[..., object]) -> list[Control]:
        """A question's form, filled in as the URL has it."""
        return [each for parameter in parameters_of(question) for each in controls(parameter, self.store, self._typed)]

    def show(self, **values: object) -> None:
        self._values |= values

    def render(self, template: str, **values: object) -> Response:
        status = status_of(self._problem) if self._problem else 200
        return render(template, status, given=self._typed, problem=self._problem, **self._values, **values)

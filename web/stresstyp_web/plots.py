"""Figures, each at its own address so that no page waits for one."""

import io
from collections.abc import Callable

from fastapi import FastAPI, Request, Response
from matplotlib.figure import Figure

from stresstyp.errors import NotFoundError
from stresstyp_db.presentation.plots.canvas import write_figure
from stresstyp_db.presentation.plots.curve import plot_curve
from stresstyp_db.presentation.plots.outcomes import plot_iterations, plot_types, plot_volume
from stresstyp_web.asking import ask, given_in
from stresstyp_web.site import Site

PLOTS: dict[str, Callable[..., Figure]] = {
    "curve": plot_curve,
    "types": plot_types,
    "volume": plot_volume,
    "iterations": plot_iterations,
}
MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
# Matplotlib styles an SVG inline. It still may run nothing and load nothing.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


def add_plots(app: FastAPI, site: Site) -> None:
    @app.get("/plots/{name}.{kind}", include_in_schema=False)
    def plot(request: Request, name: str, kind: str) -> Response:
        if name not in PLOTS or kind not in MEDIA_TYPES:
            raise NotFoundError(f"The plots are {', '.join(PLOTS)}, each as {', '.join(MEDIA_TYPES)}.")
        given = given_in(request)

        def draw() -> bytes:
            image = io.BytesIO()
            write_figure(ask(PLOTS[name], store, given), image, kind)
            return image.getvalue()

        # Drawing one at a time matters too: Matplotlib's parser of tick labels is shared between threads.
        with site.reading() as store:
            image = site.figures.recall(store, (name, kind, repr(given)), draw)
        return Response(image, headers={"Content-Security-Policy": POLICY}, media_type=MEDIA_TYPES[kind])

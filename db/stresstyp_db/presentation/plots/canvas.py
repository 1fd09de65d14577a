"""What all figures share: size, colours, and saving."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from stresstyp.errors import StresstypError
from stresstyp_db.files import replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

IMAGE_FORMATS = ("png", "svg", "pdf")
PAGE_WIDTH_INCHES = 6.5
# Okabe & Ito's colour-blind safe palette, without its yellow, which is too faint for a line.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("-", "--", ":", "-.", (0, (7, 1.5)), (0, (4, 1, 1, 1, 1, 1)))
MARKERS = "osD^vP*Xph<>"


def new_figure(height: float = 3.6) -> "Figure":
    """A figure as wide as a printed page. It uses no global state, so threads can draw at once."""
    from matplotlib.figure import Figure

    return Figure(figsize=(PAGE_WIDTH_INCHES, height), layout="constrained")


def tidy(axes: "Axes") -> "Axes":
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)
    axes.xaxis.label.set_fontsize(9)
    axes.yaxis.label.set_fontsize(9)
    axes.set_axisbelow(True)
    return axes


def line_style(index: int) -> dict[str, Any]:
    """Series differ in dash as well as colour, so that they survive printing in grey."""
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)]}


def literal(text: str) -> str:
    """Users' text as a label: Matplotlib reads $...$ as mathematics and hides labels that start with _."""
    return ("\N{ZERO WIDTH SPACE}" if text.startswith("_") else "") + text.replace("$", r"\$")


def image_format(path: Path) -> str:
    """Call it before any long work."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in IMAGE_FORMATS:
        raise StresstypError(f"Cannot tell the image format of {path}. End its name in .png, .svg or .pdf.")
    return kind


def write_figure(figure: "Figure", out: BinaryIO | Path, kind: str) -> None:
    figure.savefig(out, format=kind, dpi=300)


def save_figure(figure: "Figure", path: Path) -> None:
    kind = image_format(path)
    with replacing(path) as scratch:
        write_figure(figure, scratch, kind)

"""The options that choose systems, shared by `systems` and `run`."""

from typing import Annotated, Any

import typer

from stresstyp.errors import StresstypError
from stresstyp_cli.options import option_group
from stresstyp_db.questions.selection import Filters

Texts = list[str] | None


def _option(metavar: str, explanation: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=explanation)


def _filters(
    system: Annotated[Texts, _option("SYSTEM", "Only this system: an id, spec:N or a language. Repeatable.")] = None,
    p_volume: Annotated[Texts, _option("N", "A P-volume such as 2, or a range such as 2-8 or 16-.")] = None,
    system_type: Annotated[Texts, _option("A|B|C|D", "The paper's type. Repeat it for either.", "--type")] = None,
    edge_class: Annotated[Texts, _option("1-in|2-in", "The edge class of types C and D.")] = None,
    settings: Annotated[
        Texts, _option("NAME=VALUE", "One of its specifications has all these settings. Repeatable.", "--set")
    ] = None,
    fails: Annotated[Texts, _option("EXPERIMENT", "At least one run of this experiment failed.")] = None,
    never_learns: Annotated[Texts, _option("EXPERIMENT", "Every run of this experiment failed.")] = None,
    always_learns: Annotated[Texts, _option("EXPERIMENT", "Every run of this experiment learned it.")] = None,
    attested: Annotated[bool, typer.Option("--attested", help="Some language attests it.")] = False,
    unattested: Annotated[bool, typer.Option("--unattested", help="No recorded language attests it.")] = False,
    language: Annotated[Texts, _option("NAME", "This language attests it. Repeat it for either.")] = None,
    compatible: Annotated[
        bool, typer.Option("--compatible", help="Count merely compatible matches as attesting.")
    ] = False,
) -> Filters:
    if attested and unattested:
        raise StresstypError("--attested and --unattested exclude each other. Give one.")
    return Filters(
        system=system or None,
        p_volume=p_volume,
        type=system_type,
        edge_class=edge_class,
        settings=settings,
        fails=fails,
        never_learns=never_learns,
        always_learns=always_learns,
        attested=attested if attested or unattested else None,
        language=language,
        compatible=compatible,
    )


with_filters = option_group("filters", _filters)

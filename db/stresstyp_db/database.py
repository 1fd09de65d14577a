"""The Python API: each question as a method that returns pandas DataFrames."""

import inspect
import logging
from collections.abc import Callable
from functools import wraps
from html import escape
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

import pandas as pd

from stresstyp_db.answers import Answer, Table
from stresstyp_db.opening import open_store
from stresstyp_db.presentation.plots import curve, outcomes
from stresstyp_db.questions import (
    analyses,
    compare,
    diff,
    experiments,
    identify,
    languages,
    ot_rank,
    parse,
    report,
    show,
    sql,
    systems,
    traps,
    triggers,
    why,
)
from stresstyp_db.store import Store
from stresstyp_db.writing import building, export, ot_learn, reproduction, runner, sources

Arguments = ParamSpec("Arguments")


class Frames(dict[str, pd.DataFrame]):
    """An answer with several sections: a DataFrame under each one's name."""

    notes: list[str]

    def __repr__(self) -> str:
        return "\n\n".join(f"[{name}]\n{frame}" for name, frame in self.items())

    def _repr_html_(self) -> str:
        return "".join(f"<h4>{escape(name)}</h4>{frame.to_html(max_rows=60)}" for name, frame in self.items())


def _frame(table: Table) -> pd.DataFrame:
    frame = table.to_frame()
    frame.attrs["notes"] = table.notes
    return frame


def _presented(result: object) -> object:
    if not isinstance(result, Table | Answer):
        return result
    # Caveats, such as an experiment's being incomplete, must be seen in a notebook too.
    for note in result.notes:
        logging.getLogger("stresstyp").warning(note)
    if isinstance(result, Table):
        return _frame(result)
    frames = Frames({name: _frame(table) for name, table in result.sections.items()})
    frames.notes = result.notes
    return frames


def _method(question: Callable[Concatenate[Store, Arguments], object]) -> Callable[Concatenate[Any, Arguments], Any]:
    @wraps(question)
    def method(self: "Database", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Any:
        with open_store(self.path) as store:
            return _presented(question(store, *args, **kwargs))

    method.__signature__ = inspect.signature(question).replace(return_annotation=inspect.Signature.empty)  # type: ignore[attr-defined]
    return method


class Database:
    """A stresstyp database, by default `$STRESSTYP_DB` or `./stresstyp.db`. Only `build` creates the file.

    Nothing stays open between calls, and each call sees all that has been committed.
    """

    def __init__(self, path: Path | str | None = None) -> None:
        self.path = open_store(path).path.absolute()

    def __repr__(self) -> str:
        return f"Database({str(self.path)!r})"

    build = _method(building.build)
    run = _method(runner.run)
    reproduce = _method(reproduction.reproduce)
    delete_experiments = _method(experiments.delete_experiments)
    experiments = _method(experiments.experiments)

    systems = _method(systems.systems)
    show = _method(show.show)
    parse = _method(parse.parse)
    analyses = _method(analyses.analyses)
    diff = _method(diff.diff)
    why = _method(why.why)
    report = _method(report.report)
    compare = _method(compare.compare)
    traps = _method(traps.traps)
    triggers = _method(triggers.triggers)

    schema = _method(sql.schema)
    sql = _method(sql.sql)
    export = _method(export.export)

    attest_import = _method(sources.import_source)
    attest_remove = _method(sources.remove_source)
    attest_list = _method(languages.sources)
    attest_gaps = _method(languages.gaps)
    languages = _method(languages.languages)
    identify = _method(identify.identify)

    ot_learn = _method(ot_learn.ot_learn)

    def ot_rank(self, file: Path | str, pairs: Path | str | None = None) -> Any:
        """Rank constraints on categorical data, by Recursive Constraint Demotion."""
        return _presented(ot_rank.ot_rank(file, pairs))

    plot_curve = _method(curve.plot_curve)
    plot_types = _method(outcomes.plot_types)
    plot_volume = _method(outcomes.plot_volume)
    plot_iterations = _method(outcomes.plot_iterations)

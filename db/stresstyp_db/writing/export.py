"""Every relation as a file, for R and other tools."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from stresstyp import StresstypError, __version__
from stresstyp_db.answers import Answer, Table
from stresstyp_db.declarations import Argument, Option, question
from stresstyp_db.files import replacing
from stresstyp_db.presentation.formats import Format, write_text
from stresstyp_db.questions.experiments import experiments
from stresstyp_db.questions.sql import schema
from stresstyp_db.sql.duck import copy_statement, quoted
from stresstyp_db.store import Store, quoted_name

if TYPE_CHECKING:
    from stresstyp_db.sql.engine import Engine

FORMATS = ("csv", "parquet")
ADVICE = 'Stress patterns are text. In R: read.csv("outputs.csv", colClasses = c(stress = "character"))'


@question
def export(
    store: Store,
    folder: Annotated[Path | str, Argument("The folder to write to.", "DIR")],
    format: Annotated[str, Option("The files' format.", "FORMAT", choices=FORMATS)] = "csv",
) -> Table:
    """Write every relation to a file, all from one state of the database, with a note of versions and seeds."""
    import duckdb

    from stresstyp_db.schema.relations import relations
    from stresstyp_db.sql.engine import Engine

    folder, kind = Path(folder), format
    # With more threads DuckDB buffers rows to keep them in order.
    engine = Engine(store, threads=1)
    note = folder / f"about-{kind}.txt"
    files = {name: folder / f"{name}.{kind}" for name in relations(store)}
    if not note.exists() and (taken := [path for path in files.values() if path.exists()]):
        raise StresstypError(f"{taken[0]} exists and is not from an earlier export. Choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # No file takes its place until all are written.
        with ExitStack() as written:
            rows = [
                (name, _write(engine, name, written.enter_context(replacing(path))), str(path))
                for name, path in files.items()
            ]
            _write_note(store, written.enter_context(replacing(note)))
    except (OSError, duckdb.IOException) as error:
        raise StresstypError(f"Cannot export to {folder}: {error}") from error
    return Table(("relation", "rows", "file"), rows, [f"Versions, seeds and columns are explained in {note}."])


def _write(engine: "Engine", relation: str, path: Path) -> int:
    from stresstyp.readers.files import FORMULA

    columns = []
    for name, kind, *_ in engine.rows(f"DESCRIBE {relation}"):
        column = quoted_name(name)
        # These four never hold users' text, and fill most of the rows.
        risky = path.suffix == ".csv" and kind == "VARCHAR" and name not in ("word", "stress", "parse", "weights")
        columns.append(f"regexp_replace({column}, {quoted(FORMULA)}, '''\\0', 's') AS {column}" if risky else column)
    count: int = engine.rows(copy_statement(f"SELECT {', '.join(columns)} FROM {relation}", path))[0][0]
    return count


def _write_note(store: Store, path: Path) -> None:
    revision = store.value("SELECT version_num FROM alembic_version")
    with path.open("w", encoding="utf-8") as out:
        out.write(f"Exported by stresstyp {__version__} from schema {revision}.\n{ADVICE}\n\n")
        write_text(Answer({"experiments": experiments(store), **schema(store).sections}), Format.TABLE, out)

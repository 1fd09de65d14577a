"""Stores runs of `ot learn` with their tableaux. What is there already is not stored again."""

import hashlib
import json
from collections.abc import Sequence

from sqlalchemy import Connection, insert, select

from stresstyp import __version__
from stresstyp.ot.gradual import GradualRun
from stresstyp.ot.settings import GradualSettings
from stresstyp.ot.tableaux import Tableaux
from stresstyp_db.schema import ot as models


def _digest(*contents: object) -> str:
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()


def store_runs(
    connection: Connection, source: str, tableaux: Tableaux, settings: GradualSettings, runs: Sequence[GradualRun]
) -> int:
    """Returns the id of the tableaux in `ot_datasets`."""
    dataset = _store_dataset(connection, source, tableaux)
    initial, rows = settings.initial_values(tableaux), tableaux.rows()
    shared = {
        "dataset_id": dataset,
        "rule": settings.rule,
        "steps": int(settings.steps),
        "plasticity": float(settings.plasticity),
        "final_plasticity": float(settings.final_plasticity),
        "noise": float(settings.noise),
        "seed": int(settings.seed),
        "version": __version__,
    }
    for run in runs:
        digest = _digest(shared, initial, run.repeat)
        if connection.scalar(select(models.OtRun.id).where(models.OtRun.digest == digest)) is not None:
            continue
        own = {"repeat": run.repeat, "status": run.status, "mismatch": run.mismatch, "digest": digest}
        number = connection.execute(insert(models.OtRun).values(shared | own)).lastrowid
        values = zip(tableaux.constraints, initial, run.values.tolist(), strict=True)
        models.OtRanking.insert_rows(connection, ((number, *row, row[0] in run.drifting) for row in values))
        generated = zip(rows, run.generated.tolist(), strict=True)
        models.OtFrequency.insert_rows(connection, ((number, *row, share) for row, share in generated))
    return dataset


def _store_dataset(connection: Connection, source: str, tableaux: Tableaux) -> int:
    rows = [
        (form, *row)
        for form, candidates, marks, frequencies in tableaux.tableaux
        for row in zip(candidates, frequencies.tolist(), marks.tolist(), strict=True)
    ]
    digest = _digest(tableaux.constraints, rows)
    known = connection.scalar(select(models.OtDataset.id).where(models.OtDataset.digest == digest))
    if known is not None:
        return known
    dataset = connection.execute(insert(models.OtDataset).values(source=source, digest=digest)).lastrowid
    models.OtCandidate.insert_rows(connection, ((dataset, *row[:-1]) for row in rows))
    models.OtViolation.insert_rows(
        connection,
        (
            (dataset, form, candidate, constraint, count)
            for form, candidate, _, marks in rows
            for constraint, count in zip(tableaux.constraints, marks, strict=True)
            if count
        ),
    )
    return dataset

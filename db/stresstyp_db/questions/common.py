"""The parameters that several questions share."""

from typing import Annotated

from stresstyp.experiments.settings import JOBS
from stresstyp_db.declarations import Argument, OneOrMore, Option
from stresstyp_db.questions.lookup import SystemName, typology_experiments

SYSTEM = Argument("An id, spec:N, or an attested language.", "SYSTEM", example="65 or spec:391")

SystemArgument = Annotated[SystemName, SYSTEM]
ExperimentOption = Annotated[str, Option("The experiment.", offers=typology_experiments)]
ExperimentsArgument = Annotated[
    OneOrMore[str],
    Argument("The experiments. Default: all that have runs.", name="experiment", offers=typology_experiments),
]
JobsOption = Annotated[int | None, Option(JOBS.help, low=JOBS.lowest, high=JOBS.highest)]
SchedulerOption = Annotated[str | None, Option("Send the work to this dask.distributed scheduler.", "ADDRESS")]

"""The whole paper in one call."""

from stresstyp.learners import PAPER_LEARNERS
from stresstyp_db.answers import Answer
from stresstyp_db.questions.report import report
from stresstyp_db.store import Store
from stresstyp_db.writing.building import complete
from stresstyp_db.writing.runner import Progress, run, unwatched


def reproduce(
    store: Store, *, jobs: int | None = None, scheduler: str | None = None, progress: Progress = unwatched
) -> Answer:
    """Build what is missing, run the paper's five learners under its protocol, and report on them."""
    with store.writing(create=True) as connection:
        complete(connection)
    run(store, PAPER_LEARNERS, jobs=jobs, scheduler=scheduler, progress=progress)
    return report(store, PAPER_LEARNERS)

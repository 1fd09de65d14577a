"""The whole paper in one call."""

from stresstyp.learners import PAPER_LEARNERS
from stresstyp_db.answers import Answer
from stresstyp_db.declarations import question
from stresstyp_db.questions.common import JobsOption, SchedulerOption
from stresstyp_db.questions.report import SECTIONS, report
from stresstyp_db.store import Store
from stresstyp_db.writing.runner import Progress, run, unwatched


@question(sections=SECTIONS)
def reproduce(
    store: Store, *, jobs: JobsOption = None, scheduler: SchedulerOption = None, progress: Progress = unwatched
) -> Answer:
    """Reproduce Nazarov & Jarosz (2021): build, make all 15,100 runs, and report."""
    from stresstyp_db.writing.building import complete

    with store.writing(create=True) as connection:
        complete(connection)
    run(store, PAPER_LEARNERS, jobs=jobs, scheduler=scheduler, progress=progress)
    return report(store, PAPER_LEARNERS)

from stresstyp_cli.options import answers
from stresstyp_cli.progress import JobsOption, SchedulerOption, watched
from stresstyp_db.answers import Answer
from stresstyp_db.store import Store


@answers
def command(store: Store, jobs: JobsOption = None, scheduler: SchedulerOption = None) -> Answer:
    """Reproduce Nazarov & Jarosz (2021): build, make all 15,100 runs, and report."""
    with watched() as progress:
        from stresstyp_db.writing.reproduction import reproduce

        return reproduce(store, jobs=jobs, scheduler=scheduler, progress=progress)

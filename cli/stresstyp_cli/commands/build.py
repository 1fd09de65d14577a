from stresstyp_cli.options import answers
from stresstyp_db.answers import Table
from stresstyp_db.store import Store


@answers
def command(store: Store) -> Table:
    """Create the database and fill it with the typology.

    It is all or nothing, and running it again never touches stored runs.
    """
    from stresstyp_db.writing.building import build

    return build(store)
